/* Runs the largest advertised local sizes and a sweep of shapes, and looks lower where one fails.
 */
#include "probes/local_size/headcount.h"

#include "local_size/light.comp.h"
#include "local_size/private.comp.h"
#include "pressure.h"

enum { AXIS_X, AXIS_Y, AXIS_Z };
enum {
    FEWEST_PRIVATE_BYTES = 1 << 10,
    SMALL_PRIVATE_BYTES = 64 << 10,
    MOST_PRIVATE_BYTES = 16 << 20
};

#define RISKS_DEVICE "it can lose the device"

/* Higher levels use more of this list. Shapes that do not fit the adapter are left out. */
static const struct extent shapes[] = {
    {{8, 8, 1}},  {{4, 16, 1}},  {{5, 3, 7}},  {{16, 4, 1}},   {{16, 16, 1}}, {{32, 32, 1}},
    {{4, 4, 4}},  {{8, 8, 16}},  {{33, 1, 1}}, {{1, 1, 1}},    {{2, 32, 1}},  {{31, 33, 1}},
    {{13, 9, 1}}, {{96, 1, 1}},  {{64, 1, 1}}, {{32, 2, 1}},   {{1, 64, 1}},  {{3, 1, 1}},
    {{8, 8, 4}},  {{32, 8, 1}},  {{8, 32, 1}}, {{10, 10, 10}}, {{127, 1, 1}}, {{255, 1, 1}},
    {{1, 7, 9}},  {{24, 24, 1}}, {{2, 2, 32}}, {{1023, 1, 1}}, {{6, 6, 6}},   {{64, 16, 1}},
};

struct ceiling {
    struct tally at_top; /* at the size asked for */
    uint32_t largest;    /* that works; zero if none does */
};

/* A line along the axis, or as few lines side by side as the advertised limit allows. */
static struct extent line_of(const struct probe *probe, int axis, uint32_t invocations)
{
    const uint32_t *most = probe->limits->max_local_size;
    const int beside = (axis + 1) % 3;
    struct extent size = {{1, 1, 1}};
    size.along[beside] = MINIMUM((invocations - 1) / most[axis] + 1, most[beside]);
    size.along[axis] = MINIMUM(invocations / size.along[beside], most[axis]);
    return size;
}

static uint32_t advertised_along(const struct probe *probe, int axis)
{
    return MINIMUM(probe->limits->max_local_size[axis], probe->limits->max_invocations);
}

/* Tries `top`, and bisects below it if that fails. */
static struct ceiling find_ceiling(struct headcount *headcount, enum load load, int axis,
                                   uint32_t top)
{
    struct probe *probe = headcount->probe;
    const uint32_t repeats = BY_LEVEL(probe, 3, 16, 64);
    /* One invocation alone may not be able to loop over all of shared memory. */
    const uint32_t too_few =
        load == LOAD_SHARED ? 4 * headcount->plan.shared_words / probe->loop_limit : 0;
    struct ceiling ceiling = {0};
    for (uint32_t below = too_few, above = top + 1, size = top;
         size > below && !gpu_failure(probe->gpu); size = (below + above) / 2) {
        const struct extent local_size = line_of(probe, axis, size);
        const struct tally tally = headcount_take(headcount, load, local_size, repeats);
        if (size == top)
            ceiling.at_top = tally;
        if (tally.grade == GRADE_FAILED) {
            above = size;
        } else {
            below = size;
            ceiling.largest = extent_volume(local_size);
        }
    }
    /* Where not even one light invocation works, it is the adapter that fails and not a size. */
    if (load == LOAD_LIGHT && !ceiling.largest)
        gpu_fail(probe->gpu,
                 ceiling.at_top.refused  ? FAILURE_DRIVER
                 : headcount->left_trace ? FAILURE_WRONG_OUTPUT
                                         : FAILURE_NO_TRACE,
                 "no local size works, not even 1; %s", ceiling.at_top.witness);
    return ceiling;
}

static struct trait ceiling_verdict(struct probe *probe, struct ceiling ceiling)
{
    if (!ceiling.at_top.trials)
        return trait_inconclusive("the driver's loop cap is too low for this kernel");
    struct trait trait = tally_trait(
        probe, ceiling.at_top, "a local size within the advertised limits does not run properly");
    trait.has_value = true;
    trait.value = ceiling.largest;
    return trait;
}

/* Gives the most invocations that work. */
static uint32_t try_advertised(struct headcount *headcount, uint32_t *largest_along)
{
    static const char *const names[] = {"local_size.max_x", "local_size.max_y", "local_size.max_z"};
    struct probe *probe = headcount->probe;
    const uint32_t advertised = probe->limits->max_invocations;
    struct ceiling total = find_ceiling(headcount, LOAD_LIGHT, AXIS_X, advertised);
    probe_emit(probe, "local_size.max_invocations", trait_exact(total.largest));

    for (int axis = AXIS_X; axis <= AXIS_Z; axis++) {
        const uint32_t top = advertised_along(probe, axis);
        struct ceiling line = {.largest = total.largest};
        if (axis != AXIS_X || top != advertised)
            line = find_ceiling(headcount, LOAD_LIGHT, axis, top);
        tally_add(&total.at_top, line.at_top);
        largest_along[axis] = line.largest;
        probe_emit(probe, names[axis], trait_exact(line.largest));
    }
    probe_emit(probe, "local_size.advertised_works", ceiling_verdict(probe, total));
    return total.largest;
}

static size_t shape_count(const struct probe *probe)
{
    return BY_LEVEL(probe, 3, 14, ARRAY_LENGTH(shapes));
}

