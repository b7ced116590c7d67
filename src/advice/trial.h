/* One question about one device: its runs and the rules, weighed at the version asked about. */
#pragma once

#include "advice/knowledge.h"

/* From the weakest. */
enum match { MATCH_NONE, MATCH_FAMILY, MATCH_DEVICE, MATCH_EXACT };

extern const char *const match_names[MATCH_EXACT + 1];

/* What stands between an unknown and an answer. */
enum gap {
    GAP_NONE,
    GAP_UNNAMED,    /* the identity does not pick out a device */
    GAP_UNSEEN,     /* no run of the device is known */
    GAP_UNTESTED,   /* no version has every needed trait */
    GAP_ERROR,      /* a needed probe gave an error, or was skipped or unsupported */
    GAP_DISPUTED,   /* one untrusted submitter saw a violation */
    GAP_HINT,       /* what is missing has passed only for untrusted submitters */
    GAP_VERSION,    /* the version is missing, or cannot be ordered */
    GAP_EARLIER,    /* it is earlier than those that passed */
    GAP_REGRESSION, /* it lies between one that passed and one that failed */
    GAP_DRIVER,     /* the driver is not named */
    GAP_OS,         /* the OS is not named, and the driver differs by OS */
    GAP_GENERIC,    /* the name is that of many chips, and there are no IDs */
    GAP_HIDDEN,     /* the driver runs on another, which is not known */
    GAP_RULE,       /* a rule against it may apply */
    GAP_AMBIGUOUS,  /* the devices that it could mean disagree */
    GAP_OVERRIDE,   /* an override says unknown */
};

/* Runs of the same API, driver, vendor and adapter type. */
struct family_tally {
    uint64_t passed, failed, doubted;
    enum source source; /* the first among those that passed */
};

/* Borrows from the knowledge. */
struct finding {
    enum answer answer;
    enum match match;
    enum source source;
    enum gap gap;
    bool contested; /* an unknown with something against a yes, not just too little for one */
    trait_set because;
    const struct rule *rule;       /* that decided it, helped to, or may apply; or null */
    const struct release *release; /* that decided it, or comes nearest; or null */
    size_t device_count;           /* how many the identity could mean */
    struct family_tally family;    /* where nothing else decided it */
};

/* Of what an identity tells, all that matters once a device that it could mean is chosen. */
struct view {
    struct version version;
    bool has_driver, has_os;
    bool by_name; /* it lacks the vendor's or the device's ID */
};

struct finding trial_of_device(const struct device *device, const struct view *view,
                               trait_set needs);

/* The same, with rules fitted to `key` as it was asked, and to nothing that `device` adds to it. */
struct finding trial_as_asked(const struct key *key, const struct ruling *ruling,
                              const struct device *device, const struct view *view,
                              trait_set needs);

/* The records of its release that a finding rests on, or for an unknown, all of them. */
bool finding_cites(const struct finding *finding, const struct record *record);
