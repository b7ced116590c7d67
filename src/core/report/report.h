/* One run of the probes on one machine. */
#pragma once

#include "base/error.h"
#include "report/adapter.h"
#include "report/level.h"
#include "report/trait.h"

#include <time.h>

/* What a reader accepts. */
enum {
    REPORT_MAX_ADAPTERS = 256,
    REPORT_MAX_TRAITS = 4096,
    REPORT_MAX_NAMES = 256,
    REPORT_MAX_TEXT = 1024, /* bytes of a name, a version, a label, a unit or an axis */
};

struct name_list {
    const char **names;
    size_t count;
};

/* Adds a copy of `name`, unless the list has it. */
void name_list_add(struct name_list *list, const char *name, struct arena *arena);

struct report_adapter {
    struct adapter adapter;
    struct name_list altered_by; /* the layers and settings that can change results, by name */
    struct trait *traits;
    size_t trait_count;
};

/* Everything that it points to is in its arena, or static. */
struct report {
    struct arena arena;
    const char *id;
    const char *tool_version;
    const char *started_at; /* "2027-01-02T07:00:00Z" */
    enum level level;
    uint32_t seed;
    const char *label;         /* null if none was given */
    bool complete;             /* false while it runs, and for good if it was interrupted */
    struct name_list families; /* those asked for; empty means all */
    struct report_adapter *adapters;
    size_t adapter_count;
};

/* An empty report with a new ID, the present time and this program's version. */
void report_init(struct report *report);

/* 1 to 64 letters, digits, hyphens and underscores. */
bool report_id_is_valid(const char *text);

/* A time has one spelling, so that times sort as text. This checks the spelling alone. */
bool report_time_is_valid(const char *text);

enum { REPORT_TIME_SIZE = 32 };
void report_format_time(time_t time, char text[REPORT_TIME_SIZE]);

/* Accepts a zeroed report, and leaves one. */
void report_finish(struct report *report);

/* Adds a copy. The result, like any pointer to an adapter, lasts until the next one is added. */
struct report_adapter *report_add_adapter(struct report *report, const struct adapter *adapter);

/* Adds a trait for the caller to fill. `arena` is the report's. */
struct trait *report_new_trait(struct report_adapter *adapter, struct arena *arena);

/* Adds a copy, in place of any trait of the same name. */
void report_add_trait(struct report *report, size_t adapter_index, const struct trait *trait);
