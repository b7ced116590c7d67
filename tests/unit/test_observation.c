#include "unit.h"

#include "base/macros.h"
#include "probes/common/observation.h"

#include "trial.h"

enum { WORKGROUPS = 8, PATIENCE_NS = 1000 };

/* An adapter that gives these observations in turn, and then the last for ever. */
struct script {
    const struct observation *observations;
    size_t count, next;
    struct budget last_budget;
    bool on_cpu;
};

static const struct observation well = {.ending = ENDED_WELL}, wrong = {.ending = ENDED_WRONG},
                                cut = {.ending = ENDED_CUT};
#define LONG(end)                                                                                  \
    {                                                                                              \
        .ending = (end), .ns = PATIENCE_NS, .budget_credible = true                                \
    }
static const struct observation stalled = LONG(ENDED_STALLED), exhausted = LONG(ENDED_EXHAUSTED);

static struct observation play(void *context, struct budget budget)
{
    struct script *script = context;
    script->last_budget = budget;
    const size_t turn = script->next++;
    return script->observations[MINIMUM(turn, script->count - 1)];
}

static enum retrial retrial_of(struct observation suspect, bool crawl_counts, struct script *script)
{
    return confirm(&(struct confirmation){.budget = {PATIENCE_NS, 2 * PATIENCE_NS},
                                          .stalls_needed = 2,
                                          .crawl_counts = crawl_counts,
                                          .host_can_stall = script->on_cpu,
                                          .repeat = play,
                                          .context = script},
                   &suspect);
}

#define SCRIPT(...)                                                                                \
    (&(struct script){.observations = (struct observation[]){__VA_ARGS__},                         \
                      .count = ARRAY_LENGTH(((struct observation[]){__VA_ARGS__}))})

START_TEST(a_stall_needs_long_stalls_to_confirm_it)
{
    ck_assert_int_eq(retrial_of(stalled, false, SCRIPT(stalled)), RETRIAL_CONFIRMED);
    ck_assert_int_eq(retrial_of(stalled, false, SCRIPT(well, stalled, well, stalled, well)),
                     RETRIAL_CONFIRMED);
    ck_assert_int_eq(retrial_of(stalled, false, SCRIPT(stalled, well)), RETRIAL_DOUBT);
}
END_TEST

START_TEST(stalls_that_come_and_go_may_be_the_hosts)
{
    struct script *script = SCRIPT(well, stalled, stalled, stalled, stalled, well);
    script->on_cpu = true;
    ck_assert_int_eq(retrial_of(stalled, false, script), RETRIAL_DOUBT);

    struct observation lasting = stalled;
    lasting.ns *= 3;
    script = SCRIPT(stalled, well, lasting, lasting, well);
    script->on_cpu = true;
    ck_assert_int_eq(retrial_of(stalled, false, script), RETRIAL_DOUBT);
    script = SCRIPT(well, lasting, well, well, lasting, well, lasting, well);
    script->on_cpu = true;
    ck_assert_int_eq(retrial_of(stalled, false, script), RETRIAL_CONFIRMED);
    ck_assert_double_eq(script->last_budget.patience_ns, lasting.ns);
}
END_TEST

START_TEST(a_stall_that_does_not_recur_is_never_a_pass)
{
    ck_assert_int_eq(retrial_of(stalled, false, SCRIPT(well)), RETRIAL_DOUBT);
    ck_assert_int_eq(retrial_of(wrong, false, SCRIPT(well)), RETRIAL_DOUBT);
    ck_assert_int_eq(retrial_of(cut, false, SCRIPT(well)), RETRIAL_DOUBT);
}
END_TEST

START_TEST(a_short_or_clipped_wait_confirms_nothing)
{
    const struct observation clipped = {.ending = ENDED_STALLED, .ns = PATIENCE_NS};
    ck_assert_int_eq(retrial_of(stalled, true, SCRIPT(clipped)), RETRIAL_DOUBT);
    ck_assert_int_eq(retrial_of(stalled, true, SCRIPT(cut)), RETRIAL_DOUBT);

    struct observation brief = stalled;
    brief.ns /= 4;
    struct script *script = SCRIPT(brief, stalled);
    ck_assert_int_eq(retrial_of(stalled, false, script), RETRIAL_CONFIRMED);
    ck_assert_uint_eq(script->next, 3);
    ck_assert_double_eq(script->last_budget.patience_ns, 4 * PATIENCE_NS);
    ck_assert_double_eq(script->last_budget.total_ns, 2 * PATIENCE_NS);

    script = SCRIPT(brief);
    ck_assert_int_eq(retrial_of(stalled, false, script), RETRIAL_DOUBT);
    ck_assert_double_le(script->last_budget.patience_ns, 8 * PATIENCE_NS);
}
END_TEST

