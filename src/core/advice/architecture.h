/* Generations of GPUs, which published evidence speaks of, and how to tell an adapter's. */
#pragma once

#include "advice/key.h"
#include "report/report.h"
#include "text/json_read.h"
#include "text/json_write.h"

enum { ARCHITECTURES_MAX = 64, ARCHITECTURE_MAX_VENDORS = 8 };

/* Bit N stands for architecture N of the list. */
typedef uint64_t architecture_set;

struct id_range {
    uint32_t first, last;
};

struct architecture {
    const char *id;
    architecture_set bit;
    uint32_t vendors[ARCHITECTURE_MAX_VENDORS];
    size_t vendor_count;
    enum adapter_type type; /* if known, it has all of its vendors' adapters of this type */
    struct id_range *devices;
    size_t device_count;
    struct name_list names; /* patterns, for key_name_matches() */
    bool rest_of_vendor;    /* it has those of its vendors' adapters that no other has */
    bool risky;             /* waiting between its workgroups is never likely to work */
};

struct architecture_list {
    struct architecture *architectures;
    size_t count;
};

/* Reads a document in the format of schema/architectures.schema.json. */
void architectures_read(const struct json *root, struct architecture_list *list,
                        struct arena *arena);

void architecture_write(struct json_writer *writer, const struct architecture *architecture);

bool architecture_has_vendor(const struct architecture *architecture, uint32_t vendor);

/* The first that fits by type, or else by device ID, or else by name, or else as the rest of the
 * vendor; null if none does. */
const struct architecture *architecture_of(const struct architecture_list *list,
                                           const struct key *key, enum adapter_type type);
