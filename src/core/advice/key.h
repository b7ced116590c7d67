/* What makes two adapters the same device, whatever their driver versions. */
#pragma once

#include "report/identity.h"

enum { KEY_MAX_TEXT = 255, VENDOR_APPLE = 0x106b };

/* Text is folded, and never null. Empty text or zero is "not known". */
struct key {
    const char *api, *name, *driver, *os;
    uint32_t vendor, device, driver_id;
    /* Empty is direct Vulkan, and not "not known". A name with no version stands for every version.
     */
    const char *runtime;
    bool or_direct; /* direct runs will do where there are none under the runtime */
};

struct key key_of(const struct identity *identity, struct arena *arena);

/* Its API is reached only through a browser, so without a runtime it stands for every browser. */
bool key_is_of_browser(const struct key *key);

/* In lower case, without the digits and dots that follow "LLVM ", cut to KEY_MAX_TEXT bytes, and
 * without final spaces. Null gives "". The generated tables fold in the same way. */
const char *key_fold(const char *text, struct arena *arena);

/* The start that all names share, letter case apart, if they fold as this key's does. `whole`
 * says that only spaces can follow it. */
const char *key_name_start(const struct key *key, bool *whole, struct arena *arena);

int key_compare(const struct key *one, const struct key *other);

bool key_names_driver(const struct key *key);

/* Whether a folded pattern fits the whole name. In it, * stands for any text and # for a digit. */
bool key_name_matches(const struct key *key, const char *pattern);

/* Whether the name is one that generations of chips share, as "AMD Radeon(TM) Graphics" is. */
bool key_name_is_generic(const struct key *key);

/* Whether a device is sought by its IDs, and otherwise by its name. */
bool key_seeks_ids(const struct key *asked);

/* Whether every field that `asked` has is the same in `known`. It must have a name or a vendor. */
bool key_could_mean(const struct key *asked, const struct key *known);
