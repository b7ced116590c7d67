// Discovers at most `variant` participants, which then pass `rounds` grid barriers. Before each
// they write words, and after it they read another's. A violation is a stall or a stale word. It
// ends because the rounds are counted and the waits bounded.
#include "trial.glsl"
#include "layout.h"

layout(constant_id = 4) const uint CARRY = CARRY_ALL;

// For WGSL, whose barrier need not publish anything. Each word then stands alone: its value tells
// its round, and its reader waits for that.
layout(constant_id = 5) const bool WAITS_FOR_WORDS = false;

// Every other trial takes the path of a large grid, which smaller workgroups could reach here.
#define GT_MOST_ON_ONE_COUNTER (CARRY == CARRY_ALL && EVEN_TRIAL ? 0u : GT_DEFAULT_MOST_ON_ONE_COUNTER)
#include "gputraits/grid.glsl"

void take_word(uint at, uint expected)
{
#ifdef WGSL
    bool met;
    if (WAITS_FOR_WORDS)
        GT_WAIT_UNTIL(GT_PEEK(data[at]) == expected, met)
    else
#endif
        check_equal(data[at], expected);
}

bool pass_rounds()
{
    const uint carriers = CARRY == CARRY_ALL ? gl_WorkGroupSize.x : CARRY;
    uint lane = gl_LocalInvocationIndex, words = gt_count * carriers;
    uint own = gt_id * carriers + lane, other = (own + carriers) % words;
    uint round = 0u;
    for (; round < given.rounds; round++) {
        // Rounds alternate between two halves, so that no word is written while it is being read.
        uint half_start = round % 2u * words, stamp = given.seed + round * words;
        if (CARRY == CARRY_ALL)
            other = (own + scramble(stamp) % words) % words;
        if (lane < carriers)
            data[half_start + own] = stamp + own;
        if (!gt_grid_barrier())
            return true;
        if (lane < carriers)
            take_word(half_start + other, stamp + other);
    }
    return round == given.rounds;
}

void main()
{
    // The whole workgroup keeps its place meanwhile, at the barrier that discovery ends with.
    if (BLOCKED && LEADER && trial_begin())
        wait_in_vain();
    if (gt_discover(BLOCKED ? 0u : given.variant)) {
        if (!pass_rounds())
            gt_give_up(GT_CUT);
        if (LEADER && gt_id == 1u)
            note_overlap();
    }
    if (LEADER)
        trial_finish();
}
