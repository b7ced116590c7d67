#include "probes/common/campaign.h"

#include "probes/common/calibration.h"
#include "probes/common/competitor.h"

enum { SPARE_WORDS = 1024, FEWEST_OVERLAPS = 3, FEWEST_ROUNDS = 64, EXTRA_TRIALS = 24 };
enum { TRIALS_PER_THREAD = 4, MOST_TRIALS_FOR_CHANCE = 64, MOST_PRESSED_WORKGROUPS = 1024 };

struct trait trait_of_retrial(struct probe *probe, enum retrial retrial,
                              const struct observation *observation, const char *what,
                              uint64_t trials)
{
    const char *seen = observation_describe(observation, &probe->arena);
    if (retrial == RETRIAL_CONFIRMED)
        return trait_violated(trials,
                              observation->ending == ENDED_WRONG ? "data arrived wrong, repeatedly"
                              : observation->ending == ENDED_STALLED
                                  ? "a waiter starves what it waits for"
                                  : "waiters slow it to a crawl",
                              TEXT(probe, "%s\n%s", what, seen));
    const char *why = probe_loops_are_capped(probe) ? "the loop cap is too low to confirm it"
                      : probe->on_cpu               ? "that was not confirmed; is the machine busy?"
                                                    : "that was not confirmed";
    struct trait trait = trait_inconclusive(TEXT(probe, "%s, but %s", seen, why));
    trait.trials = trials;
    return trait;
}

static int severity(const struct trait *trait)
{
    return trait->status == TRAIT_VIOLATED ? 2 : trait->status != TRAIT_HOLDS;
}

struct trait trait_combined(struct trait first, struct trait second)
{
    struct trait worse = severity(&second) > severity(&first) ? second : first;
    worse.trials = first.trials + second.trials;
    return worse;
}

struct observation timed_trial(struct rig *rig, const struct launch *launch, struct gpu_time *time,
                               const char *what, struct trait *verdict)
{
    const struct observation observation = rig_time(rig, launch, time);
    const bool only_slow = observation.ending == ENDED_EXHAUSTED && !observation.saw_wrong_data;
    if (observation.ending == ENDED_WELL || (only_slow && rig->probe->on_cpu))
        return observation;
    /* Only what is not slowness is confirmed here, but a crawl is still never a pass. */
    struct observation suspect = observation;
    const enum retrial retrial =
        only_slow ? RETRIAL_DOUBT : rig_confirm(rig, launch, false, &suspect);
    *verdict = trait_combined(*verdict, trait_of_retrial(rig->probe, retrial, &suspect, what, 1));
    return observation;
}

struct progress {
    uint64_t trials, overlaps, rounds;
    struct trait verdict; /* once a step gives false */
};

static uint32_t data_words(const struct campaign *campaign, uint32_t workgroups)
{
    return workgroups * campaign->words_per_workgroup + SPARE_WORDS;
}

static bool resize(struct campaign *campaign, uint32_t workgroups, struct progress *progress)
{
    struct rig *rig = &campaign->rig;
    struct launch *launch = &campaign->launch;
    launch->workgroups = workgroups;
    launch->data_words = data_words(campaign, workgroups);
    if (!rig_calibrate(rig, launch)) {
        progress->verdict = trait_inconclusive(rig->doubt);
        return false;
    }
    if (campaign->most_rounds) {
        const uint32_t fair =
            rig_limits(rig, rig->trial_budget).spin_cap / campaign->spins_per_round;
        launch->rounds = CLAMP(fair, 2, campaign->most_rounds);
    }
    return true;
}

static bool wait_free_is_fast(struct campaign *campaign, uint32_t workgroups)
{
    struct launch launch = campaign->launch;
    launch.workgroups = workgroups;
    launch.data_words = data_words(campaign, workgroups);
    return rig_wait_free_is_fast(&campaign->rig, launch);
}

static bool run_trial(struct campaign *campaign, struct progress *progress)
{
    struct rig *rig = &campaign->rig;
    struct launch *launch = &campaign->launch;
    const bool odd = progress->trials++ % 2;
    launch->seed = random_next(&rig->probe->random) << 1 | odd;
    launch->competitor = odd ? campaign->competitor : NULL;
    struct observation observation = rig_run(rig, launch, rig->trial_budget);
    if (observation.ending != ENDED_WELL) {
        const enum retrial retrial = rig_confirm(rig, launch, campaign->crawl_counts, &observation);
        if (retrial != RETRIAL_SLOW) {
            const char *what = TEXT(rig->probe, "%s%s", campaign->what,
                                    launch->competitor ? ", beside work on a second queue" : "");
            progress->verdict =
                trait_of_retrial(rig->probe, retrial, &observation, what, progress->trials);
            return false;
        }
    }
    launch->competitor = NULL;
    if (!observation.overlapped)
        rig_linger_fully(rig);
    progress->overlaps += observation.overlapped;
    progress->rounds += launch->rounds;
    return true;
}