static bool fits(struct extent shape, const uint32_t *most_along, uint32_t most)
{
    return shape.along[0] <= most_along[0] && shape.along[1] <= most_along[1] &&
           shape.along[2] <= most_along[2] && extent_volume(shape) <= most;
}

static struct trait try_shapes(struct headcount *headcount, const uint32_t *most_along,
                               uint32_t most)
{
    struct probe *probe = headcount->probe;
    struct tally all = {0};
    for (size_t i = 0; i < shape_count(probe); i++)
        if (fits(shapes[i], most_along, most))
            tally_add(&all, headcount_take(headcount, LOAD_LIGHT, shapes[i],
                                           BY_LEVEL(probe, 16, 60, 400)));
    if (!all.trials)
        return trait_inconclusive("no shape fits within the local sizes that work");
    return tally_trait(probe, all, "a workgroup shape gives wrong results");
}

static struct trait try_indirect(struct headcount *headcount, const uint32_t *most_along,
                                 uint32_t most)
{
    struct probe *probe = headcount->probe;
    const struct extent size =
        fits(shapes[0], most_along, most) ? shapes[0] : (struct extent){{1, 1, 1}};
    return tally_trait(
        probe, headcount_take_indirect(headcount, size, BY_LEVEL(probe, 14, 56, 560)),
        "an indirect dispatch does not run the workgroups that its arguments ask for");
}

static void try_pressure(struct headcount *headcount, uint32_t most)
{
    struct probe *probe = headcount->probe;
    const uint32_t safe = MINIMUM(most, PRESSURE_SAFE_INVOCATIONS);
    struct trait trait =
        ceiling_verdict(probe, find_ceiling(headcount, LOAD_REGISTERS, AXIS_X, safe));
    probe_emit(probe, "local_size.under_pressure", trait);
    if (most > safe && probe->allow_device_loss)
        trait = ceiling_verdict(probe, find_ceiling(headcount, LOAD_REGISTERS, AXIS_X, most));
    else if (most > safe)
        trait = trait_skipped(probe_risks_device(probe, RISKS_DEVICE));
    probe_emit(probe, "local_size.largest_under_pressure", trait);
}

static struct trait judge_compiling(const struct headcount *headcount)
{
    const char *process = headcount->probe->params->process;
    struct trait trait = tally_trait(headcount->probe, headcount->compiled, NULL);
    if (trait.status == TRAIT_HOLDS)
        trait.reason = TEXT(headcount->probe, "%s%s%s",
                            code_fingerprint(headcount->probe, &local_size_light_code),
                            process ? ", in " : "", process ? process : "");
    return trait;
}

/* One at a time, so that nothing is asked of the driver beyond its first refusal. */
static struct trait climb_private_arrays(struct probe *probe, uint32_t most_bytes)
{
    if (!probe->allow_device_loss)
        return trait_skipped(probe_risks_device(probe, RISKS_DEVICE));
    struct trait trait = trait_exact(0);
    trait.reason = "no larger array was tried";
    for (uint32_t bytes = FEWEST_PRIVATE_BYTES; bytes <= most_bytes; bytes *= 2) {
        const struct gpu_kernel_params params = {.code = &local_size_private_code,
                                                 .constants = {bytes / sizeof(u32)}};
        if (!gpu_kernel_accepted(probe->gpu, gpu_kernel(probe->gpu, &params))) {
            trait.reason = TEXT(probe, "the driver refused an array of %u bytes", bytes);
            break;
        }
        trait.value = bytes;
    }
    return trait;
}

static void prepare(struct headcount *headcount)
{
    const struct probe *probe = headcount->probe;
    const uint32_t most = probe->limits->max_invocations;
    headcount_prepare(headcount, LOAD_LIGHT, line_of(probe, AXIS_X, most));
    headcount_prepare(headcount, LOAD_REGISTERS,
                      line_of(probe, AXIS_X, MINIMUM(most, PRESSURE_SAFE_INVOCATIONS)));
    headcount_prepare(headcount, LOAD_SHARED, line_of(probe, AXIS_X, most));
    for (int axis = AXIS_X; axis <= AXIS_Z; axis++)
        headcount_prepare(headcount, LOAD_LIGHT,
                          line_of(probe, axis, advertised_along(probe, axis)));
    for (size_t i = 0; i < shape_count(probe); i++)
        if (fits(shapes[i], probe->limits->max_local_size, most))
            headcount_prepare(headcount, LOAD_LIGHT, shapes[i]);
}

void local_size_probe(struct probe *probe)
{
    struct headcount headcount;
    headcount_init(&headcount, probe);
    prepare(&headcount);

    uint32_t most_along[3];
    const uint32_t most = try_advertised(&headcount, most_along);
    if (gpu_failure(probe->gpu))
        return;
    probe_emit(probe, "local_size.shapes", try_shapes(&headcount, most_along, most));
    probe_emit(probe, "local_size.indirect", try_indirect(&headcount, most_along, most));
    probe_emit(probe, "local_size.with_most_shared",
               ceiling_verdict(probe, find_ceiling(&headcount, LOAD_SHARED, AXIS_X, most)));
    probe_emit(probe, "local_size.compiles", judge_compiling(&headcount));
    try_pressure(&headcount, most);
    /* In two stages, so that a compiler that crashes in the second leaves the result of the first.
     */
    probe_emit(probe, "local_size.small_private_bytes",
               climb_private_arrays(probe, SMALL_PRIVATE_BYTES));
    probe_emit(probe, "local_size.private_bytes", climb_private_arrays(probe, MOST_PRIVATE_BYTES));
}
