#version 450
// Each workgroup waits for its neighbour: the next lower ID, the next higher, or the one that
// started just before it. A violation is a stall. Every wait is bounded.
#extension GL_GOOGLE_include_directive : require
#include "trial.glsl"
#include "layout.h"

#define DONE(place) data[place]

void main()
{
    if (!LEADER || !trial_begin())
        return;
    uint ticket = take_ticket(), place = ticket, stride = chain_stride(gl_NumWorkGroups.x);
    if (given.variant != CHAIN_STARTED)
        place = given.variant == CHAIN_LOWER_ID ? gl_WorkGroupID.x
                                                : gl_NumWorkGroups.x - 1u - gl_WorkGroupID.x;
    bool met;
    GT_WAIT_UNTIL((place < stride || GT_PEEK(DONE(place - stride)) != 0u) && !BLOCKED, met);
    if (!met)
        return;
    GT_POKE(DONE(place), 1u);
    gt_progress();

    // A later workgroup that has started must keep running too.
    if (given.variant == CHAIN_STARTED && GT_PEEK(gt_state[TRIAL_STARTED]) > ticket + stride)
        GT_WAIT_UNTIL(GT_PEEK(DONE(place + stride)) != 0u, met);
    if (spun)
        note_overlap();
    trial_finish();
}
