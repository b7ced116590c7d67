#include "probes/common/observation.h"

#include "trial.h"

enum { STALL_ATTEMPTS = 16, WRONG_DATA_ATTEMPTS = 128, MOST_STRETCH = 8 };

/* Where a host's scheduler runs the workgroups, a stall that comes and goes is either the host's,
 * which ends by itself, or a deadlock that needs a certain schedule. Longer waits tell them apart.
 */
enum { RARE_STALL_ATTEMPTS = 64, RARE_STALLS_NEEDED = 3, RARE_STALL_BUDGETS = 3 };

static enum ending ending_of(const uint32_t *state, uint32_t workgroups)
{
    const uint32_t status = state[GT_STATUS];
    const uint32_t reasons = GT_STALLED | GT_EXHAUSTED | GT_CUT;
    const bool given_up = state[GT_SPENT] >= GT_TOP_BIT;
    if (state[TRIAL_UNTOUCHED] || (status & ~(reasons | GT_FOLLOWED)) ||
        given_up != ((status & reasons) != 0) || (status && !given_up))
        return ENDED_FAILED;
    if (status & GT_CUT)
        return ENDED_CUT;
    if (status)
        return status & GT_STALLED ? ENDED_STALLED : ENDED_EXHAUSTED;
    if (state[TRIAL_FINISHED] != workgroups)
        return ENDED_FAILED;
    return state[TRIAL_WRONG] ? ENDED_WRONG : ENDED_WELL;
}

struct observation observation_read(const uint32_t *state, uint32_t workgroups)
{
    const enum ending ending = ending_of(state, workgroups);
    return (struct observation){
        .ending = ending,
        .overlapped = ending == ENDED_WELL && state[TRIAL_OVERLAPPED],
        .saw_wrong_data = state[TRIAL_WRONG] != 0,
        .workgroups = workgroups,
        .finished = state[TRIAL_FINISHED],
        .culprit = state[ending == ENDED_WRONG ? TRIAL_WRONG_WORKGROUP : GT_FIRST_TO_STOP],
        .found = state[TRIAL_WRONG_FOUND],
        .expected = state[TRIAL_WRONG_EXPECTED],
        .reasons = state[GT_STATUS],
        .checkpoints = state[GT_SPENT] & ~GT_TOP_BIT,
        .participants = state[GT_PARTICIPANTS],
        .tally = state[TRIAL_TALLY],
    };
}

const char *observation_describe(const struct observation *observation, struct arena *arena)
{
    const char *who =
        arena_format(arena, "workgroup %u of %u", observation->culprit, observation->workgroups);
    switch (observation->ending) {
    case ENDED_WRONG:
        return arena_format(arena, "%s read 0x%08x instead of 0x%08x", who, observation->found,
                            observation->expected);
    case ENDED_STALLED:
        return arena_format(arena, "%s gave up after %.3g ms in which nothing progressed", who,
                            observation->ns / 1e6);
    case ENDED_EXHAUSTED:
        return arena_format(arena, "%s was still waiting when the budget ran out at %.3g ms", who,
                            observation->ns / 1e6);
    case ENDED_CUT:
        return arena_format(arena, "the driver cut short a loop in %s", who);
    default:
        return arena_format(arena, "%u of %u workgroups finished", observation->finished,
                            observation->workgroups);
    }
}

enum retrial confirm(const struct confirmation *confirmation, struct observation *suspect)
{
    struct budget budget = confirmation->budget;
    double wanted_ns = budget.patience_ns;
    bool rare = false;
    bool seen_wrong = suspect->ending == ENDED_WRONG;
    bool only_slow = suspect->ending == ENDED_EXHAUSTED && !confirmation->crawl_counts &&
                     !suspect->saw_wrong_data;
    unsigned stalls = 0, needed = confirmation->stalls_needed, attempts = STALL_ATTEMPTS;

    for (unsigned i = 0; i < (seen_wrong ? WRONG_DATA_ATTEMPTS : attempts); i++) {
        const struct observation again = confirmation->repeat(confirmation->context, budget);
        if (again.ending == ENDED_WELL && only_slow) {
            *suspect = again;
            return RETRIAL_SLOW;
        }
        if (again.ending == ENDED_WELL && confirmation->host_can_stall && !rare) {
            rare = true;
            stalls = 0;
            needed = RARE_STALLS_NEEDED;
            attempts = RARE_STALL_ATTEMPTS;
            wanted_ns *= RARE_STALL_BUDGETS;
            budget = (struct budget){wanted_ns, RARE_STALL_BUDGETS * budget.total_ns};
        }
        if (again.ending == ENDED_WELL)
            continue;
        *suspect = again;
        only_slow = false;
        if (again.ending == ENDED_WRONG) {
            if (seen_wrong)
                return RETRIAL_CONFIRMED;
            seen_wrong = true;
            continue;
        }
        const bool starved = again.ending == ENDED_STALLED ||
                             (again.ending == ENDED_EXHAUSTED && confirmation->crawl_counts);
        if (!starved || !again.budget_credible)
            return RETRIAL_DOUBT;
        const double long_enough_ns = 0.75 * wanted_ns;
        const bool long_enough = again.ns - again.resolution_ns >= long_enough_ns;
        if (long_enough && ++stalls == needed)
            return RETRIAL_CONFIRMED;
        /* With fewer waiters than in the calibration, spins are quicker and the wait too short. */
        if (!long_enough && again.ending == ENDED_STALLED)
            budget.patience_ns = wanted_ns * MINIMUM(MOST_STRETCH, budget.patience_ns / again.ns);
    }
    return RETRIAL_DOUBT;
}
