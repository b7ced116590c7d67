#include "base/inflate.h"

#include "base/macros.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK_STORED, BLOCK_FIXED, BLOCK_DYNAMIC };
enum { LONGEST_CODE = 15, LITERAL_SYMBOLS = 288, DISTANCE_SYMBOLS = 32 };
enum { END_OF_BLOCK = 256, LONGEST_COPY_SYMBOL = 285, LONGEST_COPY = 258 };
enum { REPEAT_LENGTH = 16, FEW_ZEROS, MANY_ZEROS };

struct inflater {
    const unsigned char *stream;
    size_t bit;
    unsigned char *output;
    size_t written, bytes;
};

/* A canonical Huffman code. */
struct code {
    uint16_t counts[LONGEST_CODE + 1]; /* of the symbols of each length */
    uint16_t symbols[LITERAL_SYMBOLS]; /* in the order of their codes */
};

static unsigned read_bits(struct inflater *inflater, unsigned count)
{
    unsigned value = 0;
    for (unsigned i = 0; i < count; i++, inflater->bit++)
        value |= ((unsigned)inflater->stream[inflater->bit / 8] >> inflater->bit % 8 & 1) << i;
    return value;
}

static void write_byte(struct inflater *inflater, unsigned byte)
{
    assert(inflater->written < inflater->bytes);
    inflater->output[inflater->written++] = (unsigned char)byte;
}

static struct code code_of(const uint8_t *lengths, unsigned symbol_count)
{
    struct code code = {0};
    unsigned placed = 0;
    for (unsigned length = 1; length <= LONGEST_CODE; length++)
        for (unsigned symbol = 0; symbol < symbol_count; symbol++)
            if (lengths[symbol] == length) {
                code.counts[length]++;
                code.symbols[placed++] = (uint16_t)symbol;
            }
    return code;
}

static unsigned read_symbol(struct inflater *inflater, const struct code *code)
{
    /* The codes of one length are consecutive, and `rank` counts from the first of them. */
    unsigned rank = 0, shorter = 0;
    for (unsigned length = 1;; length++) {
        assert(length <= LONGEST_CODE);
        rank = 2 * rank + read_bits(inflater, 1);
        if (rank < code->counts[length])
            return code->symbols[shorter + rank];
        rank -= code->counts[length];
        shorter += code->counts[length];
    }
}

/* Lengths and distances: after two groups of exact symbols, each group takes one more bit. */
static unsigned read_number(struct inflater *inflater, unsigned symbol, unsigned group)
{
    if (symbol < 2 * group)
        return symbol;
    const unsigned bits = symbol / group - 1;
    return ((group + symbol % group) << bits) + read_bits(inflater, bits);
}

static void read_symbols(struct inflater *inflater, const uint8_t *lengths, unsigned literal_count,
                         unsigned distance_count)
{
    const struct code literals = code_of(lengths, literal_count);
    const struct code distances = code_of(lengths + literal_count, distance_count);
    for (unsigned symbol; (symbol = read_symbol(inflater, &literals)) != END_OF_BLOCK;) {
        if (symbol < END_OF_BLOCK) {
            write_byte(inflater, symbol);
            continue;
        }
        const unsigned length = symbol == LONGEST_COPY_SYMBOL
                                    ? LONGEST_COPY
                                    : 3 + read_number(inflater, symbol - END_OF_BLOCK - 1, 4);
        const unsigned distance = 1 + read_number(inflater, read_symbol(inflater, &distances), 2);
        assert(distance <= inflater->written);
        for (unsigned i = 0; i < length; i++)
            write_byte(inflater, inflater->output[inflater->written - distance]);
    }
}

static void read_stored_block(struct inflater *inflater)
{
    inflater->bit = (inflater->bit + 7) / 8 * 8;
    const unsigned length = read_bits(inflater, 16);
    inflater->bit += 16; /* its complement */
    for (unsigned i = 0; i < length; i++)
        write_byte(inflater, read_bits(inflater, 8));
}

static void read_fixed_block(struct inflater *inflater)
{
    uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
    memset(lengths, 8, LITERAL_SYMBOLS);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
    memset(lengths + LITERAL_SYMBOLS, 5, DISTANCE_SYMBOLS);
    read_symbols(inflater, lengths, LITERAL_SYMBOLS, DISTANCE_SYMBOLS);
}

/* The block's two codes come first, as lengths that are themselves in a third code. */
static void read_dynamic_block(struct inflater *inflater)
{
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    const unsigned literal_count = 257 + read_bits(inflater, 5);
    const unsigned distance_count = 1 + read_bits(inflater, 5);
    const unsigned given = 4 + read_bits(inflater, 4);
    uint8_t third_lengths[ARRAY_LENGTH(order)] = {0};
    for (unsigned i = 0; i < given; i++)
        third_lengths[order[i]] = (uint8_t)read_bits(inflater, 3);
    const struct code third = code_of(third_lengths, ARRAY_LENGTH(order));

    uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS] = {0};
    for (unsigned known = 0; known < literal_count + distance_count;) {
        const unsigned symbol = read_symbol(inflater, &third);
        if (symbol == MANY_ZEROS) {
            known += 11 + read_bits(inflater, 7);
        } else if (symbol == FEW_ZEROS) {
            known += 3 + read_bits(inflater, 3);
        } else if (symbol == REPEAT_LENGTH) {
            const unsigned count = 3 + read_bits(inflater, 2);
            assert(known > 0 && known + count <= sizeof lengths);
            memset(lengths + known, lengths[known - 1], count);
            known += count;
        } else {
            lengths[known++] = (uint8_t)symbol;
        }
    }
    read_symbols(inflater, lengths, literal_count, distance_count);
}

void inflate_embedded(const void *stream, void *output, size_t bytes)
{
    struct inflater inflater = {.stream = stream, .output = output, .bytes = bytes};
    for (bool last = false; !last;) {
        last = read_bits(&inflater, 1);
        const unsigned kind = read_bits(&inflater, 2);
        assert(kind <= BLOCK_DYNAMIC);
        if (kind == BLOCK_STORED)
            read_stored_block(&inflater);
        else if (kind == BLOCK_FIXED)
            read_fixed_block(&inflater);
        else
            read_dynamic_block(&inflater);
    }
    assert(inflater.written == bytes);
}
