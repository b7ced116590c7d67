#include "probes/float16/reference.h"

#include "probes/float16/operations.h"

#include <math.h>

#define HALF_EPSILON 0x1p-10
#define HALF_LEAST_NORMAL 0x1p-14

uint32_t float16_draw_operand(struct random *random)
{
    const uint32_t least = number_encode(GPU_F16, 0.125), limit = number_encode(GPU_F16, 8);
    const double magnitude = number_decode(GPU_F16, least + random_below(random, limit - least));
    return number_encode(GPU_F32, random_below(random, 2) ? magnitude : -magnitude);
}

static struct range rounded(double value)
{
    return range_rounded(GPU_F16, value);
}

/* Twice Vulkan's error, since the aim is to find wrong answers and not to referee the last bit. A
 * subnormal may also become zero. */
static struct range within(double value, double error)
{
    const double margin = 2 * error + HALF_LEAST_NORMAL;
    return (struct range){value - margin, value + margin};
}

static struct range within_ulps(double value, double ulps)
{
    return within(value, ulps * number_ulp(GPU_F16, value));
}

void float16_reference(const struct operands *operands, unsigned component, struct range *allowed)
{
    const double a = number_decode(GPU_F32, operands->a[component]);
    const double b = number_decode(GPU_F32, operands->b[component]);
    const double c = number_decode(GPU_F32, operands->c[component]);
    const double a_next = number_decode(GPU_F32, operands->a[(component + 1) % 3]);
    const double whole = whole_bits(operands->a[component], operands->b[component]) - 32768.0;
    double products = 0, magnitudes = 0;
    for (size_t i = 0; i < 3; i++) {
        const double product =
            number_decode(GPU_F32, operands->a[i]) * number_decode(GPU_F32, operands->b[i]);
        products += product;
        magnitudes += fabs(product);
    }
    FLOAT16_OPERATIONS(OPERATION_ALLOW)
}

/* A value of the type, one half way to the next, or any between; never beyond the largest. */
static double draw_wide(enum gpu_number type, struct random *random)
{
    enum { DIVISIONS = 1 << 12 };
    const uint32_t bits = number_draw(type, random);
    const double value = number_decode(type, bits), next = number_decode(type, bits + 1);
    const uint32_t shares[] = {0, DIVISIONS / 2, random_below(random, DIVISIONS)};
    const uint32_t share = shares[random_below(random, ARRAY_LENGTH(shares))];
    return isnan(next) ? value : value + (next - value) * share / DIVISIONS;
}

void conversions_draw(const void *subject, struct random *random, uint32_t *input)
{
    const enum gpu_number type = *(const enum gpu_number *)subject;
    for (size_t i = 0; i < VECTORS(1); i++) {
        input[i] = number_encode(GPU_F32, draw_wide(type, random));
        number_store(type, input + VECTORS(1), i, number_draw(type, random));
    }
}

const char *conversions_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                              struct arena *arena)
{
    const enum gpu_number type = *(const enum gpu_number *)subject;
    for (size_t i = 0; i < VECTORS(1); i++) {
        const double wide = number_decode(GPU_F32, input[i]);
        const double narrowed = number_decode(type, number_load(type, output + VECTORS(1), i));
        if (!range_has(range_rounded(type, wide), narrowed))
            return arena_format(arena, "narrowing %.10g gave %s", wide,
                                mismatch_words(narrowed, range_rounded(type, wide), arena));
        const double narrow = number_decode(type, number_load(type, input + VECTORS(1), i));
        const double widened = number_decode(GPU_F32, output[i]);
        if (widened != narrow)
            return arena_format(arena, "widening gave %s",
                                mismatch_words(widened, range_exact(narrow), arena));
    }
    return NULL;
}
