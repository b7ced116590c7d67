#include "gpu/vulkan/retype.h"

#include "base/alloc.h"

#include <string.h>

/* These numbers are SPIR-V's. */
enum { HEADER_WORDS = 5, BOUND_WORD = 3 };
enum {
    OP_EXTENSION = 10,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_LOAD = 61,
    OP_DECORATE = 71,
    OP_COMPOSITE_EXTRACT = 81,
    OP_TYPE_MATRIX = 4456,
    OP_MATRIX_MUL_ADD = 4459,
};
enum {
    FLOAT16 = 9,
    INT16 = 22,
    INT8 = 39,
    FLOAT8 = 4212,
    FLOAT8_MATRIX = 4213,
    STORAGE_16 = 4433,
    STORAGE_8 = 4448,
    BFLOAT16 = 5116,
    BFLOAT16_MATRIX = 5118,
};
enum { ARRAY_STRIDE = 6, RESULT_SIGNED = 8, SATURATING = 16 };
enum { ENCODING_BFLOAT16 = 0, ENCODING_E4M3 = 4214, ENCODING_E5M2 = 4215 };

/* More than all that is added to a kernel, apart from one word for each product. */
enum { ADDED_WORDS = 128 };

static const struct {
    uint32_t opcode, bits;
} stand_ins[GPU_OPERANDS] = {{OP_TYPE_FLOAT, 16}, {OP_TYPE_INT, 16}, {OP_TYPE_FLOAT, 32}};

static const struct spelling {
    uint32_t opcode, operand_count, operands[2]; /* of its declaration, after the result's ID */
    uint32_t capabilities[3];
    const char *extensions[2];
} spellings[] = {
    [GPU_F16] = {OP_TYPE_FLOAT, 1, {16}, {STORAGE_16, FLOAT16}, {NULL}},
    [GPU_F32] = {OP_TYPE_FLOAT, 1, {32}, {0}, {NULL}},
    [GPU_BF16] = {OP_TYPE_FLOAT,
                  2,
                  {16, ENCODING_BFLOAT16},
                  {STORAGE_16, BFLOAT16, BFLOAT16_MATRIX},
                  {"SPV_KHR_bfloat16"}},
    [GPU_E4M3] = {OP_TYPE_FLOAT,
                  2,
                  {8, ENCODING_E4M3},
                  {STORAGE_8, FLOAT8, FLOAT8_MATRIX},
                  {"SPV_KHR_8bit_storage", "SPV_EXT_float8"}},
    [GPU_E5M2] = {OP_TYPE_FLOAT,
                  2,
                  {8, ENCODING_E5M2},
                  {STORAGE_8, FLOAT8, FLOAT8_MATRIX},
                  {"SPV_KHR_8bit_storage", "SPV_EXT_float8"}},
    [GPU_S8] = {OP_TYPE_INT, 2, {8, 1}, {STORAGE_8, INT8}, {"SPV_KHR_8bit_storage"}},
    [GPU_S32] = {OP_TYPE_INT, 2, {32, 1}, {0}, {NULL}},
    [GPU_U8] = {OP_TYPE_INT, 2, {8, 0}, {STORAGE_8, INT8}, {"SPV_KHR_8bit_storage"}},
    [GPU_U32] = {OP_TYPE_INT, 2, {32, 0}, {0}, {NULL}},
};

struct rewrite {
    const struct gpu_matrix_shape *shape;
    uint32_t *words;
    size_t count;
    uint32_t type_ids[ARRAY_LENGTH(spellings)]; /* zero for a type that the shape does not use */
    uint32_t *replacements;                     /* by ID: a stand-in's real type */
    uint32_t *element_bytes;                    /* by ID: of a stand-in, or an array of one */
    bool has_extensions;
};

static uint32_t opcode_of(const uint32_t *instruction)
{
    return *instruction & 0xffff;
}

