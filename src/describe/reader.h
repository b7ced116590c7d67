/* What the readers of each format share. They work on a terminated text whose lines end in \n. */
#pragma once

#include "describe/describe.h"
#include "describe/scan.h"
#include "describe/stated.h"

/* No printed form of one adapter, or of one field of vulkaninfo's, is longer. */
enum { RECORD_MAX_BYTES = 4096 };

struct reader {
    const char *text;
    struct description *description;
    struct arena *arena;
    struct error *error;                                /* the first is kept */
    const char *vulkaninfo_end, *json_end, *webgpu_end; /* how far these readers have looked */
    struct stated stated[DESCRIBE_MAX_ADAPTERS];        /* for each of the description's adapters */
};

void reader_add(struct reader *reader, const struct identity *identity, const struct stated *stated,
                struct optional_id index);
void reader_fail(struct reader *reader, const char *place, const char *problem);

/* `value`, a part of `record`, on one line. Null if it is empty, or after a failure. */
char *reader_value(struct reader *reader, struct span record, struct span value);

/* Each reads a description that starts at `at`, and returns its end; null if none starts there. */
const char *read_wgpu(struct reader *reader, const char *at);
const char *read_line(struct reader *reader, const char *at);
const char *read_json(struct reader *reader, const char *at);

/* One adapter's lines may lie far apart, and other formats may come between them. */
void read_vulkaninfo(struct reader *reader, const char *at);
void read_webgpu(struct reader *reader, const char *at);
