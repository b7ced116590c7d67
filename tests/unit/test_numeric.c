#include "unit.h"

#include "probes/cooperative_matrix/products.h"
#include "probes/float16/reference.h"

static const struct {
    enum gpu_number type;
    uint32_t bits;
    double value;
} encodings[] = {
    {GPU_F16, 0x3c00, 1},
    {GPU_F16, 0xfbff, -65504},
    {GPU_F16, 0x0400, 0x1p-14},
    {GPU_BF16, 0xc049, -3.140625},
    {GPU_F32, 0x3dc00000, 0.09375},
    {GPU_E4M3, 0x7e, 448},
    {GPU_E5M2, 0x7b, 57344},
    {GPU_S8, 0x80, -128},
    {GPU_U8, 0xff, 255},
    {GPU_S32, 0x80000000, INT32_MIN},
    {GPU_U32, 0xffffffff, UINT32_MAX},
};

START_TEST(numbers_have_their_published_encodings)
{
    ck_assert_uint_eq(number_encode(encodings[_i].type, encodings[_i].value), encodings[_i].bits);
    ck_assert_double_eq(number_decode(encodings[_i].type, encodings[_i].bits), encodings[_i].value);
}
END_TEST

START_TEST(either_neighbour_is_a_legal_rounding_and_no_other)
{
    const struct range range = range_rounded(GPU_F16, -2049);
    ck_assert(range_has(range, -2048) && range_has(range, -2050));
    ck_assert(!range_has(range, -2047) && !range_has(range, -2052));
    ck_assert(!range_has(range, number_decode(GPU_F16, 0xfc00)));
    ck_assert(!range_has(range_rounded(GPU_F16, 2048), 2050));
}
END_TEST

/* A driver that always rounds towards zero is as right as one that rounds to nearest. */
START_TEST(conversions_may_truncate)
{
    const enum gpu_number type = _i ? GPU_BF16 : GPU_F16;
    static uint32_t input[CONVERSION_WORDS], output[CONVERSION_WORDS];
    struct arena arena = {0};
    conversions_draw(&type, &(struct random){test_seed()}, input);
    for (size_t i = 0; i < VECTORS(1); i++) {
        number_store(type, output + VECTORS(1), i,
                     number_encode(type, number_decode(GPU_F32, input[i])));
        output[i] =
            number_encode(GPU_F32, number_decode(type, number_load(type, input + VECTORS(1), i)));
    }
    ck_assert_pstr_eq(conversions_judge(&type, input, output, &arena), NULL);
    output[VECTORS(1)] ^= 4;
    ck_assert_ptr_nonnull(conversions_judge(&type, input, output, &arena));
    arena_finish(&arena);
}
END_TEST

/* A product of matrices as SPIR-V defines it, of the slots that one case of the kernel reads. */
static double element(const struct products *products, const uint32_t *input, uint32_t case_index,
                      enum gpu_operand operand, uint32_t tile, uint32_t row, uint32_t column)
{
    const struct placement *placement = &products->push.placements[operand];
    const uint32_t layout = layout_of(case_index, operand), stride = placement->strides[layout];
    const uint32_t index = placement->first + placement->gap +
                           (layout * products->tiles + tile) * products->slots[operand] +
                           (layout ? column * stride + row : row * stride + column);
    const enum gpu_number type = products->shape->types[operand];
    return number_decode(type, number_load(type, input, index));
}

static double result(const struct products *products, const uint32_t *input, uint32_t case_index,
                     uint32_t tile, uint32_t row, uint32_t column, bool saturates)
{
    const enum gpu_number type = products->shape->types[GPU_C];
    const bool first = case_index == C_OF_ONE_NUMBER;
    double sum = case_index == C_OF_ZEROS ? 0
                                          : element(products, input, case_index, GPU_C, tile,
                                                    first ? 0 : row, first ? 0 : column);
    for (uint32_t step = 0; step < products->push.steps; step++) {
        for (uint32_t k = 0; k < products->shape->k; k++)
            sum += element(products, input, case_index, GPU_A, tile, row, k) *
                   element(products, input, case_index, GPU_B, tile, k, column);
        if (saturates)
            sum = type == GPU_S32 ? CLAMP(sum, INT32_MIN, INT32_MAX) : CLAMP(sum, 0, UINT32_MAX);
    }
    if (gpu_number_formats[type].fraction_bits)
        ck_assert_double_eq(number_decode(type, number_encode(type, sum)), sum);
    return sum;
}

