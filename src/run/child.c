#include "run/child.h"

#include "base/alloc.h"
#include "report/names.h"
#include "report/report_json.h"
#include "run/protocol.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* A worker that is stuck in a kernel driver survives even SIGKILL, and is then left behind. */
#define DYING_SECONDS 2.0
#define LEAVING_SECONDS 10.0

static void allow(struct child *child, double silence_seconds, double patience)
{
    child->deadline = (struct deadline){.silence_limit = silence_seconds,
                                        .overall_limit = silence_seconds * patience};
}

static void expect(struct child *child, double silence_seconds, double patience)
{
    const double chosen = child->supervisor->params.silence_seconds;
    child->state = CHILD_BUSY;
    child->failure = FAILURE_NONE;
    child->reason = NULL;
    child->hang_seconds = silence_seconds;
    allow(child, chosen > 0 ? chosen : silence_seconds, patience);
}

/* Kills the worker. The first cause given is the one that its owner sees. */
static void end(struct child *child, enum failure failure, const char *reason)
{
    if (child->ending)
        return;
    child->ending = true;
    child->state = CHILD_BUSY;
    if (!is_unsafe(child->failure)) {
        child->failure = failure;
        child->reason = reason;
    }
    allow(child, DYING_SECONDS, 1);
    if (!child->exited)
        uv_process_kill(&child->process, SIGKILL);
}

static void on_closed(uv_handle_t *handle)
{
    struct child *child = handle->data;
    if (--child->open_handles)
        return;
    struct child **link = &child->supervisor->children;
    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    free(child->input);
    child->input = NULL;
}

static void close_handle(void *handle)
{
    if (!uv_is_closing(handle))
        uv_close(handle, on_closed);
}

static void bury(struct child *child)
{
    if (child->relay.length) /* The worker ended in the middle of a line. */
        supervisor_relay(child->supervisor, &child->relay, "\n", 1);
    if (child->wgpu_api && child->failure == FAILURE_CRASH)
        panic_explain(&child->panic, &child->failure, &child->reason, &child->supervisor->arena);
    if (child->exited)
        journal_end(&child->supervisor->journal, &child->entry);
    else
        journal_leave(&child->entry, uv_process_get_pid(&child->process));
    child->state = CHILD_GONE;
    child->deadline = (struct deadline){0};
    close_handle(&child->process);
    close_handle(&child->lifeline);
    close_handle(&child->requests);
    close_handle(&child->messages);
    close_handle(&child->output);
}

static const char *exit_reason(int64_t status, int signal_number, struct arena *arena)
{
    if (signal_number == SIGKILL)
        return "the worker was killed, perhaps by the system because memory ran out";
    if (signal_number)
        return arena_format(arena, "the worker crashed with signal %d", signal_number);
    /* Windows ends a process that crashes with the code of its exception. */
    if (status > INT32_MAX)
        return arena_format(arena, "the worker crashed with exception 0x%08X", (unsigned)status);
    return arena_format(arena, "the worker ended early with code %d", (int)status);
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal_number)
{
    struct child *child = process->data;
    child->exited = true;
    end(child, FAILURE_CRASH, exit_reason(status, signal_number, &child->supervisor->arena));
    if (!child->open_streams)
        bury(child);
}

static void read_adapters(struct child *child, const struct json *array)
{
    struct arena *arena = &child->supervisor->arena;
    struct adapter_list list = {0};
    for (struct json item = {0}; json_next(array, &item, JSON_OBJECT);) {
        list.items = arena_grow(arena, list.items, list.count, sizeof *list.items);
        struct report_adapter *adapter = &list.items[list.count++];
        *adapter = (struct report_adapter){0};
        adapter_read(&item, &adapter->adapter, arena);
        const struct json altered_by = json_member(&item, "altered_by", JSON_ARRAY);
        name_list_read(&altered_by, &adapter->altered_by, arena);
    }
    if (json_ok(array))
        child->adapters = list;
}

static void read_message(struct child *child, const struct json *message)
{
    const struct json result = json_member(message, "result", JSON_OBJECT);
    if (result.node && child->job)
        child->job->result(child->job->context, &result);
    const struct json trouble = json_member(message, "trouble", JSON_OBJECT);
    const enum failure failure = (enum failure)json_choice(
        &trouble, "failure", failure_names, ARRAY_LENGTH(failure_names), FAILURE_NONE);
    if (trouble.node && (!child->ending || is_unsafe(failure))) {
        child->failure = failure;
        child->reason = json_string(&trouble, "reason", &child->supervisor->arena);
    }
    /* What a worker sent before it died counts, but cannot make it ready again. */
    if (child->ending || child->dismissed)
        return;
    child->deadline.silence = 0;
    const struct json adapters = json_member(message, "adapters", JSON_ARRAY);
    bool done = false;
    json_boolean(message, "done", &done);
    if (adapters.node)
        read_adapters(child, &adapters);
    if (done && json_ok(message)) {
        child->state = CHILD_READY;
        child->deadline = (struct deadline){0};
    }
}

