#include "unit.h"

#include "advice/crowd.h"
#include "base/random.h"
#include "server/pool/figure.h"
#include "server/pool/thin.h"

#include <math.h>
#include <string.h>

#define VERDICT "loop.uncapped"
#define FIGURE "occupancy.workgroups"

enum { MOST_BALLOTS = 40 };

/* In place of the catalogue's, none of whose probes has a retired version yet. */
const struct family loop_family = {
    .name = "loop",
    .version = 2,
    .oldest_trusted = 2,
    .traits = &(const struct trait_declaration){.name = VERDICT},
    .trait_count = 1,
};

static struct arena arena;

static void finish(void)
{
    arena_finish(&arena);
}

/* A key is a letter: a capital is trusted, and x, y and z are banned. */
static struct ballot cast(char key, uint64_t network, struct trait trait)
{
    static struct submitter submitters[128];
    static const struct identity identity = {.name = "Model"};
    static int64_t serial;
    double *figures = arena_alloc(&arena, 1, sizeof *figures);
    *figures = trait.value;
    trait.value = 0;
    return (struct ballot){
        .serial = ++serial,
        .submitter = &submitters[(int)key],
        .network = network,
        .trust = key >= 'x'  ? TRUST_BANNED
                 : key < 'a' ? TRUST_TRUSTED
                             : TRUST_NONE,
        .level = LEVEL_QUICK,
        .identity = &identity,
        .marks = pool_marks(&(struct report_adapter){.traits = &trait, .trait_count = 1}, &arena),
        .figures = figures,
        .started_at = "2027-01-02T07:00:00Z",
    };
}

/* Passed, violated, hung, crashed, inconclusive; and passed or violated under a retired probe. */
static struct ballot vote(char key, uint64_t network, char result)
{
    const uint32_t trusted = loop_family.oldest_trusted;
    return cast(key, network,
                (struct trait){.name = VERDICT,
                               .status = strchr("+p", result)   ? TRAIT_HOLDS
                                         : strchr("-v", result) ? TRAIT_VIOLATED
                                         : strchr("hc", result) ? TRAIT_ERROR
                                                                : TRAIT_INCONCLUSIVE,
                               .failure = result == 'h'   ? FAILURE_HANG
                                          : result == 'c' ? FAILURE_CRASH
                                                          : FAILURE_NONE,
                               .probe_version = trusted - (strchr("pv", result) != NULL)});
}

static struct ballot measure(char key, uint64_t network, double value)
{
    return cast(key, network,
                (struct trait){.name = FIGURE,
                               .status = TRAIT_MEASURED,
                               .value = value,
                               .probe_version = catalogue_family_of(FIGURE)->version});
}

static enum standing standing_of(const struct ballot *ballots, size_t count)
{
    struct ballot copy[MOST_BALLOTS];
    memcpy(copy, ballots, count * sizeof *copy);
    const struct pooled pooled = pool(copy, count, NULL, &arena);
    return pooled.verdict_count ? pooled_standing(pooled.verdicts) : STANDING_UNCONFIRMED;
}

/* Each ballot is a key, a network and a result, in the order of arrival. */
static const struct {
    const char *ballots;
    enum standing standing;
} cases[] = {
    {"A1+", STANDING_TRUSTED},
    {"A1? a2+ b3+", STANDING_UNCONFIRMED},
    {"A1c", STANDING_UNCONFIRMED},
    {"a1+ b2+ c3+", STANDING_HINT},
    {"a1+ b1+ c1+ d2+ e2+", STANDING_UNCONFIRMED},
    {"a1+ a2+ a3+", STANDING_UNCONFIRMED},
    {"a1+ b1+ c1+ b2+ c3+", STANDING_UNCONFIRMED},
    {"a1+ b2+ x3+", STANDING_UNCONFIRMED},
    {"A1+ B2+ a3-", STANDING_DISPUTED},
    {"A1+ a1-", STANDING_DISPUTED},
    {"A1+ a2h", STANDING_DISPUTED},
    {"A1+ a2- a2+ a3+", STANDING_DISPUTED},
    {"A1+ a2- b2+ c2+", STANDING_DISPUTED},
    {"A1+ a2- b2- a3-", STANDING_DISPUTED},
    {"A1+ a2- b3-", STANDING_VIOLATED},
    {"A1- A1+ B2+", STANDING_VIOLATED},
    {"A1+ x2- y3-", STANDING_TRUSTED},
    {"a1+ x1- b2+ c3+", STANDING_HINT},
    {"A1p", STANDING_UNCONFIRMED},
    {"A1v A1+ a2v b3v", STANDING_TRUSTED},
    {"x1+", STANDING_UNCONFIRMED},
};

