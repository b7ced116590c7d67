/* How the worker runs a family of probes. */
#pragma once

#include "gpu/gpu.h"
#include "probes/catalogue.h"
#include "report/level.h"
#include "report/trait.h"

struct probe_params {
    struct gpu *gpu;
    enum level level;
    uint32_t seed;
    bool allow_device_loss;
    /* The results so far on this adapter, among them those of the family's prerequisites. */
    const struct trait *earlier;
    size_t earlier_count;
    /* Takes each result as soon as it is known. The trait lasts only for the call. */
    void (*emit)(void *context, const struct trait *trait);
    void *context;
};

/* Emits every trait that the family declares, once each, with its unit and version. They are
 * `skipped` if the first trait of a prerequisite is `error`, `skipped` or a figure that was not
 * measured; once the adapter fails, those that are left are `error`. Returns that failure. Once the
 * caller cancels they are `skipped`, which is no failure. Unless gpu_broken() or gpu_cancelled(),
 * the device is then ready for the next family. */
enum failure probe_run(const struct family *family, const struct probe_params *params);

/* Starts compiling the kernels that probe_run() will ask for before its first submission. Nothing
 * runs and nothing is emitted. Of the earlier results, only those of `loop` are needed. */
void probe_rehearse(const struct family *family, const struct probe_params *params);
