/* Shapes of cooperative matrix, and their types, that the driver does not have. The structures are
 * declared here because Debian's headers predate them. */
#include "layer.h"

#include <string.h>

enum { BFLOAT16_FEATURES = 1000141000, FLOAT8_FEATURES = 1000567000, SUBGROUP_SCOPE = 3 };

struct shape {
    VkStructureType type;
    void *next;
    uint32_t m, n, k, a, b, c, result, saturating, scope;
};

static uint32_t component_type(const struct rule *rule, const char *key, const char *otherwise)
{
    static const struct {
        const char *name;
        uint32_t value;
    } types[] = {{"f16", 0},
                 {"f32", 1},
                 {"s8", 3},
                 {"s32", 5},
                 {"u8", 7},
                 {"u32", 9},
                 {"bf16", 1000141000},
                 {"e4m3", 1000491002},
                 {"e5m2", 1000491003}};
    for (size_t i = 0; i < ARRAY_LENGTH(types); i++)
        if (strcmp(types[i].name, rule_text(rule, key, otherwise)) == 0)
            return types[i].value;
    return rule_word(rule, key, 0);
}

static VkResult list_shapes(VkPhysicalDevice adapter, uint32_t *count, struct shape *shapes)
{
    const VkPhysicalDeviceProperties properties = true_properties(adapter);
    uint32_t found = 0;
    EACH_RULE (rule, "matrix", &(struct event){.adapter = properties.deviceName}) {
        if (shapes && found == *count)
            return VK_INCOMPLETE;
        const uint32_t size = rule_word(rule, "size", 8), c = component_type(rule, "c", "f32");
        if (shapes)
            shapes[found] =
                (struct shape){.type = shapes[found].type,
                               .next = shapes[found].next,
                               .m = size,
                               .n = size,
                               .k = size,
                               .a = component_type(rule, "a", "f16"),
                               .b = component_type(rule, "b", rule_text(rule, "a", "f16")),
                               .c = c,
                               .result = c,
                               .saturating = rule_word(rule, "saturating", 0),
                               .scope = SUBGROUP_SCOPE};
        found++;
    }
    *count = found;
    return VK_SUCCESS;
}

static bool invents_shapes(void)
{
    return next_rule(NULL, "matrix", &(struct event){.adapter = ""}) != NULL;
}

PFN_vkVoidFunction matrix_hook(const char *name)
{
    return strcmp(name, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR") == 0 &&
                   invents_shapes()
               ? (PFN_vkVoidFunction)list_shapes
               : NULL;
}

void offer_matrix_types(VkBaseOutStructure *features)
{
    VkBool32 *flags = (VkBool32 *)(features + 1);
    const int type = (int)features->sType;
    if (type == BFLOAT16_FEATURES && invents_shapes())
        flags[0] = flags[2] = VK_TRUE;
    if (type == FLOAT8_FEATURES && invents_shapes())
        flags[0] = flags[1] = VK_TRUE;
}
