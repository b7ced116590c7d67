#include "probes/cooperative_matrix/shape.h"

enum { ALIGNMENT_BYTES = 16 };

uint32_t shape_rows(const struct gpu_matrix_shape *shape, enum gpu_operand operand)
{
    return operand == GPU_B ? shape->k : shape->m;
}

uint32_t shape_columns(const struct gpu_matrix_shape *shape, enum gpu_operand operand)
{
    return operand == GPU_A ? shape->k : shape->n;
}

uint32_t shape_gap(const struct gpu_matrix_shape *shape, enum gpu_operand operand)
{
    return ALIGNMENT_BYTES / gpu_number_formats[shape->types[operand]].bytes;
}

uint32_t shape_stride(const struct gpu_matrix_shape *shape, enum gpu_operand operand,
                      uint32_t length)
{
    const uint32_t gap = shape_gap(shape, operand);
    return (length + 2 * gap - 1) / gap * gap;
}

const char *shape_words(const struct gpu_matrix_shape *shape, struct arena *arena)
{
    return arena_format(
        arena, "%ux%ux%u, %s x %s + %s%s", shape->m, shape->n, shape->k,
        gpu_number_formats[shape->types[GPU_A]].name, gpu_number_formats[shape->types[GPU_B]].name,
        gpu_number_formats[shape->types[GPU_C]].name, shape->saturating ? ", saturating" : "");
}

struct gpu_kernel_params shape_kernel(const struct probe *probe, const struct gpu_code *code,
                                      const struct gpu_matrix_shape *shape)
{
    const uint32_t width = MAXIMUM(probe->limits->subgroup_size, 1);
    return (struct gpu_kernel_params){
        .code = code,
        .matrix = shape,
        .local_size = {probe_local_size(probe, MOST_TILES * width) / width * width},
        .constants = {shape->m, shape->n, shape->k},
    };
}
