// A queue that walks a tree, as culling and ray tracing do. Tasks count from 1, and each adds up to
// TREE_FAN_OUT more. A task is one atomic word, so no fence is needed. Slot 0 holds the root.
#include "trial.glsl"
#include "layout.h"

#define TASKS (gl_NumWorkGroups.x * TREE_TASKS_PER_WORKGROUP)
#define HEAD data[0]
#define TAIL data[32]
#define COMPLETED data[64]
#define SLOT(slot) data[96u + (slot) * TREE_TASK_WORDS]
#define RUNS(task) data[97u + ((task) - 1u) * TREE_TASK_WORDS]

bool has_claimed = false;

// Gives the first of `count` slots, which are this workgroup's alone and may still be empty.
uint claim_slots(uint count)
{
    uint first = atomicAdd(HEAD, count);
    if (!has_claimed) // Lingering with the root in hand gives the next workgroup a reason to wait.
        take_ticket();
    has_claimed = true;
    return first;
}

// Zero while the slot is empty.
uint task_in(uint slot)
{
    if (slot >= TASKS)
        return 0u;
    if (WAIT_FREE || (slot == 0u && !BLOCKED))
        return slot + 1u;
    return min(GT_PEEK(SLOT(slot)), TASKS);
}

// An engine cannot know that its slot will stay empty, so it waits until every task is complete.
bool is_drained(uint slot)
{
    return slot >= TASKS && (WAIT_FREE || GT_PEEK(COMPLETED) >= TASKS);
}

// One invocation's share of a task: to add one child.
void run_branch(uint task, uint branch)
{
    if (branch == 0u)
        check_equal(atomicAdd(RUNS(task), 1u), 0u);
    uint child = (task - 1u) * TREE_FAN_OUT + 2u + branch;
    if (child <= TASKS) {
        uint slot = min(atomicAdd(TAIL, 1u) + 1u, TASKS);
        GT_POKE(SLOT(slot), child);
    }
}

void complete_tasks(uint count)
{
    atomicAdd(COMPLETED, count);
    gt_progress();
}
