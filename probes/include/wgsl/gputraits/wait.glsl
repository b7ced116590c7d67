// Stands in for wait.glsl when a kernel is translated, so that it calls wait.wgsl, as a user's does.
// What is named wgsl_NAME here is NAME in the WGSL. Its body shows only which parameters it writes.
#ifndef GPUTRAITS_WAIT_GLSL
#define GPUTRAITS_WAIT_GLSL
#include "gputraits/state.h"

// What settings.wgsl is to a user.
layout(binding = 0) coherent buffer GtState { uint gt_state[]; };
uint gt_spin_cap() { return GT_SPIN_CAP; }
uint gt_patience() { return GT_PATIENCE; }
uint gt_total_cap() { return GT_TOTAL_CAP; }
uint gt_linger() { return GT_LINGER; }
void gt_on_spin(uint spins) { GT_ON_SPIN(spins); }

#define GtWait wgsl_GtWait
struct GtWait {
    uint spins, progress, spins_at_progress, reason;
};

#define gt_progress wgsl_gt_progress
#define gt_given_up wgsl_gt_given_up
#define gt_spin_again wgsl_gt_spin_again
void gt_progress() {}
bool gt_given_up() { return false; }
bool gt_spin_again(inout GtWait wait) { return ++wait.spins == 0u; }
void wgsl_gt_give_up(uint reason) {}
void wgsl_gt_name_workgroup(uint id) {}

// The probes' grids have one dimension.
#define NAME_WORKGROUP wgsl_gt_name_workgroup(gl_WorkGroupID.x)
#define gt_give_up(reason) (NAME_WORKGROUP, wgsl_gt_give_up(reason))

#define GT_PEEK(word) atomicLoad(word, gl_ScopeDevice, 0, 0)
#define GT_POKE(word, value) atomicStore(word, value, gl_ScopeDevice, 0, 0)

// These keep their fences, so a kernel that uses one has no WGSL form.
#define gt_then_fence then_fence
uint then_fence(uint value)
{
    memoryBarrierBuffer();
    return value;
}
#define GT_PUBLISH(word, value) (memoryBarrierBuffer(), GT_POKE(word, value))
#define GT_PUBLISH_ADD(word, value) (memoryBarrierBuffer(), atomicAdd(word, value))
#define GT_OBSERVE(word) then_fence(GT_PEEK(word))
#ifdef GT_MEMORY_MODEL
#pragma use_vulkan_memory_model
#endif

// The loop that wait.wgsl tells its users to write.
#define GT_WAIT_UNTIL(condition, met)                \
    {                                                \
        GtWait wait = GtWait(0u, 0u, 0u, GT_CUT);    \
        while (true) {                               \
            met = (condition);                       \
            if (met)                                 \
                break;                               \
            if (!gt_spin_again(wait))                \
                break;                               \
        }                                            \
        if (!met)                                    \
            gt_give_up(wait.reason);                 \
    }

#endif
