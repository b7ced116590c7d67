#include "probes/common/calibration.h"

#include <math.h>

enum { GRID_GROWTH = 16, SPIN_GROWTH = 8 };

static bool time_spins(struct rig *rig, struct launch launch)
{
    const bool on_cpu = rig->probe->on_cpu;
    double long_enough_ns = MILLISECOND / 4, shortest_ns = INFINITY;
    const uint32_t most = rig_most_spins(rig) / 2;
    /* A GPU starts from what it saw last. Once more waiters slow a spin, they go on doing so. */
    const bool first_grid = rig->calibrated_kernel != launch.kernel;
    const double last_ns = first_grid ? rig->probe->first_spin_ns : rig->spin_ns;
    const double more_waiters = (double)launch.workgroups / MAXIMUM(rig->calibrated_workgroups, 1);
    const double expected_ns =
        last_ns * (!first_grid && rig->contended ? MAXIMUM(more_waiters, 1) : 1);
    uint32_t spins =
        last_ns > 0 ? rig_spins(1.25 * long_enough_ns / expected_ns, most) : RIG_FEWEST_SPINS;
    /* A spin that is hardly slower than the last was not held up by other work. */
    const double undisturbed_ns = 1.25 * last_ns;
    launch.mode = MODE_BLOCKED;
    /* Other work can only make a spin look slower than it is, so the best of several counts. */
    for (int repeats = on_cpu ? 3 : 2, done = 0; done < repeats;) {
        const struct trial limits = {
            .patience = spins, .spin_cap = most, .total_cap = RIG_MOST_SPINS};
        const struct observation observation = rig_run_limited(rig, &launch, limits);
        if (observation.ending != ENDED_STALLED) {
            rig->doubt = "the positive control did not fire: a wait that cannot end did not stall";
            rig->calibrated_kernel = NULL;
            return false;
        }
        /* A CPU driver can spend milliseconds on starting a workgroup, which is not spinning. */
        shortest_ns = MINIMUM(shortest_ns, observation.ns);
        if (on_cpu)
            long_enough_ns = 3 * MAXIMUM(shortest_ns, MILLISECOND);
        long_enough_ns = MAXIMUM(long_enough_ns, FEWEST_CLOCK_STEPS * observation.resolution_ns);
        if (observation.ns < long_enough_ns && spins < most) {
            spins = rig_spins(spins * MINIMUM(SPIN_GROWTH, (on_cpu ? 1.5 : 1.35) * long_enough_ns /
                                                               observation.ns),
                              most);
            done = 0;
        } else if (done++ == 0 || observation.ns / spins < rig->spin_ns) {
            rig->calibration_ns = observation.ns;
            rig->spin_ns = observation.ns / spins;
            rig->checkpoint_ns = observation.ns / MAXIMUM(observation.checkpoints, 1);
            if (rig->spin_ns <= undisturbed_ns)
                break;
        }
    }
    if (first_grid && !on_cpu)
        rig->probe->first_spin_ns = rig->spin_ns;
    rig->contended = !first_grid && rig->spin_ns > undisturbed_ns;
    rig->calibrated_kernel = launch.kernel;
    rig->calibrated_workgroups = launch.workgroups;
    return true;
}

static bool prove_giving_up(struct rig *rig, struct launch launch)
{
    launch.mode = MODE_ABANDONED;
    launch.workgroups = MINIMUM(launch.workgroups, RIG_FIRST_GRID);
    if ((rig_run(rig, &launch, rig->trial_budget).reasons & ~GT_FOLLOWED) == GT_CUT)
        return true;
    rig->doubt = "giving up did not reach other workgroups, so a larger grid would not be safe";
    rig->calibrated_kernel = NULL;
    return false;
}

bool rig_calibrate(struct rig *rig, const struct launch *launch)
{
    struct launch step = *launch;
    const bool on_cpu = rig->probe->on_cpu;
    if (rig->calibrated_kernel != launch->kernel) {
        /* A GPU is timed under full contention, so that no budget runs longer than meant. A CPU is
         * timed with one waiter, so that none runs shorter. */
        step.workgroups = on_cpu ? 1 : MINIMUM(launch->workgroups, RIG_FIRST_GRID);
        if (on_cpu) /* A compiler would take the core that a second workgroup needs. */
            gpu_finish_compiling(rig->probe->gpu);
        if (!time_spins(rig, step))
            return false;
        if (on_cpu)
            rig->checkpoint_ns /= host_cores();
        if (!prove_giving_up(rig, *launch))
            return false;
    }
    while (!on_cpu && rig->calibrated_workgroups != launch->workgroups) {
        /* Half of the limit is left for the waiting that a real launch adds. */
        const double room = rig->probe->submission_limit_ns / 2 / rig->calibration_ns;
        const double fitting = rig->calibrated_workgroups * MINIMUM(room, GRID_GROWTH);
        if (room < 1.25 && launch->workgroups > MAXIMUM(fitting, rig->calibrated_workgroups)) {
            rig->doubt = "the adapter is too slow to start so many workgroups in a safe time";
            return false;
        }
        step.workgroups =
            (uint32_t)MINIMUM(launch->workgroups, MAXIMUM(fitting, rig->calibrated_workgroups));
        if (!time_spins(rig, step))
            return false;
    }
    return true;
}
