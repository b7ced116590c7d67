#include "output/comparison_output.h"

#include "files/json_print.h"
#include "output/comparison_words.h"
#include "report/names.h"
#include "report/report_json.h"

static void write_side(struct json_writer *writer, const char *key, const struct trait *trait)
{
    if (!trait)
        return;
    json_begin_object(writer, key);
    json_write_string(writer, "status", trait_status_names[trait->status]);
    if (trait->has_value)
        json_write_number(writer, "value", trait->value);
    json_write_string(writer, "unit", trait->unit);
    json_end_object(writer);
}

static void write_pair(struct json_writer *writer, const struct adapter_comparison *pair)
{
    struct arena arena = {0};
    json_begin_object(writer, NULL);
    if (pair->before)
        identity_write(writer, "before", &pair->before->adapter.identity);
    if (pair->after)
        identity_write(writer, "after", &pair->after->adapter.identity);
    json_write_strings(writer, "notes", pair->notes.names, pair->notes.count);
    json_begin_object(writer, "traits");
    for (size_t i = 0; i < pair->count; i++) {
        const struct difference *difference = &pair->differences[i];
        if (difference->change <= CHANGE_SAME)
            continue;
        json_begin_object(writer, difference->name);
        json_write_string(writer, "change", change_names[difference->change]);
        write_side(writer, "before", difference->before);
        write_side(writer, "after", difference->after);
        json_write_redacted(writer, "detail", words_detail(difference, &arena));
        json_end_object(writer);
    }
    json_end_object(writer);
    json_end_object(writer);
    arena_finish(&arena);
}

static void write_advice(struct json_writer *writer, const struct comparison *comparison)
{
    struct arena arena = {0};
    json_begin_array(writer, "advice");
    for (size_t i = 0; i < comparison->advice_count; i++) {
        const struct advice_change *change = &comparison->advice[i];
        json_begin_object(writer, NULL);
        json_write_string(writer, "name", change->advice->name);
        json_write_integer(writer, "adapter", (size_t)(change->pair - comparison->adapters));
        json_write_string(writer, "before", answer_names[change->before]);
        json_write_string(writer, "after", answer_names[change->after.answer]);
        json_write_strings(writer, "because", change->after.because, change->after.because_count);
        json_write_string(writer, "repeat", words_advice_repeat(comparison, change, &arena));
        json_end_object(writer);
    }
    json_end_array(writer);
    arena_finish(&arena);
}

void output_comparison_json(FILE *stream, const struct comparison *comparison,
                            const struct gate_result *result)
{
    struct json_writer writer = {.indented_depth = REPORT_INDENTED_DEPTH};
    json_begin_object(&writer, NULL);
    if (result) {
        json_write_boolean(&writer, "passed", result->passed);
        json_write_string(&writer, "trouble", result->trouble);
    }
    write_advice(&writer, comparison);
    json_write_string(&writer, "before", comparison->before->id);
    json_write_string(&writer, "after", comparison->after->id);
    json_begin_object(&writer, "totals");
    for (size_t change = 0; change < CHANGE_COUNT; change++)
        json_write_integer(&writer, change_names[change], comparison->totals[change]);
    json_end_object(&writer);
    json_write_strings(&writer, "notes", comparison->notes.names, comparison->notes.count);
    json_begin_array(&writer, "adapters");
    for (size_t i = 0; i < comparison->adapter_count; i++)
        write_pair(&writer, &comparison->adapters[i]);
    json_end_array(&writer);
    json_end_object(&writer);
    json_writer_print(&writer, stream);
}
