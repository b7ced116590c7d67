#version 450
// Discovered workgroups claim the slots of a queue and wait for them to be filled. Task n adds tasks
// 2n and 2n + 1. A violation is a stall, a crawl, a wrong payload or a task run twice; as every slot
// is claimed, none can then be missing. Every wait is bounded, and the slots run out.
#extension GL_GOOGLE_include_directive : require
#include "trial.glsl"
#include "gputraits/poll.glsl"
#include "layout.h"

#define HEAD data[0]
#define TAIL data[32]
#define TASK(slot) data[64u + (slot) * QUEUE_TASK_WORDS]
#define PAYLOAD(slot) data[65u + (slot) * QUEUE_TASK_WORDS]
#define RUNS(task) data[66u + ((task) - 1u) * QUEUE_TASK_WORDS]

shared uint current;

#ifdef WGSL
// With no fence, a task and as much of its payload as fits share one word.
const uint TASK_BITS = 18u;

uint slot_word(uint task)
{
    return task | scramble(task + given.seed) << TASK_BITS;
}

void fill_slot(uint slot, uint task)
{
    GT_POKE(TASK(slot), slot_word(task));
}

uint wait_for_task(uint slot)
{
    uint word;
    bool met;
    GT_WAIT_UNTIL((word = GT_PEEK(TASK(slot))) != 0u, met);
    uint task = word % (1u << TASK_BITS);
    if (met)
        check_equal(word, slot_word(task));
    return task;
}
#else
void fill_slot(uint slot, uint task)
{
    PAYLOAD(slot) = scramble(task + given.seed);
    GT_PUBLISH(TASK(slot), task);
}

uint wait_for_task(uint slot)
{
    uint task;
    bool met;
    GT_WAIT_UNTIL((task = GT_OBSERVE(TASK(slot))) != 0u, met);
    if (met)
        check_equal(PAYLOAD(slot), scramble(task + given.seed));
    return task;
}
#endif

// Zero when there is nothing left to do.
uint next_task(uint tasks)
{
    uint slot = atomicAdd(HEAD, 1u), task = 1u;
    if (slot >= tasks)
        return 0u;
    if (WAIT_FREE) {
        task = slot + 1u;
    } else if (slot > 0u || BLOCKED) {
        task = wait_for_task(slot);
        if (task == 0u)
            return 0u;
    }
    task = min(task, tasks);
    check_equal(atomicAdd(RUNS(task), 1u), 0u);
    gt_progress();
    return task;
}

void main()
{
    uint tasks = gl_NumWorkGroups.x * QUEUE_TASKS_PER_WORKGROUP, task = 1u;
    uint id;
    bool polls = given.mode == MODE_NORMAL;
    bool working = LEADER && trial_begin() && (!polls || gt_poll(GT_TOP_BIT, id) != 0u);
    for (uint done = 0u; done <= tasks && task != 0u; done++) {
        if (LEADER)
            current = working ? next_task(tasks) : 0u;
        task = READ_AFTER_BARRIER(current);
        uint child = 2u * task + gl_LocalInvocationIndex;
        if (task != 0u && gl_LocalInvocationIndex < 2u && child <= tasks)
            fill_slot(min(atomicAdd(TAIL, 1u) + 1u, tasks), child);
        barrier();
    }
    if (!LEADER)
        return;
    if (task != 0u)
        gt_give_up(GT_CUT);
    if (working && polls && id == 1u)
        note_overlap();
    trial_finish();
}