static void read_line(struct child *child, const char *line, size_t length)
{
    if (!length) {
        deadline_vouch(&child->deadline);
        return;
    }
    struct error error;
    cJSON *document = json_parse(line, length, &error);
    if (document) {
        const struct json message = json_root(document, JSON_OBJECT, &error);
        read_message(child, &message);
    }
    if (error.code)
        end(child, FAILURE_CRASH,
            arena_format(&child->supervisor->arena, "the worker sent a garbled message (%s)",
                         error.message));
    cJSON_Delete(document);
}

static void on_allocate(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    struct child *child = handle->data;
    if (child->input_capacity - child->input_length < wanted) {
        child->input_capacity = 2 * child->input_length + wanted;
        child->input = alloc_resize(child->input, child->input_capacity, 1);
    }
    *buffer = uv_buf_init(child->input + child->input_length, (unsigned)wanted);
}

static void end_stream(uv_stream_t *stream)
{
    struct child *child = stream->data;
    uv_read_stop(stream);
    if (!--child->open_streams && child->exited)
        bury(child);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    struct child *child = stream->data;
    if (length < 0 || child->input_length > JSON_MAX_BYTES) {
        end_stream(stream);
        return;
    }
    char *line = child->input, *scan = buffer->base, *const limit = scan + length;
    for (; (scan = memchr(scan, '\n', (size_t)(limit - scan))); line = ++scan)
        read_line(child, line, (size_t)(scan - line));
    child->input_length = (size_t)(limit - line);
    memmove(child->input, line, child->input_length);
}

static void on_allocate_output(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)handle, (void)wanted;
    static char bytes[1 << 16];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void on_output(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    struct child *child = stream->data;
    if (length < 0) {
        end_stream(stream);
        return;
    }
    panic_read(&child->panic, buffer->base, (size_t)length);
    supervisor_relay(child->supervisor, &child->relay, buffer->base, (size_t)length);
}

/*
 * Returns the end of a pipe for the worker to print to, or libuv's error. One of libuv's sockets
 * would not do, since a driver that is told to log to /dev/stderr cannot open a socket.
 */
static uv_file open_output(struct child *child)
{
    uv_pipe_init(&child->supervisor->loop, &child->output, 0);
    child->output.data = child;
    child->open_handles++;
    uv_file ends[2];
    int result = uv_pipe(ends, UV_NONBLOCK_PIPE, 0);
    if (result == 0)
        result = uv_pipe_open(&child->output, ends[0]);
    return result == 0 ? ends[1] : result;
}

static char **environment(const struct child *child, const char *manifest, struct arena *arena)
{
    const char *entry = child->entry.path;
    uv_env_item_t *items = NULL;
    int count = 0;
    uv_os_environ(&items, &count);
    char **settings = arena_alloc(arena, (size_t)count + 5, sizeof *settings), **next = settings;
    for (int i = 0; i < count; i++) {
        const char *name = items[i].name;
        const bool names_drivers = strcmp(name, "VK_DRIVER_FILES") == 0 ||
                                   strcmp(name, "VK_ICD_FILENAMES") == 0 ||
                                   strcmp(name, "VK_ADD_DRIVER_FILES") == 0;
        if (!(manifest && names_drivers) && strcmp(name, WORKER_ENTRY_VARIABLE) != 0 &&
            strcmp(name, WORKER_WGPU_VARIABLE) != 0)
            *next++ = arena_format(arena, "%s=%s", name, items[i].value);
    }
    uv_os_free_environ(items, count);
    *next++ = arena_format(arena, WORKER_ENTRY_VARIABLE "=%s", entry ? entry : WORKER_NO_ENTRY);
    *next++ =
        arena_format(arena, WORKER_WGPU_VARIABLE "=%s", child->wgpu_api ? child->wgpu_api : "");
    if (manifest) {
        *next++ = arena_format(arena, "VK_DRIVER_FILES=%s", manifest);
        *next = arena_format(arena, "VK_ICD_FILENAMES=%s", manifest); /* for older loaders */
    }
    return settings;
}

static uv_stdio_container_t piped(struct child *child, uv_pipe_t *pipe, uv_stdio_flags direction)
{
    uv_pipe_init(&child->supervisor->loop, pipe, 0);
    pipe->data = child;
    child->open_handles++;
    return (uv_stdio_container_t){UV_CREATE_PIPE | direction, {.stream = (uv_stream_t *)pipe}};
}

