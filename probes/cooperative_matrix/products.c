#include "probes/cooperative_matrix/products.h"

#include "probes/numeric/operations.h"

#include <math.h>
#include <string.h>

enum { STEPS = 2 };

/* Vulkan leaves the precision inside a product to the driver. Whole numbers up to this fit even in
 * a 16-bit float, in any order. */
enum { MOST_EXACT = 2048 };

/* Even so, AMD's RDNA 3 gets the last bits of such sums wrong where a term is negative. A term that
 * is missing or misplaced changes a sum by a whole number. */
#define ALLOWED_ERROR 0.25

static const struct gpu_number_format *format_of(const struct products *products,
                                                 enum gpu_operand operand)
{
    return &gpu_number_formats[products->shape->types[operand]];
}

/* The largest whole number below which the type has no holes. */
static int64_t largest_whole(const struct gpu_number_format *format)
{
    if (format->fraction_bits)
        return MINIMUM((int64_t)2 << format->fraction_bits, MOST_EXACT);
    return ((int64_t)1 << (8 * format->bytes - format->is_signed)) - 1;
}

/* Integers may wrap or saturate as they are added to C, but not before. Floats must never round. */
static bool choose_values(struct products *products)
{
    const struct gpu_number_format *sum = format_of(products, GPU_C);
    const bool is_float = sum->fraction_bits != 0;
    const int64_t limit = largest_whole(sum), room = is_float ? limit * 3 / 4 / STEPS : limit;
    const int64_t factor = (int64_t)sqrt((double)room / products->shape->k);
    for (enum gpu_operand operand = GPU_A; operand < GPU_OPERANDS; operand++) {
        const struct gpu_number_format *format = format_of(products, operand);
        const int64_t whole = largest_whole(format);
        const int64_t allowed = operand != GPU_C ? factor : is_float ? limit / 4 : limit + 1;
        const bool may_be_negative =
            format->is_signed && (sum->is_signed || !products->shape->saturating);
        products->most[operand] = MINIMUM(whole, allowed);
        products->least[operand] =
            may_be_negative ? -MINIMUM(whole + !format->fraction_bits, allowed) : 0;
    }
    return factor > 0;
}

bool products_plan(struct products *products, const struct gpu_matrix_shape *shape,
                   uint32_t shared_bytes)
{
    *products = (struct products){.shape = shape, .push.steps = STEPS};
    uint32_t tile_bytes = 0;
    for (enum gpu_operand operand = GPU_A; operand < GPU_OPERANDS; operand++) {
        const uint32_t rows = shape_rows(shape, operand), columns = shape_columns(shape, operand);
        struct placement *placement = &products->push.placements[operand];
        placement->gap = shape_gap(shape, operand);
        placement->strides[0] = shape_stride(shape, operand, columns);
        placement->strides[1] = shape_stride(shape, operand, rows);
        products->slots[operand] =
            placement->gap + MAXIMUM(rows * placement->strides[0], columns * placement->strides[1]);
        tile_bytes += products->slots[operand] * format_of(products, operand)->bytes;
    }
    products->tiles = MINIMUM(shared_bytes / tile_bytes, MOST_TILES);

    uint32_t bytes = 0;
    for (enum gpu_operand operand = GPU_A; operand < GPU_OPERANDS; operand++) {
        const uint32_t number_bytes = format_of(products, operand)->bytes;
        products->push.placements[operand].first = bytes / number_bytes;
        bytes += 2 * products->tiles * products->slots[operand] * number_bytes;
    }
    products->input_words = bytes / sizeof(u32);
    products->output_words = (size_t)CASES * products->tiles * products->slots[GPU_C] *
                             format_of(products, GPU_C)->bytes / sizeof(u32);
    return products->tiles && choose_values(products);
}

struct element {
    uint32_t tile, row, column;
};

/* Counted from the first slot of a layout. */
static size_t offset_of(const struct products *products, enum gpu_operand operand, uint32_t layout,
                        struct element element)
{
    const struct placement *placement = &products->push.placements[operand];
    const uint32_t line = layout ? element.column : element.row;
    return element.tile * products->slots[operand] + placement->gap +
           line * placement->strides[layout] + (layout ? element.row : element.column);
}

static size_t input_index(const struct products *products, enum gpu_operand operand,
                          uint32_t layout, struct element element)
{
    return products->push.placements[operand].first +
           layout * products->tiles * products->slots[operand] +
           offset_of(products, operand, layout, element);
}

static uint32_t element_count(const struct products *products, enum gpu_operand operand)
{
    return products->tiles * shape_rows(products->shape, operand) *
           shape_columns(products->shape, operand);
}

/* Tile by tile, and row by row. */
static struct element element_at(const struct products *products, enum gpu_operand operand,
                                 uint32_t index)
{
    const uint32_t rows = shape_rows(products->shape, operand);
    const uint32_t columns = shape_columns(products->shape, operand);
    return (struct element){index / columns / rows, index / columns % rows, index % columns};
}

static int64_t draw_between(struct random *random, int64_t least, int64_t most)
{
    enum { EXTREME_ODDS = 8 };
    const uint32_t kind = random_below(random, EXTREME_ODDS);
    return kind == 0 ? least : kind == 1 ? most : least + random_next(random) % (most - least + 1);
}

/* The gaps get the sentinel, since a result that goes through shared memory keeps those of C. */
void products_draw(const void *subject, struct random *random, uint32_t *input)
{
    const struct products *products = subject;
    for (size_t i = 0; i < products->input_words; i++)
        input[i] = GPU_SENTINEL;
    for (enum gpu_operand operand = GPU_A; operand < GPU_OPERANDS; operand++) {
        const enum gpu_number type = products->shape->types[operand];
        for (uint32_t i = 0; i < element_count(products, operand); i++) {
            const uint32_t bits =
                number_encode(type, (double)draw_between(random, products->least[operand],
                                                         products->most[operand]));
            const struct element element = element_at(products, operand, i);
            for (uint32_t layout = 0; layout < 2; layout++)
                number_store(type, input, input_index(products, operand, layout, element), bits);
        }
    }
}

