#version 450
// Counts the workgroups that are resident together, while each holds all its invocations and
// SHARED_WORDS of shared memory. Its waits are bounded. `rounds`, unless zero, is the linger.
#extension GL_GOOGLE_include_directive : require
#define GT_LINGER (given.rounds != 0u ? given.rounds : given.linger)
#include "trial.glsl"
#include "gputraits/poll.glsl"

layout(constant_id = 4) const uint SHARED_WORDS = 0;
layout(constant_id = 5) const uint ARRAY_WORDS = 1; // The same, but an array cannot be empty.
shared uint held[ARRAY_WORDS];

void main()
{
    // The compiler cannot know which word is used, and so must keep them all.
    uint word = given.seed % ARRAY_WORDS;
    if (LEADER) {
        if (SHARED_WORDS > 0u)
            held[word] = given.seed;
        uint id;
        if (!trial_begin())
            ;
        else if (BLOCKED)
            wait_in_vain();
        else if (gt_poll(GT_TOP_BIT, id) != 0u)
            atomicAdd(gt_state[TRIAL_TALLY], 1u);
    }
    barrier();
    if (gl_LocalInvocationIndex == gl_WorkGroupSize.x - 1u) {
        if (SHARED_WORDS > 0u)
            check_equal(held[(word + given.variant) % ARRAY_WORDS], given.seed);
        trial_finish();
    }
}
