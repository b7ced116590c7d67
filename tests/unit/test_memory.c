/* Runs out of memory at each allocation in turn. The linker sends the calls of the C library's
 * allocator here, and cJSON is given the same allocator, as a host program might give it. */
#include "sample_report.h"
#include "unit.h"

#include "advice/reply.h"
#include "base/alloc.h"
#include "litmus/generator.h"
#include "report/report_json.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local struct heap {
    size_t calls, first_to_fail; /* from 1; zero fails none */
    long blocks;
} heap;

static bool is_exhausted(void)
{
    if (++heap.calls < heap.first_to_fail || !heap.first_to_fail)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

void *__wrap_calloc(size_t count, size_t size)
{
    if (is_exhausted())
        return NULL;
    heap.blocks++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    if (is_exhausted())
        return NULL;
    heap.blocks += !memory;
    return __real_realloc(memory, size);
}

void __wrap_free(void *memory)
{
    heap.blocks -= memory != NULL;
    __real_free(memory);
}

static void *allocate_for_cjson(size_t size)
{
    return __wrap_calloc(1, size);
}

static void watch_cjson(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_cjson, __wrap_free});
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

struct attempt {
    bool finished, abandoned;
};

static void write_and_read_a_report(void *context)
{
    struct report report, copy;
    struct error error;
    sample_report(&report, 30);
    const char *text = sample_json(&report);
    ((struct attempt *)context)->finished = report_parse(text, strlen(text), &copy, &error);
    report_finish(&copy);
    report_finish(&report);
}

static void answer_from_what_is_built_in(void *context)
{
    struct arena arena = {0};
    struct knowledge knowledge;
    knowledge_init(&knowledge, "persistent_threads");
    knowledge_arrange(&knowledge);
    const struct identity identity = {.api = "vulkan", .name = "No such GPU"};
    const struct inquiry inquiry = inquiry_of(&identity, &arena);
    const struct candidates candidates = candidates_for(&knowledge, &inquiry, &arena);
    const struct reply reply = reply_to(&candidates, knowledge.questions, NULL, &arena);
    /* Without a command line, the reply names no command. */
    ((struct attempt *)context)->finished =
        !knowledge.fault && strstr(reply.to_settle, "run the probes on it.");
    knowledge_finish(&knowledge);
    arena_finish(&arena);
}

static void generate_litmus_tests(void *context)
{
    const struct litmus_suite suite = litmus_generate(2, 2);
    ((struct attempt *)context)->finished = suite.count > 0;
    alloc_free(suite.tests);
}

static void (*const works[])(void *) = {write_and_read_a_report, answer_from_what_is_built_in,
                                        generate_litmus_tests};

static void abandon(void *context)
{
    ((struct attempt *)context)->abandoned = true;
}

/* Check allocates too, so its assertions come after the heap is read. */
static struct heap attempt_with(void (*work)(void *), size_t first_to_fail, bool *as_promised)
{
    struct attempt attempt = {0};
    heap = (struct heap){.first_to_fail = first_to_fail};
    const bool succeeded = alloc_guard(work, abandon, &attempt);
    const struct heap after = heap;
    heap.first_to_fail = 0;
    *as_promised = succeeded == !first_to_fail && attempt.finished == succeeded &&
                   attempt.abandoned == !succeeded && after.blocks == 0;
    return after;
}

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    enum { MOST_ATTEMPTS = 300 };
    watch_cjson();
    bool as_promised;
    const size_t calls = attempt_with(works[_i], 0, &as_promised).calls;
    ck_assert(as_promised && calls > 1);
    for (size_t n = 1; n <= calls; n += n + MOST_ATTEMPTS < calls ? 1 + calls / MOST_ATTEMPTS : 1) {
        const long left = attempt_with(works[_i], n, &as_promised).blocks;
        ck_assert_msg(as_promised, "allocation %zu of %zu: %ld blocks left", n, calls, left);
    }
    attempt_with(works[_i], 0, &as_promised);
    ck_assert(as_promised);
}
END_TEST

static void *fail_on_this_thread(void *as_promised)
{
    attempt_with(write_and_read_a_report, 3, as_promised);
    return NULL;
}

static void outlast_another_thread(void *as_promised)
{
    char *held = alloc_zeroed(1, 1);
    pthread_t thread;
    if (pthread_create(&thread, NULL, fail_on_this_thread, as_promised) == 0)
        pthread_join(thread, NULL);
    alloc_free(held);
}

START_TEST(one_threads_failure_leaves_another_alone)
{
    bool as_promised = false;
    ck_assert(alloc_guard(outlast_another_thread, NULL, &as_promised));
    ck_assert(as_promised);
}
END_TEST

static void end_by_signal(void)
{
    raise(SIGUSR1);
}

START_TEST(outside_a_guard_the_program_chooses_its_ending)
{
    alloc_set_ending(end_by_signal);
    alloc_free(alloc_resize(NULL, SIZE_MAX, 2));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, a_failed_allocation_is_reported_and_leaks_nothing, 0,
                        (int)ARRAY_LENGTH(works));
    tcase_add_test(tests, one_threads_failure_leaves_another_alone);
    tcase_add_test_raise_signal(tests, outside_a_guard_the_program_chooses_its_ending, SIGUSR1);
}
