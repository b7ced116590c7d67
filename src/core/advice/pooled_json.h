/* Pooled results as JSON, in the form of an entry of schema/snapshot.schema.json. */
#pragma once

#include "advice/pooled.h"
#include "text/json_read.h"
#include "text/json_write.h"

enum { POOLED_MAX_TRAITS = 512 }; /* of verdicts, and of figures */

/* Verdicts that differ only by name are written once, which is most of them. */
void pooled_write(struct json_writer *writer, const char *key, const struct pooled *pooled);

/* Writes `"NAME": {...}` for one trait, if the entry has it, into an object that is begun. */
void pooled_write_trait(struct json_writer *writer, const struct pooled *pooled, const char *name);

/* Standings are not read, but derived from the counts. Fails with ERROR_INPUT. */
MUST_CHECK bool pooled_parse(const char *text, size_t length, struct pooled *pooled,
                             struct arena *arena, struct error *error);

/* Nothing for no voices. */
void voices_write(struct json_writer *writer, const char *key, struct voices voices);
