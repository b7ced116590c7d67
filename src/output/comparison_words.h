/* The wording that every output of a comparison shares. Results are in the arena, or static. */
#pragma once

#include "compare/comparison.h"

/* "holds", "33,238 GB/s", "absent" */
const char *words_before(const struct difference *difference, struct arena *arena);
const char *words_after(const struct difference *difference, struct arena *arena);

/* The point, the size of the change, the reason and so on; may be empty. */
const char *words_detail(const struct difference *difference, struct arena *arena);

/* "worse: was 10 ns, now 20 ns (+100%, with 10% allowed)" */
const char *words_difference(const struct difference *difference, struct arena *arena);

/* The adapter's name, with its PCI address or place where another has the same. */
const char *words_pair(const struct comparison *comparison, const struct adapter_comparison *pair,
                       struct arena *arena);

/* "subgroup_operations was yes, and is now no, on NAME: subgroup.operations is violated." */
const char *words_advice_change(const struct comparison *comparison,
                                const struct advice_change *change, struct arena *arena);

/* The command that probes the advice again. It holds no text from a driver or a file, so it is safe
 * in a shell and needs no escaping. */
const char *words_advice_repeat(const struct comparison *comparison,
                                const struct advice_change *change, struct arena *arena);

/* The pair's differences other than `same` and `untested`, up to a null: the gravest first, and
 * violations that have gone after all else that fails. */
const struct difference **rows_of(const struct adapter_comparison *pair, struct arena *arena);

/* A sentence for an adapter that only one run has; otherwise null. */
const char *words_unpaired(const struct adapter_comparison *pair);

/* "2 changed, 1 excused, 80 same" */
const char *words_totals(const struct comparison *comparison, struct arena *arena);

/* "Excused, because WHY: TRAIT, TRAIT.", once for each excuse. */
struct name_list words_excuses(const struct adapter_comparison *pair, struct arena *arena);
