#include "unit.h"

#include "advice/policy.h"
#include "probes/catalogue.h"

#include <stdlib.h>
#include <string.h>

/* Every case asks about lane_spin_lock, which needs these two. */
static const char *const needs[] = {"loop.uncapped", "progress.lanes_independent"};

/* Linked in place of the real one, so that a probe has a retired version. */
const struct family loop_family = {
    .name = "loop",
    .version = 2,
    .oldest_trusted = 2,
    .traits = &(const struct trait_declaration){.name = "loop.uncapped"},
    .trait_count = 1,
};

/* An identity is written as a version, or - for none, and then words that change this one. */
static const struct identity usual = {
    .api = "vulkan",
    .name = "Model A",
    .vendor_id = {true, 0x1234},
    .device_id = {true, 0x10},
    .type = ADAPTER_DISCRETE,
    .driver_name = "acme",
    .os = "linux",
};

static const char *value_of(const char *words, const char *key, const char *absent,
                            struct arena *arena)
{
    const char *found = strstr(words, arena_format(arena, " %s=", key));
    if (!found)
        return absent;
    found += strlen(key) + 2;
    char *value = arena_format(arena, "%.*s", (int)strcspn(found, " "), found);
    for (char *space; (space = strchr(value, '_'));)
        *space = ' ';
    return *value ? value : NULL;
}

static struct optional_id id_of(const char *words, const char *key, struct optional_id absent,
                                struct arena *arena)
{
    const char *text = value_of(words, key, "usual", arena);
    if (text && strcmp(text, "usual") == 0)
        return absent;
    return (struct optional_id){text != NULL, text ? (uint32_t)strtoul(text, NULL, 16) : 0};
}

static struct identity identity_from(const char *words, struct arena *arena)
{
    return (struct identity){
        .api = value_of(words, "api", usual.api, arena),
        .name = value_of(words, "name", usual.name, arena),
        .vendor_id = id_of(words, "vendor", usual.vendor_id, arena),
        .device_id = id_of(words, "device", usual.device_id, arena),
        .type = strstr(words, " integrated") ? ADAPTER_INTEGRATED : usual.type,
        .driver_id = id_of(words, "driver_id", usual.driver_id, arena),
        .driver_name = value_of(words, "driver", usual.driver_name, arena),
        .driver_info = value_of(words, "info", NULL, arena),
        .driver_version =
            *words == '-' ? NULL : arena_format(arena, "%.*s", (int)strcspn(words, " "), words),
        .os = value_of(words, "os", usual.os, arena),
        .os_version = value_of(words, "kernel", NULL, arena),
    };
}

/* A run is a letter for each needed trait, a space, and an identity. */
static void add_run(struct knowledge *knowledge, const char *words)
{
    static const struct trait by_letter[128] = {
        ['H'] = {.status = TRAIT_HOLDS},
        ['V'] = {.status = TRAIT_VIOLATED},
        ['I'] = {.status = TRAIT_INCONCLUSIVE},
        ['S'] = {.status = TRAIT_SKIPPED},
        ['U'] = {.status = TRAIT_UNSUPPORTED},
        ['E'] = {.status = TRAIT_ERROR, .failure = FAILURE_CRASH},
        ['G'] = {.status = TRAIT_ERROR, .failure = FAILURE_HANG},
        ['L'] = {.status = TRAIT_ERROR, .failure = FAILURE_DEVICE_LOST},
    };
    struct report report;
    report_init(&report);
    report.level = strstr(words, " quick") ? LEVEL_QUICK : LEVEL_STANDARD;
    struct report_adapter *adapter = report_add_adapter(
        &report, &(struct adapter){.identity = identity_from(words + 3, &report.arena)});
    if (strstr(words, " altered"))
        name_list_add(&adapter->altered_by, "VK_LAYER_example", &report.arena);
    for (size_t i = 0; i < ARRAY_LENGTH(needs); i++) {
        struct trait trait = by_letter[(unsigned char)words[i]];
        trait.name = needs[i];
        trait.probe_version = i == 0 && strstr(words, " retired")
                                  ? loop_family.oldest_trusted - 1
                                  : catalogue_family_of(needs[i])->version;
        if (words[i] != '-')
            report_add_trait(&report, 0, &trait);
    }
    knowledge_add_report(knowledge, &report,
                         strstr(words, " imported")  ? SOURCE_IMPORTED
                         : strstr(words, " builtin") ? SOURCE_BUILTIN
                                                     : SOURCE_LOCAL);
    report_finish(&report);
}

