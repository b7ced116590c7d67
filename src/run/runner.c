/* One state machine for each adapter, which takes its job's tasks through workers. */
#include "run/child.h"
#include "run/loader/manifests.h"
#include "run/lock.h"
#include "run/protocol.h"
#include "text/text.h"

#include <assert.h>
#include <signal.h>
#include <string.h>

#define GPU_SILENCE_SECONDS 15.0
#define CPU_SILENCE_SECONDS 60.0

/*
 * The journal treats the opening of an adapter as a task of its own. Every family opens the
 * adapter, so if that takes the machine down, one mark has to stop them all.
 */
#define OPENING "opening"

/* For each level, the time that a whole task may take, as a multiple of its limit on silence. */
static const double patience[LEVEL_COUNT] = {8, 20, 100};

enum phase {
    PHASE_QUEUED,   /* waiting for an earlier adapter whose work it would disturb */
    PHASE_LOCKING,  /* waiting for another run to release the GPU */
    PHASE_CHOOSING, /* between tasks */
    PHASE_STARTING, /* a worker is enumerating */
    PHASE_OPENING,  /* it is opening the adapter and checking its health */
    PHASE_RUNNING,
    PHASE_DONE,
};

struct runner {
    struct supervisor *supervisor;
    const struct job *job;
    const struct adapter *adapter;
    struct known_adapter *known;
    enum phase phase;
    const char *task;
    struct child *child;
    struct gpu_lock lock;
    bool told_of_lock;
    const char *manifest; /* of the driver that its workers load; null for all */
    size_t manifests_tried;
    const char *failed_task; /* the last task after which its worker was given up */
};

#define FORMAT(runner, ...) arena_format(&(runner)->supervisor->arena, __VA_ARGS__)

static bool on_cpu(const struct adapter *adapter)
{
    return adapter->identity.type == ADAPTER_CPU;
}

/* One GPU can have two drivers, and wgpu does not tell which GPU an adapter is. */
static bool may_share_a_gpu(const struct adapter *one, const struct adapter *other)
{
    if (on_cpu(one) || on_cpu(other))
        return false;
    if (one->local.pci_address && other->local.pci_address)
        return same_text(one->local.pci_address, other->local.pci_address);
    return !one->local.uuid || !other->local.uuid || same_text(one->local.uuid, other->local.uuid);
}

/* Whether two adapters can run at once. A CPU adapter needs the cores that any other uses too. */
static bool independent(const struct adapter *one, const struct adapter *other)
{
    return !on_cpu(one) && !on_cpu(other) && !may_share_a_gpu(one, other);
}

/* Stops all further tasks on this GPU, under each of its drivers. A CPU adapter is not stopped. */
static void leave_gpu_alone(const struct runner *runner, const char *event, const char *task)
{
    for (size_t i = 0; i < runner->supervisor->adapter_count; i++) {
        struct known_adapter *known = &runner->supervisor->adapters[i];
        if (!known->abandoned && may_share_a_gpu(&known->found.adapter, runner->adapter))
            known->abandoned =
                FORMAT(runner, "the GPU was left alone after it %s in %s", event, task);
    }
}

/* Describes what made a worker's adapter unsafe to use again, or returns null if it is safe. */
static const char *mishap(const struct child *child)
{
    if (is_unsafe(child->failure))
        return child->failure == FAILURE_HANG ? "hung" : "was lost";
    return child->overdue ? "ran out of time" : NULL;
}

static void release_child(struct runner *runner)
{
    child_dismiss(runner->child);
    runner->child = NULL;
}

static bool is_rehearsal(const struct runner *runner)
{
    return strcmp(runner->task, JOB_REHEARSAL) == 0;
}

static bool end_task(struct runner *runner, enum failure failure, const char *reason)
{
    runner->supervisor->failed |= failure && !is_rehearsal(runner);
    runner->phase = PHASE_CHOOSING;
    return runner->job->end(runner->job->context, failure, reason);
}

static bool is_marked(const struct runner *runner, const char *task)
{
    return !runner->supervisor->params.retry_crashed &&
           journal_marked(&runner->supervisor->journal, &runner->adapter->identity, task);
}

/* A power cut leaves the same mark as a probe that froze the machine, so it is no failure of the
 * adapter's. The run still fails, since it did not do what was asked. */
static void leave_out(struct runner *runner, const char *occasion)
{
    runner->supervisor->failed |= !is_rehearsal(runner);
    end_task(
        runner, FAILURE_NONE,
        FORMAT(runner, TRAIT_WENT_DOWN "%s, so it is left out until --retry-crashed", occasion));
}

