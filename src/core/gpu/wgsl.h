/* Kernels for a back end that takes WGSL. Such a back end sets `wgsl` in its gpu_features, and for
 * each kernel does this:
 *
 * 1. It compiles what wgsl_source() gives. The entry point is WGSL_ENTRY_POINT, and nothing is left
 *    to override. The probes ask for no kernel whose `wgsl.subgroups` or `wgsl.f16` the adapter
 *    lacks, so the device must have those features if gpu_features offers them.
 * 2. It binds, in group 0, the dispatch's buffer for each bit of `wgsl.bindings`, and no other.
 *    Each is a storage buffer, read-only where `wgsl.read_only_bindings` has the bit too.
 * 3. If `wgsl.push` is set, it binds at WGSL_PUSH_BINDING a uniform buffer of WGSL_PUSH_BYTES that
 *    begins with the dispatch's push constants.
 *
 * Those are exactly the bindings that the entry point uses, so an automatic layout has them too.
 * WGSL cannot choose a subgroup size, so gpu_features must offer no size control. */
#pragma once

#include "base/arena.h"
#include "gpu/gpu.h"
#include "gpu/wgsl_names.h"

/* Compilers disagree on how a kernel asks for subgroups. */
enum wgsl_dialect {
    WGSL_STANDARD, /* browsers: `enable subgroups;` is required */
    WGSL_NAGA,     /* wgpu: it is an error */
};

/* The whole source of a kernel. It is null where the kernel has no WGSL form: gpu_kernel() may be
 * given such a kernel and must then not fail, but the probes never dispatch it. */
const char *wgsl_source(const struct gpu_kernel_params *params, enum wgsl_dialect dialect,
                        struct arena *arena);
