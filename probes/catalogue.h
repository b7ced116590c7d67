/* Every family of probes and the traits that it gives. Links no Vulkan. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How a change in a trait is to be read. */
enum better {
    BETTER_HOLDS,  /* a verdict, not a figure */
    BETTER_HIGHER, /* a figure */
    BETTER_LOWER,
    BETTER_NEITHER, /* a figure that describes, as a width or a tile size does */
};

struct trait_declaration {
    const char *name; /* begins with the family's name and a dot */
    const char *unit; /* of `value`, where there can be one */
    enum better better;
    bool varies;   /* a timing or a rate: repeats differ, where a count or a size would not */
    bool headline; /* worth a line on the one-screen summary even when all is well */
    /* The family's version from which it finds violations that earlier ones could miss; optional.
     */
    uint32_t stricter_since;
    const char *meaning;
    const char *title;  /* a few words to head its chart or its headline figure; optional */
    const char *caveat; /* sentences without which its chart would mislead; optional */
    /* Traits that must pass for this one to hold: those that it sums up, and those whose promises
     * it makes too. Both are optional; use TRAIT_NAMES(). */
    const char *const *parts, *const *weaker;
};

#define TRAIT_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { FAMILY_MAX_PREREQUISITES = 4 };

struct family {
    const char *name;
    const char *summary;
    uint32_t version;        /* raised when a change to the probe can change its results */
    uint32_t oldest_trusted; /* results of earlier versions are retired, and feed no look-up */
    const char
        *prerequisites[FAMILY_MAX_PREREQUISITES]; /* earlier families, up to the first null */
    bool optional; /* a family that lists it as a prerequisite runs even if it gave no result */
    const struct trait_declaration *traits; /* in the order they are tested */
    size_t trait_count;
};

#define FAMILY_TRAITS(array) .traits = (array), .trait_count = ARRAY_LENGTH(array)

#define PROBE(name) extern const struct family name##_family;
#include "probes/registry.h"
#undef PROBE

/* The families in the order they run; null from catalogue_count() on. */
const struct family *catalogue_at(size_t index);
size_t catalogue_count(void);

/* These give null for a name that this version does not know. */
const struct family *catalogue_family(const char *name);
const struct family *catalogue_family_of(const char *trait_name);
const struct trait_declaration *catalogue_trait(const char *name);
