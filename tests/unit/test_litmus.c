#include "canonical.h"
#include "unit.h"

#include "base/random.h"
#include "litmus/generator.h"

#include <stdlib.h>
#include <string.h>

#define STORE(location, value, next) ((struct litmus_instruction){location, 0, next, true, value})
#define BRANCH(location, check, jump) ((struct litmus_instruction){location, check, jump, false, 0})
#define SWAP(location, value, check, jump)                                                         \
    ((struct litmus_instruction){location, check, jump, true, value})

enum { RANDOM_PROGRAMS = 20000 };

static unsigned verdicts_of(const struct litmus_program *program)
{
    struct litmus_test test = {.program = *program};
    struct error error;
    if (!litmus_classify(&test, &error))
        ck_abort_msg("%s", error.message);
    return test.verdicts;
}

/* One digit for each model: unfair, then five weak, then five strong. */
static void expect_verdicts(const struct litmus_program *program, const char *expected)
{
    const unsigned verdicts = verdicts_of(program);
    char found[] = "u wwwww sssss";
    for (int model = 0; model < LITMUS_MODEL_COUNT; model++)
        found[model + (model >= LITMUS_WEAK_HSA) + (model >= LITMUS_STRONG_HSA)] =
            verdicts & LITMUS_BIT(model) ? '1' : '0';
    ck_assert_str_eq(found, expected);
}

START_TEST(familiar_programs_get_their_known_verdicts)
{
    const struct litmus_thread release = {1, {STORE(0, 1, 1)}};
    const struct litmus_thread wait = {1, {BRANCH(0, 0, 0)}};
    const struct litmus_thread mutex = {2, {SWAP(0, 1, 1, 0), STORE(0, 0, 2)}};
    expect_verdicts(&(struct litmus_program){2, {release, release}}, "1 11111 11111");
    expect_verdicts(&(struct litmus_program){1, {wait}}, "0 00000 00000");
    expect_verdicts(&(struct litmus_program){2, {release, wait}}, "0 10111 10111");
    expect_verdicts(&(struct litmus_program){2, {wait, release}}, "0 00001 00001");
    expect_verdicts(&(struct litmus_program){4, {mutex, mutex, mutex, mutex}}, "0 01111 01111");

    const struct litmus_thread livelock[] = {{1, {SWAP(0, 0, 1, 0)}}, {1, {SWAP(0, 1, 0, 0)}}};
    expect_verdicts(&(struct litmus_program){2, {livelock[0], livelock[1]}}, "0 00000 11111");

    /* Thread 0 waits for thread 1, but only once thread 2 has started. */
    const struct litmus_thread late_wait = {2, {BRANCH(3, 0, 2), BRANCH(0, 0, 1)}};
    const struct litmus_thread signal = {1, {STORE(3, 7, 1)}};
    expect_verdicts(&(struct litmus_program){3, {late_wait, release, signal}}, "0 00011 00011");
}
END_TEST

static uint8_t draw(struct random *random, uint32_t limit)
{
    return (uint8_t)random_below(random, limit);
}

static struct litmus_program random_program(struct random *random)
{
    struct litmus_program program = {.thread_count = 2 + draw(random, 3)};
    const uint32_t locations = 1U + draw(random, 3);
    const uint32_t values = 2U + draw(random, 2);
    for (unsigned t = 0; t < program.thread_count; t++) {
        struct litmus_thread *thread = &program.threads[t];
        thread->length = 1 + draw(random, 3);
        for (unsigned pc = 0; pc < thread->length; pc++) {
            struct litmus_instruction *step = &thread->code[pc];
            step->location = draw(random, locations);
            step->check = draw(random, values);
            step->jump = draw(random, thread->length + 1U);
            step->stores = draw(random, 3);
            step->exchange = step->stores ? draw(random, values) : 0;
        }
    }
    return program;
}

START_TEST(what_ends_under_a_weaker_model_ends_under_a_stronger)
{
    static const enum litmus_model weaker_and_stronger[][2] = {
        {LITMUS_UNFAIR, LITMUS_WEAK_HSA},
        {LITMUS_UNFAIR, LITMUS_WEAK_OBE},
        {LITMUS_WEAK_HSA, LITMUS_WEAK_HSA_OBE},
        {LITMUS_WEAK_OBE, LITMUS_WEAK_HSA_OBE},
        {LITMUS_WEAK_HSA_OBE, LITMUS_WEAK_LOBE},
        {LITMUS_WEAK_LOBE, LITMUS_WEAK_FAIR},
        {LITMUS_WEAK_HSA, LITMUS_STRONG_HSA},
        {LITMUS_WEAK_OBE, LITMUS_STRONG_OBE},
        {LITMUS_WEAK_HSA_OBE, LITMUS_STRONG_HSA_OBE},
        {LITMUS_WEAK_LOBE, LITMUS_STRONG_LOBE},
        {LITMUS_WEAK_FAIR, LITMUS_STRONG_FAIR},
        {LITMUS_STRONG_HSA, LITMUS_STRONG_HSA_OBE},
        {LITMUS_STRONG_OBE, LITMUS_STRONG_HSA_OBE},
        {LITMUS_STRONG_HSA_OBE, LITMUS_STRONG_LOBE},
        {LITMUS_STRONG_LOBE, LITMUS_STRONG_FAIR},
    };
    unsigned separated[ARRAY_LENGTH(weaker_and_stronger)] = {0};
    struct random random = {test_seed()};
    for (int i = 0; i < RANDOM_PROGRAMS; i++) {
        const struct litmus_program program = random_program(&random);
        const unsigned verdicts = verdicts_of(&program);
        for (size_t pair = 0; pair < ARRAY_LENGTH(weaker_and_stronger); pair++) {
            const bool weaker = verdicts & LITMUS_BIT(weaker_and_stronger[pair][0]);
            const bool stronger = verdicts & LITMUS_BIT(weaker_and_stronger[pair][1]);
            if (weaker && !stronger)
                ck_abort_msg("program %d breaks pair %zu", i, pair);
            separated[pair] += stronger && !weaker;
        }
    }
    for (size_t pair = 0; pair < ARRAY_LENGTH(weaker_and_stronger); pair++)
        ck_assert_msg(separated[pair], "no program tells pair %zu apart", pair);
}
END_TEST

