#version 450
// A work queue with no occupancy discovery. A workgroup claims a batch of slots, and looks at them
// together once in each turn of a loop that has barriers in it. It runs the tasks that are ready. A
// violation is a stall, a crawl or a task run twice. Each idle turn is a spin of one bounded wait,
// and the slots run out.
#extension GL_GOOGLE_include_directive : require
#include "tree.glsl"

const uint STOP = ~0u;

shared uint first_slot, slot_count; // What is left of the batch.
shared uint found[TREE_BATCH];
shared uint ready_count; // Of the leading slots that hold a task, or STOP.

GtWait idling = GtWait(0u, 0u, 0u, GT_CUT);

uint count_ready()
{
    uint ready = 0u;
    while (ready < slot_count && found[ready] != 0u)
        ready++;
    if (ready != 0u) {
        idling = GtWait(0u, 0u, 0u, GT_CUT);
        return ready;
    }
    if (is_drained(first_slot))
        return STOP;
    if (gt_spin_again(idling))
        return 0u;
    gt_give_up(idling.reason);
    return STOP;
}

void move_past(uint ready)
{
    first_slot += ready;
    slot_count -= ready;
    if (slot_count == 0u) {
        first_slot = claim_slots(TREE_BATCH);
        slot_count = TREE_BATCH;
    }
}

void main()
{
    uint lane = gl_LocalInvocationIndex;
    if (LEADER) {
        first_slot = slot_count = 0u;
        ready_count = trial_begin() ? 0u : STOP;
        move_past(0u);
    }
    uint ready = READ_AFTER_BARRIER(ready_count);
    while (ready != STOP) {
        if (lane < slot_count)
            found[lane] = task_in(first_slot + lane);
        barrier();
        if (LEADER)
            ready_count = count_ready();
        ready = READ_AFTER_BARRIER(ready_count);
        bool has_work = ready != 0u && ready != STOP;
        if (has_work && lane / TREE_FAN_OUT < ready)
            run_branch(found[lane / TREE_FAN_OUT], lane % TREE_FAN_OUT);
        if (has_work && LEADER) {
            complete_tasks(ready);
            move_past(ready);
        }
        barrier();
    }
    if (!LEADER)
        return;
    if (ready != STOP)
        gt_give_up(GT_CUT);
    if (spun)
        note_overlap();
    trial_finish();
}
