#include "output/csv.h"

#include "base/append.h"
#include "report/names.h"
#include "text/json_write.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Spreadsheets skip leading spaces, and some take the full-width signs too. */
static bool starts_formula(const char *text)
{
    static const char *const wide_signs[] = {"＝", "＋", "－", "＠"};
    while (*text == ' ' || *text == '"')
        text++;
    for (size_t i = 0; *text == *wide_signs[0] && i < ARRAY_LENGTH(wide_signs); i++)
        if (strncmp(text, wide_signs[i], strlen(wide_signs[i])) == 0)
            return true;
    return *text && strchr("=+-@", *text);
}

struct sheet {
    char *text;
    size_t length, capacity;
};

static inline void add(struct sheet *sheet, const char *text)
{
    APPEND(sheet, text, strlen(text));
}

/* For our own words, which need no quotes. Each of these ends a field; null is an empty one. */
static void add_word(struct sheet *sheet, const char *word)
{
    add(sheet, word ? word : "");
    add(sheet, ",");
}

static void add_text(struct sheet *sheet, const char *text)
{
    if (text)
        add(sheet, "\"");
    for (const char *next = text; next && *next;) {
        /* Where the semicolon is the list separator, a spreadsheet starts a new cell at each. */
        if ((next == text || next[-1] == ';') && starts_formula(next))
            add(sheet, "'");
        if (*next == '"')
            add(sheet, "\"");
        size_t size = text_printable_length(next);
        if (!size) {
            char escape[8];
            snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*next++);
            add(sheet, escape);
            continue;
        }
        while (*next != ';' && next[size] >= ' ' && next[size] <= '~' && next[size] != '"' &&
               next[size] != ';')
            size++;
        APPEND(sheet, next, size);
        next += size;
    }
    add(sheet, text ? "\"," : ",");
}

static void add_id(struct sheet *sheet, struct optional_id id)
{
    char digits[16];
    snprintf(digits, sizeof digits, "0x%04x", id.value);
    add_word(sheet, id.known ? digits : NULL);
}

static void add_count(struct sheet *sheet, uint64_t count)
{
    char digits[JSON_INTEGER_SIZE];
    add_word(sheet, json_format_integer(count, digits));
}

/* Fifteen digits are all that a spreadsheet keeps. */
static void add_number(struct sheet *sheet, bool present, double number)
{
    if (!present || !isfinite(number)) {
        add_word(sheet, NULL);
    } else if (number >= 0 && number < 1e15 && number == floor(number)) {
        add_count(sheet, (uint64_t)number);
    } else {
        char digits[32];
        snprintf(digits, sizeof digits, "%.15g", number);
        add_word(sheet, digits);
    }
}

static void add_truth(struct sheet *sheet, bool truth)
{
    add_word(sheet, truth ? "true" : "false");
}

const char csv_header[] =
    "run,started_at,label,level,complete,adapter,name,api,vendor_id,device_id,type,driver_name,"
    "driver_version,os,altered,trait,status,failure,value,unit,spread,noisy,trials,probe_version,"
    "reason,runtime\r\n";

/* The fields that all of an adapter's rows start with. */
static void add_adapter(struct sheet *sheet, const struct report *report, size_t index)
{
    const struct identity *identity = &report->adapters[index].adapter.identity;
    add_text(sheet, report->id);
    add_text(sheet, report->started_at);
    add_text(sheet, report->label);
    add_word(sheet, level_names[report->level]);
    add_truth(sheet, report->complete);
    add_count(sheet, index);
    add_text(sheet, identity->name);
    add_text(sheet, identity->api);
    add_id(sheet, identity->vendor_id);
    add_id(sheet, identity->device_id);
    add_text(sheet, adapter_type_names[identity->type]);
    add_text(sheet, identity->driver_name);
    add_text(sheet, identity->driver_version);
    add_text(sheet, identity->os);
    add_truth(sheet, report->adapters[index].altered_by.count > 0);
}

static void add_trait(struct sheet *sheet, const struct trait *trait, const char *runtime)
{
    add_text(sheet, trait->name);
    add_word(sheet, trait_status_names[trait->status]);
    add_word(sheet, failure_names[trait->failure]);
    add_number(sheet, trait->has_value, trait->value);
    add_text(sheet, trait->unit);
    add_number(sheet, trait->status == TRAIT_MEASURED, trait->spread);
    add_truth(sheet, trait->noisy);
    add_count(sheet, trait->trials);
    add_count(sheet, trait->probe_version);
    add_text(sheet, trait->reason);
    add_text(sheet, runtime); /* Last, so that the other columns keep their places. */
    sheet->length--;          /* The last field has no comma. */
    add(sheet, "\r\n");
}

/* Every row repeats its adapter's texts, so the rows can be far larger than the report. */
void csv_write_rows(FILE *stream, const struct report *report)
{
    struct sheet start = {0}, row = {0};
    for (size_t i = 0; i < report->adapter_count; i++) {
        start.length = 0;
        add_adapter(&start, report, i);
        for (size_t j = 0; j < report->adapters[i].trait_count; j++) {
            row.length = 0;
            APPEND(&row, start.text, start.length);
            add_trait(&row, &report->adapters[i].traits[j],
                      report->adapters[i].adapter.identity.runtime);
            fputs(row.text, stream);
        }
    }
    free(start.text);
    free(row.text);
}
