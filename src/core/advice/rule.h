/* Statements about whole groups of adapters: a user's overrides, and the built-in advisories and
 * published evidence. */
#pragma once

#include "advice/architecture.h"
#include "advice/grade.h"

enum { RULES_FORMAT_VERSION = 1, RULES_MAX = 1000 };

/* In the order of precedence. */
enum rule_kind {
    RULE_OVERRIDE,  /* says no, withheld or yes */
    RULE_ADVISORY,  /* says no */
    RULE_PUBLISHED, /* says unlikely or likely */
};
enum { RULE_KIND_COUNT = RULE_PUBLISHED + 1 };

struct rule {
    enum rule_kind kind;
    const char *id, *reason, *link; /* an override may have no link */
    /* What the rule lacks here is no condition. The name is a pattern, for key_name_matches(). */
    struct key when;
    uint32_t device_mask;
    uint64_t from, below; /* orders of versions; zero is no bound */
    architecture_set architectures;
    struct name_list architecture_ids;
    enum grade grade; /* for each of the traits and advice */
    struct name_list traits, advice;
    /* Of published evidence alone: */
    const char *seen_under; /* an API, which need not be one of ours */
    const char *nature;     /* "measured", "guarantee", "production_use" or "workaround" */
};

enum fit {
    FIT_NEVER,
    FIT_MAYBE, /* the rule asks about something that is not known */
    FIT_SURE,
};

/* Whether nothing of that architecture can fit. `architecture` is null where it is not known. */
bool rule_excludes(const struct rule *rule, const struct architecture *architecture);

/* An advisory names its devices in other ways too, so its architectures only rule adapters out. */
bool rule_needs_architecture(const struct rule *rule);

enum fit rule_fits_device(const struct rule *rule, const struct key *key,
                          const struct architecture *architecture);
enum fit rule_fits_version(const struct rule *rule, uint64_t order);

struct rule_list {
    struct rule *rules;
    size_t count;
};

/* Adds the rules of a document, in the format of schema/advisories.schema.json, or for published
 * evidence, of schema/evidence.schema.json. */
void rules_read(const struct json *root, enum rule_kind kind,
                const struct architecture_list *architectures, struct rule_list *list,
                struct arena *arena);

/* Writes a rule's members, as rules_read() takes them. */
void rule_write(struct json_writer *writer, const struct rule *rule);

/* How the message ends where a rule has an unknown name, for a caller that can list the names. */
#define RULE_NO_ARCHITECTURE "is no architecture"
#define RULE_NO_SUBJECT "is neither an advice nor a trait that holds or is violated"
