#include "unit.h"

#include "advice/advice.h"
#include "advice/pooled_json.h"
#include "probes/catalogue.h"

#include <string.h>

static const struct {
    enum trait_status status;
    enum failure failure;
    enum answer answer;
} shortfalls[] = {
    {TRAIT_VIOLATED, FAILURE_NONE, ANSWER_NO},
    {TRAIT_ERROR, FAILURE_HANG, ANSWER_NO},
    {TRAIT_ERROR, FAILURE_DEVICE_LOST, ANSWER_NO},
    {TRAIT_ERROR, FAILURE_CRASH, ANSWER_UNKNOWN},
    {TRAIT_ERROR, FAILURE_NO_TRACE, ANSWER_UNKNOWN},
    {TRAIT_HOLDS, FAILURE_WRONG_OUTPUT, ANSWER_UNKNOWN},
    {TRAIT_INCONCLUSIVE, FAILURE_NONE, ANSWER_UNKNOWN},
    {TRAIT_MEASURED, FAILURE_NONE, ANSWER_UNKNOWN},
    {TRAIT_SKIPPED, FAILURE_NONE, ANSWER_UNKNOWN},
    {TRAIT_UNSUPPORTED, FAILURE_NONE, ANSWER_UNKNOWN},
};

static size_t all_holding(const struct advice *advice, struct trait *traits)
{
    size_t count = 0;
    for (; advice->needs[count]; count++)
        traits[count] =
            (struct trait){.name = advice->needs[count],
                           .status = TRAIT_HOLDS,
                           .probe_version = catalogue_family_of(advice->needs[count])->version};
    return count;
}

static struct verdict derive(const struct advice *advice, struct trait *traits, size_t count)
{
    return advice_derive(advice, &(struct report_adapter){.traits = traits, .trait_count = count});
}

START_TEST(any_one_trait_takes_a_yes_away)
{
    const struct advice *advice;
    struct trait traits[ADVICE_MAX_NEEDS];
    for (size_t i = 0; (advice = advice_at(i)); i++)
        for (size_t need = 0; advice->needs[need]; need++) {
            const size_t count = all_holding(advice, traits);
            ck_assert_int_eq(derive(advice, traits, count).answer, ANSWER_YES);
            ck_assert_int_eq(derive(advice, traits, need).answer, ANSWER_UNKNOWN);
            traits[need].status = shortfalls[_i].status;
            traits[need].failure = shortfalls[_i].failure;
            const struct verdict verdict = derive(advice, traits, count);
            ck_assert_int_eq(verdict.answer, shortfalls[_i].answer);
            ck_assert_uint_eq(verdict.because_count, 1);
            ck_assert_str_eq(verdict.because[0], advice->needs[need]);
        }
}
END_TEST

START_TEST(a_violation_outweighs_what_is_missing)
{
    struct trait cap = {
        .name = "loop.uncapped", .status = TRAIT_VIOLATED, .probe_version = loop_family.version};
    ck_assert_int_eq(derive(advice_at(0), &cap, 1).answer, ANSWER_NO);
}
END_TEST

START_TEST(a_pooled_entry_names_each_trait_once_and_plainly)
{
    static const char *const seconds[] = {"a.c", "a.b", "a.c\\nloop.uncapped ts-- 9 9"};
    struct arena arena = {0};
    const char *text = arena_format(
        &arena,
        "{\"identity\": {\"api\": \"vulkan\", \"name\": \"A\"}, \"first_run_at\": \"\", "
        "\"last_run_at\": \"\", \"verdicts\": [{\"traits\": [\"a.b\"]}, {\"traits\": [\"%s\"]}]}",
        seconds[_i]);
    struct pooled pooled;
    struct error error;
    ck_assert_int_eq(pooled_parse(text, strlen(text), &pooled, &arena, &error), _i == 0);
    arena_finish(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pooled_entry_names_each_trait_once_and_plainly, 0, 3);
    tcase_add_loop_test(tests, any_one_trait_takes_a_yes_away, 0, ARRAY_LENGTH(shortfalls));
    tcase_add_test(tests, a_violation_outweighs_what_is_missing);
}
