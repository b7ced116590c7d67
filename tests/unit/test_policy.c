#include "unit.h"

#include "advice/decision.h"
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
        .type = strstr(words, " integrated") ? ADAPTER_INTEGRATED
                : strstr(words, " cpu")      ? ADAPTER_CPU
                                             : usual.type,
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

static bool add_document(struct knowledge *knowledge, char *text, enum rule_kind kind)
{
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    struct error error;
    cJSON *document = json_parse(text, strlen(text), &error);
    const struct json root = json_root(document, JSON_OBJECT, &error);
    knowledge_add_rules(knowledge, &root, kind);
    cJSON_Delete(document);
    return json_ok(&root);
}

/* A rule is "advisory", an outlook or an override's status, then perhaps "first" for the first
 * trait alone or "advice" for the advice by name, and then its conditions beside the API. */
static void add_rule(struct knowledge *knowledge, const char *words)
{
    struct arena *arena = &knowledge->arena;
    const char *word = arena_prefix(arena, words, strcspn(words, " "));
    const char *conditions = strchr(words, '\'');
    const char *common = arena_format(
        arena, "'id': 'a', 'reason': 'b', 'source': 'c', 'when': {%s%s'api': 'vulkan'}",
        conditions ? conditions : "", conditions ? ", " : "");
    if (strstr(word, "likely")) {
        ck_assert(add_document(
            knowledge,
            arena_format(arena,
                         "{'format': 'gputraits-evidence', 'format_version': 1, 'entries': [{%s, "
                         "'outlook': '%s', 'kind': 'measured', 'seen_under': 'cuda', 'advice': "
                         "['lane_spin_lock'], 'architectures': ['acme', 'risky']}]}",
                         common, word),
            RULE_PUBLISHED));
        return;
    }
    const bool is_advisory = strcmp(word, "advisory") == 0;
    const char *subjects = strstr(words, " advice")
                               ? "'advice': ['lane_spin_lock']"
                               : arena_format(arena, "'traits': ['%s', '%s']", needs[0],
                                              needs[!strstr(words, " first")]);
    ck_assert(add_document(knowledge,
                           arena_format(arena,
                                        "{'format': 'gputraits-advisories', 'format_version': 1, "
                                        "'rules': [{%s, 'status': '%s', %s}]}",
                                        common, is_advisory ? "violated" : word, subjects),
                           is_advisory ? RULE_ADVISORY : RULE_OVERRIDE));
}

/* Without what is built in, and with two architectures of the usual vendor. */
static void start(struct knowledge *knowledge)
{
    static const char *acme_names[] = {"model *"}, *risky_names[] = {"risky #", "* graphics"};
    static struct id_range risky_ids = {0x66, 0x68}, acme_ids = {0x10, 0x1f};
    static struct architecture architectures[] = {
        {"risky", 1, {0x1234}, 1, ADAPTER_INTEGRATED, &risky_ids, 1, {risky_names, 2}, false, true},
        {"acme", 2, {0x1234}, 1, ADAPTER_TYPE_UNKNOWN, &acme_ids, 1, {acme_names, 1}, false, false},
    };
    knowledge_init(knowledge, "lane_spin_lock");
    knowledge->rules.count = knowledge->relevant_count = 0;
    knowledge->architectures = (struct architecture_list){architectures, 2};
}

#define GENERIC "name=AMD_Radeon(TM)_Graphics"
#define ACME "advisory 'vendor_id': '0x1234'"