/* `error` is added to each result, and must be zero unless those are 32-bit floats. */
static bool is_judged_right(const struct gpu_matrix_shape *shape, bool saturates, double error)
{
    struct products products;
    struct arena arena = {0};
    ck_assert(products_plan(&products, shape, 4096));
    uint32_t *input = arena_alloc(&arena, products.input_words, sizeof *input);
    uint32_t *output = arena_alloc(&arena, products.output_words, sizeof *output);
    products_draw(&products, &(struct random){test_seed()}, input);
    for (size_t i = 0; i < products.output_words; i++)
        output[i] = GPU_SENTINEL;
    const struct placement *placement = &products.push.placements[GPU_C];
    for (uint32_t slot = 0; slot < CASES * products.tiles; slot++) {
        const uint32_t case_index = slot / products.tiles, layout = layout_of(case_index, GPU_C);
        for (uint32_t i = 0; i < shape->m * shape->n; i++) {
            const uint32_t row = i / shape->n, column = i % shape->n;
            const uint32_t offset = layout ? column * placement->strides[1] + row
                                           : row * placement->strides[0] + column;
            const double sum =
                result(&products, input, case_index, slot % products.tiles, row, column, saturates);
            number_store(shape->types[GPU_C], output,
                         slot * products.slots[GPU_C] + placement->gap + offset,
                         number_encode(shape->types[GPU_C], sum + error));
        }
    }
    const bool right = !products_judge(&products, input, output, &arena);
    arena_finish(&arena);
    return right;
}

/* No driver that the tests run on has these. */
static const struct gpu_matrix_shape shapes[] = {
    {8, 4, 16, {GPU_BF16, GPU_BF16, GPU_BF16}, false},
    {8, 4, 32, {GPU_E4M3, GPU_E5M2, GPU_F16}, false},
    {4, 4, 4, {GPU_F32, GPU_F32, GPU_F32}, false},
    {8, 4, 32, {GPU_U8, GPU_S8, GPU_S32}, false},
    {8, 4, 32, {GPU_S8, GPU_S8, GPU_S32}, true},
    {8, 4, 32, {GPU_U8, GPU_U8, GPU_U32}, true},
};

START_TEST(matrices_must_be_exact_and_wrap_or_saturate_as_advertised)
{
    const struct gpu_matrix_shape *shape = &shapes[_i];
    ck_assert(is_judged_right(shape, shape->saturating, 0));
    if (!gpu_number_formats[shape->types[GPU_C]].fraction_bits)
        ck_assert(!is_judged_right(shape, !shape->saturating, 0));
}
END_TEST

START_TEST(a_sum_of_floats_may_be_out_in_its_last_bits)
{
    const struct gpu_matrix_shape shape = {16, 16, 16, {GPU_F16, GPU_F16, GPU_F32}, false};
    ck_assert(is_judged_right(&shape, false, -0x1p-10));
    ck_assert(!is_judged_right(&shape, false, 1));
    for (uint32_t whole = 1; whole <= 2048; whole++) {
        ck_assert_uint_eq(whole_sum(whole), whole);
        for (int quarters = -1; quarters <= 1; quarters++)
            ck_assert_uint_eq(whole_sum(number_encode(GPU_F32, whole + quarters / 4.0)), whole);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, numbers_have_their_published_encodings, 0, ARRAY_LENGTH(encodings));
    tcase_add_test(tests, either_neighbour_is_a_legal_rounding_and_no_other);
    tcase_add_loop_test(tests, conversions_may_truncate, 0, 2);
    tcase_add_loop_test(tests, matrices_must_be_exact_and_wrap_or_saturate_as_advertised, 0,
                        ARRAY_LENGTH(shapes));
    tcase_add_test(tests, a_sum_of_floats_may_be_out_in_its_last_bits);
}