/* A rule is "advisory" or an override's status, then perhaps "first" for the first trait alone,
 * and then its conditions beside the API. */
static void add_rule(struct knowledge *knowledge, const char *words)
{
    struct arena *arena = &knowledge->arena;
    const bool is_override = strncmp(words, "advisory", 8) != 0;
    const char *conditions = strchr(words, '\'');
    char *text = arena_format(
        arena,
        "{'format': 'gputraits-advisories', 'format_version': 1, 'rules': [{'id': 'a', 'reason': "
        "'b', 'source': 'c', 'status': '%.*s', 'traits': ['%s', '%s'], 'when': {%s%s'api': "
        "'vulkan'}}]}",
        (int)strcspn(words, " "), is_override ? words : "violated", needs[0],
        needs[!strstr(words, " first")], conditions ? conditions : "", conditions ? ", " : "");
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    struct error error;
    ck_assert_msg(rules_parse(text, strlen(text), is_override, &knowledge->rules, arena, &error),
                  "%s", error.message);
}

#define NVIDIA "driver=NVIDIA driver_id=4"
#define GENERIC "name=AMD_Radeon(TM)_Graphics"
#define ACME "advisory 'vendor_id': '0x1234'"

static const struct {
    const char *facts[4], *asked, *expected;
} cases[] = {
    /* What a device is. */
    {{0}, "2.0", "unknown none none"},
    {{"HH 2.0"}, "2.0", "yes exact local"},
    {{"HH 2.0"}, "2.0.0 name=MODEL_a_ driver=Acme", "yes exact local"},
    {{"HH 2.0 name=p_(LLVM_15.0.6,_256)"}, "3.0 name=p_(LLVM_19.1,_256)", "yes device local"},
    {{"HH 2.0 name=p_(LLVM_15.0.6,_256)"}, "2.0 name=p_(LLVM_15.0.6,_128)", "unknown none none"},
    {{"HH 2.0"}, "2.0 api=metal", "unknown none none"},
    {{"HV 2.0"}, "2.0 api=d3d12", "unknown none none"},
    {{"HH 2.0"}, "2.0 api=", "unknown none none"},
    {{"HH 2.0"}, "2.0 driver=other", "unknown none none"},
    {{"HH 2.0 driver="}, "2.0", "unknown none none"},
    {{"HH 2.0 driver_id=4"}, "2.0 driver_id=18", "unknown none none"},
    {{"HH 2.0"}, "2.0 os=windows", "unknown none none"},
    {{"HH 2.0"}, "2.0 device=11", "unknown none none"},
    {{"HH 2.0"}, "2.0 name=Model_B", "unknown none none"},
    {{"HH 2.0 vendor=106b"}, "2.0 vendor=106b device=11", "yes exact local"},
    {{"HH 2.0 vendor=106b"}, "2.0 vendor=106b name=", "unknown none none"},

    /* A yes carries forward only. */
    {{"HH 2.9"}, "2.10", "yes device local"},
    {{"HH 2.10"}, "2.9", "unknown device local"},
    {{"HH 2.0"}, "2.0-rc1", "unknown device local"},
    {{"HH 2.0"}, "-", "unknown device local"},
    {{"HH -"}, "-", "unknown device local"},
    {{"HH -"}, "2.0", "unknown device local"},
    {{"HH 2.0"}, "nightly", "unknown device local"},
    {{"HH 6554834"}, "6554834", "yes exact local"},
    {{"HH 6554834"}, "6554835", "unknown device local"},
    {{"HH 2.0.279 driver_id=1"}, "21.1 driver_id=1", "unknown device local"},
    {{"HH 2.0", "HE 3.0"}, "3.0", "unknown exact local"},
    {{"HH 2.0", "HE 3.0"}, "4.0", "unknown device local"},
    {{"HH 2.0", "HU 3.0"}, "3.0", "unknown exact local"},
    {{"HH 2.0", "HS 3.0"}, "3.0", "unknown exact local"},
    {{"HH 2.0", "HS 2.0"}, "3.0", "yes device local"},
    {{"HH 2.0", "HI 3.0"}, "3.0", "yes device local"},
    {{"HH 2.0", "HE 2.0"}, "2.0", "yes exact local"},
    {{"HH 2.0", "HE 2.0"}, "3.0", "unknown device local"},
    {{"HH 2.0", "HV 4.0"}, "2.0", "yes exact local"},
    {{"HH 2.0", "HV 4.0"}, "3.0", "unknown device local"},
    {{"HH 2.0", "HH 4.0", "HV 5.0"}, "3.0", "yes device local"},

    /* A no carries until a pass at the standard level. */
    {{"HV 2.0"}, "3.0", "no device local"},
    {{"HV 2.0"}, "1.0", "unknown device local"},
    {{"HV 2.0"}, "-", "no device local"},
    {{"HG 2.0"}, "2.0", "no exact local"},
    {{"HL 2.0"}, "2.0", "no exact local"},
    {{"HV 2.0", "HH 4.0"}, "3.0", "no device local"},
    {{"HV 2.0", "HH 4.0"}, "4.0", "yes exact local"},
    {{"HV 2.0", "HH 4.0"}, "5.0", "yes device local"},
    {{"HV 2.0", "HH 4.0"}, "-", "unknown device local"},
    {{"HV 2.0", "HH 4.0 quick"}, "4.0", "no device local"},
    {{"HV 2.0", "H- 4.0"}, "4.0", "no device local"},
    {{"HH 4.0 quick"}, "4.0", "yes exact local"},
    {{"HV -", "HH 4.0"}, "5.0", "no device local"},

    /* Runs add up within one version. */
    {{"H- 2.0", "-H 2.0"}, "2.0", "yes exact local"},
    {{"H- 2.0", "-H 3.0"}, "3.0", "unknown exact local"},
    {{"H- 2.0", "-H 2.0 altered"}, "2.0", "unknown exact local"},
    {{"HH 1.0", "HV 2.0", "-H 3.0"}, "3.0", "unknown exact local"},
    {{"HH 2.0 altered"}, "2.0", "unknown none none"},
    {{"HH 2.0", "VV 2.0 altered"}, "2.0", "yes exact local"},
    {{"HH 2.0 retired"}, "2.0", "unknown exact local"},
    {{"HH 2.0", "VH 2.0 retired"}, "2.0", "yes exact local"},

    /* A version that many builds share. */
    {{"HH 2.0.279 driver_id=1"}, "2.0.279 driver_id=1", "unknown device local"},
    {{"HV 2.0.279 driver_id=1", "HH 2.0.280 driver_id=1"},
     "2.0.280 driver_id=1",
     "no device local"},
    {{"HH 1.99 driver_id=3 info=2.0-rc3"}, "1.99 driver_id=3 info=2.0-rc3", "yes exact local"},
    {{"HH 1.99 driver_id=3 info=2.0-rc3"}, "1.99 driver_id=3 info=2.0-rc1", "unknown device local"},
    {{"HH 1.99 driver_id=3 info=2.0-rc3"}, "2.0", "yes device local"},
    {{"HH - driver_id=3 info=2.0-devel_(git-a)"},
     "- driver_id=3 info=2.0-devel_(git-a)",
     "yes exact local"},
    {{"HH - driver_id=3 info=2.0-devel_(git-a)"},
     "- driver_id=3 info=2.0-devel_(git-b)",
     "unknown device local"},
    {{"HH - driver_id=3 info=2.0-devel"}, "- driver_id=3 info=2.0-devel", "unknown device local"},
    {{"HV 1.0", "HH - info=2.0-rc3"}, "- info=2.0-rc1", "no device local"},
    {{"HV - info=2.0-rc3"}, "- info=2.0-rc1", "no device local"},
    {{"HH 2.0"}, "2.0 info=Mesa_2.0.0~rc2-1", "unknown device local"},
    {{"HH 1.0", "HH - info=2.0-rc1", "HV 2.0"}, "- info=2.0-rc4", "unknown device local"},
    {{"HH 1.0"}, "- info=2.0-devel", "yes device local"},
    {{"HH 1.0", ACME ", 'driver_version': {'from': '2.0'}"}, "2.0-rc1", "no family builtin"},
    {{"holds 'driver_version': {'below': '2.0'}"}, "2.0-rc1", "unknown none none"},

    /* Over a driver that is not seen. */
    {{"HH 2.0 driver_id=16"}, "2.0 driver_id=16", "unknown device local"},
    {{"HH 2.0 driver=venus"}, "3.0 driver=venus", "unknown device local"},
    {{"HH 2.0 driver=Dozen kernel=6.1"}, "2.0 driver=Dozen kernel=6.1", "unknown device local"},
    {{"HV 2.0 driver=venus", "HH 3.0 driver=venus"}, "3.0 driver=venus", "no device local"},

    /* Under a translation layer. */
    {{"HH 2.0 kernel=24.1"}, "2.0 kernel=24.1", "yes exact local"},
    {{"HH 2.0 kernel=24.1"}, "2.0 kernel=24.2", "yes device local"},
    {{"HH 2.0 kernel=24.1"}, "3.0 kernel=23.0", "unknown device local"},
    {{"HH 2.0 kernel=24.1"}, "2.0", "unknown device local"},
    {{"HH 2.0 driver_id=e"}, "2.0 kernel=24.1", "unknown device local"},
    {{"HV 2.0 kernel=24.1", "HH 3.0 kernel=23.0"}, "3.0 kernel=24.1", "no device local"},
    {{"HV 2.0 kernel=24.1", "HH 3.0 kernel=24.1", "HH 4.0 kernel=23.0"},
     "5.0 kernel=24.1",
     "yes device local"},
    {{"HV 2.0 kernel=23.0", "HH 2.0 kernel=24.1"}, "3.0 kernel=24.1", "yes device local"},
    {{"HV 7", "HV 2.0", "HH 3.0"}, "4.0", "no device local"},

    /* Partial identities. */
    {{"HH 2.0"}, "3.0 os= vendor=0 device=0", "yes device local"},
    {{"HH 2.0"}, "3.0 name=", "yes device local"},
    {{"HH 2.0.1 " NVIDIA}, "3.1 driver=NVIDIA os=", "unknown device local"},
    {{"HH 2.0.1 " NVIDIA}, "3.1 driver=NVIDIA", "yes device local"},
    {{"HH 2.0.1 " NVIDIA}, "3.1.1 driver=NVIDIA os=", "yes device local"},
    {{"HH 2.1 " NVIDIA}, "2.1 driver=NVIDIA os=", "yes exact local"},
    {{"HH 2.1 os=windows " NVIDIA}, "3.1.1 driver=NVIDIA os=", "unknown device local"},
    {{"HH 2.0 driver_id=8 os=android"}, "3.1.1 os=", "unknown device local"},
    {{"HH 2.0 " GENERIC}, "2.0 " GENERIC, "yes exact local"},
    {{"HH 2.0 " GENERIC}, "2.0 name=", "yes exact local"},
    {{"HH 2.0 " GENERIC}, "2.0 device= " GENERIC, "unknown exact local"},
    {{"HV 2.0 " GENERIC}, "2.0 device= " GENERIC, "no exact local"},
    {{"II 2.0 " GENERIC, "holds 'vendor_id': '0x1234', 'device_id': '0x10'"},
     "2.0 device= " GENERIC,
     "unknown exact local"},
    {{"HH 2.0 " GENERIC "_(RADV_RENOIR)"},
     "2.0 device= " GENERIC "_(RADV_RENOIR)",
     "yes exact local"},
    {{"HH 2.0"}, "2.0 name= device=", "unknown none none"},
    {{"HH 2.0 device=0"}, "2.0 name= device=0", "unknown none none"},
    {{"HH 50.0"}, "50.0 driver=", "unknown exact local"},
    {{"HH 50.0 driver="}, "50.0 driver=", "yes exact local"},
    {{"HH 50.0 driver="}, "51.0 driver=", "unknown device local"},
    {{"HH 2.0", "HH 1.0 os=windows"}, "2.0 os=", "yes device local"},
    {{"HH 2.0", "HI 2.0 os=windows"}, "2.0 os=", "unknown exact local"},
    {{"HH 2.0", "HV 2.0 os=windows"}, "2.0 os=", "no exact local"},
    {{"HH 2.0", "HV 2.0 os=windows"}, "2.0", "yes exact local"},
    {{"HH 2.0", "HH 3.0 device=11"}, "2.0 vendor= device=", "unknown device local"},
    {{"HH 2.0", ACME ", 'os': 'windows'"}, "2.0 os=", "unknown exact local"},
    {{"HH 2.0", "violated 'os': 'windows'"}, "2.0 os=", "unknown exact local"},
    {{"holds 'os': 'linux'"}, "2.0 os=", "unknown none none"},

    /* Precedence. */
    {{"HH 2.0", "HH 2.0", "HV 2.0 builtin"}, "2.0", "no exact builtin"},
    {{"HH 2.0 builtin", "HH 2.0 imported", "HH 2.0"}, "2.0", "yes exact local"},
    {{"HH 2.0 builtin", "HH 2.0 imported"}, "2.0", "yes exact imported"},
    {{"HH 1.0", "HH 2.0 builtin"}, "2.0", "yes exact builtin"},
    {{"HV 2.0", "holds"}, "2.0", "yes family override"},
    {{"HH 2.0", "violated"}, "2.0", "no family override"},
    {{"HV 2.0", "inconclusive"}, "2.0", "unknown family override"},
    {{"holds", "violated first"}, "2.0", "no family override"},
    {{"VH 2.0", "holds first"}, "2.0", "yes exact override"},
    {{"VV 2.0", "holds first"}, "2.0", "no exact local"},
    {{ACME, "holds"}, "2.0", "yes family override"},

    /* Rules. */
    {{ACME}, "-", "no family builtin"},
    {{ACME}, "2.0 api=gl", "unknown none none"},
    {{ACME}, "2.0 vendor=", "unknown none none"},
    {{ACME ", 'name': 'mod*A'"}, "2.0 vendor=", "no family builtin"},
    {{ACME ", 'name': 'Model'"}, "2.0", "unknown none none"},
    {{ACME ", 'device_id': '0x1f', 'device_mask': '0xf0'"}, "2.0", "no family builtin"},
    {{ACME ", 'device_id': '0x1f', 'device_mask': '0xf1'"}, "2.0", "unknown none none"},
    {{ACME ", 'driver_version': {'from': '2.0', 'below': '3.0'}"}, "2.0", "no family builtin"},
    {{ACME ", 'driver_version': {'from': '2.0', 'below': '3.0'}"}, "3.0", "unknown none none"},
    {{ACME, "HH 2.0"}, "3.0", "yes device local"},
    {{ACME, "HH 2.0"}, "1.0", "no family builtin"},
    {{ACME, "HH 2.0 quick"}, "2.0", "no family builtin"},
    {{ACME ", 'driver_version': {'from': '3.0'}", "HH 2.0"}, "3.0", "no family builtin"},

    /* Families. */
    {{"HH 2.0 device=11"}, "2.0", "unknown none none"},
    {{"HH 2.0 device=11 imported"}, "2.0 accept", "yes family imported"},
    {{"HH 2.0 driver=venus"}, "2.0 accept driver=venus", "unknown device local"},
    {{"HH 2.0 device=11 driver=Dozen"}, "2.0 accept driver=Dozen", "unknown none none"},
    {{"HH 2.0 device=11 driver_id=1d"}, "2.0 accept driver_id=1d", "unknown none none"},
    {{"HH 2.0 device=11"}, "- accept", "unknown none none"},
    {{"HH 2.0 device=11"}, "2.0 accept integrated", "unknown none none"},
    {{"HH 2.0 device=11"}, "2.0 accept driver=other", "unknown none none"},
    {{"HH 2.0 device=11"}, "2.0 accept driver=", "unknown none none"},
    {{"HH 2.0 device=11"}, "2.0 accept api=gl", "unknown none none"},
    {{"HH 2.0 device=11", "HV 2.0 device=12"}, "2.0 accept", "unknown none none"},
    {{"HH 2.0 device=11", "HE 2.0 device=12"}, "2.0 accept", "unknown none none"},
    {{"HH 2.0 device=11", "inconclusive"}, "2.0 accept", "unknown family override"},
    {{"HH 2.0 device=11", ACME ", 'os': 'macos'"}, "2.0 accept os=", "unknown none none"},
};