/* What is expected is the grade with any basis, the match and the source. */
static const struct {
    const char *facts[4], *asked, *expected;
} cases[] = {
    /* What a device is. */
    {{0}, "2.0", "open none none"},
    {{"HH 2.0"}, "2.0", "yes exact local"},
    {{"HH 2.0"}, "2.0.0 name=MODEL_a_ driver=Acme", "yes exact local"},
    {{"HH 2.0 name=p_(LLVM_15.0.6,_256)"}, "2.0 name=p_(LLVM_19.1,_256)", "yes exact local"},
    {{"HH 2.0 name=p_(LLVM_15,_256)"}, "2.0 name=p_(LLVM_15,_128)", "likely:family none none"},
    {{"HH 2.0"}, "2.0 api=metal", "open none none"},
    {{"HV 2.0"}, "2.0 api=d3d12", "open none none"},
    {{"HH 2.0"}, "2.0 api=", "open none none"},
    {{"HH 2.0"}, "2.0 driver=other", "open none none"},
    {{"HH 2.0 driver="}, "2.0", "open none none"},
    {{"HH 2.0 driver_id=4"}, "2.0 driver_id=18", "likely:family none none"},
    {{"HH 2.0"}, "2.0 os=windows", "likely:family none none"},
    {{"HH 2.0"}, "2.0 device=11", "likely:family none none"},
    {{"HH 2.0"}, "2.0 name=Model_B", "likely:family none none"},
    {{"HH 2.0 vendor=106b"}, "2.0 vendor=106b device=11", "yes exact local"},
    {{"HH 2.0 vendor=106b"}, "2.0 vendor=106b name=", "likely:family none none"},

    /* A yes stays at its version. */
    {{"HH 2.9"}, "2.10", "likely:version device local"},
    {{"HH 2.10"}, "2.9", "likely:version device local"},
    {{"HH 2.0"}, "2.0-rc1", "likely:version device local"},
    {{"HH 2.0"}, "-", "likely:version device local"},
    {{"HH -"}, "-", "likely:version device local"},
    {{"HH 2.0"}, "nightly", "likely:version device local"},
    {{"HH 6554834"}, "6554834", "yes exact local"},
    {{"HH 6554834"}, "6554835", "likely:version device local"},
    {{"HH 2.0", "HE 3.0"}, "3.0", "withheld exact local"},
    {{"HH 2.0", "HE 3.0"}, "4.0", "withheld device local"},
    {{"HH 2.0", "HU 3.0"}, "3.0", "withheld exact local"},
    {{"HH 2.0", "HS 3.0"}, "3.0", "withheld exact local"},
    {{"HE 1.0", "HH 2.0 quick"}, "3.0", "likely:version device local"},
    {{"HH 2.0", "HS 2.0"}, "3.0", "likely:version device local"},
    {{"HH 2.0", "HI 3.0"}, "3.0", "likely:version device local"},
    {{"HH 2.0", "HE 2.0"}, "2.0", "yes exact local"},
    {{"HH 2.0", "HE 2.0"}, "3.0", "withheld device local"},
    {{"HH 2.0", "HV 4.0"}, "2.0", "yes exact local"},
    {{"HH 2.0", "HV 4.0"}, "3.0", "unlikely:version device local"},
    {{"HH 2.0", "HH 4.0", "HV 5.0"}, "3.0", "unlikely:version device local"},

    /* A no carries until a pass at the standard level. */
    {{"HV 2.0"}, "3.0", "no device local"},
    {{"HV 2.0"}, "1.0", "unlikely:version device local"},
    {{"HV 2.0"}, "-", "no device local"},
    {{"HG 2.0"}, "2.0", "no exact local"},
    {{"HL 2.0"}, "2.0", "no exact local"},
    {{"HV 2.0", "HH 4.0"}, "3.0", "no device local"},
    {{"HV 2.0", "HH 4.0"}, "4.0", "yes exact local"},
    {{"HV 2.0", "HH 4.0"}, "5.0", "likely:version device local"},
    {{"HV 2.0", "HH 4.0"}, "-", "unlikely:version device local"},
    {{"HV 2.0", "HH 4.0 quick"}, "4.0", "no device local"},
    {{"HV 2.0", "H- 4.0"}, "4.0", "no device local"},
    {{"HH 4.0 quick"}, "4.0", "yes exact local"},
    {{"HV -", "HH 4.0"}, "5.0", "no device local"},
    {{"HV -", "HH 4.0"}, "4.0", "yes exact local"},

    /* Runs add up within one version. */
    {{"H- 2.0", "-H 2.0"}, "2.0", "yes exact local"},
    {{"H- 2.0", "-H 3.0"}, "3.0", "open exact local"},
    {{"H- 2.0", "-H 2.0 altered"}, "2.0", "open exact local"},
    {{"HH 2.0 altered"}, "2.0", "open none none"},
    {{"HH 2.0", "VV 2.0 altered"}, "2.0", "yes exact local"},
    {{"HH 2.0 retired"}, "2.0", "open exact local"},
    {{"HH 2.0", "VH 2.0 retired"}, "2.0", "yes exact local"},

    /* A version that many builds share. */
    {{"HH 2.0.279 driver_id=1"}, "2.0.279 driver_id=1", "likely:version device local"},
    {{"HV 2.0.9 driver_id=1", "HH 2.0.10 driver_id=1"}, "2.0.10 driver_id=1", "no device local"},
    {{"HH 1.99 driver_id=3 info=2.0-rc3"}, "1.99 driver_id=3 info=2.0-rc3", "yes exact local"},
    {{"HH 1.99 driver_id=3 info=2.0-rc3"},
     "1.99 driver_id=3 info=2.0-rc1",
     "likely:version device local"},
    {{"HH - driver_id=3 info=2.0-devel_(git-a)"},
     "- driver_id=3 info=2.0-devel_(git-a)",
     "yes exact local"},
    {{"HH - driver_id=3 info=2.0-devel_(git-a)"},
     "- driver_id=3 info=2.0-devel_(git-b)",
     "likely:version device local"},
    {{"HH - driver_id=3 info=2.0-devel"},
     "- driver_id=3 info=2.0-devel",
     "likely:version device local"},
    {{"HV 1.0", "HH - info=2.0-rc3"}, "- info=2.0-rc1", "no device local"},
    {{"HV - info=2.0-rc3"}, "- info=2.0-rc1", "no device local"},
    {{"HH 2.0"}, "2.0 info=Mesa_2.0.0~rc2-1", "likely:version device local"},
    {{"HH 1.0", ACME ", 'driver_version': {'from': '2.0'}"}, "2.0-rc1", "no family builtin"},
    {{"holds 'driver_version': {'below': '2.0'}"}, "2.0-rc1", "open none none"},

    /* Over a driver that is not seen, or an OS that matters. */
    {{"HH 2.0 driver_id=16"}, "2.0 driver_id=16", "likely:version device local"},
    {{"HH 2.0 driver=Dozen kernel=6.1"},
     "2.0 driver=Dozen kernel=6.1",
     "likely:version device local"},
    {{"HV 2.0 driver=venus", "HH 3.0 driver=venus"}, "4.0 driver=venus", "no device local"},
    {{"HH 2.0 kernel=24.1"}, "2.0 kernel=24.1", "yes exact local"},
    {{"HH 2.0 kernel=24.1", "II 2.0"}, "2.0 kernel=24.1", "yes exact local"},
    {{"II 2.0 kernel=24.1", "HH 2.0"}, "2.0 kernel=24.1", "yes exact local"},
    {{"HH 2.0 kernel=24.1", "HV 2.0"}, "2.0 kernel=24.1", "no device local"},
    {{"HH 2.0 kernel=24.1"}, "2.0 kernel=24.2", "likely:version device local"},
    {{"HH 2.0 kernel=24.1"}, "2.0", "likely:version device local"},
    {{"HV 2.0 kernel=24.1", "HH 3.0 kernel=23.0"}, "3.0 kernel=24.1", "no device local"},

    /* Partial identities. */
    {{"HH 2.0"}, "2.0 os= vendor=0 device=0", "yes exact local"},
    {{"HH 2.0"}, "2.0 name=", "yes exact local"},
    {{"HH 2.0 " GENERIC}, "2.0 " GENERIC, "yes exact local"},
    {{"HH 2.0 " GENERIC}, "2.0 name=", "yes exact local"},
    {{"HH 2.0 " GENERIC}, "2.0 device= " GENERIC, "withheld exact local"},
    {{"HV 2.0 " GENERIC}, "2.0 device= " GENERIC, "no exact local"},
    {{"II 2.0 " GENERIC, "holds 'vendor_id': '0x1234', 'device_id': '0x10'"},
     "2.0 device= " GENERIC,
     "withheld exact local"},
    {{"HH 2.0 " GENERIC "_(RADV_RENOIR)"},
     "2.0 device= " GENERIC "_(RADV_RENOIR)",
     "yes exact local"},
    {{"HH 2.0"}, "2.0 name= device= driver=", "open none none"},
    {{"HH 2.0 device=0"}, "2.0 name= device=0 driver=", "open none none"},
    {{"HH 50.0"}, "50.0 driver=", "likely:version exact local"},
    {{"HH 50.0 driver="}, "50.0 driver=", "yes exact local"},
    {{"HH 2.0", "HH 1.0 os=windows"}, "2.0 os=", "likely:version device local"},
    {{"HH 2.0", "HI 2.0 os=windows"}, "2.0 os=", "likely:family exact local"},
    {{"HH 2.0", "HV 2.0 os=windows"}, "2.0 os=", "no exact local"},
    {{"HH 2.0", "HV 2.0 os=windows"}, "2.0", "yes exact local"},
    {{"HH 2.0", ACME ", 'os': 'windows'"}, "2.0 os=", "withheld exact local"},
    {{"HH 2.0", "violated 'os': 'windows'"}, "2.0 os=", "withheld exact local"},
    {{"holds 'os': 'linux'"}, "2.0 os=", "open none none"},

    /* Precedence. */
    {{"HH 2.0", "HH 2.0", "HV 2.0 builtin"}, "2.0", "no exact builtin"},
    {{"HH 2.0 builtin", "HH 2.0 imported", "HH 2.0"}, "2.0", "yes exact local"},
    {{"HH 2.0 builtin", "HH 2.0 imported"}, "2.0", "yes exact imported"},
    {{"HH 1.0", "HH 2.0 builtin"}, "2.0", "yes exact builtin"},
    {{"HV 2.0", "holds"}, "2.0", "yes family override"},
    {{"HV 2.0", "yes advice"}, "2.0", "yes family override"},
    {{"HH 2.0", "violated"}, "2.0", "no family override"},
    {{"HH 2.0", "no advice"}, "2.0", "no family override"},
    {{"HV 2.0", "inconclusive"}, "2.0", "withheld family override"},
    {{"holds", "violated first"}, "2.0", "no family override"},
    {{"holds", "violated 'os': 'windows'"}, "2.0 os=", "withheld none none"},
    {{"VH 2.0", "holds first"}, "2.0", "yes exact override"},
    {{"VV 2.0", "holds first"}, "2.0", "no exact local"},
    {{ACME, "holds"}, "2.0", "yes family override"},

    /* Advisories. */
    {{ACME}, "-", "no family builtin"},
    {{ACME}, "2.0 api=gl", "open none none"},
    {{ACME}, "2.0 vendor=", "withheld none none"},
    {{"advisory 'vendor_id': '0x99'"}, "2.0 vendor=", "open none none"},
    {{ACME ", 'name': 'mod*A'"}, "2.0 vendor=", "no family builtin"},
    {{ACME ", 'name': 'Model'"}, "2.0", "open none none"},
    {{ACME ", 'device_id': '0x1f', 'device_mask': '0xf0'"}, "2.0", "no family builtin"},
    {{ACME ", 'device_id': '0x1f', 'device_mask': '0xf1'"}, "2.0", "open none none"},
    {{ACME ", 'driver_version': {'from': '2.0', 'below': '3.0'}"}, "2.0", "no family builtin"},
    {{ACME ", 'driver_version': {'from': '2.0', 'below': '3.0'}"}, "3.0", "open none none"},
    {{ACME, "HH 2.0"}, "3.0", "likely:version device local"},
    {{ACME, "HH 2.0"}, "1.0", "no family builtin"},
    {{ACME, "HH 2.0 quick"}, "2.0", "no family builtin"},
    {{ACME ", 'driver_version': {'from': '3.0'}", "HH 2.0"}, "3.0", "no family builtin"},

    /* Families. */
    {{"HH 2.0 device=11 imported"}, "2.0 accept=family", "yes:family family imported"},
    {{"HH 2.0 device=11"}, "2.0 accept=version,crowd,published", "likely:family none none"},
    {{"HH 2.0 device=11 integrated"}, "2.0 accept=family", "open none none"},
    {{"HH 2.0 device=11"}, "2.0 accept=family driver=other", "open none none"},
    {{"HH 2.0 device=11"}, "2.0 accept=family driver=", "open none none"},
    {{"HH 2.0 device=11"}, "2.0 accept=family api=gl", "open none none"},
    {{"HH 2.0 device=11", "HV 2.0 device=12"}, "2.0 accept=family", "unlikely:family none none"},
    {{"HH 2.0 device=11", "HE 2.0 device=12"}, "2.0 accept=family", "open none none"},
    {{"HH 2.0 device=11", "inconclusive"}, "2.0 accept=family", "withheld family override"},
    {{"HH 2.0 device=11", ACME ", 'os': 'macos'"}, "2.0 accept=family os=", "withheld none none"},

    /* Published evidence, and how the bases weigh against each other. */
    {{"likely"}, "-", "likely:published none none"},
    {{"likely"}, "- vendor= device=", "likely:published none none"},
    {{"likely"}, "- name=", "likely:published none none"},
    {{"likely"}, "- name=Other device=99", "open none none"},
    {{"likely 'os': 'linux'"}, "- os=", "open none none"},
    {{"likely"}, "- accept=published", "yes:published family builtin"},
    {{"likely", "unlikely"}, "- accept=likely", "unlikely:published none none"},
    {{"likely", "HH 2.0"}, "3.0", "likely:version device local"},
    {{"likely", "HH 2.0"}, "3.0 accept=published", "yes:published family builtin"},
    {{"likely", "HH 2.0"}, "3.0 accept=Likely", "yes:version device local"},
    {{"unlikely", "HH 2.0"}, "3.0 accept=version", "unlikely:published device local"},
    {{"unlikely", "HH 2.0"}, "2.0", "yes exact local"},
    {{"HV 2.0 device=11", "HH 2.0"}, "3.0 accept=version", "unlikely:family device local"},

    /* Waiting is never likely on a risky adapter, however that is told. */
    {{"likely"}, "- accept=likely integrated", "withheld none none"},
    {{"likely"}, "- accept=likely device=67", "withheld none none"},
    {{"likely"}, "- accept=likely device= name=Risky_7", "withheld none none"},
    {{"HH 2.0 device=67"}, "3.0 accept=likely device=67", "withheld device local"},
    {{"likely"}, "- accept=likely cpu", "withheld none none"},
    {{"HH 2.0 device=67"}, "2.0 device=67", "yes exact local"},
    {{"HH 2.0 vendor=99 cpu"}, "3.0 accept=likely vendor=99 cpu", "withheld device local"},
};

