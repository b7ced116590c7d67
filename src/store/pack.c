#include "store/rows.h"

#include "base/hash.h"
#include "report/names.h"
#include "report/report_json.h"
#include "sql/verdicts.h"

#include <inttypes.h>
#include <string.h>

const char *rows_keep(struct run_rows *rows, const char *text)
{
    rows->bytes += text ? strlen(text) : 0;
    return arena_string(&rows->arena, text);
}

struct adapter_rows *rows_add_adapter(struct run_rows *rows)
{
    rows->adapters =
        arena_grow(&rows->arena, rows->adapters, rows->adapter_count, sizeof *rows->adapters);
    return &rows->adapters[rows->adapter_count++];
}

void rows_add_result(struct run_rows *rows, struct adapter_rows *adapter, const char *traits)
{
    adapter->results =
        arena_grow(&rows->arena, adapter->results, adapter->result_count, sizeof traits);
    adapter->results[adapter->result_count++] = traits;
}

void rows_finish(struct run_rows *rows)
{
    arena_finish(&rows->arena);
    *rows = (struct run_rows){0};
}

static bool same_texts(const char *const *one, const char *const *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!same_text(one[i], other[i]))
            return false;
    return true;
}

bool rows_are_same(const struct run_rows *one, const struct run_rows *other)
{
    bool same = one->adapter_count == other->adapter_count &&
                same_texts(one->fields, other->fields, RUN_ORIGIN);
    for (size_t i = 0; same && i < one->adapter_count; i++) {
        const struct adapter_rows *left = &one->adapters[i], *right = &other->adapters[i];
        same = same_texts(left->fields, right->fields, ADAPTER_LOADED_COUNT) &&
               left->result_count == right->result_count &&
               same_texts(left->results, right->results, left->result_count);
    }
    return same;
}

/* 0xfe stands for null and 0xff ends a text, since neither byte occurs in UTF-8. */
static uint64_t hash_texts(uint64_t hash, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_more(hash_more(hash, texts[i] ? texts[i] : "\xfe"), "\xff");
    return hash;
}

const char *rows_checksum(const struct run_rows *rows, struct arena *arena)
{
    uint64_t hash = hash_texts(hash_text(""), rows->fields, RUN_CHECKSUM);
    for (size_t i = 0; i < rows->adapter_count; i++) {
        const struct adapter_rows *adapter = &rows->adapters[i];
        hash = hash_texts(hash, adapter->fields, ADAPTER_VERDICTS);
        hash = hash_texts(hash, adapter->results, adapter->result_count);
    }
    return arena_format(arena, "%016" PRIx64, hash);
}

bool rows_fit_checksum(const struct run_rows *rows)
{
    struct arena arena = {0};
    const char *saved = rows->fields[RUN_CHECKSUM];
    const bool fits = !saved || strcmp(saved, rows_checksum(rows, &arena)) == 0;
    arena_finish(&arena);
    return fits;
}

/* Leaves the writer ready for the next. */
static const char *keep_json(struct run_rows *rows, struct json_writer *json)
{
    const char *text = rows_keep(rows, json->text);
    json_writer_finish(json);
    return text;
}

/* Null for an empty list. */
static const char *pack_names(struct run_rows *rows, const struct name_list *list)
{
    struct json_writer json = {0};
    if (list->count)
        json_write_strings(&json, NULL, list->names, list->count);
    return keep_json(rows, &json);
}

/* Numbers are packed as text, which SQLite converts when it stores them in an integer column. */
static const char *pack_number(struct run_rows *rows, struct optional_id number)
{
    return number.known ? arena_format(&rows->arena, "%u", number.value) : NULL;
}

const char *rows_pack_traits(struct run_rows *rows, const struct report *report,
                             const struct trait *traits, size_t count)
{
    struct json_writer json = {0};
    traits_write(&json, NULL, traits, count, report);
    return keep_json(rows, &json);
}

const struct adapter_rows *rows_pack_adapter(struct run_rows *rows, const struct report *report,
                                             size_t index)
{
    const struct report_adapter *adapter = &report->adapters[index];
    const struct identity *identity = &adapter->adapter.identity;
    struct adapter_rows *packed = rows_add_adapter(rows);
    const char **fields = packed->fields;
    struct json_writer json = {0};
    json_begin_object(&json, NULL);
    adapter_write(&json, &adapter->adapter, ADAPTER_LOCAL, NULL);
    json_end_object(&json);
    fields[ADAPTER_DESCRIPTION] = keep_json(rows, &json);
    fields[ADAPTER_ALTERED_BY] = pack_names(rows, &adapter->altered_by);
    fields[ADAPTER_VERDICTS] = verdicts_format(adapter, &rows->arena);
    identity_write(&json, NULL, identity);
    fields[ADAPTER_IDENTITY] = keep_json(rows, &json);
    fields[ADAPTER_NAME] = rows_keep(rows, identity->name);
    fields[ADAPTER_VENDOR_ID] = pack_number(rows, identity->vendor_id);
    fields[ADAPTER_DEVICE_ID] = pack_number(rows, identity->device_id);
    if (adapter->trait_count)
        rows_add_result(rows, packed,
                        rows_pack_traits(rows, report, adapter->traits, adapter->trait_count));
    return packed;
}

void rows_pack(struct run_rows *rows, const struct report *report, const char *origin)
{
    const char **fields = rows->fields;
    fields[RUN_ID] = rows_keep(rows, report->id);
    fields[RUN_STARTED_AT] = rows_keep(rows, report->started_at);
    fields[RUN_TOOL_VERSION] = rows_keep(rows, report->tool_version);
    fields[RUN_LEVEL] = level_names[report->level];
    fields[RUN_SEED] = pack_number(rows, (struct optional_id){true, report->seed});
    fields[RUN_COMPLETE] = report->complete ? "1" : "0";
    fields[RUN_FAMILIES] = pack_names(rows, &report->families);
    fields[RUN_LABEL] = rows_keep(rows, report->label);
    fields[RUN_ORIGIN] = rows_keep(rows, origin);
    for (size_t i = 0; i < report->adapter_count; i++)
        rows_pack_adapter(rows, report, i);
}
