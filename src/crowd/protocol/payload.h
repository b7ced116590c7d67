/* What a client signs and sends: a report cut down to an allow-list, or the retraction of one. */
#pragma once

#include "report/report.h"
#include "text/json_read.h"
#include "text/json_write.h"

enum {
    PAYLOAD_ID_SIZE = 25, /* 24 lower-case hex digits, terminated */
    PAYLOAD_MAX_ADAPTERS = 32,
    PAYLOAD_MAX_TRAITS = 256,
    PAYLOAD_MAX_TEXT = 255,
};

/* The ID that a run has at a repository: its own if gputraits made that, and otherwise a hash of
 * it, since a person may have put anything there. */
void payload_id(const char *report_id, char id[PAYLOAD_ID_SIZE]);

/*
 * Whether an adapter is sent: it must have a result, and no layer or setting may have altered it.
 */
bool payload_takes(const struct report_adapter *adapter);

/* Writes the adapters that payload_takes(), with those of their traits that the catalogue has. */
void payload_write(struct json_writer *writer, const struct report *report);

/* Refuses, with ERROR_INPUT, any member outside the allow-list and any text that payload_write()
 * would have changed. Keeps traits that it does not know. On failure the report is zeroed. */
MUST_CHECK bool payload_parse(const char *text, size_t length, struct report *report,
                              struct error *error);

void retraction_write(struct json_writer *writer, const char *id);
MUST_CHECK bool retraction_parse(const char *text, size_t length, char id[PAYLOAD_ID_SIZE],
                                 struct error *error);
