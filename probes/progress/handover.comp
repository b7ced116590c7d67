#version 450
// Each workgroup waits for the one that started before it, passes a barrier(), and releases the
// next. A violation is a stall: the barrier gave a started workgroup's place to a waiter. The wait
// is bounded. There is no shared memory, since the barrier that a compiler adds to zero it would
// come before the wait and hide the stall.
#extension GL_GOOGLE_include_directive : require
#include "trial.glsl"
#include "layout.h"

void main()
{
    uint turn = 0u; // In the leader, one more than the ticket, unless the trial is given up.
    if (LEADER) {
        bool met = trial_begin();
        uint ticket = take_ticket(), stride = chain_stride(gl_NumWorkGroups.x);
        if (met)
            GT_WAIT_UNTIL((ticket < stride || GT_PEEK(data[ticket + 1u - stride]) != 0u) && !BLOCKED, met);
        turn = met ? ticket + 1u : 0u;
        if (met && spun)
            note_overlap();
    }
    barrier();
    if (turn != 0u) {
        GT_POKE(data[turn], 1u);
        gt_progress();
        trial_finish();
    }
}
