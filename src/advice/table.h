/* The policy worked out in advance, for a look-up that only matches fields and versions. */
#pragma once

#include "advice/policy.h"

/* The views of a device that a look-up can have, by what it is not told. */
enum { TABLE_NO_DRIVER = 1, TABLE_NO_OS = 2, TABLE_VIEWS = 4 };

/* The answers from one version up to the next step's. Bit N stands for question N. */
struct step {
    uint64_t from; /* an order; the first step's is zero, which is no version */
    uint16_t yes[TABLE_VIEWS], no[TABLE_VIEWS];
};

/* The answers at one version, in the first `view_count` views. `by_name` is as in a view. */
struct step table_step(const struct knowledge *knowledge, const struct device *device, bool by_name,
                       const struct version *version, unsigned view_count);

/* Without the OS, a yes may hold at the very version that passed and no other. That would take two
 * steps for each version, so exceptions follow the steps. Each holds at its `from` alone, and only
 * for a look-up that lacks the OS. */
struct step_list {
    struct step *steps;
    size_t count, count_with_exceptions;
};

struct step_list table_steps(const struct knowledge *knowledge, const struct device *device,
                             bool by_name, struct arena *arena);
