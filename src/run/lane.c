/* One state machine for each adapter, which takes its job's tasks through workers. */
#include "run/child.h"
#include "run/loader/manifests.h"
#include "run/lock.h"
#include "run/protocol.h"

#include <assert.h>
#include <signal.h>
#include <string.h>

#define GPU_SILENCE_SECONDS 15.0
#define CPU_SILENCE_SECONDS 60.0

/* In the journal, a task of its own. Every family opens the adapter, even to say that it is
 * skipped, so each would otherwise have to take the machine down in turn. */
#define OPENING "opening"

/* How many times its silence deadline a task may take in all. */
static const double patience[LEVEL_COUNT] = {8, 20, 100};

enum phase {
    PHASE_QUEUED,   /* behind an adapter that it would disturb */
    PHASE_LOCKING,  /* behind another run */
    PHASE_CHOOSING, /* between tasks */
    PHASE_STARTING, /* a worker is enumerating */
    PHASE_OPENING,  /* it is opening the adapter and checking its health */
    PHASE_RUNNING,
    PHASE_DONE,
};

struct lane {
    struct supervisor *supervisor;
    const struct job *job;
    const struct adapter *adapter;
    struct known_adapter *known;
    enum phase phase;
    const char *task;
    struct child *child;
    uv_file lock;
    bool told_of_lock;
    const char *manifest; /* of the driver that its workers load; null for all */
    size_t manifests_tried;
    const char *failed_task; /* the last one to cost a worker */
};

#define FORMAT(lane, ...) arena_format(&(lane)->supervisor->arena, __VA_ARGS__)

static bool on_cpu(const struct adapter *adapter)
{
    return adapter->identity.type == ADAPTER_CPU;
}