/* Journals the start of a step. Where it may not go ahead, ends the task and gives false. */
static bool journal_step(struct runner *runner, const char *name)
{
    struct supervisor *supervisor = runner->supervisor;
    struct error error;
    if (journal_begin(&supervisor->journal, &runner->child->entry, &runner->adapter->identity, name,
                      &error))
        return true;
    if (on_cpu(runner->adapter) || supervisor->params.allow_no_journal) {
        supervisor->journal_warning =
            FORMAT(runner, "%s; a probe that took the machine down would not be remembered",
                   error.message);
        return true;
    }
    if (!supervisor->lacked_journal)
        supervisor_notice(supervisor,
                          "%s; to probe a GPU, put --db in a writable folder that survives a "
                          "restart, or pass --allow-no-journal",
                          error.message);
    supervisor->lacked_journal = true;
    /* The message has a path in it, which a report must not. */
    runner->known->abandoned = "the journal could not be written; see --allow-no-journal";
    release_child(runner);
    end_task(runner, FAILURE_NONE, runner->known->abandoned);
    return false;
}

static void send_task(struct runner *runner)
{
    if (!journal_step(runner, runner->task))
        return;
    struct json_writer request = {0};
    json_begin_object(&request, NULL);
    json_write_string(&request, "task", runner->job->kind);
    json_begin_object(&request, "input");
    runner->job->write_input(runner->job->context, &request);
    json_end_object(&request);
    json_end_object(&request);
    runner->child->job = runner->job;
    child_request(runner->child, &request,
                  on_cpu(runner->adapter) ? CPU_SILENCE_SECONDS : GPU_SILENCE_SECONDS,
                  patience[runner->job->level]);
    runner->phase = PHASE_RUNNING;
}

static struct child *take_child(const struct runner *runner)
{
    struct supervisor *supervisor = runner->supervisor;
    struct child *spare = supervisor->spare;
    if (!spare || !same_text(spare->wgpu_api, runner->known->wgpu_api))
        return child_start(supervisor, runner->known->wgpu_api, runner->manifest);
    supervisor->spare = NULL;
    return spare;
}

static void choose_task(struct runner *runner)
{
    struct supervisor *supervisor = runner->supervisor;
    runner->task = runner->job->next(runner->job->context);
    if (!runner->task) {
        release_child(runner);
        unlock_gpu(&runner->lock);
        runner->phase = PHASE_DONE;
    } else if (is_marked(runner, runner->task)) {
        leave_out(runner, FORMAT(runner, "%s last ran on this adapter", runner->task));
    } else if (runner->known->abandoned || supervisor->stop_reason) {
        end_task(runner, FAILURE_NONE,
                 runner->known->abandoned ? runner->known->abandoned : supervisor->stop_reason);
    } else if (runner->child) {
        send_task(runner);
    } else if (is_marked(runner, OPENING)) {
        leave_out(runner, "this adapter was last opened");
    } else {
        runner->child = take_child(runner);
        runner->phase = PHASE_STARTING;
    }
}

/*
 * Ends the task because the adapter cannot be opened. If an earlier task failed, this opening was
 * the health check after it, so the task that was to come next is not blamed.
 */