/* Rotates the locations, and scales each one's values by an odd number, which keeps 0. */
static struct litmus_program renamed(struct litmus_program program, struct random *random)
{
    const unsigned turn = draw(random, LITMUS_LOCATIONS);
    for (unsigned t = 0; t < program.thread_count; t++) {
        for (unsigned pc = 0; pc < program.threads[t].length; pc++) {
            struct litmus_instruction *step = &program.threads[t].code[pc];
            step->location = (step->location + turn) % LITMUS_LOCATIONS;
            const unsigned scale = 2U * step->location + 1;
            step->exchange = step->exchange * scale % LITMUS_VALUES;
            step->check = step->check * scale % LITMUS_VALUES;
            if (step->jump == pc + 1)
                step->check = draw(random, LITMUS_VALUES);
        }
    }
    return program;
}

START_TEST(symmetric_copies_share_verdicts_and_a_canonical_form)
{
    struct random random = {test_seed()};
    for (int i = 0; i < RANDOM_PROGRAMS / 4; i++) {
        const struct litmus_program program = random_program(&random);
        const struct litmus_program copy = renamed(program, &random);
        const struct litmus_program forms[] = {litmus_canonical(&program), litmus_canonical(&copy)};
        const unsigned verdicts = verdicts_of(&program);
        if (litmus_compare(&forms[0], &forms[1]) || verdicts_of(&copy) != verdicts ||
            verdicts_of(&forms[0]) != verdicts)
            ck_abort_msg("program %d differs from its copy", i);
    }
}
END_TEST

START_TEST(thread_order_matters_to_exactly_the_models_that_use_ids)
{
    struct random random = {test_seed()};
    unsigned changed = 0;
    for (int i = 0; i < RANDOM_PROGRAMS / 4; i++) {
        const struct litmus_program program = random_program(&random);
        struct litmus_program rotated = program;
        for (unsigned t = 0; t < program.thread_count; t++)
            rotated.threads[t] = program.threads[(t + 1) % program.thread_count];
        changed |= verdicts_of(&program) ^ verdicts_of(&rotated);
    }
    ck_assert_uint_eq(changed, LITMUS_BIT(LITMUS_MODEL_COUNT) - 1 - LITMUS_IGNORE_IDS);
}
END_TEST

/* Every thread stores to each location in turn for ever, so that the states multiply. */
static struct litmus_program storm(uint8_t length)
{
    struct litmus_program program = {.thread_count = LITMUS_MAX_THREADS};
    for (unsigned t = 0; t < LITMUS_MAX_THREADS; t++) {
        program.threads[t].length = length;
        for (unsigned pc = 0; pc < length; pc++) {
            const uint8_t value = (uint8_t)(1 + (t + pc / LITMUS_LOCATIONS * 4) % 7);
            program.threads[t].code[pc] = SWAP((pc + t) % LITMUS_LOCATIONS, value, (uint8_t)t, 0);
        }
        program.threads[t].code[length - 1].check = (uint8_t)(1 + (t + 1) % 4);
    }
    return program;
}

START_TEST(four_threads_of_four_fit_and_too_many_states_are_refused)
{
    struct litmus_test test = {.program = storm(4)};
    struct error error;
    ck_assert(litmus_classify(&test, &error));
    test.program = storm(LITMUS_MAX_LENGTH);
    ck_assert(!litmus_classify(&test, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "more than 1000000 states"));
}
END_TEST

START_TEST(pseudo_code_has_labels_only_where_needed)
{
    const struct litmus_program program = {
        2,
        {{3, {BRANCH(0, 0, 0), SWAP(1, 2, 3, 3), BRANCH(2, 5, 3)}},
         {3, {SWAP(3, 1, 1, 0), STORE(0, 7, 2), BRANCH(1, 0, 1)}}}};
    char text[LITMUS_TEXT_SIZE];
    litmus_render(&program, "\n", text);
    ck_assert_str_eq(text,
                     "thread 0: while (m0 == 0) {} if (exchange(m1, 2) == 3) return; load(m2);\n"
                     "thread 1: while (exchange(m3, 1) == 1) {} L1: m0 = 7; if (m1 == 0) goto L1;");
}
END_TEST