static const double *read_operand(const struct products *products, enum gpu_operand operand,
                                  const uint32_t *input, struct arena *arena)
{
    const enum gpu_number type = products->shape->types[operand];
    double *values = arena_alloc(arena, element_count(products, operand), sizeof *values);
    for (uint32_t i = 0; i < element_count(products, operand); i++) {
        const size_t index = input_index(products, operand, 0, element_at(products, operand, i));
        values[i] = number_decode(type, number_load(type, input, index));
    }
    return values;
}

static const double *multiply(const struct products *products, const uint32_t *input,
                              struct arena *arena)
{
    const struct gpu_matrix_shape *shape = products->shape;
    const double *a = read_operand(products, GPU_A, input, arena);
    const double *b = read_operand(products, GPU_B, input, arena);
    double *product = arena_alloc(arena, element_count(products, GPU_C), sizeof *product);
    for (size_t row = 0; row < (size_t)products->tiles * shape->m; row++)
        for (size_t k = 0; k < shape->k; k++)
            for (size_t column = 0; column < shape->n; column++)
                product[row * shape->n + column] +=
                    a[row * shape->k + k] * b[(row / shape->m * shape->k + k) * shape->n + column];
    return product;
}

/* Every step adds the same product, so saturating once gives the same as saturating at each. */
static uint32_t expected_bits(const struct products *products, double product, double start)
{
    double sum = start + STEPS * product;
    if (products->shape->saturating)
        sum = CLAMP(sum, (double)products->least[GPU_C], (double)products->most[GPU_C]);
    return number_encode(products->shape->types[GPU_C], sum);
}

static const char *case_words(uint32_t case_index, struct arena *arena)
{
    static const char *const layouts[] = {"rows", "columns"};
    const char *source = case_index == FROM_WORDS                   ? "from a buffer of uvec4"
                         : case_index >= C_OF_ZEROS                 ? "with C made from a scalar"
                         : case_index / LAYOUT_CASES == FROM_SHARED ? "from shared memory"
                                                                    : "from a buffer";
    return arena_format(arena, "%s, A and C by %s and B by %s", source,
                        layouts[layout_of(case_index, GPU_A)],
                        layouts[layout_of(case_index, GPU_B)]);
}

/* What the host knows of one run. */
struct answers {
    const double *product, *c;
    uint32_t *expected; /* room for the slots of one case */
};

static void expect_case(const struct products *products, const struct answers *answers,
                        uint32_t case_index)
{
    const enum gpu_number type = products->shape->types[GPU_C];
    const uint32_t layout = layout_of(case_index, GPU_C);
    const uint32_t tile_elements = products->shape->m * products->shape->n;
    for (size_t i = 0; i < products->output_words / CASES; i++)
        answers->expected[i] = GPU_SENTINEL;
    for (uint32_t i = 0; i < element_count(products, GPU_C); i++) {
        const double start = case_index == C_OF_ZEROS        ? 0
                             : case_index == C_OF_ONE_NUMBER ? answers->c[i - i % tile_elements]
                                                             : answers->c[i];
        number_store(type, answers->expected,
                     offset_of(products, GPU_C, layout, element_at(products, GPU_C, i)),
                     expected_bits(products, answers->product[i], start));
    }
}

static const char *place_words(const struct products *products, uint32_t layout, uint32_t index,
                               struct arena *arena)
{
    for (uint32_t i = 0; i < element_count(products, GPU_C); i++) {
        const struct element element = element_at(products, GPU_C, i);
        if (offset_of(products, GPU_C, layout, element) == index)
            return arena_format(arena, "row %u, column %u of tile %u", element.row, element.column,
                                element.tile);
    }
    return "a gap beside the result";
}

static const char *compare_case(const struct products *products, uint32_t case_index,
                                const uint32_t *expected, const uint32_t *found,
                                struct arena *arena)
{
    const enum gpu_number type = products->shape->types[GPU_C];
    if (memcmp(expected, found, products->output_words / CASES * sizeof *found) == 0)
        return NULL;
    for (uint32_t i = 0; i < products->tiles * products->slots[GPU_C]; i++) {
        const double wanted = number_decode(type, number_load(type, expected, i));
        const double value = number_decode(type, number_load(type, found, i));
        if (isnan(value) || fabs(value - wanted) > ALLOWED_ERROR)
            return arena_format(arena, "%s: %s was %s", case_words(case_index, arena),
                                place_words(products, layout_of(case_index, GPU_C), i, arena),
                                mismatch_words(value, range_exact(wanted), arena));
    }
    return NULL;
}

const char *products_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                           struct arena *arena)
{
    const struct products *products = subject;
    const size_t words = products->output_words / CASES;
    struct arena scratch = {0};
    const struct answers answers = {
        .product = multiply(products, input, &scratch),
        .c = read_operand(products, GPU_C, input, &scratch),
        .expected = arena_alloc(&scratch, words, sizeof *answers.expected),
    };
    const char *first = NULL;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < CASES; i++) {
        expect_case(products, &answers, i);
        const char *fault = compare_case(products, i, answers.expected, output + i * words, arena);
        first = first ? first : fault;
        wrong += fault != NULL;
    }
    arena_finish(&scratch);
    return first ? arena_format(arena, "%s; %u of %u cases were wrong", first, wrong, CASES) : NULL;
}