static bool same_text(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

/* One GPU can have two drivers. */
static bool may_share_a_gpu(const struct adapter *one, const struct adapter *other)
{
    if (on_cpu(one) || on_cpu(other))
        return false;
    if (one->local.pci_address && other->local.pci_address)
        return same_text(one->local.pci_address, other->local.pci_address);
    return !one->local.uuid || !other->local.uuid || same_text(one->local.uuid, other->local.uuid);
}

/* A CPU adapter competes with the host's side of any other. */
static bool independent(const struct adapter *one, const struct adapter *other)
{
    return !on_cpu(one) && !on_cpu(other) && !may_share_a_gpu(one, other);
}

/* Under each of its drivers. Does nothing to a CPU adapter. */
static void leave_gpu_alone(const struct lane *lane, const char *event, const char *task)
{
    for (size_t i = 0; i < lane->supervisor->adapter_count; i++) {
        struct known_adapter *known = &lane->supervisor->adapters[i];
        if (!known->abandoned && may_share_a_gpu(&known->found.adapter, lane->adapter))
            known->abandoned =
                FORMAT(lane, "the GPU was left alone after it %s in %s", event, task);
    }
}

/* What befell a worker's adapter, if that makes it unsafe to use again; or null. */
static const char *mishap(const struct child *child)
{
    if (is_unsafe(child->failure))
        return child->failure == FAILURE_HANG ? "hung" : "was lost";
    return child->overdue ? "ran out of time" : NULL;
}

static void release_child(struct lane *lane)
{
    child_dismiss(lane->child);
    lane->child = NULL;
}

static bool is_rehearsal(const struct lane *lane)
{
    return strcmp(lane->task, JOB_REHEARSAL) == 0;
}

static bool end_task(struct lane *lane, enum failure failure, const char *reason)
{
    lane->supervisor->failed |= failure && !is_rehearsal(lane);
    lane->phase = PHASE_CHOOSING;
    return lane->job->end(lane->job->context, failure, reason);
}

static bool is_marked(const struct lane *lane, const char *task)
{
    return !lane->supervisor->params.retry_crashed &&
           journal_marked(&lane->supervisor->journal, &lane->adapter->identity, task);
}

/* A power cut leaves the same mark as a probe that froze the machine, so it is no failure of the
 * adapter's. The run still fails, since it did not do what was asked. */
static void leave_out(struct lane *lane, const char *occasion)
{
    lane->supervisor->failed |= !is_rehearsal(lane);
    end_task(lane, FAILURE_NONE,
             FORMAT(lane, TRAIT_WENT_DOWN "%s, so it is left out until --retry-crashed", occasion));
}

/* Journals the start of a step. Where it may not go ahead, ends the task and gives false. */
static bool journal_step(struct lane *lane, const char *name)
{
    struct supervisor *supervisor = lane->supervisor;
    struct error error;
    if (journal_begin(&supervisor->journal, &lane->child->entry, &lane->adapter->identity, name,
                      &error))
        return true;
    if (on_cpu(lane->adapter) || supervisor->params.allow_no_journal) {
        supervisor->journal_warning = FORMAT(
            lane, "%s; a probe that took the machine down would not be remembered", error.message);
        return true;
    }
    if (!supervisor->lacked_journal)
        supervisor_notice(supervisor,
                          "%s; to probe a GPU, put --db in a lasting folder, or pass "
                          "--allow-no-journal",
                          error.message);
    supervisor->lacked_journal = true;
    /* The message has a path in it, which a report must not. */
    lane->known->abandoned = "the journal could not be written; see --allow-no-journal";
    release_child(lane);
    end_task(lane, FAILURE_NONE, lane->known->abandoned);
    return false;
}

static void send_task(struct lane *lane)
{
    if (!journal_step(lane, lane->task))
        return;
    struct json_writer request = {0};
    json_begin_object(&request, NULL);
    json_write_string(&request, "task", lane->job->kind);
    json_begin_object(&request, "input");
    lane->job->write_input(lane->job->context, &request);
    json_end_object(&request);
    json_end_object(&request);
    lane->child->job = lane->job;
    child_request(lane->child, &request,
                  on_cpu(lane->adapter) ? CPU_SILENCE_SECONDS : GPU_SILENCE_SECONDS,
                  patience[lane->job->level]);
    lane->phase = PHASE_RUNNING;
}

static void choose_task(struct lane *lane)
{
    struct supervisor *supervisor = lane->supervisor;
    lane->task = lane->job->next(lane->job->context);
    if (!lane->task) {
        release_child(lane);
        lock_close(&lane->lock);
        lane->phase = PHASE_DONE;
    } else if (is_marked(lane, lane->task)) {
        leave_out(lane, FORMAT(lane, "%s last ran on this adapter", lane->task));
    } else if (lane->known->abandoned || supervisor->stop_reason) {
        end_task(lane, FAILURE_NONE,
                 lane->known->abandoned ? lane->known->abandoned : supervisor->stop_reason);
    } else if (lane->child) {
        send_task(lane);
    } else if (is_marked(lane, OPENING)) {
        leave_out(lane, "this adapter was last opened");
    } else {
        lane->child =
            supervisor->spare ? supervisor->spare : child_start(supervisor, lane->manifest);
        supervisor->spare = NULL;
        lane->phase = PHASE_STARTING;
    }
}

/* The adapter cannot be brought up. After a failed task that is its health check, and no fault of
 * the task that was to come next. */
static void give_up(struct lane *lane, enum failure failure, const char *reason)
{
    release_child(lane);
    if (lane->supervisor->stop_reason) {
        end_task(lane, FAILURE_NONE, lane->supervisor->stop_reason);
    } else if (lane->failed_task) {
        lane->supervisor->failed = true;
        lane->known->abandoned = FORMAT(lane, "the adapter failed its health check after %s: %s",
                                        lane->failed_task, reason);
        end_task(lane, FAILURE_NONE, lane->known->abandoned);
    } else {
        lane->known->abandoned = "the adapter could not be opened";
        end_task(lane, failure, reason);
    }
}

/* The order of adapters can differ from one process to the next. */
static const struct adapter *find_again(const struct adapter *wanted,
                                        const struct adapter_list *list)
{
    const struct adapter *found = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const struct adapter *adapter = &list->items[i].adapter;
        if (same_text(adapter->identity.name, wanted->identity.name) &&
            same_text(adapter->identity.driver_name, wanted->identity.driver_name) &&
            same_text(adapter->identity.driver_info, wanted->identity.driver_info) &&
            same_text(adapter->local.uuid, wanted->local.uuid) &&
            same_text(adapter->local.pci_address, wanted->local.pci_address) &&
            (!found || i == wanted->local.index))
            found = adapter;
    }
    return found;
}

/* Another adapter's driver may have broken since the enumeration, so look under each alone. */
static bool try_next_driver(struct lane *lane)
{
    struct supervisor *supervisor = lane->supervisor;
    const struct name_list manifests = driver_manifests(&supervisor->arena);
    if (supervisor->stop_reason || (lane->manifest && !lane->manifests_tried) ||
        manifests.count < 2 || lane->manifests_tried >= manifests.count)
        return false;
    release_child(lane);
    lane->manifest = manifests.names[lane->manifests_tried++];
    lane->child = child_start(supervisor, lane->manifest);
    return true;
}

