/* Counts the lanes of subgroups in light and heavy kernels, without size control and with it. */
#include "probes/subgroup/subgroup.h"

#include "pressure.h"
#include "probes/subgroup/width_judge.h"
#include "subgroup/width_by_ballot.comp.h"
#include "subgroup/width_by_id.comp.h"

enum { WORKGROUPS = 4, STIRS = 2, RECORD_WORDS = sizeof(struct width_record) / sizeof(u32) };

/*
 * Each row is a whole number of subgroups, since nothing promises full subgroups otherwise. Higher
 * levels use more of this list. The first shape gives the width that is reported.
 */
static const struct shape {
    uint32_t subgroups_in_row, rows; /* or as many as fit */
    bool heavy;
} shapes[] = {
    {SUBGROUP_MOST_INVOCATIONS, 1, false},
    {1, 2, true},
    {1, 1, false},
    {SUBGROUP_MOST_INVOCATIONS, 1, true},
    {3, 1, false},
    {2, 4, false},
    {1, 1, true},
};

struct counter {
    struct probe *probe;
    struct gpu_buffer *records;
    struct width_run run;
    bool heavy;
    uint32_t expected, widest;
};

static bool has_ballot(const struct probe *probe)
{
    return probe->features->subgroup_classes & GPU_SUBGROUP_BALLOT;
}

static size_t shape_count(const struct probe *probe, bool controlled)
{
    return controlled ? BY_LEVEL(probe, 1, 2, ARRAY_LENGTH(shapes))
                      : BY_LEVEL(probe, 3, 5, ARRAY_LENGTH(shapes));
}

/*
 * A kernel asks either for a specific size or for one of these. The default is ADVERTISED_SIZE
 * before SPIR-V 1.6, and ANY_SIZE from then on.
 */
enum { ADVERTISED_SIZE = 0, ANY_SIZE = INT32_MAX };

static bool is_controlled(uint32_t asked)
{
    return asked != ADVERTISED_SIZE && asked != ANY_SIZE;
}

static uint32_t expected_width(const struct probe *probe, uint32_t asked)
{
    return is_controlled(asked) ? asked : probe->limits->subgroup_size;
}

static struct gpu_kernel_params kernel_params(const struct probe *probe, const struct shape *shape,
                                              uint32_t asked)
{
    const uint32_t width = expected_width(probe, asked);
    const uint32_t most = probe_local_size(probe, SUBGROUP_MOST_INVOCATIONS);
    uint32_t subgroups = MAXIMUM(most / width, 1);
    if (is_controlled(asked))
        subgroups = CLAMP(probe->features->max_subgroups_per_workgroup, 1, subgroups);
    const uint32_t in_row = CLAMP(shape->subgroups_in_row, 1, subgroups);
    /* naga gives subgroup IDs only to workgroups of one dimension. */
    const uint32_t rows = probe->features->wgsl ? 1 : MINIMUM(shape->rows, subgroups / in_row);
    return (struct gpu_kernel_params){
        .code = has_ballot(probe) ? &subgroup_width_by_ballot_code : &subgroup_width_by_id_code,
        .local_size = {MINIMUM(in_row * width, most), rows},
        .constants = {shape->heavy},
        .subgroup_size = is_controlled(asked) ? asked : 0,
        .varying_subgroup_size = asked == ANY_SIZE,
    };
}

static const char *count_lanes(void *context, struct gpu_kernel *kernel)
{
    struct counter *counter = context;
    struct probe *probe = counter->probe;
    struct width_run *run = &counter->run;
    const uint32_t invocations = run->local_size * WORKGROUPS, stirs = STIRS;
    gpu_fill(probe->gpu, counter->records, 0, invocations * RECORD_WORDS, GPU_SENTINEL);
    gpu_dispatch(probe->gpu, &(struct gpu_dispatch){.kernel = kernel,
                                                    .buffers = {counter->records},
                                                    .workgroups = {WORKGROUPS},
                                                    GPU_PUSH(stirs)});
    run->records = gpu_read(probe->gpu, counter->records, 0, invocations * RECORD_WORDS);
    if (!gpu_submit(probe->gpu, NULL) || !subgroup_kernel_ran(probe, run->records->size))
        return NULL;
    for (uint32_t i = 0; i < invocations; i++)
        if (!probe_expect(probe, run->records[i].pressure,
                          counter->heavy ? pressure_reference(i, STIRS) : 0,
                          "the kernel's checksum"))
            return NULL;
    counter->widest = width_found(run);
    return width_judge(run, counter->expected, &probe->arena);
}

