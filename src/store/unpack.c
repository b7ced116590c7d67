/* Stored JSON has no white space, and a quote within a string has a backslash before it. So a key
 * with its punctuation can be found without parsing, which rows_pick_traits() relies on. */
#include "store/rows.h"

#include "report/names.h"
#include "report/plausible.h"
#include "report/report_json.h"
#include "sql/verdicts.h"

#include <stdlib.h>
#include <string.h>

typedef void field_reader(const struct json *root, struct report *report);

/* Parses a field, unless it is null, into the report or its last adapter. */
static bool read_field(const char *text, enum json_type type, field_reader *reader,
                       struct report *report, struct error *error)
{
    if (!text)
        return true;
    struct arena nodes = {0};
    const cJSON *document = json_parse_in(&nodes, text, strlen(text), error);
    if (document) {
        const struct json root = json_root(document, type, error);
        reader(&root, report);
    }
    arena_finish(&nodes);
    return error->code == ERROR_NONE;
}

static struct report_adapter *last_adapter(struct report *report)
{
    return &report->adapters[report->adapter_count - 1];
}

static void read_families(const struct json *root, struct report *report)
{
    name_list_read(root, &report->families, &report->arena);
}

static void read_description(const struct json *root, struct report *report)
{
    adapter_read(root, &last_adapter(report)->adapter, &report->arena);
}

static void read_altered_by(const struct json *root, struct report *report)
{
    name_list_read(root, &last_adapter(report)->altered_by, &report->arena);
}

static void read_results(const struct json *root, struct report *report)
{
    struct report_adapter *adapter = last_adapter(report);
    const size_t earlier_count = adapter->trait_count;
    for (struct json member = {0}; json_next(root, &member, JSON_OBJECT);) {
        const struct trait *same = trait_find(adapter->traits, earlier_count, member.key);
        trait_read(&member,
                   same ? &adapter->traits[same - adapter->traits]
                        : report_new_trait(adapter, &report->arena),
                   &report->arena);
    }
}

/* Where the trait that `inside` points into ends, just after its brace. A name holds no comma. */
static const char *end_of_trait(const char *inside)
{
    const char *next = strstr(inside, "\":{\"status\":\"");
    const char *end = next ? next : inside + strlen(inside) - 1;
    while (next && end > inside && *end != ',')
        end--;
    return MAXIMUM(end, inside + 1);
}

const char *rows_pick_traits(const char *traits, const char *const *names, size_t count,
                             struct arena *arena)
{
    static const char opening[] = "\":{\"status\":";
    char *kept = arena_alloc(arena, strlen(traits) + sizeof "{}", 1), *end = kept;
    *end++ = '{';
    for (const char *start = traits + (*traits != 0), *body; (body = strstr(start, opening));) {
        const char *after = end_of_trait(body + 1);
        const size_t name_length = (size_t)(body - start) - 1;
        for (size_t i = 0; i < count; i++) {
            if (strncmp(names[i], start + 1, name_length) != 0 || names[i][name_length])
                continue;
            if (end > kept + 1)
                *end++ = ',';
            end = (char *)memcpy(end, start, (size_t)(after - start)) + (after - start);
            break;
        }
        start = after + (*after != 0);
    }
    *end = '}';
    return kept;
}

static bool unpack_adapter(const struct adapter_rows *rows, struct report *report,
                           struct error *error)
{
    if (!rows->fields[ADAPTER_DESCRIPTION])
        return FAIL(error, ERROR_STORAGE, "an adapter has no description");
    report_add_adapter(report, &(struct adapter){0});
    bool ok =
        read_field(rows->fields[ADAPTER_DESCRIPTION], JSON_OBJECT, read_description, report,
                   error) &&
        read_field(rows->fields[ADAPTER_ALTERED_BY], JSON_ARRAY, read_altered_by, report, error);
    for (size_t i = 0; ok && i < rows->result_count; i++)
        ok = read_field(rows->results[i], JSON_OBJECT, read_results, report, error);
    return ok;
}

bool rows_unpack(const struct run_rows *rows, struct report *report, struct error *error)
{
    const char *const *fields = rows->fields;
    for (size_t i = 0; i <= RUN_COMPLETE; i++)
        if (!fields[i])
            return FAIL(error, ERROR_STORAGE, "a field is missing");
    const int level = name_index(level_names, LEVEL_COUNT, fields[RUN_LEVEL]);
    if (level < 0 || !report_id_is_valid(fields[RUN_ID]) ||
        !report_time_is_valid(fields[RUN_STARTED_AT]))
        return FAIL(error, ERROR_STORAGE, "its ID, time or level is malformed");
    report->id = arena_string(&report->arena, fields[RUN_ID]);
    report->started_at = arena_string(&report->arena, fields[RUN_STARTED_AT]);
    report->tool_version = arena_string(&report->arena, fields[RUN_TOOL_VERSION]);
    report->level = (enum level)level;
    report->seed = (uint32_t)strtoul(fields[RUN_SEED], NULL, 10);
    report->complete = strcmp(fields[RUN_COMPLETE], "0") != 0;
    report->label = arena_string(&report->arena, fields[RUN_LABEL]);
    bool ok = read_field(fields[RUN_FAMILIES], JSON_ARRAY, read_families, report, error);
    for (size_t i = 0; ok && i < rows->adapter_count; i++)
        ok = unpack_adapter(&rows->adapters[i], report, error);
    if (ok)
        report_discount(report);
    return ok;
}

/* The verdicts are stored apart from the results, and in the same order. A pass that is not among
 * them does not count. */
static bool match_verdicts(struct report_adapter *adapter, const char *verdicts,
                           struct error *error)
{
    struct arena arena = {0};
    struct report_adapter expected = {0};
    size_t found = 0;
    const bool known = verdicts && verdicts_parse(verdicts, &expected, &arena);
    for (size_t i = 0; known && i < adapter->trait_count; i++) {
        struct trait *trait = &adapter->traits[i];
        const bool is_next = found < expected.trait_count &&
                             strcmp(trait->name, expected.traits[found].name) == 0 &&
                             trait->probe_version == expected.traits[found].probe_version;
        trait->uncounted = !is_next && trait->status == TRAIT_HOLDS;
        found += is_next;
    }
    const bool ok =
        !known || found == expected.trait_count ||
        FAIL(error, ERROR_STORAGE, "its result for %s is lost", expected.traits[found].name);
    arena_finish(&arena);
    return ok;
}

bool rows_unpack_whole(const struct run_rows *rows, struct report *report, struct error *error)
{
    bool ok = rows_unpack(rows, report, error);
    for (size_t i = 0; ok && i < rows->adapter_count; i++)
        ok =
            match_verdicts(&report->adapters[i], rows->adapters[i].fields[ADAPTER_VERDICTS], error);
    return ok && (rows_fit_checksum(rows) ||
                  FAIL(error, ERROR_STORAGE, "it no longer matches its checksum"));
}

bool rows_unpack_sound(const struct run_rows *rows, struct report *report, struct error *error)
{
    if (!rows_unpack_whole(rows, report, error))
        return false;
    if (rows->fields[RUN_CHECKSUM])
        return true;
    struct json_writer json = {0};
    struct report copy;
    report_write(&json, report, NULL);
    const bool ok =
        report_parse(json.text, json.length, &copy, error) && report_check_probed(&copy, error);
    report_finish(&copy);
    json_writer_finish(&json);
    return ok;
}
