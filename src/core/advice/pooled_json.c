#include "advice/pooled_json.h"

#include "report/names.h"
#include "report/report_json.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIGURE_MEDIAN,
    FIGURE_LOWEST,
    FIGURE_HIGHEST,
    FIGURE_SUBMITTERS,
    FIGURE_VERSION,
    FIGURE_END
};

void voices_write(struct json_writer *writer, const char *key, struct voices voices)
{
    if (!voices.trusted && !voices.untrusted)
        return;
    json_begin_object(writer, key);
    json_write_integer(writer, "trusted", voices.trusted);
    json_write_integer(writer, "untrusted", voices.untrusted);
    json_end_object(writer);
}

static bool same_voices(struct voices one, struct voices other)
{
    return one.trusted == other.trusted && one.untrusted == other.untrusted;
}

static bool same_verdict(const struct pooled_verdict *one, const struct pooled_verdict *other)
{
    return same_voices(one->passes, other->passes) &&
           same_voices(one->violations, other->violations) &&
           same_voices(one->errors, other->errors) && one->level == other->level &&
           one->pass_version == other->pass_version &&
           one->violation_version == other->violation_version;
}

static void write_counts(struct json_writer *writer, const struct pooled_verdict *verdict)
{
    json_write_string(writer, "standing", standing_names[pooled_standing(verdict)]);
    voices_write(writer, "passes", verdict->passes);
    voices_write(writer, "violations", verdict->violations);
    voices_write(writer, "errors", verdict->errors);
    if (verdict->passes.trusted || verdict->passes.untrusted) {
        json_write_string(writer, "level", level_names[verdict->level]);
        json_write_integer(writer, "pass_version", verdict->pass_version);
    }
    if (verdict->violation_version)
        json_write_integer(writer, "violation_version", verdict->violation_version);
}

static void write_verdicts(struct json_writer *writer, const struct pooled *pooled)
{
    assert(pooled->verdict_count <= POOLED_MAX_TRAITS);
    bool written[POOLED_MAX_TRAITS] = {0};
    json_begin_array(writer, "verdicts");
    for (size_t first = 0; first < pooled->verdict_count; first++) {
        if (written[first])
            continue;
        const struct pooled_verdict *verdict = &pooled->verdicts[first];
        json_begin_object(writer, NULL);
        write_counts(writer, verdict);
        json_begin_array(writer, "traits");
        for (size_t i = first; i < pooled->verdict_count; i++)
            if (!written[i] && same_verdict(verdict, &pooled->verdicts[i])) {
                json_write_string(writer, NULL, pooled->verdicts[i].name);
                written[i] = true;
            }
        json_end_array(writer);
        json_end_object(writer);
    }
    json_end_array(writer);
}

void pooled_write(struct json_writer *writer, const char *key, const struct pooled *pooled)
{
    json_begin_object(writer, key);
    identity_write(writer, "identity", &pooled->identity);
    voices_write(writer, "submitters", pooled->submitters);
    json_write_integer(writer, "reports", pooled->reports);
    json_write_string(writer, "first_run_at", pooled->first_run_at);
    json_write_string(writer, "last_run_at", pooled->last_run_at);
    write_verdicts(writer, pooled);
    json_begin_object(writer, "figures");
    for (size_t i = 0; i < pooled->figure_count; i++) {
        const struct pooled_figure *figure = &pooled->figures[i];
        json_begin_array(writer, figure->name);
        json_write_number(writer, NULL, figure->median);
        json_write_number(writer, NULL, figure->lowest);
        json_write_number(writer, NULL, figure->highest);
        json_write_integer(writer, NULL, figure->submitters);
        json_write_integer(writer, NULL, figure->probe_version);
        json_end_array(writer);
    }
    json_end_object(writer);
    json_end_object(writer);
}

void pooled_write_trait(struct json_writer *writer, const struct pooled *pooled, const char *name)
{
    const struct pooled_verdict *verdict = pooled_find_verdict(pooled, name);
    const struct pooled_figure *figure = pooled_find_figure(pooled, name);
    if (!verdict && !figure)
        return;
    json_begin_object(writer, name);
    if (verdict)
        write_counts(writer, verdict);
    if (figure) {
        json_write_number(writer, "median", figure->median);
        json_write_number(writer, "lowest", figure->lowest);
        json_write_number(writer, "highest", figure->highest);
        json_write_integer(writer, "submitters", figure->submitters);
    }
    json_end_object(writer);
}

