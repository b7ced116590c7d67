/* What a repository's submitters, taken together, found on one device at one driver version. */
#pragma once

#include "report/identity.h"
#include "report/level.h"

enum { POOLED_HINT_PASSES = 3, POOLED_CONFIRMING_VIOLATIONS = 2 };

/* Independent submitters. Each counts once, and untrusted keys from one network are one. */
struct voices {
    uint32_t trusted, untrusted;
};

struct pooled_verdict {
    const char *name;
    struct voices passes, violations; /* as advice_weigh() has them */
    struct voices errors;             /* any other error, unsupported, or skipped */
    /* The highest level and the oldest probe among the trusted passes, or without one, among all.
     */
    enum level level;
    uint32_t pass_version;
    uint32_t violation_version; /* the newest probe that saw a violation */
};

struct pooled_figure {
    const char *name;
    double median, lowest, highest; /* over submitters, in the catalogue's unit */
    uint32_t submitters;
    uint32_t probe_version; /* the oldest among them */
};

/* Pointers are borrowed. */
struct pooled {
    struct identity identity;
    struct voices submitters;
    uint64_t reports;
    const char *first_run_at, *last_run_at; /* "2027-01-02T07:00:00Z" */
    struct pooled_verdict *verdicts;
    size_t verdict_count;
    struct pooled_figure *figures;
    size_t figure_count;
};

enum standing {
    STANDING_UNCONFIRMED, /* too little to say anything */
    STANDING_HINT,        /* enough untrusted passes, and no violation */
    STANDING_TRUSTED,     /* a trusted pass, and no violation */
    STANDING_DISPUTED,    /* one untrusted violation, whatever passed */
    STANDING_VIOLATED,    /* more than that, or a trusted one */
};

extern const char *const standing_names[STANDING_VIOLATED + 1];

enum standing pooled_standing(const struct pooled_verdict *verdict);

/* Null if there is none of that name. */
const struct pooled_verdict *pooled_find_verdict(const struct pooled *pooled, const char *name);
const struct pooled_figure *pooled_find_figure(const struct pooled *pooled, const char *name);
