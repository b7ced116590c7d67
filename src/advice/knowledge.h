/* All that bears on some questions, arranged for the policy: rules, and records of runs.
 *
 * Start with knowledge_init(), add records and overrides from wherever they are kept, then call
 * knowledge_arrange(). */
#pragma once

#include "advice/rule.h"
#include "advice/version.h"

/* In the order of precedence. */
enum source {
    SOURCE_OVERRIDE,
    SOURCE_LOCAL,
    SOURCE_IMPORTED,
    SOURCE_CROWD,
    SOURCE_BUILTIN,
    SOURCE_NONE,
};

extern const char *const source_names[SOURCE_NONE + 1];

enum { KNOWLEDGE_MAX_TRAITS = 32, KNOWLEDGE_MAX_QUESTIONS = 16 };

/* Bit N stands for the knowledge's trait N. */
typedef uint32_t trait_set;

struct question {
    const char *name;
    const struct advice *advice; /* null for a single trait */
    trait_set needs;
};

struct weights {
    trait_set holds, violated; /* as advice_weigh() has it */
    trait_set doubted;         /* another error, unsupported, or disputed */
    trait_set skipped;
    /* Of the crowd alone, whose records have no one level: */
    trait_set hinted, disputed, quick_only;
};

/* What a person is shown of a record. The policy does not read it. */
struct particulars {
    const char *first_run_at, *last_run_at, *last_run_id;
    const struct trait *traits; /* of the last run; of the crowd, its figures */
    size_t trait_count;
    const struct pooled *pooled; /* of the crowd alone */
    const char *repository;      /* where that came from, or null */
};

/* Unaltered runs of one identity that agree in their source, level and verdicts; or all that a
 * repository has pooled of it. */
struct record {
    enum source source;
    enum level level;
    struct weights weights;
    uint64_t runs;
    int64_t handle;                  /* for the supplier, to find the particulars by */
    struct particulars *particulars; /* null until the supplier is asked for them */
    /* The knowledge fills these from the identity. */
    struct key key;
    struct version version;
    const char *name;
    enum adapter_type type;
};

/* The records of one device at one driver version. */
struct release {
    struct version version;
    struct weights weights;
    trait_set proven; /* held at the standard level or above, and was never violated */
    struct record *records;
    size_t record_count;
};

struct weighed_rule {
    const struct rule *rule;
    trait_set traits;
};

/* Overrides that say no, unknown and yes, in that order, and then the built-in rules. */
struct ruling {
    struct weighed_rule *rules;
    size_t count;
};

struct device {
    struct key key;
    bool known_by_ids;        /* its IDs tell it from others without its name */
    bool vouched;             /* known by more than the word of strangers */
    struct release *releases; /* as version_compare() sorts them */
    size_t release_count;
    /* Of all its releases together, so that most questions need no walk through them: */
    trait_set held, violated, troubled;
    trait_set lingering;  /* violated where a pass of a higher order need not be a later one */
    struct ruling ruling; /* the rules that may fit it in some view */
};

struct record_list {
    struct record *records;
    size_t count;
};

struct knowledge {
    struct arena arena;
    const char *traits[KNOWLEDGE_MAX_TRAITS];
    size_t trait_count;
    struct question questions[KNOWLEDGE_MAX_QUESTIONS];
    size_t question_count;
    struct rule_list rules; /* for rules_parse() to add overrides to */
    bool accepts_hints;     /* to be set before any record of the crowd is weighed */
    struct record_list records, family_records;
    /* Once it is arranged: */
    struct ruling ruling;
    struct device *devices; /* as key_compare() sorts them */
    size_t device_count;
};

/* Starts with what is built in. `subject` names one advice or trait; null is every advice. */
void knowledge_init(struct knowledge *knowledge, const char *subject);

/* Starts where a knowledge that is not arranged stands, and borrows from it. This is much quicker
 * than reading what is built in again. It takes the records that `asked` could mean, and none of a
 * family. */
void knowledge_init_from(struct knowledge *knowledge, const struct knowledge *base,
                         const struct key *asked);

void knowledge_finish(struct knowledge *knowledge);

struct weights knowledge_weigh(const struct knowledge *knowledge,
                               const struct report_adapter *adapter);

/* Without the passes that prove nothing on that adapter. Adding a record does this. */
struct weights knowledge_discount(const struct knowledge *knowledge,
                                  const struct identity *identity, struct weights weights);

/* An answer needs the records of every device that key_could_mean() allows; more do no harm. */
void knowledge_add_record(struct knowledge *knowledge, const struct identity *identity,
                          struct record record);

/* Runs summed over a family, of whose identity only the API, driver, vendor and type count.
 * These may also be added after arranging. */
void knowledge_add_family_record(struct knowledge *knowledge, const struct identity *identity,
                                 struct record record);

/* The particulars of a record whose only run is this one. */
struct particulars *knowledge_particulars(struct knowledge *knowledge, const struct report *report,
                                          const struct report_adapter *adapter);

/* Adds the unaltered adapters of a report, both ways, with their particulars. */
void knowledge_add_report(struct knowledge *knowledge, const struct report *report,
                          enum source source);

void knowledge_arrange(struct knowledge *knowledge);

/* Puts the names of a set in `names`, which has room for KNOWLEDGE_MAX_TRAITS, and counts them. */
size_t knowledge_trait_names(const struct knowledge *knowledge, trait_set set, const char **names);
