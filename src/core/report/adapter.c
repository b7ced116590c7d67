#include "report/adapter.h"

const char *const feature_names[] = {
    [FEATURE_FLOAT16] = "float16",
    [FEATURE_BFLOAT16] = "bfloat16",
    [FEATURE_INT8_DOT] = "int8_dot",
    [FEATURE_COOPERATIVE_MATRIX] = "cooperative_matrix",
};

struct adapter adapter_copy(const struct adapter *adapter, struct arena *arena)
{
    struct adapter copy = *adapter;
    const char **strings[] = {
        &copy.identity.api,
        &copy.identity.name,
        &copy.identity.driver_name,
        &copy.identity.driver_info,
        &copy.identity.driver_version,
        &copy.identity.os,
        &copy.identity.os_version,
        &copy.identity.runtime,
        &copy.advertised.api_version,
        &copy.local.pci_address,
        &copy.local.uuid,
    };
    for (size_t i = 0; i < ARRAY_LENGTH(strings); i++)
        *strings[i] = arena_string(arena, *strings[i]);
    return copy;
}
