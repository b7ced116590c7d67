/* The sticky failure, and what the caller is told and asked as work goes on. */
#include "gpu/state.h"

#include <stdarg.h>
#include <stdio.h>

enum { SLEEP_STEP_MS = 5 };

static void record(struct gpu *gpu, enum failure failure, const char *reason)
{
    /* A lost device outranks an earlier failure, since nothing may use it again. */
    if (gpu->failure && failure != FAILURE_DEVICE_LOST)
        return;
    gpu->failure = failure;
    snprintf(gpu->failure_reason, sizeof gpu->failure_reason, "%s", reason);
}

bool gpu_check(struct gpu *gpu, const struct gpu_trouble *trouble)
{
    if (!trouble)
        return true;
    gpu->abandoned |= trouble->kind == GPU_ABANDONED;
    record(gpu, trouble->kind == GPU_LOST ? FAILURE_DEVICE_LOST : FAILURE_DRIVER, trouble->reason);
    return false;
}

/* The wait for a submission that loses the device may succeed, and leave any output. The next
 * submission tells, so this makes an empty one. */
static void look_for_loss(struct gpu *gpu)
{
    const struct gpu_trouble *trouble = gpu->backend->encode(gpu->device.handle, NULL, 0, 0);
    if (!trouble)
        trouble = gpu->backend->run(gpu->device.handle);
    if (!trouble)
        trouble = gpu->backend->collect(gpu->device.handle, NULL);
    if (trouble && trouble->kind == GPU_LOST)
        record(gpu, FAILURE_DEVICE_LOST,
               "the device was lost in a submission that seemed to finish");
    else
        gpu_check(gpu, trouble);
}

void gpu_fail(struct gpu *gpu, enum failure failure, const char *format, ...)
{
    char reason[GPU_REASON_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const bool is_first = !gpu->failure;
    record(gpu, failure, reason);
    if (is_first && (failure == FAILURE_NO_TRACE || failure == FAILURE_WRONG_OUTPUT))
        look_for_loss(gpu);
}

enum failure gpu_failure(const struct gpu *gpu)
{
    return gpu->failure;
}

const char *gpu_failure_reason(const struct gpu *gpu)
{
    return gpu->failure_reason;
}

bool gpu_broken(const struct gpu *gpu)
{
    return gpu->failure == FAILURE_DEVICE_LOST || gpu->abandoned;
}

bool gpu_cancelled(const struct gpu *gpu)
{
    return gpu->cancelled && !gpu_broken(gpu);
}

/* A failure that the adapter has earned is reported first. */
void gpu_poll_cancel(struct gpu *gpu)
{
    const struct gpu_params *params = &gpu->params;
    if (gpu->failure || !params->should_cancel || !params->should_cancel(params->context))
        return;
    gpu->cancelled = true;
    record(gpu, FAILURE_DRIVER, "the caller cancelled it");
}

void gpu_sleep(struct gpu *gpu, double ns)
{
    const double end_ns = host_clock_ns() + ns;
    for (;;) {
        gpu_poll_cancel(gpu);
        const double left_ns = end_ns - host_clock_ns();
        if (gpu->failure || left_ns < 0)
            return;
        host_sleep_ms((unsigned)MINIMUM(left_ns / 1e6 + 1, SLEEP_STEP_MS));
    }
}

void gpu_report_progress(const struct gpu *gpu)
{
    if (gpu->params.on_progress)
        gpu->params.on_progress(gpu->params.context);
}