/*
 * A stall that a small grid shows only by chance may be certain on a large one. Only a CPU driver
 * is asked, since it has no watchdog to trip. No budget covers the starting of workgroups, so the
 * grid is one that a slow driver starts well within the deadline. The doubt stands unless it is
 * confirmed there.
 */
static void press_doubt(struct campaign *campaign, uint32_t largest, struct progress *progress)
{
    const uint32_t grid = MINIMUM(largest, MOST_PRESSED_WORKGROUPS);
    if (!campaign->rig.probe->on_cpu || progress->verdict.status != TRAIT_INCONCLUSIVE ||
        campaign->launch.workgroups >= grid || !rig_can_confirm(&campaign->rig))
        return;
    const struct trait doubt = progress->verdict;
    if (!resize(campaign, grid, progress) || run_trial(campaign, progress) ||
        progress->verdict.status != TRAIT_VIOLATED)
        progress->verdict = doubt;
}

static bool climb(struct campaign *campaign, uint32_t largest, struct progress *progress)
{
    const struct probe *probe = campaign->rig.probe;
    const uint32_t growth = BY_LEVEL(probe, 16, 4, 2);
    for (uint32_t grid = MINIMUM(RIG_FIRST_GRID, largest);;
         grid = MINIMUM(grid * growth, largest)) {
        if (campaign->grows_while_fast && grid > RIG_FIRST_GRID &&
            !wait_free_is_fast(campaign, grid))
            break;
        if (!resize(campaign, grid, progress))
            return false;
        if (!run_trial(campaign, progress)) {
            press_doubt(campaign, largest, progress);
            return false;
        }
        if (grid == largest)
            return true;
    }
    if (campaign->launch.workgroups >= campaign->least_grid)
        return true;
    if (wait_free_is_fast(campaign, campaign->least_grid))
        return resize(campaign, campaign->least_grid, progress);
    progress->verdict = trait_inconclusive("the adapter is too slow to be oversubscribed safely");
    return false;
}

/* Why the trials so far are not enough for a pass; null if they are. */
static const char *shortfall(const struct campaign *campaign, const struct progress *progress)
{
    if (progress->overlaps < FEWEST_OVERLAPS)
        return "workgroups were hardly ever seen to run at the same time";
    if (campaign->most_rounds && progress->rounds < FEWEST_ROUNDS)
        return "the adapter is too slow to run enough rounds in a safe time";
    return NULL;
}

static uint32_t trials_wanted(const struct probe *probe, const struct campaign *campaign)
{
    if (!probe->on_cpu)
        return BY_LEVEL(probe, 3, 12, 200);
    /* The more threads a driver has, the more seldom two workgroups share one. */
    const uint32_t for_chance = campaign->stalls_by_chance
                                    ? TRIALS_PER_THREAD * (rig_resident_workgroups(probe, 1) - 1)
                                    : 0;
    return MAXIMUM(BY_LEVEL(probe, 4u, 12u, 60u), MINIMUM(for_chance, MOST_TRIALS_FOR_CHANCE));
}

static struct trait campaign_run(struct probe *probe, struct campaign *campaign)
{
    const struct trait *fence = probe_earlier(probe, "fence.in_branch");
    if (campaign->fences_in_branch && !probe_may_fence_in_branch(probe))
        return trait_unsafe_to_fence(probe);
    if (campaign->fences_in_branch && (!fence || fence->status != TRAIT_HOLDS))
        return trait_skipped("its kernel needs fence.in_branch, which does not hold");
    const uint32_t largest = campaign->launch.workgroups;
    rig_init(&campaign->rig, probe, data_words(campaign, largest));
    rig_linger_briefly(&campaign->rig);
    if (campaign->within_subgroup)
        rig_wait_within_subgroup(&campaign->rig);
    struct progress progress = {0};
    if (!climb(campaign, largest, &progress))
        return progress.verdict;

    const uint32_t wanted = trials_wanted(probe, campaign);
    const uint32_t extra = rig_resident_workgroups(probe, 1) > 1 ? EXTRA_TRIALS : 0;
    for (uint32_t i = 0; i < wanted + (shortfall(campaign, &progress) ? extra : 0); i++)
        if (!run_trial(campaign, &progress))
            return progress.verdict;
    competitor_verify(campaign->competitor);
    const char *lacking = shortfall(campaign, &progress);
    progress.verdict = lacking ? trait_inconclusive(lacking) : trait_holds(0);
    progress.verdict.trials = progress.trials;
    return progress.verdict;
}

struct trait campaigns_run(struct probe *probe, struct campaign *campaigns, size_t count)
{
    struct trait verdict = campaign_run(probe, campaigns);
    for (size_t i = 1; i < count && verdict.status != TRAIT_VIOLATED; i++)
        verdict = trait_combined(verdict, campaign_run(probe, &campaigns[i]));
    return verdict;
}
