#include "probes/cooperative_matrix/throughput.h"

#include "probes/numeric/number.h"
#include "probes/numeric/rate.h"

#include "cooperative_matrix/rate.comp.h"

/* Each lane holds about so many elements of the sums, which leaves room in its registers. */
enum { LANE_ELEMENTS = 64, MOST_SUMS = 8 };

enum { FEWEST_ROUNDS = 32 };

struct workpiece {
    const struct gpu_matrix_shape *shape;
    uint32_t sums, steps, b_stride;
    struct {
        u32 first_b, first_c, ring_mask;
    } push;
    size_t words;
    uint32_t checksums[RING]; /* of a subgroup's sums, by its place in the ring */
};

static uint32_t bytes_of(const struct gpu_matrix_shape *shape, enum gpu_operand operand)
{
    return gpu_number_formats[shape->types[operand]].bytes;
}

static struct workpiece plan(const struct probe *probe, const struct gpu_matrix_shape *shape)
{
    const uint32_t fitting = LANE_ELEMENTS * probe->limits->subgroup_size / (shape->m * shape->n);
    struct workpiece piece = {
        .shape = shape,
        .sums = probe->on_cpu ? 2 : CLAMP(fitting, 1, MOST_SUMS),
        .steps = probe->on_cpu ? 1 : 9, /* odd, so that rounds end all round the ring */
        .b_stride = shape_stride(shape, GPU_B, shape->k),
    };
    const uint32_t a_bytes = piece.sums * shape->m * shape->k * bytes_of(shape, GPU_A);
    const uint32_t b_bytes = RING * shape->n * piece.b_stride * bytes_of(shape, GPU_B);
    piece.push.first_b = a_bytes / bytes_of(shape, GPU_B);
    piece.push.first_c = (a_bytes + b_bytes) / bytes_of(shape, GPU_C);
    piece.push.ring_mask = RING - 1;
    piece.words = piece.push.first_c + 1;
    return piece;
}

static uint32_t volume(const struct gpu_matrix_shape *shape)
{
    return shape ? shape->m * shape->n * shape->k : 0;
}

const struct gpu_matrix_shape *throughput_shape(const struct probe *probe, enum gpu_number type)
{
    const struct gpu_numerics *numeric = &probe->features->numeric;
    const enum gpu_number sum = gpu_number_formats[type].fraction_bits ? GPU_F32 : GPU_S32;
    const struct gpu_matrix_shape *best = NULL;
    for (uint32_t i = 0; i < numeric->shape_count; i++) {
        const struct gpu_matrix_shape *shape = &numeric->shapes[i];
        const uint32_t ring_bytes =
            RING * shape->n * shape_stride(shape, GPU_B, shape->k) * bytes_of(shape, GPU_B);
        if (shape->types[GPU_A] == type && shape->types[GPU_B] == type &&
            shape->types[GPU_C] == sum && ring_bytes <= probe->limits->max_shared_bytes &&
            (volume(shape) > volume(best) || (volume(shape) == volume(best) && !shape->saturating)))
            best = shape;
    }
    return best;
}

static struct gpu_kernel_params kernel_params(const struct probe *probe,
                                              const struct workpiece *piece)
{
    struct gpu_kernel_params params =
        shape_kernel(probe, &cooperative_matrix_rate_code, piece->shape);
    params.constants[SHAPE_CONSTANTS] = piece->sums;
    params.constants[SHAPE_CONSTANTS + 1] = piece->steps;
    params.constants[SHAPE_CONSTANTS + 2] = piece->b_stride;
    return params;
}

void throughput_prepare(struct probe *probe, const struct gpu_matrix_shape *shape)
{
    const struct workpiece piece = plan(probe, shape);
    const struct gpu_kernel_params params = kernel_params(probe, &piece);
    gpu_kernel(probe->gpu, &params);
}

/* No zeros, on which a matrix unit draws less power and may run faster than on real data. */
static int *draw_signs(struct probe *probe, size_t count)
{
    int *signs = arena_alloc(&probe->arena, count, sizeof *signs);
    for (size_t i = 0; i < count; i++)
        signs[i] = random_below(&probe->random, 2) ? 1 : -1;
    return signs;
}

/* Every sum starts high enough to stay positive, as whole_sum() needs. */
static int first_sum(const struct gpu_matrix_shape *shape)
{
    return (int)(RING / 2 * shape->k + 1);
}

static void note_checksums(struct workpiece *piece, const int *a, const int *ring)
{
    const struct gpu_matrix_shape *shape = piece->shape;
    for (size_t row = 0; row < (size_t)piece->sums * shape->m; row++) {
        for (size_t column = 0; column < shape->n; column++) {
            int sum = first_sum(shape);
            for (size_t place = 0; place < RING; place++) {
                piece->checksums[place] += folded((u32)sum);
                for (size_t k = 0; k < shape->k; k++)
                    sum += a[row * shape->k + k] *
                           ring[(place * shape->n + column) * piece->b_stride + k];
            }
        }
    }
}

static struct gpu_buffer *make_operands(struct probe *probe, struct workpiece *piece)
{
    const struct gpu_matrix_shape *shape = piece->shape;
    const enum gpu_number type = shape->types[GPU_A];
    const size_t ring_count = (size_t)RING * shape->n * piece->b_stride;
    const int *a = draw_signs(probe, piece->push.first_b);
    int *ring = draw_signs(probe, ring_count);
    for (size_t i = 0; i < ring_count / 2; i++)
        ring[ring_count / 2 + i] = -ring[i];
    note_checksums(piece, a, ring);

    uint32_t *words = arena_alloc(&probe->arena, piece->words, sizeof *words);
    for (size_t i = 0; i < piece->push.first_b; i++)
        number_store(type, words, i, number_encode(type, a[i]));
    for (size_t i = 0; i < ring_count; i++)
        number_store(type, words, piece->push.first_b + i, number_encode(type, ring[i]));
    words[piece->push.first_c] = number_encode(shape->types[GPU_C], first_sum(shape));
    struct gpu_buffer *buffer = gpu_buffer(probe->gpu, piece->words);
    gpu_write(probe->gpu, buffer, 0, piece->words, words);
    return buffer;
}

static uint32_t checksum(void *context, uint32_t rounds)
{
    const struct workpiece *piece = context;
    return MOST_TILES * (advance_by(0, rounds) + piece->checksums[rounds * piece->steps % RING]);
}

struct trait throughput_measure(struct probe *probe, const struct gpu_matrix_shape *shape)
{
    struct workpiece piece = plan(probe, shape);
    const struct rate rate = {
        .kernel = kernel_params(probe, &piece),
        .operands = make_operands(probe, &piece),
        GPU_PUSH(piece.push),
        .operations = 2.0 * volume(shape) * piece.sums * piece.steps * MOST_TILES,
        .iterations = MOST_TILES * piece.steps * (piece.sums + 2),
        .fewest_rounds = FEWEST_ROUNDS,
        .checksum = checksum,
        .context = &piece,
    };
    struct trait trait = rate_measure(probe, &rate);
    if (!trait.reason)
        trait.reason = TEXT(probe, "with the shape %s", shape_words(shape, &probe->arena));
    return trait;
}
