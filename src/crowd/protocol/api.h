/* The requests that a client makes of a repository, and the replies. docs/protocol.md has the
 * status codes. */
#pragma once

#include "text/json_write.h"

#define API_SUBMIT_PATH "/v1/reports"
#define API_RETRACT_PATH "/v1/retractions"
/* A client sends this with the value 2 if it can read a snapshot of that version. */
#define API_SNAPSHOT_VERSION_HEADER "Gputraits-Snapshot-Version"

#define API_SNAPSHOT_PATH "/v1/snapshot"

/* Whole bodies, with their envelope. */
enum {
    API_MAX_SUBMISSION_BYTES = 256 << 10,
    API_MAX_RETRACTION_BYTES = 1 << 10,
    API_MAX_REPLY_BYTES = 64 << 10,
    API_MAX_SNAPSHOT_BYTES = 128 << 20,
};

/* `status` is "stored", "duplicate" or "retracted". */
void api_write_receipt(struct json_writer *writer, const char *id, const char *status);

/* `code` is a word for programs, and `message` a sentence for a person. */
void api_write_error(struct json_writer *writer, const char *code, const char *message);
