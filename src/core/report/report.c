#include "report/report.h"

#include "base/libc.h"
#include "text/text.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

void name_list_add(struct name_list *list, const char *name, struct arena *arena)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->names[i], name) == 0)
            return;
    list->names = arena_grow(arena, list->names, list->count, sizeof *list->names);
    list->names[list->count++] = arena_string(arena, name);
}

void report_init(struct report *report)
{
    *report = (struct report){.tool_version = GPUTRAITS_VERSION, .level = LEVEL_STANDARD};
    report->id = arena_format(&report->arena, "%08" PRIx32 "%08" PRIx32 "%08" PRIx32,
                              libc_entropy(), libc_entropy(), libc_entropy());
    char stamp[REPORT_TIME_SIZE];
    report_format_time(time(NULL), stamp);
    report->started_at = arena_string(&report->arena, stamp);
}

bool report_id_is_valid(const char *text)
{
    const size_t length =
        strspn(text, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-");
    return length > 0 && length <= 64 && !text[length];
}

bool report_time_is_valid(const char *text)
{
    const size_t length = text_shape_length(text, "9999-99-99T99:99:99Z");
    return length && !text[length];
}

void report_format_time(time_t time, char text[REPORT_TIME_SIZE])
{
    const struct tm parts = libc_utc(time);
    strftime(text, REPORT_TIME_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts);
}

void report_finish(struct report *report)
{
    arena_finish(&report->arena);
    *report = (struct report){0};
}

struct report_adapter *report_add_adapter(struct report *report, const struct adapter *adapter)
{
    report->adapters = arena_grow(&report->arena, report->adapters, report->adapter_count,
                                  sizeof *report->adapters);
    struct report_adapter *added = &report->adapters[report->adapter_count++];
    *added = (struct report_adapter){.adapter = adapter_copy(adapter, &report->arena)};
    return added;
}

struct trait *report_new_trait(struct report_adapter *adapter, struct arena *arena)
{
    adapter->traits =
        arena_grow(arena, adapter->traits, adapter->trait_count, sizeof *adapter->traits);
    return &adapter->traits[adapter->trait_count++];
}

void report_add_trait(struct report *report, size_t adapter_index, const struct trait *trait)
{
    assert(adapter_index < report->adapter_count);
    struct report_adapter *adapter = &report->adapters[adapter_index];
    const struct trait *same = trait_find(adapter->traits, adapter->trait_count, trait->name);
    struct trait *place =
        same ? &adapter->traits[same - adapter->traits] : report_new_trait(adapter, &report->arena);
    *place = trait_copy(trait, &report->arena);
}