START_TEST(voices_give_a_standing)
{
    struct ballot ballots[MOST_BALLOTS];
    size_t count = 0;
    for (const char *text = cases[_i].ballots; count * 4 < strlen(cases[_i].ballots); text += 4)
        ballots[count++] = vote(text[0], (uint64_t)text[1], text[2]);
    ck_assert_int_eq(standing_of(ballots, count), cases[_i].standing);
}
END_TEST

static struct ballot any_vote(struct random *random, const char *keys, uint32_t networks)
{
    static const char results[] = "++++++++++++-hc?pv";
    const char key = keys[random_below(random, (uint32_t)strlen(keys))];
    const uint32_t network = random_below(random, networks);
    return vote(key, network, results[random_below(random, sizeof results - 1)]);
}

START_TEST(no_liar_and_no_order_steers_an_answer)
{
    struct random random = {test_seed()};
    for (int round = 0; round < 1000; round++) {
        struct ballot ballots[MOST_BALLOTS];
        size_t count = 0;
        for (uint32_t honest = random_below(&random, 8); count < honest;)
            ballots[count++] = any_vote(&random, "ABabcdex", 5);
        const enum standing before = standing_of(ballots, count);
        for (size_t lies = count + random_below(&random, 20); count < lies;)
            ballots[count++] = any_vote(&random, "klmnop", 1);
        const enum standing after = standing_of(ballots, count);
        if (after == STANDING_TRUSTED)
            ck_assert_int_eq(before, STANDING_TRUSTED);
        if (after == STANDING_VIOLATED || before >= STANDING_DISPUTED)
            ck_assert(before >= STANDING_DISPUTED && after >= before);
        struct ballot reversed[MOST_BALLOTS];
        for (size_t i = 0; i < count; i++)
            reversed[i] = ballots[count - 1 - i];
        ck_assert_int_eq(standing_of(reversed, count), after);
        finish();
    }
}
END_TEST

static struct weights weigh(const struct pooled *entry)
{
    const struct knowledge knowledge = {.traits = {VERDICT}, .trait_count = 1};
    struct weights weights = crowd_weigh(&knowledge, crowd_summarise(entry, &arena));
    weights.quick_only &= weights.holds | weights.hinted;
    return weights;
}

START_TEST(thinning_changes_no_weight)
{
    struct random random = {test_seed()};
    int dropped = 0;
    for (int round = 0; round < 1000; round++) {
        struct ballot ballots[MOST_BALLOTS];
        const size_t count = 1 + random_below(&random, 6);
        for (size_t i = 0; i < count; i++)
            ballots[i] = any_vote(&random, "Aabcdefg", 5);
        struct pooled entry = pool(ballots, count, NULL, &arena);
        const struct weights before = weigh(&entry);
        const bool needed = thin(&entry, THINNING_STRANGERS);
        const struct weights after = needed ? weigh(&entry) : (struct weights){0};
        ck_assert_mem_eq(&before, &after, sizeof before);
        dropped += !needed;
        finish();
    }
    ck_assert_int_gt(dropped, 0);
}
END_TEST

START_TEST(trusted_figures_are_the_last_to_go)
{
    struct ballot stranger = measure('a', 1, 5), friend = measure('A', 1, 5);
    struct pooled entry = pool(&stranger, 1, NULL, &arena);
    ck_assert(thin(&entry, THINNING_NONE) && !thin(&entry, THINNING_STRANGERS));
    entry = pool(&friend, 1, NULL, &arena);
    ck_assert(thin(&entry, THINNING_HINTS) && entry.figure_count);
    ck_assert(thin(&entry, THINNING_FIGURES) && !entry.figure_count);

    struct ballot hint[] = {vote('a', 1, '+'), vote('b', 2, '+'), vote('c', 3, '+')};
    entry = pool(hint, ARRAY_LENGTH(hint), NULL, &arena);
    ck_assert(thin(&entry, THINNING_STRANGERS) && !thin(&entry, THINNING_HINTS));
}
END_TEST

