/* The event loop, with the signals and the clock that act on every worker. */
#include "run/supervisor.h"

#include "base/alloc.h"
#include "host/host.h"
#include "run/child.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

void supervisor_notice(struct supervisor *supervisor, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    supervisor->params.notice(supervisor->params.context, message);
}

void supervisor_relay(struct supervisor *supervisor, struct relay *relay, const char *bytes,
                      size_t length)
{
    const uint64_t began_ns = uv_hrtime();
#ifdef SIGPIPE
    void (*const on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
#endif
    relay_read(relay, bytes, length);
#ifdef SIGPIPE
    signal(SIGPIPE, on_broken_pipe);
#endif
    supervisor->relaying_seconds += (double)(uv_hrtime() - began_ns) / 1e9;
}

/* This uses the wall clock, since the monotonic clock may stop while the machine is suspended. */
unsigned supervisor_pauses(struct supervisor *supervisor)
{
    enum { PAUSE_SECONDS = 3 };
    const time_t now = time(NULL);
    supervisor->pauses += supervisor->awake_at && now - supervisor->awake_at > PAUSE_SECONDS;
    supervisor->awake_at = now;
    return supervisor->pauses;
}

static void stop(struct supervisor *supervisor, const char *reason)
{
    if (supervisor->stop_reason)
        return;
    supervisor->stop_reason = reason;
    children_stop(supervisor);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct supervisor *supervisor = handle->loop->data;
    supervisor->stop_signal = number;
    stop(supervisor, "the run was interrupted");
}

static void on_tick(uv_timer_t *handle)
{
    struct supervisor *supervisor = handle->loop->data;
    uv_update_time(handle->loop);
    const uint64_t now_ms = uv_now(handle->loop);
    const double timeout = supervisor->params.timeout_seconds;
    if (timeout > 0 && (double)(now_ms - supervisor->started_ms) > timeout * 1e3)
        stop(supervisor, "the run reached its --timeout");

    double load[3];
    uv_loadavg(load);
    const double elapsed = (double)(now_ms - supervisor->ticked_ms) / 1e3;
    const double relaying = MINIMUM(supervisor->relaying_seconds, elapsed);
    children_tick(supervisor, deadline_charge(elapsed - relaying, load[0] / host_cores()));
    supervisor->relaying_seconds -= relaying;
    supervisor_pauses(supervisor);
    supervisor->ticked_ms = now_ms;
}

/* A scheduler may start a job with a standard stream closed, and libuv would take its number. */
static void fill_standard_streams(void)
{
#ifndef _WIN32
    int file;
    while ((file = open("/dev/null", O_RDONLY)) >= 0 && file <= 2)
        continue;
    close(file);
#endif
}

static bool under_nohup(void)
{
#ifdef _WIN32
    return false;
#else
    struct sigaction action;
    return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
#endif
}

struct supervisor *supervisor_create(const struct supervisor_params *params)
{
    struct supervisor *supervisor = alloc_zeroed(1, sizeof *supervisor);
    supervisor->params = *params;
    /* A failure here is reported later, when a worker cannot be started. */
    uv_exepath(supervisor->program, &(size_t){sizeof supervisor->program});
    fill_standard_streams();
    if (uv_loop_init(&supervisor->loop) != 0)
        abort();
    supervisor->loop.data = supervisor;
    supervisor->started_ms = supervisor->ticked_ms = uv_now(&supervisor->loop);
    uv_timer_init(&supervisor->loop, &supervisor->ticker);
    uv_timer_start(&supervisor->ticker, on_tick, DEADLINE_TICK_MS, DEADLINE_TICK_MS);

    static const int numbers[ARRAY_LENGTH(supervisor->signals)] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++) {
        uv_signal_init(&supervisor->loop, &supervisor->signals[i]);
        if (numbers[i] != SIGHUP || !under_nohup())
            uv_signal_start(&supervisor->signals[i], on_signal, numbers[i]);
    }

    const struct journal *journal = &supervisor->journal;
    if (params->runs_jobs)
        journal_init(&supervisor->journal, params->journal_places);
    if (journal->folder && journal->trouble)
        supervisor->journal_warning = arena_format(
            &supervisor->arena,
            "%s; it was kept in %s instead, which helps only if that folder survives a restart",
            journal->trouble, journal->folder);
    return supervisor;
}

void supervisor_destroy(struct supervisor *supervisor)
{
    if (!supervisor)
        return;
    child_dismiss(supervisor->spare);
    while (supervisor->children)
        uv_run(&supervisor->loop, UV_RUN_ONCE);
    uv_close((uv_handle_t *)&supervisor->ticker, NULL);
    for (size_t i = 0; i < ARRAY_LENGTH(supervisor->signals); i++)
        uv_close((uv_handle_t *)&supervisor->signals[i], NULL);
    while (uv_run(&supervisor->loop, UV_RUN_DEFAULT))
        continue;
    uv_loop_close(&supervisor->loop);
    journal_finish(&supervisor->journal);
    arena_finish(&supervisor->arena);
    free(supervisor);
}

bool supervisor_stopped(const struct supervisor *supervisor)
{
    return supervisor->stop_reason != NULL;
}

int supervisor_exit_code(const struct supervisor *supervisor)
{
    if (supervisor->stop_signal)
        return 128 + supervisor->stop_signal;
    if (supervisor->lacked_journal)
        return ERROR_STORAGE;
    return supervisor->failed || supervisor->stop_reason ? ERROR_ADAPTER_FAILED : 0;
}

const char *supervisor_journal_warning(const struct supervisor *supervisor)
{
    return supervisor->journal_warning;
}