static struct tally try_shape(struct counter *counter, const struct shape *shape, uint32_t asked)
{
    struct probe *probe = counter->probe;
    const struct gpu_kernel_params kernel = kernel_params(probe, shape, asked);
    counter->run.local_size = kernel.local_size[0] * kernel.local_size[1];
    counter->run.one_row = kernel.local_size[1] == 1;
    counter->heavy = shape->heavy;
    counter->expected = expected_width(probe, asked);
    counter->widest = 0;
    const struct experiment experiment = {
        .name = TEXT(probe, "a %s kernel of local size %ux%u%s", shape->heavy ? "heavy" : "light",
                     kernel.local_size[0], kernel.local_size[1],
                     asked == ANY_SIZE ? " whose width may vary, as in SPIR-V 1.6" : ""),
        .kernel = kernel,
        .run = count_lanes,
        .context = counter,
        .repeats = BY_LEVEL(probe, 2, 8, 32),
    };
    return experiment_run(probe, &experiment);
}

static void try_uncontrolled(struct counter *counter)
{
    struct probe *probe = counter->probe;
    struct series series = {.axes = {"local_size", "live_words"}};
    struct tally all = {0};
    for (size_t i = 0; i < shape_count(probe, false); i++) {
        tally_add(&all, try_shape(counter, &shapes[i], ADVERTISED_SIZE));
        const struct series_point point = {
            .at = {counter->run.local_size, shapes[i].heavy ? PRESSURE_WORDS : 0},
            .value = counter->widest};
        if (counter->widest)
            probe_add_point(probe, &series, point);
    }
    for (size_t i = 0; probe->features->subgroup_size_may_vary && i < shape_count(probe, false);
         i++)
        tally_add(&all, try_shape(counter, &shapes[i], ANY_SIZE));
    struct trait width = series.count ? trait_exact(series.points->value)
                                      : trait_inconclusive("no kernel could count its lanes");
    if (series.count)
        width.series = series;
    probe_emit(probe, "subgroup.width", width);
    probe_emit(probe, "subgroup.width_as_advertised",
               tally_trait(probe, all,
                           "subgroups are not always full, in order and of the advertised width"));
}

static struct trait try_controlled(struct counter *counter)
{
    struct probe *probe = counter->probe;
    struct tally all = {0};
    if (!subgroup_size_after(probe, 0))
        return trait_unsupported("a compute kernel cannot ask for full subgroups of a given size");
    for (uint32_t size = subgroup_size_after(probe, 0); size;
         size = subgroup_size_after(probe, size))
        for (size_t i = 0; i < shape_count(probe, true); i++)
            tally_add(&all, try_shape(counter, &shapes[i], size));
    return tally_trait(
        probe, all, "subgroups are not full, in order and of the size that the kernel asked for");
}

static void prepare_shapes(struct probe *probe, uint32_t asked)
{
    for (size_t i = 0; i < shape_count(probe, is_controlled(asked)); i++) {
        const struct gpu_kernel_params params = kernel_params(probe, &shapes[i], asked);
        gpu_kernel(probe->gpu, &params);
    }
}

void widths_prepare(struct probe *probe)
{
    prepare_shapes(probe, ADVERTISED_SIZE);
    if (probe->features->subgroup_size_may_vary)
        prepare_shapes(probe, ANY_SIZE);
    for (uint32_t size = subgroup_size_after(probe, 0); size;
         size = subgroup_size_after(probe, size))
        prepare_shapes(probe, size);
}

void widths_try(struct probe *probe)
{
    struct counter counter = {
        .probe = probe,
        .records = gpu_buffer(probe->gpu, SUBGROUP_MOST_INVOCATIONS * WORKGROUPS * RECORD_WORDS),
        .run = {.workgroups = WORKGROUPS, .has_ballot = has_ballot(probe)},
    };
    try_uncontrolled(&counter);
    probe_emit(probe, "subgroup.size_control", try_controlled(&counter));
}