static void after_start(struct lane *lane)
{
    struct child *child = lane->child;
    assert(child);
    const struct adapter *adapter = find_again(lane->adapter, &child->adapters);
    if (!adapter || child->state == CHILD_GONE) {
        /* No task was running, so this must not count as a hang or a loss in one. */
        if (!try_next_driver(lane))
            give_up(lane, child->failure == FAILURE_CRASH ? FAILURE_CRASH : FAILURE_DRIVER,
                    child->failure ? child->reason : "the adapter is no longer listed");
        return;
    }
    lane->manifests_tried = 0;
    if (!journal_step(lane, OPENING))
        return;
    struct json_writer request = {0};
    json_begin_object(&request, NULL);
    json_write_integer(&request, "open", adapter->local.index);
    json_end_object(&request);
    child_request(child, &request, CHILD_START_SECONDS, 2);
    lane->phase = PHASE_OPENING;
}

static void after_open(struct lane *lane)
{
    const struct child *child = lane->child;
    if (!lane->supervisor->stop_reason)
        journal_unmark(&lane->supervisor->journal, &lane->adapter->identity, OPENING);
    if (mishap(child))
        leave_gpu_alone(lane, mishap(child), OPENING);
    if (child->failure || child->state == CHILD_GONE)
        give_up(lane, child->failure, child->reason);
    else
        send_task(lane);
}

static void after_task(struct lane *lane)
{
    const enum failure failure = lane->child->failure;
    const char *reason = lane->child->reason, *event = mishap(lane->child);
    if (event || lane->child->state == CHILD_GONE) {
        release_child(lane);
        lane->failed_task = lane->task;
    }
    if (event && !is_rehearsal(lane))
        leave_gpu_alone(lane, event, lane->task);
    const bool cut_short = reason && !failure;
    if (end_task(lane, failure, reason) && !cut_short)
        journal_unmark(&lane->supervisor->journal, &lane->adapter->identity, lane->task);
}

/* A lock that cannot be had for another reason than a holder only guards timings, so go on. */
static bool take_lock(struct lane *lane)
{
    if (on_cpu(lane->adapter) || lane->supervisor->stop_reason)
        return true;
    lane->lock = lock_gpu(lane->adapter);
    if (lane->lock == UV_EBUSY && !lane->told_of_lock)
        supervisor_notice(lane->supervisor, "waiting for another run to finish with %s",
                          lane->adapter->identity.name);
    lane->told_of_lock = true;
    return lane->lock != UV_EBUSY;
}

static bool may_begin(const struct lane *lane, const struct lane *lanes)
{
    for (const struct lane *earlier = lanes; earlier != lane; earlier++)
        if (earlier->phase != PHASE_DONE && !independent(earlier->adapter, lane->adapter))
            return false;
    return true;
}

/* Takes one step, or gives false if the lane has to wait. */
static bool step(struct lane *lane, const struct lane *lanes)
{
    if (lane->child && lane->child->state == CHILD_BUSY)
        return false;
    switch (lane->phase) {
    case PHASE_QUEUED:
        if (!may_begin(lane, lanes))
            return false;
        lane->phase = PHASE_LOCKING;
        return true;
    case PHASE_LOCKING:
        if (!take_lock(lane))
            return false;
        lane->phase = PHASE_CHOOSING;
        return true;
    case PHASE_CHOOSING:
        choose_task(lane);
        return true;
    case PHASE_STARTING:
        after_start(lane);
        return true;
    case PHASE_OPENING:
        after_open(lane);
        return true;
    case PHASE_RUNNING:
        after_task(lane);
        return true;
    default:
        return false;
    }
}

/* Tells whether all are done. */
static bool step_all(struct lane *lanes, size_t count)
{
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        while (step(&lanes[i], lanes))
            continue;
        done &= lanes[i].phase == PHASE_DONE;
    }
    return done;
}

void supervisor_run(struct supervisor *supervisor, const struct job *jobs, size_t count)
{
    struct lane *lanes = arena_alloc(&supervisor->arena, count, sizeof *lanes);
    for (size_t i = 0; i < count; i++) {
        struct known_adapter *known = &supervisor->adapters[jobs[i].adapter_index];
        lanes[i] = (struct lane){.supervisor = supervisor,
                                 .job = &jobs[i],
                                 .adapter = &known->found.adapter,
                                 .known = known,
                                 .lock = -1,
                                 .manifest = known->manifest};
    }
#ifdef SIGPIPE
    /* A worker may die just as it is written to. */
    void (*const on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
#endif
    while (!step_all(lanes, count))
        uv_run(&supervisor->loop, UV_RUN_ONCE);
#ifdef SIGPIPE
    signal(SIGPIPE, on_broken_pipe);
#endif
}
