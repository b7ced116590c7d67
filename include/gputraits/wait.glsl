// Bounded waits between workgroups, and passing data with a flag.
//
// Define before including, as numbers or as expressions such as push constants:
//   GT_SET, GT_BINDING  where the state buffer of state.h is bound
//   GT_SPIN_CAP         the most spins of one wait
//   GT_PATIENCE         the most spins of one wait with no gt_progress() anywhere
//   GT_TOTAL_CAP        the most checkpoints of all waits in the dispatch together
//   GT_MEMORY_MODEL     to use the Vulkan memory model, which needs the features vulkanMemoryModel
//                       and vulkanMemoryModelDeviceScope; without it, fences are used
//   GT_ON_SPIN(spins)   a statement to run after each spin in vain, such as a back-off
// Data that passes between workgroups must be in a buffer declared `coherent`.
#ifndef GPUTRAITS_WAIT_GLSL
#define GPUTRAITS_WAIT_GLSL
#extension GL_KHR_memory_scope_semantics : require
#include "state.h"

#ifndef GT_SET
#define GT_SET 0
#endif
#ifndef GT_BINDING
#define GT_BINDING 0
#endif
#ifndef GT_SPIN_CAP
#define GT_SPIN_CAP (1u << 16)
#endif
#ifndef GT_PATIENCE
#define GT_PATIENCE GT_SPIN_CAP
#endif
#ifndef GT_TOTAL_CAP
#define GT_TOTAL_CAP (GT_TOP_BIT >> 1)
#endif
#ifndef GT_ON_SPIN
#define GT_ON_SPIN(spins)
#endif

layout(set = GT_SET, binding = GT_BINDING) coherent buffer GtState { uint gt_state[]; };

// GT_PEEK and GT_POKE order nothing. All that was written before GT_PUBLISH or GT_PUBLISH_ADD is
// visible after the GT_OBSERVE that sees its value.
#define GT_PEEK(word) atomicLoad(word, gl_ScopeDevice, 0, 0)
#define GT_POKE(word, value) atomicStore(word, value, gl_ScopeDevice, 0, 0)
#ifdef GT_MEMORY_MODEL
#pragma use_vulkan_memory_model
#define GT_PUBLISH(word, value) \
    atomicStore(word, value, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease)
#define GT_PUBLISH_ADD(word, value) \
    atomicAdd(word, value, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease)
#define GT_OBSERVE(word) \
    atomicLoad(word, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire)
#else
uint gt_then_fence(uint value)
{
    memoryBarrierBuffer();
    return value;
}
#define GT_PUBLISH(word, value) (memoryBarrierBuffer(), GT_POKE(word, value))
#define GT_PUBLISH_ADD(word, value) (memoryBarrierBuffer(), atomicAdd(word, value))
#define GT_OBSERVE(word) gt_then_fence(GT_PEEK(word))
#endif

// Renews the patience of every wait.
void gt_progress()
{
    atomicAdd(gt_state[GT_PROGRESS], 1u);
}

// Whether any wait has given up. A workgroup that starts after that should return at once.
bool gt_given_up()
{
    return GT_PEEK(gt_state[GT_SPENT]) >= GT_TOP_BIT;
}

// Records one of the reasons of state.h, and ends every wait at its next checkpoint.
void gt_give_up(uint reason)
{
    atomicOr(gt_state[GT_STATUS], reason);
    if (reason != GT_FOLLOWED && atomicOr(gt_state[GT_SPENT], GT_TOP_BIT) < GT_TOP_BIT) {
        uvec3 id = gl_WorkGroupID, count = gl_NumWorkGroups;
        GT_POKE(gt_state[GT_FIRST_TO_STOP], (id.z * count.y + id.y) * count.x + id.x);
    }
}

struct GtWait {
    uint spins;
    uint progress, spins_at_progress;
    uint reason; // Stays GT_CUT unless the wait itself decides to end.
};

bool gt_spin_again(inout GtWait wait)
{
    GT_ON_SPIN(wait.spins);
    if (++wait.spins % GT_CHECKPOINT != 0u)
        return true;
    // The flag is read by a read-modify-write, which works even where loads go stale.
    uint spent = atomicAdd(gt_state[GT_SPENT], 1u);
    uint progress = GT_PEEK(gt_state[GT_PROGRESS]);
    if (progress != wait.progress) {
        wait.progress = progress;
        wait.spins_at_progress = wait.spins;
    }
    if (spent >= GT_TOP_BIT)
        wait.reason = GT_FOLLOWED;
    else if (wait.spins - wait.spins_at_progress >= (GT_PATIENCE))
        wait.reason = GT_STALLED;
    else if (wait.spins >= (GT_SPIN_CAP) || spent >= (GT_TOTAL_CAP))
        wait.reason = GT_EXHAUSTED;
    return wait.reason == GT_CUT;
}

// Evaluates `condition` until it is true or a limit is reached, and sets the bool `met` to which.
#define GT_WAIT_UNTIL(condition, met)                  \
    {                                                  \
        GtWait gt_wait = GtWait(0u, 0u, 0u, GT_CUT);   \
        while (true) {                                 \
            met = (condition);                         \
            if (met || !gt_spin_again(gt_wait))        \
                break;                                 \
        }                                              \
        if (!met)                                      \
            gt_give_up(gt_wait.reason);                \
    }

#endif
