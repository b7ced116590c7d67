#version 450
// A work queue with no occupancy discovery. One invocation claims a slot and spins until it holds a
// task, which the workgroup runs between two barriers. A violation is a stall, a crawl or a task run
// twice. Every wait is bounded, and the slots run out.
#extension GL_GOOGLE_include_directive : require
#include "tree.glsl"

shared uint current;

// Zero when there is nothing left to do.
uint next_task()
{
    uint slot = claim_slots(1u), task;
    bool met;
    GT_WAIT_UNTIL((task = task_in(slot)) != 0u || is_drained(slot), met);
    return task;
}

void main()
{
    bool working = LEADER && trial_begin();
    uint task = 1u;
    for (uint done = 0u; done <= TASKS && task != 0u; done++) {
        if (LEADER)
            current = working ? next_task() : 0u;
        task = READ_AFTER_BARRIER(current);
        if (task != 0u && gl_LocalInvocationIndex < TREE_FAN_OUT)
            run_branch(task, gl_LocalInvocationIndex);
        barrier();
        if (LEADER && task != 0u)
            complete_tasks(1u);
    }
    if (!LEADER)
        return;
    if (task != 0u)
        gt_give_up(GT_CUT);
    if (spun)
        note_overlap();
    trial_finish();
}