static void give_up(struct runner *runner, enum failure failure, const char *reason)
{
    release_child(runner);
    if (runner->supervisor->stop_reason) {
        end_task(runner, FAILURE_NONE, runner->supervisor->stop_reason);
    } else if (runner->failed_task) {
        runner->supervisor->failed = true;
        runner->known->abandoned =
            FORMAT(runner, "the adapter failed its health check after %s: %s", runner->failed_task,
                   reason);
        end_task(runner, FAILURE_NONE, runner->known->abandoned);
    } else {
        runner->known->abandoned = "the adapter could not be opened";
        end_task(runner, failure, reason);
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

/* Another driver may have broken since the enumeration, so this tries each driver on its own. */
static bool try_next_driver(struct runner *runner)
{
    struct supervisor *supervisor = runner->supervisor;
    const struct name_list manifests = driver_manifests(&supervisor->arena);
    if (supervisor->stop_reason || !same_text(runner->adapter->identity.api, "vulkan") ||
        (runner->manifest && !runner->manifests_tried) || manifests.count < 2 ||
        runner->manifests_tried >= manifests.count)
        return false;
    release_child(runner);
    runner->manifest = manifests.names[runner->manifests_tried++];
    runner->child = child_start(supervisor, runner->known->wgpu_api, runner->manifest);
    return true;
}

static void after_start(struct runner *runner)
{
    struct child *child = runner->child;
    assert(child);
    const struct adapter *adapter = find_again(runner->adapter, &child->adapters);
    if (!adapter || child->state == CHILD_GONE) {
        /* No task was running, so this must not count as a hang or a loss in one. */
        if (!try_next_driver(runner))
            give_up(runner, child->failure == FAILURE_CRASH ? FAILURE_CRASH : FAILURE_DRIVER,
                    child->failure ? child->reason : "the adapter is no longer listed");
        return;
    }
    runner->manifests_tried = 0;
    if (!journal_step(runner, OPENING))
        return;
    struct json_writer request = {0};
    json_begin_object(&request, NULL);
    json_write_integer(&request, "open", adapter->local.index);
    json_end_object(&request);
    child_request(child, &request, CHILD_START_SECONDS, 2);
    runner->phase = PHASE_OPENING;
}

static void after_open(struct runner *runner)
{
    const struct child *child = runner->child;
    assert(child);
    if (!runner->supervisor->stop_reason)
        journal_unmark(&runner->supervisor->journal, &runner->adapter->identity, OPENING);
    if (mishap(child))
        leave_gpu_alone(runner, mishap(child), OPENING);
    if (child->failure || child->state == CHILD_GONE)
        give_up(runner, child->failure, child->reason);
    else
        send_task(runner);
}

static void after_task(struct runner *runner)
{
    assert(runner->child);
    const enum failure failure = runner->child->failure;
    const char *reason = runner->child->reason, *event = mishap(runner->child);
    if (event || runner->child->state == CHILD_GONE) {
        release_child(runner);
        runner->failed_task = runner->task;
    }
    if (event && !is_rehearsal(runner))
        leave_gpu_alone(runner, event, runner->task);
    const bool cut_short = reason && !failure;
    if (end_task(runner, failure, reason) && !cut_short)
        journal_unmark(&runner->supervisor->journal, &runner->adapter->identity, runner->task);
}

static bool take_lock(struct runner *runner)
{
    if (on_cpu(runner->adapter) || runner->supervisor->stop_reason)
        return true;
    const bool ours = lock_gpu(&runner->lock, runner->adapter);
    if (!ours && !runner->told_of_lock)
        supervisor_notice(runner->supervisor, "waiting for another run to finish with %s",
                          runner->adapter->identity.name);
    runner->told_of_lock = true;
    return ours;
}

static bool may_begin(const struct runner *runner, const struct runner *runners)
{
    for (const struct runner *earlier = runners; earlier != runner; earlier++)
        if (earlier->phase != PHASE_DONE && !independent(earlier->adapter, runner->adapter))
            return false;
    return true;
}

/* Takes one step, or gives false if the runner has to wait. */
static bool step(struct runner *runner, const struct runner *runners)
{
    if (runner->child && runner->child->state == CHILD_BUSY)
        return false;
    switch (runner->phase) {
    case PHASE_QUEUED:
        if (!may_begin(runner, runners))
            return false;
        runner->phase = PHASE_LOCKING;
        return true;
    case PHASE_LOCKING:
        if (!take_lock(runner))
            return false;
        runner->phase = PHASE_CHOOSING;
        return true;
    case PHASE_CHOOSING:
        choose_task(runner);
        return true;
    case PHASE_STARTING:
        after_start(runner);
        return true;
    case PHASE_OPENING:
        after_open(runner);
        return true;
    case PHASE_RUNNING:
        after_task(runner);
        return true;
    default:
        return false;
    }
}

/* Tells whether all are done. */
static bool step_all(struct runner *runners, size_t count)
{
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        while (step(&runners[i], runners))
            continue;
        done &= runners[i].phase == PHASE_DONE;
    }
    return done;
}

void supervisor_run(struct supervisor *supervisor, const struct job *jobs, size_t count)
{
    struct runner *runners = arena_alloc(&supervisor->arena, count, sizeof *runners);
    for (size_t i = 0; i < count; i++) {
        struct known_adapter *known = &supervisor->adapters[jobs[i].adapter_index];
        runners[i] = (struct runner){.supervisor = supervisor,
                                     .job = &jobs[i],
                                     .adapter = &known->found.adapter,
                                     .known = known,
                                     .lock = GPU_UNLOCKED,
                                     .manifest = known->manifest};
    }
#ifdef SIGPIPE
    /* A worker may die just as it is written to. */
    void (*const on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
#endif
    while (!step_all(runners, count))
        uv_run(&supervisor->loop, UV_RUN_ONCE);
#ifdef SIGPIPE
    signal(SIGPIPE, on_broken_pipe);
#endif
}
