/* A submission in the commands that WebGPU has. It lacks fills, push constants and memory that the
 * host and the adapter share, so a back end keeps two buffers of its own and does this:
 *
 * 1. It writes `upload` to the start of the upload buffer, with the queue's writeBuffer().
 * 2. It encodes the steps in order, submits them and waits.
 * 3. It maps the first `readback_bytes` of the readback buffer, and calls script_collect(). */
#pragma once

#include "gpu/backend.h"

/* The readback buffer needs no more than this. The upload buffer has to grow. */
enum { SCRIPT_MAX_READBACK_BYTES = 4 * GPU_MAX_TRANSFER_WORDS + 32 };

enum script_step_kind {
    SCRIPT_CLEAR,  /* sets `bytes` of `buffer` to zero, from `offset` */
    SCRIPT_UPLOAD, /* copies to there, from `own_offset` in the upload buffer */
    SCRIPT_READ,   /* copies from there, to `own_offset` in the readback buffer */
    SCRIPT_ECHO, /* copies from `offset` in the upload buffer to `own_offset` in the readback one */
    SCRIPT_TICKS, /* resolves the two timestamps, and copies them to `own_offset` in the latter */
    SCRIPT_DISPATCH, /* runs `command`, with its push constants at `own_offset` in the former */
};

struct script_step {
    enum script_step_kind kind;
    void *buffer;
    uint64_t offset, own_offset, bytes;

    /* For a dispatch. Those that follow each other share a compute pass. */
    const struct gpu_command *command;
    bool begins_pass, ends_pass;
    bool starts_timing, ends_timing; /* the pass that it begins writes timestamp 0, or 1 */
    bool rebinds; /* false where the pipeline and bind group of the step before serve again */
};

/* It starts as zero, and serves one device for all its submissions. */
struct script {
    struct script_step *steps;
    size_t step_count;
    uint32_t *upload;
    size_t upload_bytes, readback_bytes;

    /* The rest is private. */
    size_t step_capacity, upload_capacity;
    uint32_t transfer_words, serial;
    bool timed;
};

/* Takes what encode() of gpu_backend is given, and the device's transfer words. */
void script_write(struct script *script, const struct gpu_command *commands, uint32_t count,
                  const uint32_t *transfer, uint32_t transfer_words);

/* Does what collect() of gpu_backend must, from the bytes of the readback buffer. */
void script_collect(const struct script *script, const void *readback, uint32_t *transfer,
                    struct gpu_ticks *ticks);

void script_finish(struct script *script);