START_TEST(the_policy_gives)
{
    struct knowledge knowledge;
    knowledge_init(&knowledge, "lane_spin_lock");
    for (size_t i = 0; i < ARRAY_LENGTH(cases->facts) && cases[_i].facts[i]; i++)
        (cases[_i].facts[i][2] == ' ' ? add_run : add_rule)(&knowledge, cases[_i].facts[i]);
    knowledge_arrange(&knowledge);
    const struct identity identity = identity_from(cases[_i].asked, &knowledge.arena);
    struct inquiry inquiry = inquiry_of(&identity, &knowledge.arena);
    inquiry.accept.family = strstr(cases[_i].asked, " accept");
    const struct finding finding = policy_answer(&knowledge, &inquiry, knowledge.questions->needs);
    ck_assert_str_eq(arena_format(&knowledge.arena, "%s %s %s", answer_names[finding.answer],
                                  match_names[finding.match], source_names[finding.source]),
                     cases[_i].expected);
    ck_assert_int_eq(finding.gap != GAP_NONE, finding.answer == ANSWER_UNKNOWN);
    ck_assert(finding.because);
    knowledge_finish(&knowledge);
}
END_TEST

START_TEST(versions_are_ordered_as_releases_are)
{
    static const char *const rising[] = {"0.1",
                                         "Mesa 22.3.6 (LLVM 15.0.6)",
                                         "Mesa 25.1.0-devel",
                                         "mesa 25.1.0-1ubuntu1",
                                         "32.0.15.6094",
                                         "101.5333",
                                         "580.95.05",
                                         "580.178.04",
                                         "2024.Q3.3",
                                         "32767.32767.32767.32767"};
    static const char *const unordered[] = {"24.Q3.1",   "",        "Intel driver",
                                            "v1.r38p1",  "580",     "1.",
                                            "1.2.3.4.5", "1.32768", "99999999999999999999.1"};
    struct arena arena = {0};
    uint64_t last = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(rising); i++) {
        const uint64_t order = version_order(rising[i]);
        ck_assert_msg(order > last + 1, "%s", rising[i]);
        ck_assert_uint_eq(version_order(version_format(order, &arena)), order);
        ck_assert_uint_eq(version_order(version_format(order + 1, &arena)), order);
        last = order;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(unordered); i++)
        ck_assert_msg(!version_order(unordered[i]), "%s", unordered[i]);
    arena_finish(&arena);
}
END_TEST

START_TEST(a_built_in_rule_cannot_say_yes)
{
    static const char text[] =
        "{\"format\": \"gputraits-advisories\", \"format_version\": 1, \"rules\": [{\"id\": \"a\", "
        "\"reason\": \"b\", \"source\": \"c\", \"status\": \"holds\", \"traits\": "
        "[\"loop.uncapped\"], \"when\": {\"api\": \"vulkan\"}}]}";
    struct arena arena = {0};
    struct rule_list list = {0};
    struct error error;
    ck_assert(rules_parse(text, strlen(text), true, &list, &arena, &error));
    ck_assert(!rules_parse(text, strlen(text), false, &list, &arena, &error));
    arena_finish(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_policy_gives, 0, ARRAY_LENGTH(cases));
    tcase_add_test(tests, versions_are_ordered_as_releases_are);
    tcase_add_test(tests, a_built_in_rule_cannot_say_yes);
}
