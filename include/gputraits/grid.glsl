// A barrier across workgroups, among those that are found to be resident together.
//
//     if (!gt_discover())
//         return;
//     for (each step) {
//         work on share gt_id of gt_count;
//         if (!gt_grid_barrier())
//             return;
//     }
//
// Include it after declaring the local size, and call both from all invocations of a workgroup. It
// uses 12 bytes of shared memory. wait.glsl and poll.glsl list the settings.
#ifndef GPUTRAITS_GRID_GLSL
#define GPUTRAITS_GRID_GLSL
#include "poll.glsl"

uint gt_id;     // This workgroup's place among the participants. Use it, never gl_WorkGroupID.
uint gt_count;  // How many they are.
uint gt_rounds; // Barriers passed so far.

shared uint gt_shared_id, gt_shared_count, gt_shared_failed;

// Whether this workgroup is one of at most `most` participants. If not, it must return.
bool gt_discover(uint most)
{
    if (gl_LocalInvocationIndex == 0u) {
        uint id;
        gt_shared_count = gt_poll(most, id);
        gt_shared_id = id;
        gt_shared_failed = 0u;
    }
    barrier();
    gt_id = gt_shared_id;
    gt_count = gt_shared_count;
    gt_rounds = 0u;
    return gt_count != 0u;
}

bool gt_discover()
{
    return gt_discover(GT_TOP_BIT);
}

// Orders the buffer accesses of a whole workgroup with those of the lanes that signal for it.
void gt_workgroup_barrier()
{
#ifdef GT_MEMORY_MODEL
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup,
                   gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
#else
    memoryBarrierBuffer();
    barrier();
    memoryBarrierBuffer();
#endif
}

#ifndef GT_MOST_ON_ONE_COUNTER
#define GT_MOST_ON_ONE_COUNTER GT_DEFAULT_MOST_ON_ONE_COUNTER
#endif

// The participants form one team or GT_WAYS, and each team counts its arrivals.
#define GT_COUNTER(team) gt_state[GT_COUNTERS + (team) * GT_COUNTER_STRIDE]

uint gt_team_size(uint team)
{
    return (gt_count + GT_WAYS - 1u - team) / GT_WAYS;
}

// Counters only grow, and may wrap.
bool gt_team_arrived(uint team, uint target)
{
    return int(GT_OBSERVE(GT_COUNTER(team)) - target) >= 0;
}

// Two looks nearly always do, and are quicker outside the bounded loop.
bool gt_look_twice(uint team, uint target)
{
    return gt_team_arrived(team, target) || gt_team_arrived(team, target);
}

// Looks at a counter slow the arrivals that queue for it, so this idles for about as long as the
// rest of the team will take.
void gt_arrive_in_team(uint team)
{
    uint size = gt_team_size(team), noise = gt_rounds;
    uint missing = gt_rounds * size - 1u - GT_PUBLISH_ADD(GT_COUNTER(team), 1u);
    for (uint steps = min(missing, size) / 3u; steps > 0u; steps--)
        noise = (noise * noise + gt_count) ^ (noise >> 3);
    if (noise == GT_TOP_BIT) // Harmless, and keeps the compiler from removing the loop.
        gt_progress();
}

// Asking who was last delays the first look until this arrival has landed, which is faster than
// looking too early. The last to arrive looks only to order its reads.
bool gt_meet_on_one_counter(uint target)
{
    if (GT_PUBLISH_ADD(GT_COUNTER(0u), 1u) + 1u == target && gt_team_arrived(0u, target))
        return true;
    return gt_look_twice(0u, target);
}

// Waits for every participant, and makes what they wrote to `coherent` buffers visible. Gives
// false, in the whole workgroup alike, once one of its waits has given up.
bool gt_grid_barrier()
{
    uint lane = gl_LocalInvocationIndex;
    bool spread = gt_count > (GT_MOST_ON_ONE_COUNTER) &&
                  gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z >= GT_WAYS;
    gt_rounds++;
    uint target = gt_rounds * (spread ? gt_team_size(lane) : gt_count);
    bool met;
    gt_workgroup_barrier();
    if (spread) {
        if (lane == 0u)
            gt_arrive_in_team(gt_id % GT_WAYS);
        barrier(); // No lane may start to spin while another has yet to arrive.
        met = lane >= GT_WAYS || gt_look_twice(lane, target);
    } else {
        met = lane != 0u || gt_meet_on_one_counter(target);
    }
    if (!met) {
        GT_WAIT_UNTIL(gt_team_arrived(lane, target), met);
        if (!met)
            atomicOr(gt_shared_failed, 1u);
    }
    gt_workgroup_barrier();
    return gt_shared_failed == 0u;
}

#endif
