/* The record that the width kernels write and the host reads. */
#ifndef SUBGROUP_LAYOUT_H
#define SUBGROUP_LAYOUT_H

#include "common.h"

/* What one invocation saw of its subgroup. */
struct width_record {
    u32 size, subgroups, subgroup, lane; /* the built-ins */
    u32 elected;
    u32 ballot_count; /* zero without the ballot class */
    u32 pressure;     /* zero in a light kernel */
};

#endif
