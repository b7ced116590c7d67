#include "unit.h"

#include "probes/timing/judge.h"

enum { COUNT = 8 };

/* Submissions of 1 ms, one after another, of which the device works for `share` and counts its
 * ticks at `rate` times the true one. */
static void make_samples(struct timing_sample *samples, double share, double rate)
{
    for (int i = 0; i < COUNT; i++) {
        const double start_ns = (i + 1) * MILLISECOND, device_ns = share * rate * MILLISECOND;
        samples[i] = (struct timing_sample){
            .started_ns = start_ns,
            .ended_ns = start_ns + MILLISECOND,
            .time = {.host_ns = MILLISECOND,
                     .device_ns = device_ns,
                     .first_tick = (uint64_t)(start_ns * rate),
                     .last_tick = (uint64_t)(start_ns * rate + device_ns)},
        };
    }
}

static enum trait_status judged(const struct timing_sample *samples)
{
    struct arena arena = {0};
    const struct trait trait = timing_judge(samples, COUNT, &arena);
    ck_assert((trait.status == TRAIT_VIOLATED) == (trait.witness != NULL));
    arena_finish(&arena);
    return trait.status;
}

static const struct {
    double share, rate;
    enum trait_status status;
} clocks[] = {
    {0.95, 1, TRAIT_HOLDS},      {0.95, 0, TRAIT_VIOLATED},    {0.95, 1.2, TRAIT_VIOLATED},
    {0.95, 0.5, TRAIT_VIOLATED}, {0.1, 1, TRAIT_INCONCLUSIVE},
};

START_TEST(a_wrong_rate_is_violated_and_a_busy_host_is_not)
{
    struct timing_sample samples[COUNT];
    make_samples(samples, clocks[_i].share, clocks[_i].rate);
    ck_assert_int_eq(judged(samples), clocks[_i].status);
}
END_TEST

/* It runs on for a while after each span, and then stops. The last span follows a rest. */
START_TEST(a_counter_that_stops_while_idle_is_not_slow)
{
    struct timing_sample samples[COUNT];
    make_samples(samples, 0.1, 1);
    const uint64_t span_ticks = 100000, idle_ticks = 100000 * (uint64_t)_i;
    for (uint64_t i = 0; i < COUNT; i++) {
        samples[i].time.first_tick = i * (span_ticks + idle_ticks);
        samples[i].time.last_tick = samples[i].time.first_tick + span_ticks;
    }
    samples[COUNT - 1].started_ns += 2 * MILLISECOND;
    samples[COUNT - 1].ended_ns += 2 * MILLISECOND;
    ck_assert_int_eq(judged(samples), TRAIT_INCONCLUSIVE);
}
END_TEST

START_TEST(one_quiet_submission_shows_the_rate)
{
    struct timing_sample samples[COUNT];
    make_samples(samples, 0.1, 1);
    samples[3].time.device_ns = 0.95 * MILLISECOND;
    ck_assert_int_eq(judged(samples), TRAIT_HOLDS);
}
END_TEST

START_TEST(an_impossible_span_must_be_seen_twice)
{
    struct timing_sample samples[COUNT];
    make_samples(samples, 0.95, 1);
    samples[2].time.device_ns = 0;
    ck_assert_int_eq(judged(samples), TRAIT_INCONCLUSIVE);
    samples[5].time.device_ns = 1e18;
    ck_assert_int_eq(judged(samples), TRAIT_VIOLATED);
}
END_TEST

START_TEST(a_coarse_clock_neither_condemns_nor_excuses_timestamps)
{
    static const struct {
        double share, rate;
        enum trait_status status;
    } cases[] = {{0.75, 1, TRAIT_HOLDS},
                 {1.2, 1, TRAIT_HOLDS},
                 {0.75, 0.5, TRAIT_INCONCLUSIVE},
                 {0.75, 2, TRAIT_VIOLATED}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct timing_sample samples[COUNT];
        make_samples(samples, cases[i].share, cases[i].rate);
        for (size_t j = 0; j < COUNT; j++)
            samples[j].resolution_ns = MILLISECOND / 4;
        ck_assert_int_eq(judged(samples), cases[i].status);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_coarse_clock_neither_condemns_nor_excuses_timestamps);
    tcase_add_loop_test(tests, a_wrong_rate_is_violated_and_a_busy_host_is_not, 0,
                        ARRAY_LENGTH(clocks));
    tcase_add_loop_test(tests, a_counter_that_stops_while_idle_is_not_slow, 0, 10);
    tcase_add_test(tests, one_quiet_submission_shows_the_rate);
    tcase_add_test(tests, an_impossible_span_must_be_seen_twice);
}
