// Occupancy discovery, for one invocation of each workgroup. Most kernels want grid.glsl instead.
//
// Workgroups join a poll, and the first to join closes it once nobody new has come for GT_LINGER
// spins. All that joined wait for that, so they are resident together; the rest are turned away.
// The idea is from Sorensen et al., "Portable Inter-Workgroup Barrier Synchronisation for GPUs",
// OOPSLA 2016.
#ifndef GPUTRAITS_POLL_GLSL
#define GPUTRAITS_POLL_GLSL
#include "wait.glsl"

#ifndef GT_LINGER
#define GT_LINGER GT_DEFAULT_LINGER
#endif

bool gt_poll_settled(uint most, inout uint joined, inout uint quiet_spins)
{
    uint now = GT_PEEK(gt_state[GT_POLL]);
    quiet_spins = now == joined ? quiet_spins + 1u : 0u;
    joined = now;
    if (quiet_spins % (GT_CHECKPOINT / 2u) == 0u)
        gt_progress();
    return joined >= most || quiet_spins >= (GT_LINGER);
}

// Returns the number of participants, at most `most`, and this workgroup's `id` among them; or
// zero, if it was turned away or a wait gave up.
uint gt_poll(uint most, out uint id)
{
    id = atomicAdd(gt_state[GT_POLL], 1u);
    most = min(most, gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z);
    if (id >= most)
        return 0u;

    uint participants = 0u, quiet_spins = 0u;
    bool met;
    if (id == 0u) {
        GT_WAIT_UNTIL(gt_poll_settled(most, participants, quiet_spins), met);
        participants = min(atomicOr(gt_state[GT_POLL], GT_TOP_BIT), most);
        GT_POKE(gt_state[GT_PARTICIPANTS], participants);
    }
    // Not an `else`: where small workgroups share a SIMD group, the closer must get to run first.
    if (id != 0u)
        GT_WAIT_UNTIL((participants = GT_PEEK(gt_state[GT_PARTICIPANTS])) != 0u, met);
    return met ? participants : 0u;
}

#endif