static struct decision ask(struct knowledge *knowledge, const char *words)
{
    struct arena *arena = &knowledge->arena;
    struct error error;
    ck_assert(
        acceptance_read(value_of(words, "accept", NULL, arena), "", &knowledge->accept, &error));
    const struct identity identity = identity_from(words, arena);
    const struct inquiry inquiry = inquiry_of(&identity, arena);
    const struct candidates candidates = candidates_for(knowledge, &inquiry, arena);
    return decide(&candidates, knowledge->questions);
}

START_TEST(the_policy_gives)
{
    static const char *const grades[] = {"no", "unlikely", "withheld", "open", "likely", "yes"};
    struct knowledge knowledge;
    start(&knowledge);
    for (size_t i = 0; i < ARRAY_LENGTH(cases->facts) && cases[_i].facts[i]; i++)
        (cases[_i].facts[i][0] < 'a' ? add_run : add_rule)(&knowledge, cases[_i].facts[i]);
    knowledge_arrange(&knowledge);
    const struct decision decision = ask(&knowledge, cases[_i].asked);
    const char *found =
        arena_format(&knowledge.arena, "%s%s%s %s %s", grades[decision.grade],
                     decision.basis ? ":" : "", decision.basis ? basis_names[decision.basis] : "",
                     match_names[decision.match], source_names[decision.source]);
    ck_assert_msg(strcmp(found, cases[_i].expected) == 0, "%s; asked %s: %s", cases[_i].facts[0],
                  cases[_i].asked, found);
    ck_assert_int_eq(decision.gap != GAP_NONE, grade_answer(decision.grade) == ANSWER_UNKNOWN);
    ck_assert(decision.because);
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
    char text[] = "{'format': 'gputraits-advisories', 'format_version': 1, 'rules': [{'id': 'a', "
                  "'reason': 'b', 'source': 'c', 'status': 'holds', 'traits': ['loop.uncapped'], "
                  "'when': {'api': 'vulkan'}}]}";
    struct knowledge knowledge;
    start(&knowledge);
    ck_assert(add_document(&knowledge, text, RULE_OVERRIDE));
    ck_assert(!add_document(&knowledge, text, RULE_ADVISORY));
    knowledge_finish(&knowledge);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_policy_gives, 0, ARRAY_LENGTH(cases));
    tcase_add_test(tests, versions_are_ordered_as_releases_are);
    tcase_add_test(tests, a_built_in_rule_cannot_say_yes);
}
