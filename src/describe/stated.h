/* The limits that a text states for one adapter. */
#pragma once

#include "report/adapter.h"
#include "text/json_read.h"

enum limit {
    LIMIT_API_VERSION, /* packed, as Vulkan does */
    LIMIT_INVOCATIONS,
    LIMIT_LOCAL_SIZE,                        /* one for each axis */
    LIMIT_WORKGROUPS = LIMIT_LOCAL_SIZE + 3, /* likewise */
    LIMIT_SHARED_BYTES = LIMIT_WORKGROUPS + 3,
    LIMIT_SUBGROUP_SIZE,
    LIMIT_ALLOCATION_BYTES,
    LIMIT_BUFFER_BYTES,
    LIMIT_STORAGE_RANGE_BYTES,
    LIMIT_UNIFIED_MEMORY,
    LIMIT_COUNT,
};

/* Start it zeroed. */
struct stated {
    uint64_t values[LIMIT_COUNT];
};

/* Zero states nothing. A limit that is stated with two values is not known. */
void stated_add(struct stated *stated, enum limit limit, uint64_t value);

/* Adds the limit whose line in vulkaninfo's text starts at `at`, if one does. */
void stated_add_line(struct stated *stated, const char *at);

/* Adds every limit that has its Vulkan name anywhere within `object`. */
void stated_add_json(struct stated *stated, const cJSON *object);

struct advertised stated_advertised(const struct stated *stated, struct arena *arena);
