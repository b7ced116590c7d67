/* guest [--OPTION[=VALUE]]... NAME...
 *
 * A program that uses the library on the first adapter, for tests and benchmarks. It prints a line
 * of tab-separated KEY=VALUE for each result, and a last one for the whole launch. */
#define _GNU_SOURCE /* NOLINT: for feenableexcept() */
#include "watch.h"

#include <gputraits/vulkan.h>

#include <fenv.h>
#include <getopt.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_NAMES = 64, MOST_THREADS = 4 };

static struct {
    struct gputraits_options options;
    uint32_t api_version;
    int threads, repeats;
    bool reset, own_handles, trap_floats;
    const char *cancel_in, *exit_in; /* a family, a little after whose start that happens */
    const char *at_least, *is;       /* values to test the first name against */
    const char *const *names;
    size_t count;
} plan = {.api_version = VK_API_VERSION_1_3, .threads = 1, .repeats = 1};

static VkInstance instance;
static VkPhysicalDevice adapter;
static struct gputraits *traits;
static pthread_t interrupter;
static bool interrupting;
static double cancelled_ms;

static void read_plan(int argc, char **argv)
{
    static const struct option options[] = {
        {"cache", 1, NULL, 'c'},    {"overrides", 1, NULL, 'o'},   {"budget", 1, NULL, 'b'},
        {"accept", 1, NULL, 'a'},   {"never-probe", 0, NULL, 'n'}, {"own-runs", 0, NULL, 'i'},
        {"minor", 1, NULL, 'm'},    {"threads", 1, NULL, 't'},     {"repeats", 1, NULL, 'r'},
        {"reset", 0, NULL, 'R'},    {"own-handles", 0, NULL, 'h'}, {"cancel-in", 1, NULL, 'C'},
        {"exit-in", 1, NULL, 'E'},  {"trace", 0, NULL, 'T'},       {"is", 1, NULL, 'I'},
        {"at-least", 1, NULL, 'L'}, {"trap-floats", 0, NULL, 'F'}, {0},
    };
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        const uint32_t number = optarg ? (uint32_t)strtoul(optarg, NULL, 10) : 0;
        switch (option) {
        /* clang-format off */
        case 'c': plan.options.cache_folder = optarg; break;
        case 'o': plan.options.overrides = optarg; break;
        case 'b': plan.options.budget_ms = number; break;
        case 'a': plan.options.accept = number; break;
        case 'n': plan.options.never_probe = true; break;
        case 'i': plan.options.ignore_built_in_runs = true; break;
        case 'm': plan.api_version = VK_MAKE_API_VERSION(0, 1, number, 0); break;
        case 't': plan.threads = (int)number; break;
        case 'r': plan.repeats = (int)number; break;
        case 'R': plan.reset = true; break;
        case 'h': plan.own_handles = true; break;
        case 'C': plan.cancel_in = optarg; break;
        case 'E': plan.exit_in = optarg; break;
        case 'I': plan.is = plan.at_least = optarg; break;
        case 'L': plan.at_least = optarg; break;
        case 'F': plan.trap_floats = true; break;
        case 'T': watch_trace(); break;
        default: exit(2);
            /* clang-format on */
        }
    }
    plan.names = (const char *const *)argv + optind;
    plan.count = (size_t)(argc - optind);
    if (plan.count > MOST_NAMES || plan.threads > MOST_THREADS ||
        (plan.at_least && plan.count != 1))
        exit(2);
}

static void *interrupt(void *unused)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    if (plan.exit_in)
        exit(0);
    cancelled_ms = watch_clock_ms();
    gputraits_cancel(traits);
    return unused;
}

static void require_no_device(void)
{
    if (watch_read().devices_left)
        abort();
}

static void on_progress(void *context, double fraction, const char *family)
{
    (void)context;
    printf("family=%s\tfraction=%g\tat_ms=%.2f\n", family, fraction, watch_clock_ms());
    fflush(stdout);
    const char *awaited = plan.exit_in ? plan.exit_in : plan.cancel_in;
    if (awaited && !interrupting && strcmp(family, awaited) == 0)
        interrupting = pthread_create(&interrupter, NULL, interrupt, NULL) == 0;
}

static struct gputraits *open_traits(void)
{
    return gputraits_open_vulkan(watch_get_proc_addr, instance, plan.api_version, adapter,
                                 &plan.options);
}

static void print_result(const char *name, const struct gputraits_result *result, double ms)
{
    printf("name=%s\tanswer=%s\toutlook=%d\tbasis=%d\tsource=%d\tvalue=%.17g\tunit=%s\thint=%d\t"
           "probed=%d\tinvalid=%d\tms=%.3f\treason=%s\n",
           name, gputraits_answer_name(result->answer), result->outlook, result->basis,
           result->source, result->value, result->unit, result->hint, result->probed,
           result->invalid, ms, result->reason);
}

static void *ask(void *unused)
{
    struct gputraits *handle = plan.own_handles ? open_traits() : traits;
    for (int repeat = 0; repeat < plan.repeats; repeat++) {
        struct gputraits_result results[MOST_NAMES];
        const double start_ms = watch_clock_ms();
        if (plan.at_least)
            *results = gputraits_ask_range(handle, *plan.names, strtod(plan.at_least, NULL),
                                           strtod(plan.is ? plan.is : "inf", NULL));
        else
            gputraits_ask_many(handle, plan.names, plan.count, results);
        const double ms = watch_clock_ms() - start_ms;
        for (size_t i = 0; i < plan.count; i++)
            print_result(plan.names[i], &results[i], ms);
        fflush(stdout);
    }
    if (plan.own_handles && !gputraits_close(handle))
        abort();
    return unused;
}

static void ask_on_threads(void)
{
    pthread_t threads[MOST_THREADS];
    const int count = plan.threads;
    for (int i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, ask, NULL) != 0)
            abort();
    ask(NULL);
    for (int i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    read_plan(argc, argv);
    plan.options.on_progress = on_progress;
    if (plan.exit_in)
        watch_at_exit(require_no_device);
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = plan.api_version}};
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &adapter) < 0)
        return 4;

    if (plan.trap_floats)
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const double start_ms = watch_clock_ms();
    traits = open_traits();
    const double opened_ms = watch_clock_ms();
    const bool reset = plan.reset && gputraits_reset(traits);
    ask_on_threads();
    const double answered_ms = watch_clock_ms();
    if (interrupting)
        pthread_join(interrupter, NULL);
    const bool closed = gputraits_close(traits);
    const struct watched seen = watch_read();
    printf("closed=%d\treset=%d\tdevices=%u\tdevices_left=%u\tkernels=%u\tsubmissions=%u\t"
           "handle_ms=%.3f\ttotal_ms=%.3f\topening_ms=%.2f\tcancel_ms=%.2f\tclosing_ms=%.2f\t"
           "longest_submission_ms=%.2f\tadded_mib=%.1f\tdevice_mib=%.1f\n",
           closed, reset, seen.devices, seen.devices_left, seen.kernels, seen.submissions,
           opened_ms - start_ms, answered_ms - start_ms, seen.opening_ms,
           cancelled_ms > 0 ? answered_ms - cancelled_ms : 0, watch_clock_ms() - answered_ms,
           seen.longest_submission_ms,
           seen.devices ? (double)(watch_peak_kib() - seen.open_kib) / 1024 : 0, seen.device_mib);
    fflush(stdout);
    /* The driver stays loaded, or what its globals hold would count as leaked. */
    if (!closed)
        _Exit(0);
    return 0;
}
