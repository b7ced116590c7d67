#include "run/worker/worker.h"

#include "base/alloc.h"
#include "files/json_print.h"
#include "gpu/vulkan/altered.h"
#include "instance/instance.h"
#include "report/names.h"
#include "report/report_json.h"
#include "run/loader/layers.h"
#include "run/protocol.h"
#include "run/worker/pulse.h"
#include "run/worker/task.h"
#include "system/process.h"

#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static const struct {
    const char *kind;
    task_function *run;
} tasks[] = {
    {"probe", probe_task},
    {"litmus", litmus_task},
};

#define SIGN_OF_LIFE_NS 20e6

static FILE *messages;
static uv_mutex_t sending;
static struct gpu_instance *instance;
static struct gpu *gpu;
static char entry[4096];

/* Exit handlers are not run, since a driver's may crash or hang. */
static _Noreturn void leave(void)
{
    if (strcmp(entry, WORKER_NO_ENTRY) != 0)
        uv_fs_unlink(NULL, &(uv_fs_t){0}, entry, NULL);
    process_exit_at_once();
}

/* Has a thread of its own, because the main one may be hung in the driver. */
static void watch_supervisor(void *unused)
{
    (void)unused;
    process_await_parent(WORKER_LIFELINE);
    leave();
}

static struct json_writer begin_message(void)
{
    struct json_writer message = {0};
    json_begin_object(&message, NULL);
    return message;
}

static void send_message(struct json_writer *message)
{
    json_end_object(message);
    uv_mutex_lock(&sending);
    json_writer_print(message, messages);
    if (fflush(messages) != 0)
        leave();
    uv_mutex_unlock(&sending);
}

static void send_pulse(void)
{
    uv_mutex_lock(&sending);
    fputc('\n', messages);
    fflush(messages);
    uv_mutex_unlock(&sending);
}

struct json_writer task_begin_result(void)
{
    struct json_writer result = begin_message();
    json_begin_object(&result, "result");
    return result;
}

static void write_trouble(struct json_writer *message, enum failure failure, const char *reason)
{
    json_begin_object(message, "trouble");
    json_write_string(message, "failure", failure_names[failure]);
    json_write_string(message, "reason", reason);
    json_end_object(message);
}

void task_send_result(struct json_writer *result)
{
    json_end_object(result);
    /* This is sent with the result, since a driver that has lost its device often crashes next. */
    if (is_unsafe(gpu_failure(gpu)))
        write_trouble(result, gpu_failure(gpu), gpu_failure_reason(gpu));
    send_message(result);
}

static void send_done(enum failure failure, const char *reason)
{
    struct json_writer message = begin_message();
    if (reason)
        write_trouble(&message, failure, reason);
    json_write_boolean(&message, "done", true);
    send_message(&message);
}

static void on_compiling(void *context)
{
    (void)context;
    pulse_note_compiling();
}

static void on_progress(void *context)
{
    (void)context;
    pulse_note_progress();
    static double last_ns;
    if (host_clock_ns() - last_ns < SIGN_OF_LIFE_NS)
        return;
    last_ns = host_clock_ns();
    struct json_writer message = begin_message();
    send_message(&message);
}

static void send_adapters(void)
{
    struct arena arena = {0};
    struct json_writer message = begin_message();
    json_begin_array(&message, "adapters");
    for (size_t i = 0; i < gpu_adapter_count(instance); i++) {
        const struct adapter *adapter = gpu_adapter_at(instance, i);
        const struct name_list altered_by = altering_names(gpu_adapter_driver(instance, i),
                                                           gpu_adapter_layers(instance, i), &arena);
        json_begin_object(&message, NULL);
        adapter_write(&message, adapter, ADAPTER_PRIVATE, NULL);
        json_write_strings(&message, "altered_by", altered_by.names, altered_by.count);
        json_end_object(&message);
    }
    json_end_array(&message);
    json_write_boolean(&message, "done", true);
    send_message(&message);
    arena_finish(&arena);
}

/* A word goes to the adapter's memory and back. No kernel runs, so a broken compiler still costs
 * only the families that it breaks. */
