/* The throughput of shared memory, over the whole adapter. */
#pragma once

#include "probes/common/measure.h"

enum stream_access {
    STREAM_READ,
    STREAM_WRITE,
    STREAM_STRIDED_READ,  /* of words, with neighbouring invocations `stride` words apart */
    STREAM_ADD,           /* atomic, each invocation to counters of its own */
    STREAM_CONTENDED_ADD, /* atomic, a whole workgroup to the same counters */
};

enum { STREAM_WIDEST_STRIDE = 128 };

struct stream {
    enum stream_access access;
    uint32_t element_bytes; /* 4, or for STREAM_READ and STREAM_WRITE also 8 or 16 */
    uint32_t stride;
    bool brief; /* see `brief` in struct workload */
};

struct stream_meter;

/* Lasts as long as the probe, and measures any number of streams. */
struct stream_meter *stream_meter_create(struct probe *probe);

/* Starts compiling what measuring this stream will need. */
struct gpu_kernel *stream_kernel(struct probe *probe, struct stream stream);

/* Its `ns` is for one byte, so the reciprocal is in GB/s. */
struct measurement stream_measure(struct stream_meter *meter, struct stream stream);

/* Divides `total` rounds among workgroups, none but the last with fewer than `fewest`, and gives
 * their number. `rounds` has room for 65,535. */
uint32_t stream_plan(uint32_t total, uint32_t fewest, uint32_t *rounds);
