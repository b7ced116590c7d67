/* The devices that an identity, whole or partial, could mean. */
#pragma once

#include "advice/knowledge.h"

/* What is asked about. */
struct inquiry {
    struct key key;
    struct version version;
    enum adapter_type type;
    struct advertised advertised;
    const struct range *range; /* that a figure is to lie in; null asks for its value */
    const struct identity *identity;
    const char *probe_command; /* for replies to name, where the asker has one; or null */
};

/* Borrows the identity. */
struct inquiry inquiry_of(const struct identity *identity, struct arena *arena);

/* What an identity leaves out, of all that a known device has. */
enum omission { OMITS_DRIVER = 1, OMITS_OS = 2, OMITS_IDS = 4 };

/* What stands between an unknown and an answer. */
enum gap {
    GAP_NONE,
    GAP_UNNAMED,    /* the identity does not pick out a device */
    GAP_UNSEEN,     /* no run of the device is known */
    GAP_UNTESTED,   /* no version has every needed trait */
    GAP_ERROR,      /* a needed probe gave an error, or was skipped or unsupported */
    GAP_DISPUTED,   /* one untrusted submitter saw a violation */
    GAP_HINT,       /* what is missing has passed only for untrusted submitters */
    GAP_VERSION,    /* only other versions have been tested */
    GAP_DRIVER,     /* the driver is not named */
    GAP_GENERIC,    /* the name is that of many chips, and there are no IDs */
    GAP_HIDDEN,     /* the driver runs on another, which is not known */
    GAP_UNPROVABLE, /* a needed trait can pass by luck under this driver */
    GAP_RULE,       /* a rule against it may apply */
    GAP_AMBIGUOUS,  /* the devices that it could mean disagree */
    GAP_OVERRIDE,   /* an override says unknown */
};

/* The rules of one kind that may fit a device. */
struct fitting_list {
    struct fitting_rule {
        const struct relevant_rule *relevant;
        enum fit fit;
        bool refutable; /* the device's runs were made where the rule may apply */
    } * rules;
    size_t count;
};

/* A device that an identity could mean, with all about it that depends on no version. */
struct candidate {
    const struct knowledge *knowledge;
    const struct device *device; /* without releases if it stands for a device that is not known */
    enum adapter_type type;
    const struct architecture *architecture; /* or null */
    bool risky;                              /* waiting is never likely to work on it */
    enum gap gap; /* what the identity lacks for the device's passes to be its own */
    struct fitting_list fitting[RULE_KIND_COUNT];
    struct family_list own_runs; /* its share of its family */
};

/* `omissions` is a set of enum omission. `type` is the one that was asked about, if any. */
struct candidate candidate_of(const struct knowledge *knowledge, const struct device *device,
                              unsigned omissions, enum adapter_type type, struct arena *arena);

/* Every known device that an inquiry could mean. Where no one vouches for any, the last stands for
 * the identity as it was asked. */
struct candidates {
    const struct knowledge *knowledge;
    const struct inquiry *inquiry;
    struct candidate *candidates;
    size_t count, known_count;
};

/* Borrows both. */
struct candidates candidates_for(const struct knowledge *knowledge, const struct inquiry *inquiry,
                                 struct arena *arena);
