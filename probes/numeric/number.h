/* Narrow numbers on the host, and the results that Vulkan allows of operations on them. */
#pragma once

#include "base/random.h"
#include "gpu/numeric.h"

#include <stddef.h>

/* The bits of a value that the type holds exactly, and not as a subnormal. Integers wrap. */
uint32_t number_encode(enum gpu_number type, double value);

/* NAN for an infinity too. */
double number_decode(enum gpu_number type, uint32_t bits);

/* The bits of one element of an array of that type. */
uint32_t number_load(enum gpu_number type, const void *array, size_t index);
void number_store(enum gpu_number type, void *array, size_t index, uint32_t bits);

/* The bits of a random value, often an extreme one. A float is normal, since Vulkan lets a driver
 * change subnormals, infinities, NaNs and the sign of zero. */
uint32_t number_draw(enum gpu_number type, struct random *random);

/* The distance between floats of that type, just beyond this value. */
double number_ulp(enum gpu_number type, double value);

/* With both ends. */
struct range {
    double low, high;
};

struct range range_exact(double value);

/* Either neighbour in that type, as Vulkan names no rounding mode. */
struct range range_rounded(enum gpu_number type, double value);

/* False of NAN. */
bool range_has(struct range range, double value);