START_TEST(a_stranger_sets_neither_the_level_nor_the_identity)
{
    struct ballot ballots[] = {vote('a', 1, '+'), vote('b', 2, '+'), vote('c', 3, '+'),
                               vote('A', 4, '+')};
    ballots[0].level = ballots[1].level = LEVEL_THOROUGH;
    ballots[2].level = LEVEL_STANDARD;
    ballots[3].identity = &(const struct identity){.name = "MODEL"};
    ck_assert_int_eq(pool(ballots, 3, NULL, &arena).verdicts->level, LEVEL_STANDARD);
    const struct pooled pooled = pool(ballots, 4, NULL, &arena);
    ck_assert_int_eq(pooled.verdicts->level, LEVEL_QUICK);
    ck_assert_str_eq(pooled.identity.name, "MODEL");
}
END_TEST

START_TEST(a_figure_is_the_median_of_voices)
{
    struct ballot ballots[] = {
        measure('a', 1, 5),   measure('a', 1, 6),   measure('a', 9, 100),
        measure('a', 1, NAN), measure('b', 2, 120), measure('c', 3, 9e9),
        measure('d', 3, 8e9), measure('e', 3, 7e9), measure('x', 4, 1),
    };
    const struct pooled_figure *figure = pool(ballots, ARRAY_LENGTH(ballots), NULL, &arena).figures;
    ck_assert_uint_eq(figure->submitters, 3);
    ck_assert(figure->median == 120 && figure->lowest == 6 && figure->highest == 8e9);

    struct ballot pair[] = {measure('A', 1, 100), measure('a', 2, 1e308)};
    ck_assert(pool(pair, 2, NULL, &arena).figures->median == 100);
}
END_TEST

START_TEST(only_a_timing_can_be_the_mean_of_two)
{
    struct ballot ballots[] = {measure('a', 1, 1e308), measure('b', 2, 1.5e308)};
    struct voice voices[ARRAY_LENGTH(ballots)];
    struct sample scratch[ARRAY_LENGTH(ballots)];
    const size_t count = voices_find(ballots, ARRAY_LENGTH(ballots), voices);
    const size_t place = pool_trait_place(catalogue_trait(FIGURE));
    ck_assert(figure_pool(voices, count, place, false, scratch).median == 1.25e308);
    ck_assert(figure_pool(voices, count, place, true, scratch).median == 1.5e308);
}
END_TEST

START_TEST(no_pass_or_error_of_a_stranger_takes_anything_away)
{
    static const struct identity identities[] = {{.type = ADAPTER_CPU}, {0}};
    struct random random = {test_seed()};
    int hints = 0;
    for (int round = 0; round < 1000; round++) {
        struct ballot ballots[MOST_BALLOTS], copy[MOST_BALLOTS];
        size_t count = 0;
        for (uint32_t honest = 1 + random_below(&random, 8); count < honest; count++) {
            ballots[count] = any_vote(&random, "Aabcdefghij", 5);
            ballots[count].level = random_below(&random, LEVEL_COUNT);
            ballots[count].identity = &identities[0];
        }
        const struct pooled before =
            pool(memcpy(copy, ballots, count * sizeof *copy), count, NULL, &arena);
        for (size_t end = count + random_below(&random, 20); count < end; count++) {
            ballots[count] = vote((char)('k' + random_below(&random, 9)), random_below(&random, 9),
                                  "+c?p"[random_below(&random, 4)]);
            ballots[count].identity = &identities[1];
        }
        const struct pooled after = pool(ballots, count, NULL, &arena);
        const enum standing standing = pooled_standing(before.verdicts);
        if (standing != STANDING_UNCONFIRMED) {
            ck_assert_int_eq(pooled_standing(after.verdicts), standing);
            ck_assert_int_eq(after.identity.type, ADAPTER_CPU);
        }
        if (standing == STANDING_HINT || standing == STANDING_TRUSTED)
            ck_assert_int_eq(after.verdicts->level, before.verdicts->level);
        hints += standing == STANDING_HINT;
        finish();
    }
    ck_assert_int_gt(hints, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, finish);
    tcase_add_loop_test(tests, voices_give_a_standing, 0, ARRAY_LENGTH(cases));
    tcase_add_test(tests, no_liar_and_no_order_steers_an_answer);
    tcase_add_test(tests, thinning_changes_no_weight);
    tcase_add_test(tests, trusted_figures_are_the_last_to_go);
    tcase_add_test(tests, a_stranger_sets_neither_the_level_nor_the_identity);
    tcase_add_test(tests, a_figure_is_the_median_of_voices);
    tcase_add_test(tests, only_a_timing_can_be_the_mean_of_two);
    tcase_add_test(tests, no_pass_or_error_of_a_stranger_takes_anything_away);
}
