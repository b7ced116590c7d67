/* Judging the width of subgroups from what their invocations recorded. */
#pragma once

#include "probes/common/probe.h"
#include "probes/subgroup/layout.h"

struct width_run {
    const struct width_record *records;
    uint32_t local_size, workgroups;
    bool has_ballot;
    bool one_row; /* the workgroup is 1D */
};

/* The lanes of the widest subgroup: by ballot, or else by the invocations that share an ID. */
uint32_t width_found(const struct width_run *run);

/* Null if every subgroup, by every sign, is exactly `expected` wide, and those of a 1D workgroup
 * lie in order along it. */
const char *width_judge(const struct width_run *run, uint32_t expected, struct arena *arena);
