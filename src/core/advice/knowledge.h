/* All that bears on some questions: rules, and records of runs.
 *
 * Start with knowledge_init(), add records and overrides from wherever they are kept, then call
 * knowledge_arrange(). */
#pragma once

#include "advice/family.h"
#include "advice/rule.h"

extern const char *const source_names[SOURCE_NONE + 1];

/* A rule that speaks of some of the questions. */
struct relevant_rule {
    const struct rule *rule;
    trait_set traits;
    unsigned advice; /* bit N stands for question N */
};

struct knowledge {
    struct arena arena;
    const char *traits[MAX_NEEDED_TRAITS];
    size_t trait_count;
    struct question questions[MAX_QUESTIONS];
    size_t question_count;
    const struct question *guard; /* of a figure that has one; it follows the counted questions */
    struct acceptance accept;
    struct architecture_list architectures;
    struct rule_list rules;
    /* Overrides that say no, unknown and yes, then advisories, then published evidence. */
    struct relevant_rule *relevant;
    size_t relevant_count;
    struct record *records;
    size_t record_count;
    struct family_list families;
    /* A family's runs are many, and most answers need none. If this is set, it is called with the
     * key of a family before `families` is read, perhaps more than once, and may add to them. */
    void (*fetch_family)(void *context, const struct key *key);
    void *fetch_context;
    struct device_list devices; /* once it is arranged */
    const char *fault;
};

/* Starts with what is built in. `subject` names one advice or trait; null is every advice.
 * Sets `fault` if a file of db/ was faulty when it was compiled in. A `no` may then be missing, so
 * give that message in place of any answer. */
void knowledge_init(struct knowledge *knowledge, const char *subject);

/* Starts where a knowledge that is not arranged stands, and borrows from it. This is much quicker
 * than reading what is built in again. It takes only the records that `asked` could mean. */
void knowledge_init_from(struct knowledge *knowledge, const struct knowledge *base,
                         const struct key *asked);

void knowledge_finish(struct knowledge *knowledge);

/* Adds the rules of a file of overrides, or fails with ERROR_INPUT and adds none. */
MUST_CHECK bool knowledge_add_overrides(struct knowledge *knowledge, const char *text,
                                        size_t length, struct error *error);

/* Adds the rules of a document. Its error says whether that worked. */
void knowledge_add_rules(struct knowledge *knowledge, const struct json *root, enum rule_kind kind);

struct weights knowledge_weigh(const struct knowledge *knowledge,
                               const struct report_adapter *adapter);

/* Without the passes that prove nothing on that adapter, and with what another browser saw as no
 * more than hints and disputes. Adding a record does this. */
struct weights knowledge_discount(const struct knowledge *knowledge,
                                  const struct identity *identity, enum source source,
                                  struct weights weights);

/* A record counts for its device, for its family, or for both. An answer needs the records of every
 * device that key_could_mean() allows, and more do no harm. Those of a family may be added late. */
enum record_use { FOR_DEVICE = 1, FOR_FAMILY = 2, FOR_BOTH = 3 };

void knowledge_add_record(struct knowledge *knowledge, const struct identity *identity,
                          struct record record, enum record_use use);

/* The particulars of a record whose only run is this one. */
struct particulars *knowledge_particulars(struct knowledge *knowledge, const struct report *report,
                                          const struct report_adapter *adapter);

/* Adds the unaltered adapters of a report, for both uses, with their particulars. */
void knowledge_add_report(struct knowledge *knowledge, const struct report *report,
                          enum source source);

void knowledge_arrange(struct knowledge *knowledge);

/* Puts the names of a set in `names`, which has room for MAX_NEEDED_TRAITS, and counts them. */
size_t knowledge_trait_names(const struct knowledge *knowledge, trait_set set, const char **names);
