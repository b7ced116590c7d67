#include "report/report_json.h"

#include "report/names.h"
#include "text/text.h"

#include <string.h>

static const char format_name[] = "gputraits-report";

void traits_write(struct json_writer *writer, const char *key, const struct trait *traits,
                  size_t count, const struct report *run)
{
    json_begin_object(writer, key);
    for (size_t i = 0; i < count; i++)
        trait_write(writer, &traits[i], run);
    json_end_object(writer);
}

void traits_each(const struct json *object, void (*visit)(void *context, const struct trait *trait),
                 void *context)
{
    struct arena arena = {0};
    for (struct json member = {0}; json_next(object, &member, JSON_OBJECT);) {
        struct trait trait;
        trait_read(&member, &trait, &arena);
        if (json_ok(object))
            visit(context, &trait);
    }
    arena_finish(&arena);
}

static void write_adapter(struct json_writer *writer, const struct report *report,
                          const struct report_adapter *adapter, report_annotator *annotate)
{
    json_begin_object(writer, NULL);
    adapter_write(writer, &adapter->adapter, report->label ? ADAPTER_LOCAL : ADAPTER_PUBLIC,
                  report->label);
    if (adapter->altered_by.count) {
        json_begin_array(writer, "altered_by");
        for (size_t i = 0; i < adapter->altered_by.count; i++)
            json_write_redacted(writer, NULL, adapter->altered_by.names[i]);
        json_end_array(writer);
    }
    traits_write(writer, "traits", adapter->traits, adapter->trait_count, report);
    if (annotate)
        annotate(writer, adapter);
    json_end_object(writer);
}

uint32_t report_format_version(const struct report *report)
{
    for (size_t i = 0; i < report->adapter_count; i++)
        if (report->adapters[i].adapter.identity.runtime)
            return REPORT_FORMAT_VERSION;
    return 1;
}

void report_write(struct json_writer *writer, const struct report *report,
                  report_annotator *annotate)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "format", format_name);
    json_write_integer(writer, "format_version", report_format_version(report));
    json_write_string(writer, "id", report->id);
    json_write_string(writer, "tool_version", report->tool_version);
    json_write_string(writer, "started_at", report->started_at);
    json_write_string(writer, "level", level_names[report->level]);
    json_write_integer(writer, "seed", report->seed);
    json_write_boolean(writer, "complete", report->complete);
    if (report->families.count)
        json_write_strings(writer, "families", report->families.names, report->families.count);
    json_begin_array(writer, "adapters");
    for (size_t i = 0; i < report->adapter_count; i++)
        write_adapter(writer, report, &report->adapters[i], annotate);
    json_end_array(writer);
    json_end_object(writer);
}

static bool next_within(const struct json *container, struct json *item, enum json_type type,
                        size_t limit)
{
    if (json_next(container, item, type) && item->index >= limit)
        json_fail(container, NULL, "has more than %zu entries", limit);
    return item->node && json_ok(container);
}

void name_list_read(const struct json *array, struct name_list *list, struct arena *arena)
{
    for (struct json item = {0}; next_within(array, &item, JSON_STRING, REPORT_MAX_NAMES);)
        name_list_add(list, item.node->valuestring, arena);
}

/* A pass leads to a yes, so it has to be one that a probe could have given. */
static void check_pass(const struct json *member, const struct trait *trait)
{
    if (trait->status != TRAIT_HOLDS)
        return;
    if (!trait->trials)
        json_fail(member, "trials", "a trait that holds needs at least one trial");
    if (trait->failure || trait->witness)
        json_fail(member, trait->failure ? "failure" : "witness", "a trait that holds has none");
}

/*
 * Outputs repeat these texts in every row, so without a limit a small file could give a huge
 * output.
 */
static void check_short(const struct json *at, const char *key, const char *text)
{
    struct arena arena = {0};
    /* Redaction can lengthen a text, and what is written has to read back. */
    const size_t length = text ? strlen(text) : 0;
    if (length > REPORT_MAX_TEXT ||
        (length > REPORT_MAX_TEXT / 4 && strlen(text_redact(text, &arena)) > REPORT_MAX_TEXT))
        json_fail(at, key, "longer than the limit of %d bytes", REPORT_MAX_TEXT);
    arena_finish(&arena);
}

