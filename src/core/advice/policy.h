/* The matching policy: what the runs and the rules say of one candidate.
 * docs/query.md states it as one table. */
#pragma once

#include "advice/candidate.h"

/* From the weakest. */
enum match { MATCH_NONE, MATCH_FAMILY, MATCH_DEVICE, MATCH_EXACT };

enum { DECISION_MAX_PUBLISHED = 4 };

/* Borrows from the knowledge. */
struct decision {
    enum grade grade;
    enum basis basis; /* of an outlook, or of a yes that is an accepted one */
    enum match match;
    enum source source;
    enum gap gap;
    trait_set because;
    const struct candidate *candidate; /* the one that decided it */
    const struct rule *rule;           /* that decided it, helped to, or may apply; or null */
    const struct release *release;     /* that decided it, or comes nearest; or null */
    /* Where neither a run nor a rule decided it: */
    struct tally family;
    const struct rule *published[DECISION_MAX_PUBLISHED];
    size_t published_count;
};

/* One question about one candidate at one version. */
struct hearing {
    const struct candidate *candidate;
    const struct history *history;
    const struct question *question;
    size_t index; /* of the question */
    trait_set needs;
    trait_set open;               /* the needs that no override grants */
    const struct rule *granting;  /* an override that grants some */
    const struct rule *objecting; /* a rule that may apply, and would then forbid a yes */
    struct decision decision;
};

/* Settles the grade and the basis. decide() adds the rest of the grounds, which take longer to find
 * and which a table has no use for. */
void policy_hear(struct hearing *hearing, const struct candidate *candidate,
                 const struct history *history, const struct question *question);

/* What a family's runs alone make of a question. */
enum grade policy_grade_family(const struct knowledge *knowledge, struct tally tally);
