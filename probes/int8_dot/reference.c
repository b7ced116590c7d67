#include "probes/int8_dot/reference.h"

#include "probes/int8_dot/operations.h"

static uint32_t draw_bytes(struct random *random)
{
    uint32_t word = 0;
    for (size_t i = 0; i < sizeof word; i++)
        number_store(GPU_S8, &word, i, number_draw(GPU_S8, random));
    return word;
}

uint32_t int8_draw_operand(struct random *random)
{
    enum { NEAR = 1 << 14 }; /* less than most dot products */
    switch (random_below(random, 4)) {
    case 0:
        return 0x01010101U * number_draw(GPU_S8, random);
    case 1:
        return (random_below(random, 2) << 31) + random_below(random, 2 * NEAR) - NEAR;
    default:
        return draw_bytes(random);
    }
}

static int byte(enum gpu_number type, uint32_t word, uint32_t index)
{
    const int value = (int)(word >> 8 * index & 255);
    return type == GPU_S8 && value > INT8_MAX ? value - 256 : value;
}

static int64_t dot(enum gpu_number a_type, uint32_t a, enum gpu_number b_type, uint32_t b)
{
    int sum = 0;
    for (uint32_t i = 0; i < 4; i++)
        sum += byte(a_type, a, i) * byte(b_type, b, i);
    return sum;
}

uint32_t dot_and_add(uint32_t a, uint32_t b, uint32_t onto)
{
    return (uint32_t)dot(GPU_S8, a, GPU_S8, b) + onto;
}

/* Every result is read as a signed word. */
static struct range wrapped(int64_t value)
{
    return range_exact(number_decode(GPU_S32, (uint32_t)value));
}

static struct range saturated(int64_t product, enum gpu_number type, uint32_t onto)
{
    const int64_t sum = product + (int64_t)number_decode(type, onto);
    return wrapped(type == GPU_S32 ? CLAMP(sum, INT32_MIN, INT32_MAX) : MINIMUM(sum, UINT32_MAX));
}

static struct range as_byte(enum gpu_number type, int value)
{
    return range_exact(byte(type, (uint32_t)value, 0));
}

static uint32_t low_bytes(const uint32_t words[VECTOR_WORDS])
{
    uint32_t packed = 0;
    for (size_t i = 0; i < VECTOR_WORDS; i++)
        number_store(GPU_U8, &packed, i, words[i]);
    return packed;
}

/* Rounds down, as a shift that keeps the sign does. */
static int shifted_right(int value, int bits)
{
    return ((value + 256) >> bits) - (256 >> bits);
}

void dot_reference(const struct operands *operands, unsigned component, struct range *allowed)
{
    const uint32_t a = operands->a[component], b = operands->b[component],
                   c = operands->c[component];
    DOT_OPERATIONS(OPERATION_ALLOW)
}

void dot_variant_reference(const struct operands *operands, unsigned component,
                           struct range *allowed)
{
    const uint32_t a = operands->a[component], b = operands->b[component],
                   c = operands->c[component];
    DOT_VARIANT_OPERATIONS(OPERATION_ALLOW)
}

void byte_reference(const struct operands *operands, unsigned component, struct range *allowed)
{
    const int s = byte(GPU_S8, operands->a[component], 0), u = s & 255;
    const int t = byte(GPU_S8, operands->b[component], 0), v = t & 255;
    BYTE_OPERATIONS(OPERATION_ALLOW)
}

/* Sums of 128 products with such scales are exact in a float, in any order. */
static float draw_scale(struct random *random)
{
    return (float)(1 + random_below(random, 7)) / 8;
}

void quantized_draw(const void *unused, struct random *random, uint32_t *input)
{
    (void)unused;
    struct quantized_matrices *matrices = (void *)input;
    for (size_t i = 0; i < ARRAY_LENGTH(matrices->weights); i++) {
        struct weight_block *block = &matrices->weights[i];
        block->scale = draw_scale(random);
        for (size_t word = 0; word < ARRAY_LENGTH(block->words); word++)
            block->words[word] = random_next(random);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(matrices->activations); i++) {
        struct activation_block *block = &matrices->activations[i];
        block->scale = draw_scale(random);
        for (size_t word = 0; word < ARRAY_LENGTH(block->words); word++)
            block->words[word] = draw_bytes(random);
    }
}

static double block_product(const struct weight_block *weights,
                            const struct activation_block *activations)
{
    int sum = 0;
    for (uint32_t i = 0; i < BLOCK_VALUES; i++) {
        const int halves = byte(GPU_U8, weights->words[i / 4 % 4], i % 4);
        const int weight = (i < BLOCK_VALUES / 2 ? halves % 16 : halves / 16) - WEIGHT_ZERO;
        sum += weight * byte(GPU_S8, activations->words[i / 4], i % 4);
    }
    return (double)weights->scale * activations->scale * sum;
}

const char *quantized_judge(const void *unused, const uint32_t *input, const uint32_t *output,
                            struct arena *arena)
{
    (void)unused;
    const struct quantized_matrices *matrices = (const void *)input;
    for (size_t i = 0; i < PRODUCT_WORDS; i++) {
        const size_t row = i / TILE_ACTIVATION_ROWS, column = i % TILE_ACTIVATION_ROWS;
        double expected = 0;
        for (size_t block = 0; block < ROW_BLOCKS; block++)
            expected += block_product(&matrices->weights[row * ROW_BLOCKS + block],
                                      &matrices->activations[column * ROW_BLOCKS + block]);
        const double found = number_decode(GPU_F32, output[i]);
        if (found != expected)
            return arena_format(arena, "row %zu, column %zu was %s", row, column,
                                mismatch_words(found, range_exact(expected), arena));
    }
    return NULL;
}
