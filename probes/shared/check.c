#include "probes/shared/check.h"

enum {
    RECORD_WORDS = sizeof(struct check_record) / sizeof(u32),
    FIRST_WORKGROUPS = 1,
    GROWTH = 8,
    /* With fewer workgroups than this, each may get shared memory that no other has used. */
    FEWEST_TO_PASS = 32,
};

struct checker {
    struct probe *probe;
    const struct check *check;
    struct gpu_buffer *record;
    uint32_t workgroups;
    bool too_small;
};

struct gpu_buffer *check_buffer(struct probe *probe)
{
    return gpu_buffer(probe->gpu, RECORD_WORDS);
}

/* A GPU needs thousands of workgroups before its cores are crowded; a CPU needs few. */
static uint32_t most_workgroups(const struct probe *probe)
{
    return probe->on_cpu ? FEWEST_TO_PASS : 2048;
}

static bool is_possible(const struct check *check, const struct check_record *record,
                        uint32_t invocations)
{
    uint32_t steps = 0;
    while (check->steps[steps])
        steps++;
    return record->finished - GPU_SENTINEL <= invocations && record->failed <= invocations &&
           (record->failed != 0) == (record->failed_steps != 0) &&
           record->failed_steps >> steps == 0 && record->first.step < steps;
}

const char *check_judge(const struct check *check, const struct check_record *record,
                        uint32_t invocations, struct arena *arena)
{
    const uint32_t finished = record->finished - GPU_SENTINEL;
    if (finished != invocations)
        return arena_format(arena, "%u of %u invocations ran", finished, invocations);
    if (!record->failed)
        return NULL;
    const struct check_mismatch *first = &record->first;
    const char *text = arena_format(
        arena, "%s was 0x%x instead of 0x%x, in invocation %u of workgroup %u; %u of %u failed",
        check->steps[first->step], first->found, first->expected, first->lane, first->workgroup,
        record->failed, invocations);
    for (uint32_t step = 0; check->steps[step]; step++)
        if (step != first->step && record->failed_steps >> step & 1)
            text = arena_format(arena, "%s; also wrong: %s", text, check->steps[step]);
    return text;
}

static const char *run_once(void *context, struct gpu_kernel *kernel)
{
    struct checker *checker = context;
    struct probe *probe = checker->probe;
    const struct check *check = checker->check;
    const struct check_push push = {random_next(&probe->random), check->argument};
    const uint32_t invocations = checker->workgroups * check->kernel.local_size[0];
    gpu_write(probe->gpu, checker->record, 0, RECORD_WORDS,
              &(struct check_record){.finished = GPU_SENTINEL});
    gpu_dispatch(probe->gpu, &(struct gpu_dispatch){.kernel = kernel,
                                                    .buffers = {checker->record},
                                                    .workgroups = {checker->workgroups},
                                                    GPU_PUSH(push)});
    const struct check_record *record = gpu_read(probe->gpu, checker->record, 0, RECORD_WORDS);
    struct gpu_time time;
    if (!gpu_submit(probe->gpu, &time))
        return NULL;
    checker->too_small = checker->workgroups < FEWEST_TO_PASS;
    const double growth = CLAMP(probe->submission_limit_ns / time.ns, 1, GROWTH);
    checker->workgroups = (uint32_t)MINIMUM(checker->workgroups * growth, most_workgroups(probe));

    if (!check->at_limit && !probe_expect(probe, record->finished, GPU_SENTINEL + invocations,
                                          "the count of finished invocations"))
        return NULL;
    if (!is_possible(check, record, invocations)) {
        gpu_fail(probe->gpu, FAILURE_WRONG_OUTPUT, "the record of the kernel %s is impossible",
                 check->kernel.code->entry_point);
        return NULL;
    }
    return check_judge(check, record, invocations, &probe->arena);
}

struct tally check_run(struct probe *probe, struct gpu_buffer *record, const struct check *check,
                       const char *name)
{
    struct checker checker = {probe, check, record, .workgroups = FIRST_WORKGROUPS};
    struct experiment experiment = {.name = name,
                                    .kernel = check->kernel,
                                    .run = run_once,
                                    .context = &checker,
                                    .too_small = &checker.too_small,
                                    .repeats = BY_LEVEL(probe, 1, 4, 64)};
    for (uint32_t fewer = FIRST_WORKGROUPS; fewer < most_workgroups(probe); fewer *= GROWTH)
        experiment.repeats++;
    return experiment_run(probe, &experiment);
}
