#version 450
// Workgroups fight over one compare-and-swap lock until it has been taken `rounds` times. Each
// holder adds to a plain counter and to an atomic one. A violation is a stall, a crawl, or counters
// that differ. Every wait is bounded, and so is each workgroup's number of turns.
#extension GL_GOOGLE_include_directive : require
#include "trial.glsl"

#define LOCK data[0]
#define TAKEN data[32]
#define GUARDED data[64]

#ifdef WGSL
#include "word_lock.glsl"

uint releases;

#define TAKE_LOCK try_word_lock(0u, releases)
#define COUNT_WITHOUT_LOCK atomicAdd(TAKEN, 1u)

void hold_and_release()
{
    if (releases == 0u) // The first holder makes sure that the lock is fought over.
        linger_until(TRIAL_OVERLAPPED, 1u);
    atomicAdd(TAKEN, 1u);
    gt_progress();
    release_word_lock(0u, releases);
}
#else
#define TAKE_LOCK (atomicCompSwap(LOCK, BLOCKED ? 2u : 0u, 1u) == 0u && !BLOCKED)
#define COUNT_WITHOUT_LOCK GT_PUBLISH_ADD(TAKEN, 1u)

void hold_and_release()
{
    memoryBarrierBuffer();
    uint guarded = GUARDED;
    if (guarded == 0u) // The first holder makes sure that the lock is fought over.
        linger_until(TRIAL_OVERLAPPED, 1u);
    check_equal(guarded, atomicAdd(TAKEN, 1u));
    GUARDED = guarded + 1u;
    gt_progress();
    GT_PUBLISH(LOCK, 0u);
}
#endif

bool try_lock(out bool locked)
{
    locked = TAKE_LOCK;
    if (locked)
        return true;
    uint taken = GT_PEEK(TAKEN);
    if (taken == 0u && !spun)
        note_overlap();
    return taken >= given.rounds && !BLOCKED;
}

void main()
{
    if (!LEADER || !trial_begin())
        return;
    uint turns = max(2u * given.rounds / gl_NumWorkGroups.x, 1u);
    for (uint turn = 0u; turn < turns && (BLOCKED || GT_PEEK(TAKEN) < given.rounds); turn++) {
        if (WAIT_FREE) {
            COUNT_WITHOUT_LOCK;
            continue;
        }
        bool met, locked;
        GT_WAIT_UNTIL(try_lock(locked), met);
        if (!met)
            return;
        if (locked)
            hold_and_release();
    }
    trial_finish();
}
