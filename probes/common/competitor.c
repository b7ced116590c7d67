#include "probes/common/competitor.h"

#include "probes/common/measure.h"

#include "common/compete.comp.h"

struct competitor {
    struct probe *probe;
    struct gpu_dispatch dispatch;
    uint32_t iterations; /* zero until it is sized */
    uint32_t expected_sum;
};

struct competitor *competitor_create(struct probe *probe, uint32_t resident_workgroups)
{
    if (!probe->features->second_queue)
        return NULL;
    struct competitor *competitor = arena_alloc(&probe->arena, 1, sizeof *competitor);
    competitor->probe = probe;
    competitor->dispatch = (struct gpu_dispatch){
        .kernel = gpu_kernel(
            probe->gpu, &(struct gpu_kernel_params){.code = &common_compete_code,
                                                    .local_size = {probe_local_size(probe, 256)}}),
        .buffers = {gpu_buffer(probe->gpu, 1)},
        /* Several waves, so that its workgroups keep arriving while the other's wait. */
        .workgroups = {MINIMUM(4 * resident_workgroups, probe->limits->max_workgroups[0])},
        GPU_PUSH(competitor->iterations),
    };
    competitor->expected_sum = GPU_SENTINEL;
    return competitor;
}

static bool submit_and_check(struct competitor *competitor, struct gpu_time *time)
{
    struct probe *probe = competitor->probe;
    const uint32_t *sum = gpu_read(probe->gpu, competitor->dispatch.buffers[0], 0, 1);
    return gpu_submit(probe->gpu, time) &&
           probe_expect(probe, *sum, competitor->expected_sum, "the competing work's checksum");
}

static bool run_alone(void *context, uint32_t work, struct gpu_time *time)
{
    struct competitor *competitor = context;
    competitor->iterations = work;
    competitor->expected_sum += competitor->dispatch.workgroups[0];
    gpu_dispatch(competitor->probe->gpu, &competitor->dispatch);
    return submit_and_check(competitor, time);
}

void competitor_join(struct competitor *competitor)
{
    struct probe *probe = competitor->probe;
    /* A brief sample is about as long as a trial. */
    if (!competitor->iterations)
        measure(probe, &(struct workload){.run = run_alone,
                                          .context = competitor,
                                          .first_work = 16,
                                          .most_work = MINIMUM(1u << 20, probe->loop_limit / 2),
                                          .brief = true,
                                          .rough = !probe->on_cpu});
    competitor->expected_sum += competitor->dispatch.workgroups[0];
    gpu_compete(probe->gpu, &competitor->dispatch);
}

void competitor_verify(struct competitor *competitor)
{
    if (competitor && competitor->iterations)
        submit_and_check(competitor, NULL);
}
