/* All that is known of an adapter before it is probed. */
#pragma once

#include "report/identity.h"

#include <stddef.h>

enum tristate { TRISTATE_UNKNOWN, TRISTATE_NO, TRISTATE_YES };

/* Optional kinds of arithmetic. */
enum feature {
    FEATURE_FLOAT16,
    FEATURE_BFLOAT16,
    FEATURE_INT8_DOT,
    FEATURE_COOPERATIVE_MATRIX,
    FEATURE_COUNT,
};

extern const char *const feature_names[FEATURE_COUNT];

/* What the driver claims. Zero is "not known". */
struct advertised {
    const char *api_version;
    uint32_t max_invocations;
    uint32_t max_local_size[3];
    uint32_t max_workgroups[3];
    uint32_t max_shared_bytes;
    uint32_t subgroup_size;
    uint64_t max_buffer_bytes;        /* the largest buffer that can be made */
    uint32_t max_storage_range_bytes; /* how much of one a kernel can see */
    enum tristate unified_memory;
    enum tristate features[FEATURE_COUNT];
};

/* Facts of this machine rather than of the kind of adapter. Null or zero is "not known". */
struct local {
    uint32_t index;  /* in the order of enumeration */
    bool is_default; /* the one that a program gets by taking the first */
    enum tristate headless, removable;
    uint64_t memory_bytes, memory_budget_bytes;
    const char *pci_address; /* "0000:01:00.0" */
    const char *uuid;        /* for selecting and locking; never in a report */
};

struct adapter {
    struct identity identity;
    struct advertised advertised;
    struct local local;
};

/* A copy that borrows from `arena` alone. */
struct adapter adapter_copy(const struct adapter *adapter, struct arena *arena);
