/* The matching policy: what arranged knowledge says of any identity, whole or partial.
 * docs/query.md states it in words. */
#pragma once

#include "advice/trial.h"

/* Risks that a caller takes. */
struct acceptance {
    bool crowd; /* for the knowledge's accepts_hints */
    bool family;
};

/* Reads a list such as "crowd,family"; null is an empty one. Gives the first word that is no risk,
 * or null. */
MUST_CHECK const char *acceptance_read(const char *list, struct acceptance *accept,
                                       struct arena *arena);

struct inquiry {
    struct key key;
    struct version version;
    enum adapter_type type;
    struct acceptance accept;
};

struct inquiry inquiry_of(const struct identity *identity, struct arena *arena);

bool inquiry_could_mean(const struct inquiry *inquiry, const struct device *device);

/* An identity that could mean some devices gets no if one of them does, and yes if all do. */
struct finding policy_answer(const struct knowledge *knowledge, const struct inquiry *inquiry,
                             trait_set needs);

/* Whether family records could add to any answer. They are many, and most answers need none. */
bool policy_wants_family(const struct knowledge *knowledge, const struct inquiry *inquiry);

/* Whether a driver has that version on that OS alone, so that an inquiry need not name the OS. */
bool policy_version_shows_os(const char *driver, uint64_t order, const char *os);
