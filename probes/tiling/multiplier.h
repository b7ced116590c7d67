/* Running, checking and timing one matrix multiply kernel. */
#pragma once

#include "probes/common/experiment.h"
#include "probes/common/measure.h"
#include "probes/tiling/judge.h"

/* Every tile divides this, and so every size. */
enum { LEAST_MATRIX_SIZE = 128 };

struct blocking {
    uint32_t local_size[2];
    uint32_t rows; /* of each invocation */
};

struct multiplier {
    struct probe *probe;
    struct gpu_kernel *fill, *checksum;
    struct gpu_buffer *a, *b, *c, *checksums;
    struct matrices_push matrices;
    const uint32_t *expected;
    struct tally checked; /* every product so far */
};

void multiplier_init(struct multiplier *multiplier, struct probe *probe);

/* Makes new matrices. Those of earlier sizes keep their memory. */
void multiplier_resize(struct multiplier *multiplier, uint32_t size);

/* Writes the matrices again, and gives the time that it took. */
double multiplier_fill(struct multiplier *multiplier);

struct gpu_kernel_params multiply_kernel(struct blocking blocking, bool tiled);

/* The time of one product. All zero if the kernel does not give the right one. */
struct measurement multiplier_time(struct multiplier *multiplier, struct blocking blocking,
                                   bool tiled, bool brief);
