/* A decision with all that a person or a script is told beside it. */
#pragma once

#include "advice/decision.h"
#include "advice/figure.h"

enum { REPLY_MAX_CITED = 4 };

/* Borrows from the knowledge and the candidates. */
struct reply {
    const struct question *question;
    const struct inquiry *inquiry;
    struct decision decision;
    size_t device_count; /* how many known devices the identity could mean */
    const char *because[MAX_NEEDED_TRAITS];
    size_t because_count;
    uint64_t runs;                               /* behind the decision, cited or not */
    const struct record *cited[REPLY_MAX_CITED]; /* these have their particulars */
    size_t cited_count;
    const struct trait *figure; /* for a trait that is a number, where one is known */
    struct range seen;          /* all that was found of it */
    const char *test_reason;    /* a sentence on how it stands to the inquiry's range */
    bool is_advertised;         /* the figure is the driver's claim, and was not measured */
    bool is_hint;               /* a figure from elsewhere, or passes by untrusted keys alone */
    bool is_disputed;
    const char *to_settle; /* for an unknown */
};

/* Keeps what it is supplied with in the records. Text is put in `arena`, and so is what is read of
 * a figure, so the arena must last while the knowledge is asked. */
struct reply reply_to(const struct candidates *candidates, const struct question *question,
                      const struct supplier *supplier, struct arena *arena);

/* The part of reply_to() that is for a figure. */
void reply_on_figure(struct reply *reply, const struct candidates *candidates,
                     const struct supplier *supplier, struct arena *arena);

enum answer reply_answer(const struct reply *reply);

/* Whether it gives a figure in place of a yes or a no. */
bool reply_is_value(const struct reply *reply);

/* "yes", "no" or "unknown"; for a value, "measured" or "advertised". */
const char *reply_word(const struct reply *reply);

/* One sentence on what an outlook rests on, or on why there can be no likely; or null. */
const char *reply_outlook_reason(const struct reply *reply, struct arena *arena);

/* Whether a piece of published evidence was seen under another API than the one asked about. */
bool reply_crosses_api(const struct reply *reply, const struct rule *published);

/* Writes the document {"identity": {...}, "advice": {NAME: {...}}}. */
void replies_write(struct json_writer *writer, const struct identity *identity,
                   const struct reply *replies, size_t count);