static uint32_t length_of(const uint32_t *instruction)
{
    return *instruction >> 16;
}

/* Gives the new instruction, whose operands are zero. */
static uint32_t *add(struct rewrite *rewrite, uint32_t opcode, size_t operands)
{
    uint32_t *instruction = rewrite->words + rewrite->count;
    *instruction = (uint32_t)(1 + operands) << 16 | opcode;
    rewrite->count += 1 + operands;
    return instruction;
}

/* A type may be declared only once, so one that the kernel already has keeps its ID. */
static uint32_t declared_id(const uint32_t *first, const uint32_t *end,
                            const struct spelling *spelling)
{
    for (const uint32_t *at = first; at < end; at += length_of(at))
        if (opcode_of(at) == OP_TYPE_INT && spelling->opcode == OP_TYPE_INT &&
            memcmp(at + 2, spelling->operands, sizeof spelling->operands) == 0)
            return at[1];
    return 0;
}

static void choose_ids(struct rewrite *rewrite, const uint32_t *first, const uint32_t *end)
{
    for (size_t i = 0; i < GPU_OPERANDS; i++) {
        const enum gpu_number type = rewrite->shape->types[i];
        uint32_t *id = &rewrite->type_ids[type];
        if (!*id)
            *id = declared_id(first, end, &spellings[type]);
        if (!*id)
            *id = rewrite->words[BOUND_WORD]++;
    }
}

static void note_stand_in(struct rewrite *rewrite, const uint32_t *at)
{
    if (opcode_of(at) == OP_TYPE_RUNTIME_ARRAY && rewrite->replacements[at[2]])
        rewrite->element_bytes[at[1]] = rewrite->element_bytes[at[2]];
    for (size_t i = 0; i < GPU_OPERANDS; i++) {
        if (opcode_of(at) != stand_ins[i].opcode || at[2] != stand_ins[i].bits)
            continue;
        rewrite->replacements[at[1]] = rewrite->type_ids[rewrite->shape->types[i]];
        rewrite->element_bytes[at[1]] = gpu_number_formats[rewrite->shape->types[i]].bytes;
    }
}

static void add_capabilities(struct rewrite *rewrite, const struct spelling *spelling, uint32_t id)
{
    (void)id;
    for (size_t i = 0; i < ARRAY_LENGTH(spelling->capabilities) && spelling->capabilities[i]; i++)
        add(rewrite, OP_CAPABILITY, 1)[1] = spelling->capabilities[i];
}

static void add_extensions(struct rewrite *rewrite, const struct spelling *spelling, uint32_t id)
{
    (void)id;
    for (size_t i = 0; i < ARRAY_LENGTH(spelling->extensions) && spelling->extensions[i]; i++) {
        const size_t length = strlen(spelling->extensions[i]);
        memcpy(add(rewrite, OP_EXTENSION, length / 4 + 1) + 1, spelling->extensions[i], length);
    }
}

static void add_declaration(struct rewrite *rewrite, const struct spelling *spelling, uint32_t id)
{
    uint32_t *declaration = add(rewrite, spelling->opcode, 1 + spelling->operand_count);
    declaration[1] = id;
    memcpy(declaration + 2, spelling->operands, spelling->operand_count * sizeof id);
}

static void for_each_type(struct rewrite *rewrite,
                          void (*action)(struct rewrite *, const struct spelling *, uint32_t id))
{
    for (size_t type = 0; type < ARRAY_LENGTH(spellings); type++)
        if (rewrite->type_ids[type])
            action(rewrite, &spellings[type], rewrite->type_ids[type]);
}

static bool is_replaced(const struct rewrite *rewrite, const uint32_t *at)
{
    if (opcode_of(at) == OP_CAPABILITY)
        return at[1] == FLOAT16 || at[1] == INT16 || at[1] == STORAGE_16;
    if (opcode_of(at) != OP_TYPE_INT && opcode_of(at) != OP_TYPE_FLOAT)
        return false;
    for (size_t type = 0; type < ARRAY_LENGTH(spellings); type++)
        if (rewrite->type_ids[type] == at[1])
            return true;
    return rewrite->replacements[at[1]] != 0;
}

