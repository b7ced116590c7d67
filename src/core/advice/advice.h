/* Answers to a programmer's questions, derived from traits. */
#pragma once

#include "report/report.h"
#include "text/json_write.h"

enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

extern const char *const answer_names[ANSWER_YES + 1];

enum { ADVICE_MAX_NEEDS = 11 };

struct advice {
    const char *name;
    const char *question;
    const char *covers; /* the idiom that was tested; a yes says nothing of any other */
    const char *needs[ADVICE_MAX_NEEDS + 1]; /* the traits that must all hold, up to a null */
    /* Those under a runtime, if they differ. Its kernels are WGSL, which has no device-scope fence.
     */
    const char *wgsl_needs[ADVICE_MAX_NEEDS + 1];
};

const char *const *advice_needs(const struct advice *advice, bool under_runtime);

/* Null from the end of the table on. */
const struct advice *advice_at(size_t index);

/* Null if there is none of that name. */
const struct advice *advice_named(const char *name);

/* Whether a result counts for nothing: it is from a version of its probe that is no longer trusted,
 * or it is a pass that has no version or is marked as uncounted. */
bool advice_is_retired(const struct trait *trait);

/* What one trait says for the advice that needs it. Accepts null, for a trait that is missing. */
enum answer advice_weigh(const struct trait *trait);

/* Whether a pass of a trait means anything on that adapter. */
bool advice_is_provable(const char *trait, const struct identity *identity);

struct verdict {
    enum answer answer;
    const char *because[ADVICE_MAX_NEEDS]; /* the needed traits that weigh as the answer does */
    size_t because_count;
};

struct verdict advice_derive(const struct advice *advice, const struct report_adapter *adapter);

/* Writes an adapter's "advice" member; a report_annotator. */
void advice_write(struct json_writer *writer, const struct report_adapter *adapter);