struct child *child_start(struct supervisor *supervisor, const char *wgpu_api, const char *manifest)
{
    struct child *child = arena_alloc(&supervisor->arena, 1, sizeof *child);
    *child = (struct child){.wgpu_api = wgpu_api,
                            .entry = journal_entry(&supervisor->journal),
                            .supervisor = supervisor,
                            .next = supervisor->children,
                            .process.data = child,
                            .open_handles = 1};
    supervisor->children = child;
    expect(child, CHILD_START_SECONDS, 2);

    struct arena arena = {0};
    const uv_file output = open_output(child);
    uv_stdio_container_t files[] = {
        [WORKER_LIFELINE] = piped(child, &child->lifeline, UV_READABLE_PIPE),
        [1] = {UV_INHERIT_FD, {.fd = output}},
        [2] = {UV_INHERIT_FD, {.fd = output}},
        [WORKER_REQUESTS] = piped(child, &child->requests, UV_READABLE_PIPE),
        [WORKER_MESSAGES] = piped(child, &child->messages, UV_WRITABLE_PIPE),
    };
    /*
     * A detached worker gets none of the signals that are sent to the shell's job. So Ctrl-C cannot
     * look like a crash, and Ctrl-Z cannot look like a stall. If the job gets kill -9, the worker
     * lives long enough to remove its entry from the journal.
     */
    const uv_process_options_t options = {
        .exit_cb = on_process_exit,
        .file = supervisor->program,
        .args = (char *[]){supervisor->program, arena_string(&arena, WORKER_COMMAND), NULL},
        .env = environment(child, manifest, &arena),
        .flags = UV_PROCESS_DETACHED | UV_PROCESS_WINDOWS_HIDE,
        .stdio_count = ARRAY_LENGTH(files),
        .stdio = files,
    };
    const int result = uv_spawn(&supervisor->loop, &child->process, &options);
    uv_fs_close(NULL, &(uv_fs_t){0}, output, NULL);
    arena_finish(&arena);
    if (result == 0) {
        child->open_streams = 2;
        uv_read_start((uv_stream_t *)&child->messages, on_allocate, on_read);
        uv_read_start((uv_stream_t *)&child->output, on_allocate_output, on_output);
        return child;
    }
    child->exited = true;
    end(child, FAILURE_CRASH,
        arena_format(&supervisor->arena, "cannot start a worker: %s", uv_strerror(result)));
    bury(child);
    return child;
}

static void on_written(uv_write_t *write, int status)
{
    (void)status; /* A write fails only if the worker has died, which on_process_exit() handles. */
    free(write->data);
    free(write);
}

void child_request(struct child *child, struct json_writer *request, double silence_seconds,
                   double patience)
{
    uv_write_t *write = alloc_zeroed(1, sizeof *write);
    write->data = request->text;
    request->text[request->length] = '\n';
    const uv_buf_t line = uv_buf_init(request->text, (unsigned)request->length + 1);
    *request = (struct json_writer){0};
    if (uv_write(write, (uv_stream_t *)&child->requests, &line, 1, on_written) != 0)
        on_written(write, 0);
    expect(child, silence_seconds, patience);
}

void child_dismiss(struct child *child)
{
    if (!child || child->state == CHILD_GONE)
        return;
    child->dismissed = true;
    child->job = NULL;
    if (child->state == CHILD_BUSY) {
        end(child, FAILURE_NONE, NULL);
        return;
    }
    journal_end(&child->supervisor->journal, &child->entry);
    close_handle(&child->requests);
    allow(child, LEAVING_SECONDS, 1);
}

void children_tick(struct supervisor *supervisor, double charge)
{
    for (struct child *child = supervisor->children; child; child = child->next) {
        const struct deadline *deadline = &child->deadline;
        const enum deadline_state state = deadline_advance(&child->deadline, charge);
        if (state != DEADLINE_AHEAD && child->ending) {
            bury(child);
        } else if (state == DEADLINE_SILENT && deadline->silence_limit < child->hang_seconds) {
            child->overdue = true;
            end(child, FAILURE_DRIVER,
                arena_format(&supervisor->arena,
                             "the driver gave no answer within the --deadline of %g s; it takes "
                             "%g s to tell a hang from a slow adapter",
                             deadline->silence_limit, child->hang_seconds));
        } else if (state == DEADLINE_SILENT) {
            end(child, FAILURE_HANG,
                arena_format(&supervisor->arena, "the driver hung, with no answer for %g s",
                             deadline->silence_limit));
        } else if (state == DEADLINE_OVERDUE) {
            /*
             * This is not recorded as a hang, since a hang counts against the adapter in every
             * look-up.
             */
            child->overdue = true;
            end(child, FAILURE_DRIVER,
                arena_format(&supervisor->arena,
                             "the adapter was too slow to finish in %g s; raise --deadline",
                             deadline->overall_limit));
        }
    }
}

void children_stop(struct supervisor *supervisor)
{
    for (struct child *child = supervisor->children; child; child = child->next)
        end(child, FAILURE_NONE, supervisor->stop_reason);
}