START_TEST(a_crawl_is_starvation_only_where_it_counts)
{
    ck_assert_int_eq(retrial_of(exhausted, true, SCRIPT(exhausted)), RETRIAL_CONFIRMED);
    ck_assert_int_eq(retrial_of(exhausted, true, SCRIPT(well)), RETRIAL_DOUBT);
    ck_assert_int_eq(retrial_of(exhausted, false, SCRIPT(exhausted)), RETRIAL_DOUBT);
    ck_assert_int_eq(retrial_of(exhausted, false, SCRIPT(well)), RETRIAL_SLOW);
    ck_assert_int_eq(retrial_of(exhausted, false, SCRIPT(stalled, well)), RETRIAL_DOUBT);
}
END_TEST

START_TEST(wrong_data_is_confirmed_by_a_second_sight)
{
    ck_assert_int_eq(retrial_of(wrong, false, SCRIPT(well, well, wrong, well)), RETRIAL_CONFIRMED);
    ck_assert_int_eq(retrial_of(stalled, false, SCRIPT(wrong, well)), RETRIAL_DOUBT);
    const struct observation slow_and_wrong = {.ending = ENDED_EXHAUSTED, .saw_wrong_data = true};
    ck_assert_int_eq(retrial_of(slow_and_wrong, false, SCRIPT(well)), RETRIAL_DOUBT);
}
END_TEST

START_TEST(a_record_is_read_for_what_it_shows)
{
    static const struct {
        uint32_t status, spent, finished, wrong, untouched;
        enum ending ending;
    } records[] = {
        {0, 5, WORKGROUPS, 0, 0, ENDED_WELL},
        {0, 0, WORKGROUPS, 1, 0, ENDED_WRONG},
        {GT_STALLED | GT_FOLLOWED, GT_TOP_BIT, 2, 1, 0, ENDED_STALLED},
        {GT_EXHAUSTED, GT_TOP_BIT, 2, 0, 0, ENDED_EXHAUSTED},
        {GT_STALLED | GT_CUT, GT_TOP_BIT, 2, 0, 0, ENDED_CUT},
        {0, 0, 0, 0, 0, ENDED_FAILED},
        {0, 0, WORKGROUPS - 1, 0, 0, ENDED_FAILED},
        {0, GT_TOP_BIT, WORKGROUPS, 0, 0, ENDED_FAILED},
        {GT_STALLED, 0, WORKGROUPS, 0, 0, ENDED_FAILED},
        {GT_FOLLOWED, GT_TOP_BIT, WORKGROUPS, 0, 0, ENDED_FAILED},
        {0, 0, WORKGROUPS, 0, 1, ENDED_FAILED},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(records); i++) {
        const uint32_t state[TRIAL_WORDS] = {[GT_STATUS] = records[i].status,
                                             [GT_SPENT] = records[i].spent,
                                             [TRIAL_FINISHED] = records[i].finished,
                                             [TRIAL_WRONG] = records[i].wrong,
                                             [TRIAL_UNTOUCHED] = records[i].untouched};
        ck_assert_msg(observation_read(state, WORKGROUPS).ending == records[i].ending, "record %zu",
                      i);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_stall_needs_long_stalls_to_confirm_it);
    tcase_add_test(tests, stalls_that_come_and_go_may_be_the_hosts);
    tcase_add_test(tests, a_stall_that_does_not_recur_is_never_a_pass);
    tcase_add_test(tests, a_short_or_clipped_wait_confirms_nothing);
    tcase_add_test(tests, a_crawl_is_starvation_only_where_it_counts);
    tcase_add_test(tests, wrong_data_is_confirmed_by_a_second_sight);
    tcase_add_test(tests, a_record_is_read_for_what_it_shows);
}