/* Which word of an instruction may name a stand-in; zero if none. */
static size_t type_word(uint32_t opcode)
{
    switch (opcode) {
    case OP_CONSTANT:
    case OP_LOAD:
    case OP_COMPOSITE_EXTRACT:
        return 1;
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY:
    case OP_TYPE_MATRIX:
        return 2;
    case OP_TYPE_POINTER:
        return 3;
    default:
        return 0;
    }
}

/* The lowest flags say which of A, B and C are signed integers. */
static uint32_t product_flags(const struct gpu_matrix_shape *shape)
{
    uint32_t flags = shape->saturating ? SATURATING : 0;
    for (uint32_t i = 0; i < GPU_OPERANDS; i++) {
        const struct gpu_number_format *format = &gpu_number_formats[shape->types[i]];
        if (format->is_signed && !format->fraction_bits)
            flags |= 1U << i | (i == GPU_C ? RESULT_SIGNED : 0);
    }
    return flags;
}

static void copy(struct rewrite *rewrite, const uint32_t *at)
{
    enum { PRODUCT_OPERANDS = 6 };
    const uint32_t opcode = opcode_of(at), operands = length_of(at) - 1;
    uint32_t *copied =
        add(rewrite, opcode, opcode == OP_MATRIX_MUL_ADD ? PRODUCT_OPERANDS : operands);
    memcpy(copied + 1, at + 1, operands * sizeof *at);
    const size_t word = type_word(opcode);
    if (word && rewrite->replacements[at[word]])
        copied[word] = rewrite->replacements[at[word]];
    if (opcode == OP_DECORATE && at[2] == ARRAY_STRIDE && rewrite->element_bytes[at[1]])
        copied[3] = rewrite->element_bytes[at[1]];
    if (opcode == OP_MATRIX_MUL_ADD)
        copied[PRODUCT_OPERANDS] = product_flags(rewrite->shape);
}

uint32_t *vulkan_retype(const struct gpu_code *code, const struct gpu_matrix_shape *shape,
                        size_t *bytes)
{
    uint32_t *words = gpu_code_words(code);
    const size_t count = code->bytes / sizeof *words, ids = words[BOUND_WORD];
    const uint32_t *first = words + HEADER_WORDS, *end = words + count;
    struct rewrite rewrite = {
        .shape = shape,
        .words = alloc_zeroed(2 * count + ADDED_WORDS, sizeof *rewrite.words),
        .count = HEADER_WORDS,
        .replacements = alloc_zeroed(ids, sizeof *rewrite.replacements),
        .element_bytes = alloc_zeroed(ids, sizeof *rewrite.element_bytes),
    };
    memcpy(rewrite.words, words, HEADER_WORDS * sizeof *rewrite.words);
    choose_ids(&rewrite, first, end);
    for (const uint32_t *at = first; at < end; at += length_of(at))
        note_stand_in(&rewrite, at);

    for_each_type(&rewrite, add_capabilities);
    for (const uint32_t *at = first; at < end; at += length_of(at)) {
        if (opcode_of(at) != OP_CAPABILITY && !rewrite.has_extensions) {
            for_each_type(&rewrite, add_extensions);
            rewrite.has_extensions = true;
        }
        if (opcode_of(at) == OP_TYPE_VOID) /* which glslang declares first */
            for_each_type(&rewrite, add_declaration);
        if (!is_replaced(&rewrite, at))
            copy(&rewrite, at);
    }
    alloc_free(words);
    alloc_free(rewrite.replacements);
    alloc_free(rewrite.element_bytes);
    *bytes = rewrite.count * sizeof *rewrite.words;
    return rewrite.words;
}
