/* The advice for one identity, as `gputraits query` gives it: in a table's row, or in full.
 *
 * `found` has that identity. For a browser it may also have the visitors' verdicts, which are shown
 * beside the answers because they never decide one. */
#pragma once

#include "server/pages/frame.h"

/* Leaves no replies on failure. Call consultation_finish() either way. */
void answers_consult(struct page *page, const struct identity *identity,
                     struct consultation *consultation);

/*
 * Returns text such as "no on 22.3.6" if a run or a rule says that the same device fails at another
 * driver version. Returns null otherwise, or if the answer is already no.
 */
const char *answers_failure_elsewhere(const struct reply *reply, struct arena *arena);

/* "failed" or "passed", if the advice's tests did so in visitors' browsers. Otherwise null. */
const char *answers_in_browsers(const struct pooled *found, const struct advice *advice);

/* Opens a table whose first column is headed `first`, followed by a column for each advice. */
void answers_begin_table(struct html *html, const char *first);
void answers_end_table(struct html *html);

/* A row's cells. Those that differ from the answers of `other`, which may be null, are marked. */
void answers_write_cells(struct html *html, const struct pooled *found,
                         const struct consultation *consultation, const struct consultation *other);

/* Consults, and writes the cells. */
void answers_write_row(struct page *page, const struct pooled *found);

/* Consults, and writes a card for each advice, with its cause and all of its evidence. */
void answers_write_cards(struct page *page, const struct pooled *found);

/* Why a rule or a piece of published evidence says what it does, with the link to its source. */
void write_rule_reason(struct html *html, const struct rule *rule);

/* An item of a list: which adapters a rule speaks of, what it says, and why. */
void write_rule(struct html *html, const struct rule *rule);

/* " from 21.0 below 25.0", with either bound or none. */
const char *words_rule_versions(const struct rule *rule, struct arena *arena);
