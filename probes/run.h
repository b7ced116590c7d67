/* Runs one family of probes. survey/survey.h runs them in order. */
#pragma once

#include "gpu/gpu.h"
#include "probes/catalogue.h"
#include "report/report.h"

/* A probe's reason says why it held back, in words that suit any caller. These follow it, and tell
 * the caller's own user how to have it run. Each may be null. */
struct probe_hints {
    const char *device_loss; /* for a step that needs `allow_device_loss` */
    const char *level;       /* for one that needs the standard level */
};

struct probe_params {
    struct gpu *gpu;
    enum level level;
    uint32_t seed;
    bool allow_device_loss;
    struct probe_hints hints;
    /* The kind of process that this is, since a driver's compiler may fail in one and not in
     * another. May be null. */
    const char *process;
    /* The traits that the caller has a use for. A probe may then leave out others, where they cost
     * time and no verdict rests on them. Empty means all. */
    struct name_list wanted;
    /* The results so far on this adapter, among them those of the family's prerequisites. */
    const struct trait *earlier;
    size_t earlier_count;
    /* Takes each result as soon as it is known. The trait lasts only for the call. */
    void (*emit)(void *context, const struct trait *trait);
    void *context;
};

/* Emits every wanted trait that the family declares, once each, with its unit and version. They are
 * `skipped` if the first trait of a prerequisite is `error`, `skipped` or a figure that was not
 * measured; once the adapter fails, those that are left are `error`. Returns that failure. Once the
 * caller cancels they are `skipped`, which is no failure. Unless gpu_broken() or gpu_cancelled(),
 * the device is then ready for the next family. */
enum failure probe_run(const struct family *family, const struct probe_params *params);

/* Starts compiling the kernels that probe_run() will ask for before its first submission. Nothing
 * runs and nothing is emitted. Of the earlier results, only those of `loop` are needed. */
void probe_rehearse(const struct family *family, const struct probe_params *params);
