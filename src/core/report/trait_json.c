#include "report/report_json.h"

#include "report/names.h"

#include <math.h>
#include <string.h>

static void write_series(struct json_writer *writer, const struct series *series)
{
    const size_t axis_count = series_axis_count(series);
    json_begin_array(writer, "series");
    for (size_t i = 0; i < series->count; i++) {
        const struct series_point *point = &series->points[i];
        bool finite = isfinite(point->value);
        for (size_t axis = 0; axis < axis_count; axis++)
            finite = finite && isfinite(point->at[axis]);
        if (!finite)
            continue;
        json_begin_object(writer, NULL);
        for (size_t axis = 0; axis < axis_count; axis++)
            json_write_number(writer, series->axes[axis], point->at[axis]);
        json_write_number(writer, "value", point->value);
        if (point->spread > 0)
            json_write_number(writer, "spread", point->spread);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_repeat(struct json_writer *writer, const char *name, const struct report *run)
{
    char family[TRAIT_MAX_NAME + 1];
    snprintf(family, sizeof family, "%.*s", (int)strcspn(name, "."), name);
    json_begin_object(writer, "repeat");
    json_write_string(writer, "family", family);
    json_write_string(writer, "level", level_names[run->level]);
    json_write_integer(writer, "seed", run->seed);
    json_end_object(writer);
}

void trait_write(struct json_writer *writer, const struct trait *trait, const struct report *run)
{
    /* A rate over a time of zero, say. JSON has no such number. */
    const bool no_figure = trait->status == TRAIT_MEASURED && !isfinite(trait->value);
    json_begin_object(writer, trait->name);
    json_write_string(writer, "status",
                      trait_status_names[no_figure ? TRAIT_INCONCLUSIVE : trait->status]);
    json_write_string(writer, "failure", failure_names[trait->failure]);
    if (trait->has_value || trait->status == TRAIT_MEASURED)
        json_write_number(writer, "value", trait->value);
    json_write_string(writer, "unit", trait->unit);
    if (trait->spread > 0 || trait->status == TRAIT_MEASURED)
        json_write_number(writer, "spread", MAXIMUM(trait->spread, 0));
    if (trait->noisy)
        json_write_boolean(writer, "noisy", true);
    if (trait->trials)
        json_write_integer(writer, "trials", MINIMUM(trait->trials, JSON_MAX_INTEGER));
    if (trait->probe_version)
        json_write_integer(writer, "probe_version", trait->probe_version);
    json_write_redacted(writer, "reason", no_figure ? "The figure was not finite." : trait->reason);
    json_write_redacted(writer, "witness", trait->witness);
    if (run && trait->status == TRAIT_VIOLATED)
        write_repeat(writer, trait->name, run);
    if (trait->series.count)
        write_series(writer, &trait->series);
    json_end_object(writer);
}

static double read_spread(const struct json *object)
{
    double spread = 0;
    if (json_number(object, "spread", &spread) && spread < 0)
        json_fail(object, "spread", "cannot be negative");
    return spread;
}

static bool is_axis(const char *key)
{
    return strcmp(key, "value") != 0 && strcmp(key, "spread") != 0;
}

/* The first point names the axes. */
static void read_point(const struct json *object, struct series *series, struct arena *arena)
{
    size_t axis_count = 0;
    for (struct json member = {0}; json_next(object, &member, JSON_NUMBER);) {
        if (!is_axis(member.key))
            continue;
        if (axis_count == SERIES_MAX_AXES)
            json_fail(object, NULL, "has more than %d axes", SERIES_MAX_AXES);
        else if (object->index == 0)
            series->axes[axis_count] = arena_string(arena, member.key);
        axis_count++;
    }
    if (axis_count != series_axis_count(series))
        json_fail(object, NULL, "has other axes than the first point");
    struct series_point *point = &series->points[series->count++];
    for (size_t axis = 0; axis < series_axis_count(series); axis++)
        if (!json_number(object, series->axes[axis], &point->at[axis]))
            json_fail(object, series->axes[axis], "missing");
    if (!json_number(object, "value", &point->value))
        json_fail(object, "value", "missing");
    point->spread = read_spread(object);
}

void trait_read(const struct json *member, struct trait *trait, struct arena *arena)
{
    *trait = (struct trait){.name = arena_string(arena, member->key)};
    if (!member->key || !trait_name_is_valid(member->key))
        json_fail(member, NULL, "a trait's name is FAMILY.WHAT, in a-z, 0-9 and _");
    const struct json status = json_required(member, "status", JSON_STRING);
    trait->status = (enum trait_status)json_choice(
        &status, NULL, trait_status_names, ARRAY_LENGTH(trait_status_names), TRAIT_INCONCLUSIVE);
    trait->failure = (enum failure)json_choice(member, "failure", failure_names,
                                               ARRAY_LENGTH(failure_names), FAILURE_NONE);
    trait->has_value = json_number(member, "value", &trait->value);
    if (trait->status == TRAIT_MEASURED && !trait->has_value)
        json_fail(member, "value", "missing");
    trait->unit = json_string(member, "unit", arena);
    trait->spread = read_spread(member);
    json_boolean(member, "noisy", &trait->noisy);
    json_integer(member, "trials", UINT64_MAX, &trait->trials);
    trait->probe_version = json_uint32(member, "probe_version");
    trait->reason = json_string(member, "reason", arena);
    trait->witness = json_string(member, "witness", arena);
    /* Reports of 0.2.0 and earlier call this a hang. */
    if (trait->status == TRAIT_ERROR && trait->failure == FAILURE_HANG &&
        trait_was_left_out(trait)) {
        trait->status = TRAIT_SKIPPED;
        trait->failure = FAILURE_NONE;
    }

    const struct json series = json_member(member, "series", JSON_ARRAY);
    if (series.node)
        trait->series.points = arena_alloc(arena, (size_t)cJSON_GetArraySize(series.node),
                                           sizeof *trait->series.points);
    for (struct json point = {0}; json_next(&series, &point, JSON_OBJECT);)
        read_point(&point, &trait->series, arena);
}