START_TEST(the_longest_pseudo_code_fits)
{
    struct litmus_program program = {.thread_count = LITMUS_MAX_THREADS};
    for (unsigned t = 0; t < LITMUS_MAX_THREADS; t++) {
        program.threads[t].length = LITMUS_MAX_LENGTH;
        for (unsigned pc = 0; pc < LITMUS_MAX_LENGTH; pc++)
            program.threads[t].code[pc] = SWAP(0, 1, 1, (pc + 2) % LITMUS_MAX_LENGTH);
    }
    char text[LITMUS_TEXT_SIZE];
    litmus_render(&program, "sixteen bytes...", text);
    ck_assert_str_eq(strrchr(text, ':'), ": if (exchange(m0, 1) == 1) goto L1;");
}
END_TEST

static unsigned length_of(const struct litmus_test *test)
{
    return litmus_instruction_count(&test->program);
}

START_TEST(the_suite_is_ordered_distinct_canonical_and_classified)
{
    const struct litmus_suite suite =
        litmus_generate(LITMUS_SUITE_THREADS, LITMUS_SUITE_INSTRUCTIONS);
    ck_assert_uint_gt(suite.count, 10000);
    for (size_t i = 0; i < suite.count; i++) {
        const struct litmus_test *test = &suite.tests[i];
        const struct litmus_program canonical = litmus_canonical(&test->program);
        if (litmus_compare(&canonical, &test->program) || verdicts_of(&canonical) != test->verdicts)
            ck_abort_msg("test %zu is wrong", i);
        if (i && (litmus_compare(&test[-1].program, &test->program) >= 0 ||
                  length_of(test - 1) > length_of(test)))
            ck_abort_msg("test %zu is out of order", i);
    }
    free(suite.tests);
}
END_TEST

/* Fails if the sample holds anything that the suite does not, leaves a class short, or
 * passes over a shorter test of a class. */
static void expect_sample_of(const struct litmus_suite *suite, unsigned per_class)
{
    const struct litmus_suite sample = litmus_sample(per_class, per_class);
    unsigned taken[LITMUS_CLASS_COUNT] = {0};
    unsigned shortest_left[LITMUS_CLASS_COUNT] = {0};
    size_t next = 0;
    for (const struct litmus_test *test = suite->tests; test < suite->tests + suite->count;
         test++) {
        const enum litmus_class group = litmus_class_of(test->verdicts);
        if (next < sample.count && !litmus_compare(&sample.tests[next].program, &test->program)) {
            ck_assert_uint_eq(sample.tests[next++].verdicts, test->verdicts);
            ck_assert(!shortest_left[group] || shortest_left[group] == length_of(test));
            taken[group]++;
        } else if (!shortest_left[group]) {
            shortest_left[group] = length_of(test);
        }
    }
    ck_assert_uint_eq(next, sample.count);
    for (unsigned group = 0; group < LITMUS_CLASS_COUNT; group++)
        ck_assert(shortest_left[group] ? taken[group] == per_class : taken[group] > 0);
    free(sample.tests);
}

START_TEST(a_sample_fills_each_class_from_the_suite_shortest_first)
{
    const struct litmus_suite suite =
        litmus_generate(LITMUS_SUITE_THREADS, LITMUS_SUITE_INSTRUCTIONS);
    expect_sample_of(&suite, 4);
    expect_sample_of(&suite, 600);
    free(suite.tests);
}
END_TEST

static bool samples_agree(uint64_t seed, uint64_t other_seed)
{
    const struct litmus_suite a = litmus_sample(4, seed), b = litmus_sample(4, other_seed);
    bool agree = a.count == b.count;
    for (size_t i = 0; agree && i < a.count; i++)
        agree = !litmus_compare(&a.tests[i].program, &b.tests[i].program);
    free(a.tests);
    free(b.tests);
    return agree;
}

START_TEST(the_seed_decides_the_sample)
{
    ck_assert(samples_agree(1, 1));
    ck_assert(!samples_agree(1, 2));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, familiar_programs_get_their_known_verdicts);
    tcase_add_test(tests, what_ends_under_a_weaker_model_ends_under_a_stronger);
    tcase_add_test(tests, symmetric_copies_share_verdicts_and_a_canonical_form);
    tcase_add_test(tests, thread_order_matters_to_exactly_the_models_that_use_ids);
    tcase_add_test(tests, four_threads_of_four_fit_and_too_many_states_are_refused);
    tcase_add_test(tests, pseudo_code_has_labels_only_where_needed);
    tcase_add_test(tests, the_longest_pseudo_code_fits);
    tcase_add_test(tests, the_suite_is_ordered_distinct_canonical_and_classified);
    tcase_add_test(tests, a_sample_fills_each_class_from_the_suite_shortest_first);
    tcase_add_test(tests, the_seed_decides_the_sample);
}
