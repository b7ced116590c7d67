/* Opening an adapter for gpu.h through a back end, and closing it. */
#pragma once

#include "base/error.h"
#include "gpu/backend.h"

/* All are optional. The functions are called on the thread that is using the adapter. */
struct gpu_params {
    /* Called whenever the driver finishes a submission or a kernel: thousands of times a second,
     * and with healthy gaps of up to a few seconds. */
    void (*on_progress)(void *context);
    /* Called before a wait for the driver's compiler, which `on_progress` ends. */
    void (*on_compiling)(void *context);
    /* Asked before each submission and rehearsal, and every few milliseconds of a sleep. It is
     * also asked before each kernel is compiled, on the compiler's thread. Once it has given true
     * it must go on doing so, and gpu_cancelled() says what follows. */
    bool (*should_cancel)(void *context);
    void *context;
    /* Probes aim to keep each submission under this, where it is less than their own limit. */
    double submission_cap_ns;
};

/* Fails with ERROR_ADAPTER_FAILED. `source` is what the back end opens, and `adapter` describes
 * it; both outlive the result. No call on it has a time-out, so a hung driver hangs the caller. */
MUST_CHECK struct gpu *gpu_create(const struct gpu_backend *backend, void *source,
                                  const struct adapter *adapter, const struct gpu_params *params,
                                  struct error *error);

/* Accepts null. The objects of a device that may still be running work are left allocated. */
void gpu_destroy(struct gpu *gpu);
