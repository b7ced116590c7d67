/* Runs occupancy discovery on ever larger grids, until many workgroups are turned away. */
#include "probes/common/calibration.h"
#include "probes/common/measure.h"

#include "occupancy/count.comp.h"

enum { MOST_SHAPES = 24, FIRST_GRID = 64, GRID_GROWTH = 16, USUAL_LOCAL_SIZE = 256 };

struct shape {
    uint32_t local_size, shared_bytes;
    struct gpu_kernel *kernel;
};

/* rig_resident_workgroups() relies on this order, and on the shapes of the quick level. */
static size_t choose_shapes(struct probe *probe, struct shape *shapes)
{
    const uint32_t all = UINT32_MAX;
    const struct {
        uint32_t local_size, shared_bytes;
        enum level from;
    } wanted[] = {
        {32, 0, LEVEL_QUICK},         {64, 0, LEVEL_STANDARD},      {128, 0, LEVEL_STANDARD},
        {256, 0, LEVEL_QUICK},        {512, 0, LEVEL_THOROUGH},     {1024, 0, LEVEL_STANDARD},
        {64, 1024, LEVEL_THOROUGH},   {256, 1024, LEVEL_THOROUGH},  {64, 4096, LEVEL_STANDARD},
        {256, 4096, LEVEL_STANDARD},  {64, 8192, LEVEL_THOROUGH},   {256, 8192, LEVEL_THOROUGH},
        {64, 16384, LEVEL_STANDARD},  {256, 16384, LEVEL_STANDARD}, {64, 32768, LEVEL_THOROUGH},
        {256, 32768, LEVEL_THOROUGH}, {64, all, LEVEL_STANDARD},    {256, all, LEVEL_STANDARD},
    };
    size_t count = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(wanted); i++) {
        struct shape shape = {
            .local_size = probe_local_size(probe, wanted[i].local_size),
            .shared_bytes = MINIMUM(wanted[i].shared_bytes, probe->limits->max_shared_bytes),
        };
        if (wanted[i].from > probe->level)
            continue;
        const uint32_t words = shape.shared_bytes / sizeof(u32);
        shape.kernel = rig_kernel(probe, &occupancy_count_code, shape.local_size,
                                  (uint32_t[]){words, MAXIMUM(words, 1)});
        bool repeated = false;
        for (size_t j = 0; j < count; j++)
            repeated |= shapes[j].kernel == shape.kernel;
        if (!repeated)
            shapes[count++] = shape;
    }
    return count;
}

/* Zero if a wait gave up: its workgroup's place may then have been counted twice. */
static uint32_t participants_of(struct probe *probe, const struct observation *observation)
{
    if (observation->ending == ENDED_WRONG &&
        !probe_expect(probe, observation->found, observation->expected, "a word of shared memory"))
        return 0;
    if (observation->ending != ENDED_WELL ||
        !probe_expect(probe, observation->tally, observation->participants,
                      "the count of participants"))
        return 0;
    return observation->participants;
}

/* A poll can close too early but never too late, so the most found is the answer. */
static uint32_t count_resident(struct rig *rig, struct launch *launch, uint64_t *trials)
{
    struct probe *probe = rig->probe;
    uint32_t most = 0, agreeing = 0;
    for (int attempt = 0; attempt < 12 && agreeing < BY_LEVEL(probe, 2u, 2u, 4u); attempt++) {
        if (!rig_calibrate(rig, launch))
            return 0;
        launch->seed = random_next(&probe->random);
        const struct observation observation = rig_run(rig, launch, rig->trial_budget);
        const uint32_t found = participants_of(probe, &observation);
        ++*trials;
        agreeing = found > most ? 1 : agreeing + (found && found == most);
        most = MAXIMUM(most, found);
        /* One workgroup alone is more often a late thread than the truth. */
        if (most == 1 && attempt < 3)
            agreeing = 0;
        if (most > launch->workgroups / 2 && launch->workgroups < RIG_MOST_WORKGROUPS) {
            launch->workgroups = MINIMUM(launch->workgroups * GRID_GROWTH, RIG_MOST_WORKGROUPS);
            agreeing = 0;
        }
    }
    return most;
}

struct discovery {
    struct rig *rig;
    struct launch launch;
    uint32_t needed;
};

static bool discover(void *context, uint32_t work, struct gpu_time *time)
{
    (void)work;
    struct discovery *discovery = context;
    struct rig *rig = discovery->rig;
    const struct observation observation = rig_time(rig, &discovery->launch, time);
    return participants_of(rig->probe, &observation) >= discovery->needed;
}

/* Starts from the header's default linger, and lengthens it until every sample finds enough. */
static struct trait time_discovery(struct rig *rig, struct gpu_kernel *kernel, uint32_t resident)
{
    struct probe *probe = rig->probe;
    struct discovery discovery = {
        .rig = rig,
        .launch = {.kernel = kernel,
                   .workgroups = CLAMP(4 * resident, FIRST_GRID, RIG_MOST_WORKGROUPS),
                   .rounds = GT_DEFAULT_LINGER},
        .needed = resident - resident / 100,
    };
    if (!rig_calibrate(rig, &discovery.launch))
        return trait_inconclusive(rig->doubt);
    const uint32_t longest = rig_limits(rig, rig->trial_budget).patience;
    for (; discovery.launch.rounds <= longest; discovery.launch.rounds *= 4) {
        const struct measurement measured = measure(
            probe, &(struct workload){
                       .run = discover, .context = &discovery, .most_work = 1, .brief = true});
        if (!measured.samples)
            continue;
        struct trait trait = trait_timed(probe, measured.ns, measured);
        trait.series.axes[0] = "linger";
        probe_add_point(
            probe, &trait.series,
            (struct series_point){{discovery.launch.rounds}, measured.ns, measured.spread});
        return trait;
    }
    return trait_inconclusive("discovery did not find the same workgroups each time");
}

void occupancy_probe(struct probe *probe)
{
    struct shape shapes[MOST_SHAPES];
    const size_t count = choose_shapes(probe, shapes);
    struct rig rig;
    rig_init(&rig, probe, 0);

    struct trait trait = {.series = {.axes = {"local_size", "shared_bytes"}}};
    struct gpu_kernel *usual = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct shape *shape = &shapes[i];
        /* A limit that does not work is for the families that test limits to report. */
        if (!gpu_kernel_accepted(probe->gpu, shape->kernel))
            continue;
        struct launch launch = {.kernel = shape->kernel, .workgroups = FIRST_GRID};
        const uint32_t resident = count_resident(&rig, &launch, &trait.trials);
        if (!resident)
            continue;
        probe_add_point(probe, &trait.series,
                        (struct series_point){.at = {shape->local_size, shape->shared_bytes},
                                              .value = resident});
        if (shape->local_size == probe_local_size(probe, USUAL_LOCAL_SIZE) &&
            !shape->shared_bytes) {
            usual = shape->kernel;
            trait.status = TRAIT_MEASURED;
            trait.has_value = true;
            trait.value = resident;
        }
    }
    if (!usual)
        trait.reason = rig.doubt ? rig.doubt : "discovery did not finish at the usual local size";
    probe_emit(probe, "occupancy.workgroups", trait);
    if (probe_wants(probe, "occupancy.discovery_ns"))
        probe_emit(probe, "occupancy.discovery_ns",
                   usual ? time_discovery(&rig, usual, (uint32_t)trait.value)
                         : trait_inconclusive(trait.reason));
}
