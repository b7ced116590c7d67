/* Times the same work by timestamps and by the host's clock. */
#include "probes/timing/judge.h"

#include "common.h"
#include "timing/work.comp.h"

enum { MOST_SAMPLES = 48, MOST_DISPATCHES = 1024, ITERATIONS = 16384 };
#define LONGEST_REST_NS (1000 * MILLISECOND)

struct stopwatch {
    struct probe *probe;
    struct gpu_kernel *kernel;
    struct gpu_buffer *state;
};

/* More work is more dispatches, since a loop cap may forbid longer ones. */
static bool take_sample(const struct stopwatch *watch, uint32_t dispatches,
                        struct timing_sample *sample)
{
    struct gpu *gpu = watch->probe->gpu;
    const uint32_t iterations = MINIMUM(ITERATIONS, watch->probe->loop_limit / 2);
    gpu_fill(gpu, watch->state, 0, 1, GPU_SENTINEL);
    for (uint32_t i = 0; i < dispatches; i++)
        gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = watch->kernel,
                                                 .buffers = {watch->state},
                                                 GPU_PUSH(iterations)});
    const uint32_t *state = gpu_read(gpu, watch->state, 0, 1);
    sample->resolution_ns = watch->probe->features->host_resolution_ns;
    sample->started_ns = host_clock_ns();
    if (!gpu_submit(gpu, &sample->time))
        return false;
    sample->ended_ns = host_clock_ns();
    return probe_expect(watch->probe, *state, advance_by(GPU_SENTINEL, dispatches * iterations),
                        "the timed work's checksum");
}

/* Whether coarse clocks could hide a wrong rate in it, or make a right one look wrong. */
static bool is_too_short(const struct probe *probe, const struct gpu_time *time)
{
    const struct gpu_features *features = probe->features;
    return 2 * time->host_ns < probe->submission_limit_ns &&
           (time->host_ns < FEWEST_CLOCK_STEPS * features->host_resolution_ns ||
            time->device_ns < FEWEST_CLOCK_STEPS * features->timestamp_resolution_ns);
}

static struct trait compare_clocks(struct probe *probe)
{
    const struct stopwatch watch = {
        .probe = probe,
        .kernel = gpu_kernel(probe->gpu, &(struct gpu_kernel_params){.code = &timing_work_code}),
        .state = gpu_buffer(probe->gpu, 1),
    };
    struct timing_sample samples[MOST_SAMPLES];
    const uint32_t wanted = BY_LEVEL(probe, 8, 16, MOST_SAMPLES);
    const uint32_t wanted_in_doubt = MAXIMUM(wanted, MOST_SAMPLES / 2);
    uint32_t count = 0, dispatches = 1;
    bool agreed = false;
    while (count < (agreed ? wanted : wanted_in_doubt)) {
        if (!agreed && count + 1 == wanted_in_doubt)
            gpu_sleep(probe->gpu,
                      MINIMUM(2 * gpu_longest_submission_ns(probe->gpu), LONGEST_REST_NS));
        if (!take_sample(&watch, dispatches, &samples[count]))
            return (struct trait){0};
        const struct gpu_time *time = &samples[count].time;
        if (is_too_short(probe, time) && dispatches < MOST_DISPATCHES) {
            dispatches *= 2;
            continue;
        }
        agreed |= timing_agrees(&samples[count++]);
        /* The longer the work, the less of the host's time goes on the submission itself. */
        const double long_enough_ns = agreed ? MILLISECOND / 2 : 10 * MILLISECOND;
        if (time->host_ns < long_enough_ns && dispatches < MOST_DISPATCHES)
            dispatches *= 2;
    }
    return timing_judge(samples, count, &probe->arena);
}

void timing_probe(struct probe *probe)
{
    const uint32_t bits = probe->features->timestamp_bits;
    const struct trait none = trait_unsupported("the queue has no timestamps");
    probe_emit(probe, "timing.timestamps", bits ? compare_clocks(probe) : none);
    const struct trait valid_bits =
        probe->features->wgsl ? trait_unsupported("WebGPU does not tell") : trait_exact(bits);
    probe_emit(probe, "timing.valid_bits", bits ? valid_bits : none);
}