static void check_health(void)
{
    const uint32_t word = 0x600df00d;
    struct gpu_buffer *buffer = gpu_buffer(gpu, 1);
    gpu_fill(gpu, buffer, 0, 1, word);
    const uint32_t *found = gpu_read(gpu, buffer, 0, 1);
    if (gpu_submit(gpu, NULL) && *found != word)
        gpu_fail(gpu, FAILURE_WRONG_OUTPUT, "a word written to its memory did not read back");
}

static void open_adapter(size_t index)
{
    struct error error;
    const struct gpu_params params = {.on_progress = on_progress, .on_compiling = on_compiling};
    gpu = gpu_adapter_open(instance, index, &params, &error);
    if (!gpu) {
        send_done(FAILURE_DRIVER, error.message);
        return;
    }
    check_health();
    const enum failure failure = gpu_failure(gpu);
    send_done(failure, failure ? gpu_failure_reason(gpu) : NULL);
    gpu_release(gpu);
}

static void run_task(const struct json *request)
{
    const char *kinds[ARRAY_LENGTH(tasks)];
    for (size_t i = 0; i < ARRAY_LENGTH(tasks); i++)
        kinds[i] = tasks[i].kind;
    const int kind = json_choice(request, "task", kinds, ARRAY_LENGTH(kinds), -1);
    const struct json input = json_required(request, "input", JSON_OBJECT);
    assert(gpu && kind >= 0);
    const enum failure failure = tasks[kind].run(gpu, &input);
    send_done(failure, failure ? gpu_failure_reason(gpu) : NULL);
}

/* Null when there are no more. */
static cJSON *read_request(FILE *requests, struct error *error)
{
    size_t length = 0, capacity = 0;
    char *line = NULL;
    for (int byte; (byte = getc(requests)) != EOF && byte != '\n'; line[length++] = (char)byte)
        if (length == capacity)
            line = alloc_resize(line, capacity = 2 * capacity + 4096, 1);
    cJSON *request = length ? json_parse(line, length, error) : NULL;
    free(line);
    return request;
}

static void serve(FILE *requests)
{
    struct error error;
    for (cJSON *document; (document = read_request(requests, &error)); cJSON_Delete(document)) {
        const struct json request = json_root(document, JSON_OBJECT, &error);
        uint64_t index = 0;
        if (json_integer(&request, "open", gpu_adapter_count(instance) - 1, &index))
            open_adapter((size_t)index);
        else
            run_task(&request);
    }
}

/* Closing the device would only delay the end of the run, except that it lets leaks be found. The
 * drivers stay loaded even then, or what their globals hold would count as leaked. */
static void check_for_leaks(void)
{
#ifdef __SANITIZE_ADDRESS__
    if (gpu && gpu_broken(gpu))
        return;
    gpu_destroy(gpu);
    __lsan_do_leak_check();
#endif
}

void worker_main(struct error *error)
{
    FILE *requests = NULL;
    if (uv_os_getenv(WORKER_ENTRY_VARIABLE, entry, &(size_t){sizeof entry}) != 0 ||
        !(messages = fdopen(WORKER_MESSAGES, "wb")) ||
        !(requests = fdopen(WORKER_REQUESTS, "rb"))) {
        error_set(error, ERROR_INPUT, "gputraits starts its workers itself; see gputraits --help");
        return;
    }
    /* What a layer prints just before a crash is what one most wants to read. */
    setvbuf(stdout, NULL, _IONBF, 0);
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    /* A service manager signals every process of a job, and the supervisor is the one to act. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
#ifndef _WIN32
    signal(SIGHUP, SIG_IGN);
#endif
    layers_turn_off_overlays(); /* It sets variables, so no other thread may run yet. */
    uv_thread_t watcher;
    if (uv_mutex_init(&sending) != 0 || uv_thread_create(&watcher, watch_supervisor, NULL) != 0)
        abort();
    pulse_start(send_pulse);

    char wgpu_api[16] = ""; /* A copy, since a driver may change the environment as it loads. */
    uv_os_getenv(WORKER_WGPU_VARIABLE, wgpu_api, &(size_t){sizeof wgpu_api});
    instance = gpu_instance_create(*wgpu_api ? wgpu_api : NULL, error);
    if (instance)
        send_adapters();
    else
        send_done(error->code == ERROR_NO_ADAPTER ? FAILURE_NONE : FAILURE_DRIVER, error->message);
    serve(requests);
    check_for_leaks();
    leave();
}
