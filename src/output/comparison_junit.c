#include "output/comparison_output.h"

#include "output/comparison_words.h"
#include "terminal/escape.h"

enum ending { ENDING_PASSED, ENDING_SKIPPED, ENDING_FAILURE, ENDING_ERROR, ENDING_COUNT };

struct test_case {
    const char *name;
    enum ending ending;
    const char *message, *witness; /* optional */
};

static void write_case(FILE *stream, const char *suite, const struct test_case *test,
                       struct arena *arena)
{
    static const char *const tags[] = {"system-out", "skipped", "failure", "error"};
    fprintf(stream, "    <testcase classname=\"%s\" name=\"%s\" time=\"0\">", suite,
            escape_xml(test->name, arena));
    if (test->message) {
        const char *message = escape_xml(test->message, arena), *tag = tags[test->ending];
        fprintf(stream, "<%s", tag);
        if (test->ending != ENDING_PASSED)
            fprintf(stream, " message=\"%s\"", message);
        fprintf(stream, ">%s%s%s</%s>", message, test->witness ? "\n" : "",
                test->witness ? escape_xml(test->witness, arena) : "", tag);
    }
    fputs("</testcase>\n", stream);
}

static void write_suite(FILE *stream, const char *name, const struct test_case *tests, size_t count,
                        struct name_list notes, struct arena *arena)
{
    size_t endings[ENDING_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        endings[tests[i].ending]++;
    name = escape_xml(name, arena);
    fprintf(stream,
            "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\" time=\"0\">\n",
            name, count, endings[ENDING_FAILURE], endings[ENDING_ERROR], endings[ENDING_SKIPPED]);
    for (size_t i = 0; i < count; i++)
        write_case(stream, name, &tests[i], arena);
    fputs("    <system-out>", stream);
    for (size_t i = 0; i < notes.count; i++)
        fprintf(stream, "%s\n", escape_xml(notes.names[i], arena));
    fputs("</system-out>\n  </testsuite>\n", stream);
}

static struct test_case case_of(const struct difference *difference, bool passed,
                                struct arena *arena)
{
    const enum change change = difference->change;
    struct test_case test = {.name = difference->name};
    if (change == CHANGE_SAME)
        return test;
    test.message = words_difference(difference, arena);
    test.witness = difference->after ? difference->after->witness : NULL;
    if (change == CHANGE_UNTESTED || change == CHANGE_EXCUSED)
        test.ending = ENDING_SKIPPED;
    /* A check passes with such changes when it has just made them the baseline. */
    else if (change_fails(change) && !passed)
        test.ending = change == CHANGE_ERROR ? ENDING_ERROR : ENDING_FAILURE;
    return test;
}

static struct test_case case_of_advice(const struct comparison *comparison,
                                       const struct advice_change *change, bool passed,
                                       struct arena *arena)
{
    const struct adapter_comparison *pair = change->pair;
    struct test_case test = {
        .name = arena_format(arena, "%s on %s", change->advice->name,
                             words_pair(comparison, pair, arena)),
        .message =
            arena_format(arena, "%s Repeat: %s", words_advice_change(comparison, change, arena),
                         words_advice_repeat(comparison, change, arena)),
    };
    for (size_t i = 0; i < pair->count && !passed; i++)
        if (change_fails(pair->differences[i].change) &&
            advice_change_needs(change, pair->differences[i].name))
            test.ending = ENDING_FAILURE;
    return test;
}

static void write_pair(FILE *stream, const struct comparison *comparison,
                       const struct adapter_comparison *pair, bool passed)
{
    struct arena arena = {0};
    struct test_case *tests = arena_alloc(&arena, pair->count + 1, sizeof *tests);
    tests[0] = (struct test_case){.name = "adapter",
                                  .ending = pair->after ? ENDING_PASSED : ENDING_FAILURE,
                                  .message = words_unpaired(pair)};
    for (size_t i = 0; i < pair->count; i++)
        tests[i + 1] = case_of(&pair->differences[i], passed, &arena);
    write_suite(stream, words_pair(comparison, pair, &arena), tests, pair->count + 1, pair->notes,
                &arena);
    arena_finish(&arena);
}

void output_comparison_junit(FILE *stream, const struct comparison *comparison,
                             const struct gate_result *result)
{
    struct arena arena = {0};
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gputraits\">\n", stream);
    const size_t changes = comparison->advice_count;
    struct test_case *tests = arena_alloc(&arena, changes + 1, sizeof *tests);
    for (size_t i = 0; i < changes; i++)
        tests[i] = case_of_advice(comparison, &comparison->advice[i], result->passed, &arena);
    tests[changes] = (struct test_case){.name = "check",
                                        .ending = result->trouble ? ENDING_ERROR : ENDING_PASSED,
                                        .message = result->trouble};
    write_suite(stream, "gputraits", tests, changes + 1, comparison->notes, &arena);
    for (size_t i = 0; i < comparison->adapter_count; i++)
        write_pair(stream, comparison, &comparison->adapters[i], result->passed);
    fputs("</testsuites>\n", stream);
    arena_finish(&arena);
}
