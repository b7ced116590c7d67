/* Tables of a fleet: a row for each release, and a column for each advice or trait. */
#pragma once

#include "fleet/fleet.h"
#include "html/html.h"

typedef bool column_filter(const struct fleet *fleet, const struct column *column,
                           const void *context);

/* The adapters' latest results, in the columns that pass the filter and hold any. Writes nothing
 * and returns false if there are none. */
bool html_matrix(struct html *html, const struct fleet *fleet, column_filter *wanted,
                 const void *context);

/* The versions of the device whose releases start at `first`, in the columns that changed between
 * them; where none did, in those of the advice. */
void html_history(struct html *html, const struct fleet *fleet, size_t first);

/* What each advice covers, which must go with any table that shows one. */
void html_advice_key(struct html *html);

/* A share's answer or status. */
void html_outcome(struct html *html, const struct column *column, const struct share *share);

/* Its adapter's name, with its driver in small print. */
void html_release(struct html *html, const struct fleet_release *release);
