/* The JSON of reports and their parts. Writers leave paths, UUIDs and user names out of free text.
 * Readers copy into the arena, and fail as json_read.h describes. */
#pragma once

#include "report/report.h"
#include "text/json_read.h"
#include "text/json_write.h"

enum {
    REPORT_FORMAT_VERSION = 2,
    REPORT_INDENTED_DEPTH = 4, /* a line for each trait, so that reports diff well */
};

void identity_write(struct json_writer *writer, const char *key, const struct identity *identity);
void identity_read(const struct json *object, struct identity *identity, struct arena *arena);

enum adapter_detail {
    ADAPTER_PUBLIC,  /* "identity" and "advertised" */
    ADAPTER_LOCAL,   /* and "local" */
    ADAPTER_PRIVATE, /* with the UUID in it */
};

/*
 * Writes the members that `detail` names into an object that the caller has begun. `label` may be
 * null.
 */
void adapter_write(struct json_writer *writer, const struct adapter *adapter,
                   enum adapter_detail detail, const char *label);
void adapter_read(const struct json *object, struct adapter *adapter, struct arena *arena);

/* Writes `"NAME": {...}` into an object that the caller has begun. With `run`, which may be null,
 * a violation says how to repeat it. */
void trait_write(struct json_writer *writer, const struct trait *trait, const struct report *run);

/* Writes an object with a member for each trait. */
void traits_write(struct json_writer *writer, const char *key, const struct trait *traits,
                  size_t count, const struct report *run);

/* Reads one trait from a member that json_next() gave. */
void trait_read(const struct json *member, struct trait *trait, struct arena *arena);

/* Visits each trait of an object, up to the first fault. A trait lasts only for its visit. */
void traits_each(const struct json *object, void (*visit)(void *context, const struct trait *trait),
                 void *context);

/* An array of names. An absent one is empty. */
void name_list_read(const struct json *array, struct name_list *list, struct arena *arena);

/* Writes more members of an adapter's object; advice_write() is one. */
typedef void report_annotator(struct json_writer *writer, const struct report_adapter *adapter);

/* `annotate` may be null. Adapters have "local" only if the report has a label. */
void report_write(struct json_writer *writer, const struct report *report,
                  report_annotator *annotate);

/* Advice is not read. On failure these leave the report zeroed. */
MUST_CHECK bool report_read(const struct json *object, struct report *report);
MUST_CHECK bool report_parse(const char *text, size_t length, struct report *report,
                             struct error *error);

/* A reader of version 1 would take a result under a runtime for direct Vulkan's, so a report that
 * has one is of version 2. Any other stays at 1, which such readers take. */
uint32_t report_format_version(const struct report *report);
