#include "gpu/vulkan/altered.h"

#include "host/host.h"
#include "report/layer.h"

#include <stdlib.h>
#include <string.h>

/* In these patterns, a final star stands for any text. */

#define MESA "NIR_*", "MESA_VK_VERSION_OVERRIDE", "MESA_SPIRV_READ_PATH"

/* By VkDriverId. A whole prefix is taken only where other software does not use it. */
static const struct {
    uint32_t driver_id;
    const char *patterns[12];
} settings[] = {
    {2, {"AMDVLK_*", "AMD_CONFIG_DIR"}},
    {3, {MESA, "RADV_*", "radv_*", "ACO_DEBUG", "AMD_DEBUG", "AMD_CU_MASK"}},
    {4, {"__GL_NextGenCompiler"}},
    {6,
     {MESA, "ANV_*", "anv_*", "HASVK_*", "INTEL_DEBUG", "INTEL_SIMD_DEBUG", "INTEL_NO_HW",
      "INTEL_DEVID_OVERRIDE", "INTEL_SHADER_ASM_READ_PATH"}},
    {10, {"SWIFTSHADER_*"}},
    {13, {MESA, "LP_*", "LVP_*", "GALLIVM_*", "GALLIUM_NOSSE", "GALLIUM_OVERRIDE_CPU_CAPS"}},
    {14, {"MVK_CONFIG_*"}},
    {18, {MESA, "TU_DEBUG", "IR3_*", "FD_DEV_FEATURES"}},
    {19, {MESA, "V3D_*", "V3DV_*"}},
    {20, {MESA, "PANVK_*", "PAN_MESA_DEBUG", "BIFROST_MESA_DEBUG"}},
    {22, {MESA, "VN_DEBUG", "VN_PERF"}},
    {23, {MESA, "DZN_*"}},
    {24, {MESA, "NVK_*", "NAK_DEBUG"}},
    {26, {MESA, "HK_PERFTEST", "ASAHI_MESA_DEBUG", "AGX_MESA_DEBUG"}},
};

static bool matches(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count && patterns[i]; i++) {
        const size_t length = strcspn(patterns[i], "*");
        if (strncmp(name, patterns[i], length) == 0 && (patterns[i][length] || !name[length]))
            return true;
    }
    return false;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

struct name_list altering_names(struct optional_id driver_id, const char *const *layers,
                                struct arena *arena)
{
    struct name_list names = {0};
    for (; *layers; layers++)
        if (!layer_is_harmless(*layers))
            name_list_add(&names, *layers, arena);

    /* Wine passes Vulkan on to the driver, which tells its ID. Its Direct3D is a translator of its
     * own, which gives the name of a real GPU and Windows driver. */
    if (host_is_wine() && !driver_id.known)
        name_list_add(&names, "Wine", arena);

    const char *const *variables = host_variable_names(arena);
    for (size_t row = 0; row < ARRAY_LENGTH(settings); row++) {
        if (driver_id.known && driver_id.value != settings[row].driver_id)
            continue;
        for (const char *const *name = variables; *name; name++)
            if (matches(*name, settings[row].patterns, ARRAY_LENGTH(settings[row].patterns)))
                name_list_add(&names, *name, arena);
    }
    if (names.count)
        qsort(names.names, names.count, sizeof *names.names, compare_names);
    return names;
}
