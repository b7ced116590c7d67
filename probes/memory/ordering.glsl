// In each round, every invocation writes one instance of a test and reads its partner's, which is in
// another workgroup. Addresses are permuted, so that a cache line holds many instances.
//   Message passing: write the payload, then the flag. A violation is the flag without the payload.
//   Coherence: write 1, then 2. A violation is reading 2 and then 1, or not reading back one's own.
//   One word: write a flag and a payload together. A violation is any other value.
// Nothing here waits: a reader looks a few times and moves on.
#include "layout.h"
#define TRIAL_PUSH ordering_shape shape;
#include "trial.glsl"

layout(constant_id = 4) const uint TEST = TEST_MESSAGE_PASSING;
layout(constant_id = 5) const bool READ_MODIFY_WRITE = false;

#define INSTANCES (given.rounds * gl_NumWorkGroups.x * gl_WorkGroupSize.x)
#define FLAG(instance) data[(instance) * shape.flag_multiplier & (INSTANCES - 1u)]
#define PAYLOAD_PLACE(instance) ((instance) * shape.payload_multiplier & (INSTANCES - 1u))
#define PAYLOAD(instance) data[INSTANCES + PAYLOAD_PLACE(instance)]

uint payload_of(uint instance)
{
    return (instance + given.seed) | GT_TOP_BIT;
}

void store_flag(uint instance, uint value)
{
    if (READ_MODIFY_WRITE)
        atomicExchange(FLAG(instance), value);
    else
        GT_POKE(FLAG(instance), value);
}

#ifdef WITHOUT_FENCES
#include "without_fences.glsl"
#else
#include "with_fences.glsl"
#endif

uint load_flag(uint instance)
{
#ifndef WITHOUT_FENCES
    if (TEST == TEST_MESSAGE_PASSING)
        return observe_flag(instance);
#endif
    return READ_MODIFY_WRITE ? atomicOr(FLAG(instance), 0u) : GT_PEEK(FLAG(instance));
}

void write_instance(uint instance)
{
    if (TEST == TEST_COHERENCE) {
        store_flag(instance, 1u);
        store_flag(instance, 2u);
        check_equal(load_flag(instance), 2u);
    } else if (TEST == TEST_UNFENCED) {
        GT_POKE(PAYLOAD(instance), payload_of(instance));
        store_flag(instance, 1u);
    } else {
        send(instance);
    }
}

// Whether the flag arrived while the reader was looking, which is when a reordering can show.
bool read_instance(uint instance)
{
    uint flag = 0u, looks = 0u;
    for (; flag == 0u && looks < shape.looks; looks++)
        flag = load_flag(instance);
#ifdef WITHOUT_FENCES
    if (PASSES_BARRIERS)
        STORAGE_BARRIER();
#endif
    if (flag == 0u)
        return false;
    if (TEST == TEST_COHERENCE) {
        uint later = load_flag(instance);
        check_equal(later, min(max(later, flag), 2u));
    } else if (TEST == TEST_UNFENCED) {
        if (GT_PEEK(PAYLOAD(instance)) != payload_of(instance))
            atomicAdd(gt_state[TRIAL_TALLY], 1u);
    } else {
        check_equal(received(instance, flag), payload_of(instance));
    }
    return looks > 1u;
}

void main()
{
    // Only to time the first ticket's linger, for which one kernel is enough.
    if (TEST == TEST_UNFENCED && BLOCKED) {
        if (LEADER && trial_begin())
            wait_in_vain();
        return;
    }
    if (LEADER)
        take_ticket();
    uint workgroups = gl_NumWorkGroups.x, stride = workgroups * gl_WorkGroupSize.x;
    uint partner = (gl_WorkGroupID.x + shape.partner_offset) % workgroups;
    uint round = 0u;
    bool raced = false;
    for (; round < given.rounds; round++) {
        write_instance(round * stride + gl_GlobalInvocationID.x);
        raced = read_instance(round * stride + partner * gl_WorkGroupSize.x + gl_LocalInvocationIndex) || raced;
    }
    if (round < given.rounds)
        gt_give_up(GT_CUT);
    if (raced && GT_PEEK(gt_state[TRIAL_OVERLAPPED]) == 0u)
        note_overlap();
    if (LEADER)
        trial_finish();
}