static void check_short_members(const struct json *adapter, const char *key)
{
    const struct json object = json_member(adapter, key, JSON_OBJECT);
    for (struct json member = {0}; json_next(&object, &member, JSON_ANY);)
        check_short(&member, NULL, member.node->valuestring);
}

static void read_adapter(const struct json *object, struct report *report)
{
    struct arena *arena = &report->arena;
    struct report_adapter *adapter = report_add_adapter(report, &(struct adapter){0});
    adapter_read(object, &adapter->adapter, arena);
    check_short_members(object, "identity");
    check_short_members(object, "advertised");
    check_short_members(object, "local");
    const struct json local = json_member(object, "local", JSON_OBJECT);
    const char *label = json_string(&local, "label", arena);
    if (label && report->label && strcmp(label, report->label) != 0)
        json_fail(&local, "label", "differs from an earlier adapter's; a run has one label");
    report->label = label ? label : report->label;
    const struct json altered_by = json_member(object, "altered_by", JSON_ARRAY);
    name_list_read(&altered_by, &adapter->altered_by, arena);

    const struct json traits = json_required(object, "traits", JSON_OBJECT);
    for (struct json item = {0}; next_within(&traits, &item, JSON_OBJECT, REPORT_MAX_TRAITS);) {
        struct trait *trait = report_new_trait(adapter, arena);
        trait_read(&item, trait, arena);
        check_pass(&item, trait);
        check_short(&item, "unit", trait->unit);
        for (size_t axis = 0; axis < series_axis_count(&trait->series); axis++)
            check_short(&item, "series", trait->series.axes[axis]);
    }
}

static void check_format(const struct json *object)
{
    const cJSON *format = json_member(object, "format", JSON_ANY).node;
    if (!cJSON_IsString(format) || strcmp(format->valuestring, format_name) != 0)
        json_fail(object, "format", "expected \"%s\"; this is not a report", format_name);
    const struct json field = json_required(object, "format_version", JSON_NUMBER);
    const uint32_t version = json_uint32(&field, NULL);
    if (version > REPORT_FORMAT_VERSION)
        json_fail(&field, NULL, "%u is newer than the %d that this version reads; update gputraits",
                  version, REPORT_FORMAT_VERSION);
    if (version == 0)
        json_fail(&field, NULL, "versions start at 1");
}

static const char *required_string(const struct json *object, const char *key, struct arena *arena)
{
    const struct json member = json_required(object, key, JSON_STRING);
    return json_string(&member, NULL, arena);
}

bool report_read(const struct json *object, struct report *report)
{
    *report = (struct report){.complete = true};
    check_format(object);
    report->id = required_string(object, "id", &report->arena);
    if (report->id && !report_id_is_valid(report->id))
        json_fail(object, "id", "expected 1 to 64 letters, digits, - or _");
    report->tool_version = required_string(object, "tool_version", &report->arena);
    check_short(object, "tool_version", report->tool_version);
    report->started_at = required_string(object, "started_at", &report->arena);
    if (report->started_at && !report_time_is_valid(report->started_at))
        json_fail(object, "started_at", "expected a UTC time such as 2027-01-02T07:00:00Z");
    const struct json level = json_required(object, "level", JSON_STRING);
    report->level = (enum level)json_choice(&level, NULL, level_names, LEVEL_COUNT, LEVEL_QUICK);
    const struct json seed = json_required(object, "seed", JSON_NUMBER);
    report->seed = json_uint32(&seed, NULL);
    json_boolean(object, "complete", &report->complete);
    const struct json families = json_member(object, "families", JSON_ARRAY);
    name_list_read(&families, &report->families, &report->arena);

    const struct json adapters = json_required(object, "adapters", JSON_ARRAY);
    for (struct json item = {0}; next_within(&adapters, &item, JSON_OBJECT, REPORT_MAX_ADAPTERS);)
        read_adapter(&item, report);
    if (!json_ok(object))
        report_finish(report);
    return json_ok(object);
}

bool report_parse(const char *text, size_t length, struct report *report, struct error *error)
{
    *report = (struct report){0};
    struct arena nodes = {0};
    const cJSON *document = json_parse_in(&nodes, text, length, error);
    bool ok = document != NULL;
    if (ok) {
        const struct json root = json_root(document, JSON_OBJECT, error);
        ok = report_read(&root, report);
    }
    arena_finish(&nodes);
    return ok;
}
