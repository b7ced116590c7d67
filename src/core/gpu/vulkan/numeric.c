#include "gpu/vulkan/numeric.h"

#define NEVER_CORE UINT32_MAX

static const struct source {
    const char *extension;
    uint32_t core_since;
    uint32_t structure_type;
    uint32_t features[4]; /* what each flag of the structure offers; zero where that is not used */
} sources[NUMERIC_STRUCTURES] = {
    {"VK_KHR_16bit_storage", VK_API_VERSION_1_1, 1000083000, {GPU_STORAGE_16}},
    {"VK_KHR_8bit_storage", VK_API_VERSION_1_2, 1000177000, {GPU_STORAGE_8}},
    {"VK_KHR_shader_float16_int8", VK_API_VERSION_1_2, 1000082000, {GPU_FLOAT16, GPU_INT8}},
    {"VK_KHR_shader_subgroup_extended_types",
     VK_API_VERSION_1_2,
     1000175000,
     {GPU_SUBGROUP_NARROW}},
    {"VK_KHR_shader_integer_dot_product",
     VK_API_VERSION_1_3,
     1000280000,
     {GPU_DOT | GPU_DOT_VARIANTS}},
    {"VK_KHR_cooperative_matrix", NEVER_CORE, 1000506000, {GPU_MATRIX}},
    {"VK_KHR_shader_bfloat16", NEVER_CORE, 1000141000, {GPU_BFLOAT16, 0, GPU_MATRIX_BFLOAT16}},
    {"VK_EXT_shader_float8", NEVER_CORE, 1000567000, {GPU_FLOAT8, GPU_MATRIX_FLOAT8}},
};

/* VkCooperativeMatrixPropertiesKHR. */
struct matrix_properties {
    VkStructureType type;
    void *next;
    uint32_t m, n, k;
    uint32_t operand_types[GPU_OPERANDS], result_type;
    VkBool32 saturating;
    uint32_t scope;
};

enum { MATRIX_PROPERTIES_TYPE = 1000506001, SUBGROUP_SCOPE = 3 };

typedef VkResult(VKAPI_PTR *list_matrices)(VkPhysicalDevice, uint32_t *,
                                           struct matrix_properties *);

/* Each VkComponentTypeKHR, and what a kernel needs to hold it in memory and in a matrix. */
static const struct {
    uint32_t component_type;
    uint32_t needs;
} numbers[] = {
    [GPU_F16] = {0, GPU_STORAGE_16 | GPU_FLOAT16},
    [GPU_F32] = {1, 0},
    [GPU_BF16] = {1000141000, GPU_STORAGE_16 | GPU_BFLOAT16 | GPU_MATRIX_BFLOAT16},
    [GPU_E4M3] = {1000491002, GPU_STORAGE_8 | GPU_FLOAT8 | GPU_MATRIX_FLOAT8},
    [GPU_E5M2] = {1000491003, GPU_STORAGE_8 | GPU_FLOAT8 | GPU_MATRIX_FLOAT8},
    [GPU_S8] = {3, GPU_STORAGE_8 | GPU_INT8},
    [GPU_S32] = {5, 0},
    [GPU_U8] = {7, GPU_STORAGE_8 | GPU_INT8},
    [GPU_U32] = {9, 0},
};

static uint32_t query(const struct vulkan_physical *physical, const struct source *source)
{
    if (physical->api_version < source->core_since &&
        !vulkan_physical_has(physical, source->extension))
        return 0;
    struct numeric_structure structure = {.type = (VkStructureType)source->structure_type};
    physical->vk.vkGetPhysicalDeviceFeatures2(
        physical->handle,
        &(VkPhysicalDeviceFeatures2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &structure});
    uint32_t features = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(structure.flags); i++)
        features |= structure.flags[i] ? source->features[i] : 0;
    return features;
}

static bool find_number(uint32_t component_type, uint32_t features, enum gpu_number *number)
{
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++) {
        *number = (enum gpu_number)i;
        if (numbers[i].component_type == component_type)
            return (features & numbers[i].needs) == numbers[i].needs;
    }
    return false;
}

static bool read_shape(const struct matrix_properties *listed, uint32_t features,
                       struct gpu_matrix_shape *shape)
{
    *shape = (struct gpu_matrix_shape){
        .m = listed->m, .n = listed->n, .k = listed->k, .saturating = listed->saturating};
    for (size_t i = 0; i < GPU_OPERANDS; i++)
        if (!find_number(listed->operand_types[i], features, &shape->types[i]))
            return false;
    return listed->result_type == listed->operand_types[GPU_C];
}

/* Integers of the widths that no kernel has are counted with those of 32 bits. */
static uint32_t type_bit(uint32_t component_type)
{
    enum { FIRST_INTEGER = 3, LAST_INTEGER = 10 };
    enum gpu_number number;
    if (find_number(component_type, UINT32_MAX, &number))
        return 1U << number;
    return component_type >= FIRST_INTEGER && component_type <= LAST_INTEGER ? 1U << GPU_S32 : 0;
}

static void list_shapes(struct vulkan_physical *physical, const struct vulkan_instance *instance,
                        struct arena *arena)
{
    const list_matrices list = (list_matrices)instance->get_proc_addr(
        instance->handle, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
    uint32_t count = 0;
    if (!list || list(physical->handle, &count, NULL) < 0)
        return;
    struct matrix_properties *listed = arena_alloc(arena, count, sizeof *listed);
    for (uint32_t i = 0; i < count; i++)
        listed[i].type = (VkStructureType)MATRIX_PROPERTIES_TYPE;
    if (list(physical->handle, &count, listed) < 0)
        return;

    struct gpu_numerics *numeric = &physical->numeric;
    struct gpu_matrix_shape *shapes = arena_alloc(arena, count, sizeof *shapes);
    numeric->shapes = shapes;
    for (uint32_t i = 0; i < count; i++) {
        if (listed[i].scope != SUBGROUP_SCOPE)
            continue;
        if (read_shape(&listed[i], numeric->offered, &shapes[numeric->shape_count])) {
            numeric->shape_count++;
        } else {
            numeric->other_shape_count++;
            numeric->other_types |= type_bit(listed[i].operand_types[GPU_A]);
        }
    }
}

void vulkan_numeric_describe(struct vulkan_physical *physical,
                             const struct vulkan_instance *instance, struct arena *arena)
{
    if (physical->api_version < VK_API_VERSION_1_1)
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(sources); i++)
        physical->numeric.offered |= query(physical, &sources[i]);
    if (physical->numeric.offered & GPU_MATRIX)
        list_shapes(physical, instance, arena);
    gpu_numeric_advertise(physical->numeric.offered, &physical->adapter.advertised);
}

void vulkan_numeric_enable(const struct vulkan_physical *physical, uint32_t features,
                           struct numeric_request *request, VkDeviceCreateInfo *info,
                           const char **extensions)
{
    for (size_t i = 0; i < ARRAY_LENGTH(sources); i++) {
        const struct source *source = &sources[i];
        struct numeric_structure *structure = &request->structures[i];
        bool wanted = false;
        for (size_t flag = 0; flag < ARRAY_LENGTH(structure->flags); flag++) {
            structure->flags[flag] = (features & source->features[flag]) != 0;
            wanted |= structure->flags[flag];
        }
        if (!wanted)
            continue;
        structure->type = (VkStructureType)source->structure_type;
        vulkan_chain(info, structure);
        if (physical->api_version < source->core_since)
            extensions[info->enabledExtensionCount++] = source->extension;
    }
}