static struct voices read_voices(const struct json *object, const char *key)
{
    const struct json voices = json_member(object, key, JSON_OBJECT);
    return (struct voices){json_uint32(&voices, "trusted"), json_uint32(&voices, "untrusted")};
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

/* A name becomes part of a line of crowd_summarise(), where other text could forge a pass, and a
 * repeat could hide a violation. */
static void check_names(const struct json *object, const struct pooled *pooled)
{
    if (!json_ok(object))
        return;
    const char *names[2 * POOLED_MAX_TRAITS];
    size_t count = 0;
    for (size_t i = 0; i < pooled->verdict_count; i++)
        names[count++] = pooled->verdicts[i].name;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            json_fail(object, "verdicts", "%.80s appears twice", names[i]);
    for (size_t i = 0; i < pooled->figure_count; i++)
        names[count++] = pooled->figures[i].name;
    for (size_t i = 0; i < count; i++)
        if (!trait_name_is_valid(names[i]))
            json_fail(object, NULL, "'%.80s' is not a trait's name", names[i]);
}

static void read_verdicts(const struct json *group, struct pooled *pooled, struct arena *arena)
{
    struct pooled_verdict verdict = {
        .passes = read_voices(group, "passes"),
        .violations = read_voices(group, "violations"),
        .errors = read_voices(group, "errors"),
        .level = (enum level)json_choice(group, "level", level_names, LEVEL_COUNT, LEVEL_QUICK),
        .pass_version = json_uint32(group, "pass_version"),
        .violation_version = json_uint32(group, "violation_version"),
    };
    const struct json names = json_required(group, "traits", JSON_ARRAY);
    for (struct json name = {0}; json_next(&names, &name, JSON_STRING);) {
        if (pooled->verdict_count == POOLED_MAX_TRAITS)
            json_fail(&names, NULL, "more than the limit of %d verdicts", POOLED_MAX_TRAITS);
        verdict.name = json_string(&name, NULL, arena);
        pooled->verdicts =
            arena_grow(arena, pooled->verdicts, pooled->verdict_count, sizeof verdict);
        pooled->verdicts[pooled->verdict_count++] = verdict;
    }
}

static void read_figure(const struct json *array, struct pooled *pooled, struct arena *arena)
{
    if (array->index == POOLED_MAX_TRAITS)
        json_fail(array, NULL, "more than the limit of %d figures", POOLED_MAX_TRAITS);
    if (cJSON_GetArraySize(array->node) != FIGURE_END)
        json_fail(array, NULL, "expected %d numbers", FIGURE_END);
    double numbers[FIGURE_END] = {0};
    for (struct json item = {0}; json_next(array, &item, JSON_NUMBER);)
        numbers[item.index] =
            item.index < FIGURE_SUBMITTERS ? item.node->valuedouble : json_uint32(&item, NULL);
    pooled->figures =
        arena_grow(arena, pooled->figures, pooled->figure_count, sizeof *pooled->figures);
    pooled->figures[pooled->figure_count++] = (struct pooled_figure){
        .name = arena_string(arena, array->key),
        .median = numbers[FIGURE_MEDIAN],
        .lowest = numbers[FIGURE_LOWEST],
        .highest = numbers[FIGURE_HIGHEST],
        .submitters = (uint32_t)numbers[FIGURE_SUBMITTERS],
        .probe_version = (uint32_t)numbers[FIGURE_VERSION],
    };
}

static void read_entry(const struct json *object, struct pooled *pooled, struct arena *arena)
{
    *pooled = (struct pooled){.submitters = read_voices(object, "submitters")};
    const struct json identity = json_required(object, "identity", JSON_OBJECT);
    json_required(&identity, "api", JSON_STRING);
    json_required(&identity, "name", JSON_STRING);
    identity_read(&identity, &pooled->identity, arena);
    json_integer(object, "reports", UINT32_MAX, &pooled->reports);
    json_required(object, "first_run_at", JSON_STRING);
    json_required(object, "last_run_at", JSON_STRING);
    pooled->first_run_at = json_string(object, "first_run_at", arena);
    pooled->last_run_at = json_string(object, "last_run_at", arena);
    const struct json groups = json_required(object, "verdicts", JSON_ARRAY);
    for (struct json group = {0}; json_next(&groups, &group, JSON_OBJECT);)
        read_verdicts(&group, pooled, arena);
    const struct json figures = json_member(object, "figures", JSON_OBJECT);
    for (struct json figure = {0}; json_next(&figures, &figure, JSON_ARRAY);)
        read_figure(&figure, pooled, arena);
    check_names(object, pooled);
}

bool pooled_parse(const char *text, size_t length, struct pooled *pooled, struct arena *arena,
                  struct error *error)
{
    struct arena nodes = {0};
    const cJSON *document = json_parse_in(&nodes, text, length, error);
    if (document) {
        const struct json root = json_root(document, JSON_OBJECT, error);
        read_entry(&root, pooled, arena);
    }
    arena_finish(&nodes);
    return error->code == ERROR_NONE;
}
