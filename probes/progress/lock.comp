#version 450
// Within each workgroup, one lane of each subgroup or else every lane takes a spin lock, and then
// they all take turns, downwards and upwards. A violation is a stall or a lost update. Every wait is
// bounded.
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_basic : require
#include "trial.glsl"
#include "layout.h"

#define FIRST_WORD (gl_WorkGroupID.x * LOCK_WORDS)
#define LOCK data[FIRST_WORD]
#define TURN data[FIRST_WORD + 2u]

shared uint running;

bool take_turn(uint turn)
{
    bool met;
    GT_WAIT_UNTIL(GT_PEEK(TURN) == turn, met);
    if (met)
        GT_POKE(TURN, turn + 1u);
    return met;
}

#ifdef WGSL
#include "word_lock.glsl"

#define GUARDED (LOCK / 2u)
#define BARRIER_OVER_BUFFERS() STORAGE_BARRIER()

bool count_under_lock()
{
    uint releases;
    bool met;
    GT_WAIT_UNTIL(try_word_lock(FIRST_WORD, releases), met);
    if (met)
        release_word_lock(FIRST_WORD, releases);
    return met;
}
#else
#define GUARDED data[FIRST_WORD + 1u]
#define BARRIER_OVER_BUFFERS() (memoryBarrierBuffer(), barrier())

bool count_under_lock()
{
    bool met;
    GT_WAIT_UNTIL(atomicCompSwap(LOCK, BLOCKED ? 2u : 0u, 1u) == 0u && !BLOCKED, met);
    if (!met)
        return false;
    memoryBarrierBuffer();
    GUARDED = GUARDED + 1u;
    GT_PUBLISH(LOCK, 0u);
    return true;
}
#endif

void contend(uint place, uint contenders)
{
    // A driver that runs contenders one after another never has to share the lock.
    if (count_under_lock() && take_turn(contenders - 1u - place))
        take_turn(contenders + place);
}

void main()
{
    if (LEADER)
        running = trial_begin() ? 1u : 0u;
    barrier();
    bool lanes = given.variant == LOCK_LANES;
    uint contenders = lanes ? gl_WorkGroupSize.x : gl_NumSubgroups;
    if (running != 0u && (lanes || subgroupElect()))
        contend(lanes ? gl_LocalInvocationIndex : gl_SubgroupID, contenders);
    BARRIER_OVER_BUFFERS();
    if (!LEADER)
        return;
    if (!gt_given_up())
        check_equal(GUARDED, contenders);
    if (contenders > 1u)
        note_overlap();
    trial_finish();
}
