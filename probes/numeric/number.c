#include "probes/numeric/number.h"

#include "base/macros.h"

#include <math.h>
#include <string.h>

static uint32_t sign_bit(enum gpu_number type)
{
    return 1U << (8 * gpu_number_formats[type].bytes - 1);
}

static int exponent_bias(enum gpu_number type)
{
    return (int)(sign_bit(type) >> gpu_number_formats[type].fraction_bits) / 2 - 1;
}

/* The bits of the largest finite float. E4M3 has no infinity, and only one NaN of each sign. */
static uint32_t largest_float(enum gpu_number type)
{
    const uint32_t reserved = type == GPU_E4M3 ? 1 : 1U << gpu_number_formats[type].fraction_bits;
    return sign_bit(type) - 1 - reserved;
}

uint32_t number_encode(enum gpu_number type, double value)
{
    const int fraction_bits = (int)gpu_number_formats[type].fraction_bits;
    if (!fraction_bits || value == 0)
        return (uint32_t)(int64_t)value & (2 * sign_bit(type) - 1);
    const int exponent = ilogb(value);
    const uint32_t fraction =
        (uint32_t)ldexp(fabs(value), fraction_bits - exponent) - (1U << fraction_bits);
    return (value < 0 ? sign_bit(type) : 0) |
           (uint32_t)(exponent + exponent_bias(type)) << fraction_bits | fraction;
}

double number_decode(enum gpu_number type, uint32_t bits)
{
    const struct gpu_number_format *format = &gpu_number_formats[type];
    const bool negative = format->is_signed && (bits & sign_bit(type));
    if (!format->fraction_bits)
        return negative ? bits - 2.0 * sign_bit(type) : bits;
    const uint32_t magnitude = bits & (sign_bit(type) - 1), one = 1U << format->fraction_bits;
    if (magnitude > largest_float(type))
        return NAN;
    const int exponent = (int)(magnitude / one);
    const double value =
        ldexp(magnitude % one + (exponent ? one : 0),
              MAXIMUM(exponent, 1) - exponent_bias(type) - (int)format->fraction_bits);
    return negative ? -value : value;
}

/* Every adapter, and every host that has one, is little-endian. */
uint32_t number_load(enum gpu_number type, const void *array, size_t index)
{
    const size_t bytes = gpu_number_formats[type].bytes;
    uint32_t bits = 0;
    memcpy(&bits, (const char *)array + index * bytes, bytes);
    return bits;
}

void number_store(enum gpu_number type, void *array, size_t index, uint32_t bits)
{
    const size_t bytes = gpu_number_formats[type].bytes;
    memcpy((char *)array + index * bytes, &bits, bytes);
}

uint32_t number_draw(enum gpu_number type, struct random *random)
{
    enum { EXTREME_ODDS = 8 };
    const uint32_t fraction_bits = gpu_number_formats[type].fraction_bits;
    const uint32_t least = fraction_bits ? 1U << fraction_bits : 0;
    const uint32_t most = fraction_bits ? largest_float(type) : sign_bit(type) - 1;
    const uint32_t sign = random_next(random) & sign_bit(type);
    switch (random_below(random, EXTREME_ODDS)) {
    case 0:
        return sign | least;
    case 1:
        return sign | most;
    default:
        return sign | (least + random_below(random, most - least));
    }
}

double number_ulp(enum gpu_number type, double value)
{
    const int least = 1 - exponent_bias(type), exponent = value == 0 ? least : ilogb(value);
    return ldexp(1, MAXIMUM(exponent, least) - (int)gpu_number_formats[type].fraction_bits);
}

struct range range_exact(double value)
{
    return (struct range){value, value};
}

struct range range_rounded(enum gpu_number type, double value)
{
    const double ulp = number_ulp(type, value);
    return (struct range){floor(value / ulp) * ulp, ceil(value / ulp) * ulp};
}

bool range_has(struct range range, double value)
{
    return value >= range.low && value <= range.high;
}
