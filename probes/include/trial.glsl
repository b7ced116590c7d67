// The frame of every spin-waiting kernel: its limits, its start, its checks and its end.
// TRIAL_PUSH may declare more push constants. A kernel's own specialization constants start at 4.
#include "kernel.glsl"
#include "trial.h"

#ifndef TRIAL_PUSH
#define TRIAL_PUSH
#endif
layout(push_constant) uniform Push { trial given; TRIAL_PUSH };
layout(binding = 1) coherent buffer Data { uint data[]; };

// Where the driver caps loops, a wait has too few spins to outlast the host's scheduler unless
// each is slow. A loop would count against the cap, so the delay is a long chain of square roots.
layout(constant_id = 3) const bool SLOW_SPINS = false;

#define FOUR_TIMES(step) step; step; step; step
void dawdle(uint spins)
{
    if (!SLOW_SPINS || spins < GT_CHECKPOINT)
        return;
    float root = float(spins);
    FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(root = sqrt(sqrt(root + 3.0)))));
    if (root > 3.0) // Never, but the compiler cannot know.
        data[0] = 0u;
}

// Whether this invocation has spun in vain. If that wait was met, another ran at the same time.
bool spun = false;

#define GT_PATIENCE given.patience
#define GT_SPIN_CAP given.spin_cap
#define GT_TOTAL_CAP given.total_cap
#ifndef GT_LINGER
#define GT_LINGER given.linger
#endif
#define GT_ON_SPIN(spins) spun = true, dawdle(spins)
#include "gputraits/wait.glsl"

#define BLOCKED (given.mode == MODE_BLOCKED || given.mode == MODE_ABANDONED)
#define WAIT_FREE (given.mode == MODE_WAIT_FREE)
#define EVEN_TRIAL (given.seed % 2u == 0u)
#define LEADER (gl_LocalInvocationIndex == 0u)

// The leader's first step. False if the trial has been given up.
bool trial_begin()
{
    if (given.mode == MODE_ABANDONED && atomicAdd(gt_state[TRIAL_TALLY], 1u) == 0u)
        gt_give_up(GT_CUT);
    return !gt_given_up();
}

// Gives another workgroup a little time to raise a word of the state, and goes on whether or not it
// does. A CPU's thread could otherwise finish the whole dispatch before the next one woke.
void linger_until(uint word, uint least)
{
    uint most_spins = given.mode == MODE_NORMAL ? given.linger : 0u;
    for (uint spins = 0u; spins < most_spins && GT_PEEK(gt_state[word]) < least; spins++)
        dawdle(spins);
}

// The leader's place in the order of starting. The first lingers for a second.
uint take_ticket()
{
    uint ticket = atomicAdd(gt_state[TRIAL_STARTED], 1u);
    if (ticket == 0u)
        linger_until(TRIAL_STARTED, 2u);
    return ticket;
}

// The blocked mode of a kernel whose waiters all watch one word.
void wait_in_vain()
{
    bool met;
    GT_WAIT_UNTIL(GT_PEEK(gt_state[GT_PARTICIPANTS]) != 0u, met);
}

void check_equal(uint found, uint expected)
{
    if (found != expected && atomicAdd(gt_state[TRIAL_WRONG], 1u) == 0u) {
        gt_state[TRIAL_WRONG_WORKGROUP] = gl_WorkGroupID.x;
        gt_state[TRIAL_WRONG_FOUND] = found;
        gt_state[TRIAL_WRONG_EXPECTED] = expected;
    }
}

void note_overlap()
{
    GT_POKE(gt_state[TRIAL_OVERLAPPED], 1u);
}

// The leader's last step.
void trial_finish()
{
    atomicAdd(gt_state[TRIAL_FINISHED], 1u);
}
