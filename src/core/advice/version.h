/* Driver versions, and which of two is the later. */
#pragma once

#include "report/identity.h"

/* A number that orders as the dotted version at the start of `text` does, which may follow "Mesa ".
 * Zero unless that has two to four parts below 32768. Orders are odd, so that an order plus one
 * stands for "anything later". The generated tables read versions in the same way. */
uint64_t version_order(const char *text);

/* The order of the previews that come just before a release; zero for zero. */
uint64_t version_first_preview(uint64_t order);

/* The dotted form of an order, or of the one that it follows. */
const char *version_format(uint64_t order, struct arena *arena);

struct version {
    uint64_t order;   /* zero if it is missing, or cannot be ordered */
    const char *text; /* null if it is missing */
    /* What a preview, or a version without an order, must share with another to be the same. Null
     * where many builds have its text. */
    const char *build;
    bool hides_driver; /* it runs on another driver, of which it says nothing */
    bool translated;   /* by a layer over another API, so that the OS version counts too */
    uint64_t os_order; /* zero if it is missing */
};

struct version version_of(const struct identity *identity, struct arena *arena);

/* A total order, for sorting: versions that cannot be ordered come first. */
int version_compare(const struct version *one, const struct version *other);

/* Whether `asked` is surely the version that was measured. */
bool version_is(const struct version *measured, const struct version *asked);
