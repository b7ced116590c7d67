#include "unit.h"

#include "probes/banks/judge.h"
#include "probes/shared/check.h"
#include "probes/shared/stream.h"

#include <math.h>
#include <string.h>

static const uint32_t strides[] = {0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128};
static struct series_point points[ARRAY_LENGTH(strides)];
static const struct series costs = {.points = points, .count = ARRAY_LENGTH(points)};

static void sweep(double (*cost)(uint32_t stride, uint32_t size), uint32_t size)
{
    for (size_t i = 0; i < ARRAY_LENGTH(strides); i++)
        points[i] = (struct series_point){{strides[i]}, cost(strides[i], size), 0.01};
}

/* The most of 32 loads that fall in one bank. */
static double banked(uint32_t stride, uint32_t banks)
{
    uint32_t loads[256] = {0}, most = 1;
    for (uint32_t lane = 0; stride && lane < 32; lane++) {
        loads[lane * stride % banks]++;
        most = MAXIMUM(most, loads[lane * stride % banks]);
    }
    return most;
}

static double cached(uint32_t stride, uint32_t line_words)
{
    return CLAMP(stride, 1, line_words);
}

START_TEST(banks_are_counted)
{
    sweep(banked, 1u << _i);
    ck_assert_int_eq(banks_judge(&costs).status, TRAIT_MEASURED);
    ck_assert_double_eq(banks_judge(&costs).value, 1u << _i);
}
END_TEST

START_TEST(what_is_not_banks_gives_no_count)
{
    sweep(cached, 1);
    ck_assert_int_eq(banks_judge(&costs).status, TRAIT_UNSUPPORTED);
    sweep(cached, 16);
    ck_assert_int_eq(banks_judge(&costs).status, TRAIT_INCONCLUSIVE);
    sweep(banked, 256); /* the sweep ends before the costs level off */
    ck_assert_int_eq(banks_judge(&costs).status, TRAIT_INCONCLUSIVE);
    sweep(banked, 32);
    points[4].spread = 0.3;
    ck_assert_int_eq(banks_judge(&costs).status, TRAIT_INCONCLUSIVE);
}
END_TEST

/* A busy host can slow a whole point evenly, so that its spread gives no warning. */
START_TEST(a_busy_host_does_not_invent_banks)
{
    struct random random = {test_seed()};
    uint32_t invented = 0;
    enum { SWEEPS = 100000 };
    for (int run = 0; run < SWEEPS; run++) {
        sweep(cached, 1);
        for (size_t i = 0; i < ARRAY_LENGTH(points); i++)
            points[i].value = pow(7, random_below(&random, 1000) / 1000.0);
        invented += banks_judge(&costs).status == TRAIT_MEASURED;
    }
    /* The probe needs two sweeps that agree, which squares this chance. */
    ck_assert_uint_lt(invented, SWEEPS / 1000);
}
END_TEST

static uint32_t rounds[65535];

START_TEST(a_plan_gives_out_every_round)
{
    const uint32_t totals[] = {1, 8, 9, 1000, 200001, 1u << 26};
    const uint32_t count = stream_plan(totals[_i], 8, rounds);
    uint32_t total = 0, empty = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += rounds[i];
        empty += rounds[i] == 0;
    }
    ck_assert_uint_eq(total, totals[_i]);
    ck_assert_uint_eq(empty, 0);
}
END_TEST

/* Each workgroup goes to the first of `slots` to fall idle. */
START_TEST(a_plan_fills_any_number_of_cores_evenly)
{
    const uint32_t sizes[] = {1, 7, 132, 1056, 2432}, slots = sizes[_i], total = slots * 10000;
    const uint32_t count = stream_plan(total, 32, rounds);
    uint32_t busy_until[2432] = {0}, last = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = 0;
        for (uint32_t slot = 1; slot < slots; slot++)
            first = busy_until[slot] < busy_until[first] ? slot : first;
        busy_until[first] += rounds[i];
        last = MAXIMUM(last, busy_until[first]);
    }
    ck_assert_uint_le(last, total / slots + 32);
}
END_TEST

START_TEST(a_record_is_put_into_words)
{
    struct arena arena = {0};
    const struct check check = {.steps = (const char *const[]){"first", "second", "third", NULL}};
    struct check_record record = {.finished = GPU_SENTINEL + 256};
    ck_assert_ptr_null(check_judge(&check, &record, 256, &arena));
    ck_assert_str_eq(check_judge(&check, &record, 512, &arena), "256 of 512 invocations ran");

    record.failed = 3;
    record.failed_steps = 6;
    record.first = (struct check_mismatch){2, 9, 1, 0xa, 0xb};
    ck_assert_str_eq(check_judge(&check, &record, 256, &arena),
                     "second was 0xa instead of 0xb, in invocation 9 of workgroup 2; 3 of 256 "
                     "failed; also wrong: third");
    arena_finish(&arena);
}
END_TEST

START_TEST(a_noisy_figure_says_so)
{
    struct probe probe = {0};
    double steady[] = {101, 100, 900, 99, 100}, noisy[] = {100, 300, 150, 70, 220};
    const struct measurement measurement = summarise(steady, ARRAY_LENGTH(steady));
    ck_assert_double_eq(measurement.ns, 100);
    ck_assert_double_eq(measurement.worst_ns, 900);
    ck_assert(!trait_timed(&probe, 1, measurement).noisy);
    const struct trait trait = trait_timed(&probe, 1, summarise(noisy, ARRAY_LENGTH(noisy)));
    ck_assert(trait.noisy && strstr(trait.reason, "too noisy"));
    arena_finish(&probe.arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, banks_are_counted, 3, 7);
    tcase_add_test(tests, what_is_not_banks_gives_no_count);
    tcase_add_test(tests, a_busy_host_does_not_invent_banks);
    tcase_add_loop_test(tests, a_plan_gives_out_every_round, 0, 6);
    tcase_add_loop_test(tests, a_plan_fills_any_number_of_cores_evenly, 0, 5);
    tcase_add_test(tests, a_record_is_put_into_words);
    tcase_add_test(tests, a_noisy_figure_says_so);
}
