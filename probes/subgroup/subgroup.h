/*
 * The family's two halves: one measures widths, and the other tests the classes of operation. Both
 * can start compiling their kernels before either runs.
 */
#pragma once

#include "probes/common/experiment.h"

/* Every adapter known to overstate its workgroup limit runs this many. */
enum { SUBGROUP_MOST_INVOCATIONS = 256 };

/* Whether the first invocation recorded its gl_SubgroupSize. If not, the adapter has failed. */
MUST_CHECK bool subgroup_kernel_ran(struct probe *probe, uint32_t recorded_size);

/* The next subgroup size that a kernel can ask for, or zero at the end. Pass zero for the first. */
uint32_t subgroup_size_after(const struct probe *probe, uint32_t size);

void widths_prepare(struct probe *probe);
void widths_try(struct probe *probe);

/* Whether one subgroup was seen to pass a subgroup barrier before another had reached it. */
bool holdup_ruled_out(struct probe *probe);
struct gpu_kernel *holdup_kernel(struct probe *probe);

void classes_prepare(struct probe *probe);
void classes_try(struct probe *probe);
