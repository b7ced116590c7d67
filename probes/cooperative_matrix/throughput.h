/* The host's side of rate.comp. */
#pragma once

#include "probes/cooperative_matrix/shape.h"

/* The largest shape that multiplies this type into 32-bit sums and can be timed; null if none. */
const struct gpu_matrix_shape *throughput_shape(const struct probe *probe, enum gpu_number type);

/* Starts compiling what measuring this shape will need. */
void throughput_prepare(struct probe *probe, const struct gpu_matrix_shape *shape);
struct trait throughput_measure(struct probe *probe, const struct gpu_matrix_shape *shape);
