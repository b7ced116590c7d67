/* Checks every advertised shape of matrix against the host, and then times the largest. */
#include "probes/cooperative_matrix/products.h"
#include "probes/cooperative_matrix/throughput.h"
#include "probes/numeric/rate.h"

#include "cooperative_matrix/products.comp.h"

#define FAULT "a product of cooperative matrices is wrong"
#define TYPE(type) (1U << (type))

/* A shape belongs to the type of its A. */
static const struct kind {
    const char *trait;
    uint32_t types;
} kinds[] = {
    {"cooperative_matrix.float16", TYPE(GPU_F16)},
    {"cooperative_matrix.bfloat16", TYPE(GPU_BF16)},
    {"cooperative_matrix.float8", TYPE(GPU_E4M3) | TYPE(GPU_E5M2)},
    {"cooperative_matrix.float32", TYPE(GPU_F32)},
    {"cooperative_matrix.integer", TYPE(GPU_S8) | TYPE(GPU_U8) | TYPE(GPU_S32) | TYPE(GPU_U32)},
};

static const struct timed {
    enum gpu_number type;
    const char *rate, *speedup;
} timed[] = {
    {GPU_F16, "cooperative_matrix.float16_gflops", "cooperative_matrix.float16_speedup"},
    {GPU_BF16, "cooperative_matrix.bfloat16_gflops", "cooperative_matrix.bfloat16_speedup"},
    {GPU_S8, "cooperative_matrix.int8_gops", "cooperative_matrix.int8_speedup"},
};

/* The shapes that can be tested. */
struct survey {
    struct products *products;
    uint32_t count, left_out;
    uint32_t types_left_out; /* a TYPE() for the A of each such shape */
};

static struct exercise exercise_of(const struct probe *probe, const struct products *products)
{
    struct exercise exercise = {
        .kernel = shape_kernel(probe, &cooperative_matrix_products_code, products->shape),
        .workgroups = CASES,
        .input_words = products->input_words,
        .output_words = products->output_words,
        GPU_PUSH(products->push),
        .subject = products,
        .draw = products_draw,
        .judge = products_judge,
    };
    exercise.kernel.constants[SHAPE_CONSTANTS] = products->tiles;
    for (size_t i = 0; i < GPU_OPERANDS; i++)
        exercise.kernel.constants[SHAPE_CONSTANTS + 1 + i] = products->slots[i];
    return exercise;
}

static struct survey prepare(struct probe *probe)
{
    const struct gpu_numerics *numeric = &probe->features->numeric;
    struct survey survey = {
        .products = arena_alloc(&probe->arena, numeric->shape_count, sizeof *survey.products),
        .types_left_out = numeric->other_types};
    for (uint32_t i = 0; i < numeric->shape_count; i++) {
        struct products *products = &survey.products[survey.count];
        if (!products_plan(products, &numeric->shapes[i], probe->limits->max_shared_bytes)) {
            survey.types_left_out |= TYPE(numeric->shapes[i].types[GPU_A]);
            continue;
        }
        const struct exercise exercise = exercise_of(probe, products);
        gpu_kernel(probe->gpu, &exercise.kernel);
        survey.count++;
    }
    survey.left_out = numeric->shape_count + numeric->other_shape_count - survey.count;

    for (size_t i = 0; probe->level != LEVEL_QUICK && i < ARRAY_LENGTH(timed); i++) {
        const struct gpu_matrix_shape *shape = throughput_shape(probe, timed[i].type);
        if (shape)
            throughput_prepare(probe, shape);
    }
    return survey;
}

/* Goes on past a failure, so that the reason can say which shapes to avoid. */
static struct tally check_kind(struct desk *desk, const struct survey *survey,
                               const struct kind *kind)
{
    struct probe *probe = desk->probe;
    struct tally total = {0};
    const char *tested = NULL, *failed = NULL;
    for (uint32_t i = 0; i < survey->count; i++) {
        const struct gpu_matrix_shape *shape = survey->products[i].shape;
        if (!(kind->types & TYPE(shape->types[GPU_A])))
            continue;
        const char *name = shape_words(shape, &probe->arena);
        const struct exercise exercise = exercise_of(probe, &survey->products[i]);
        const struct tally tally = exercise_run(desk, &exercise, name);
        tally_add(&total, tally);
        tested = tested ? TEXT(probe, "%s; %s", tested, name) : name;
        if (tally.grade == GRADE_FAILED)
            failed = failed ? TEXT(probe, "%s; %s", failed, name) : name;
    }
    struct trait trait = tested ? tally_trait(probe, total, FAULT)
                                : trait_unsupported("the adapter advertises no such shape");
    if (total.grade == GRADE_PASSED && kind->types & survey->types_left_out)
        trait = trait_inconclusive("an advertised shape of this type is beyond this probe");
    else if (trait.status == TRAIT_HOLDS)
        trait.reason = TEXT(probe, "in the shapes %s", tested);
    else if (trait.status == TRAIT_VIOLATED)
        trait.witness = TEXT(probe, "%s\nThe shapes that fail: %s", trait.witness, failed);
    probe_emit(probe, kind->trait, trait);
    return total;
}

/* Gives whether all is right. */
static bool check(struct probe *probe, const struct survey *survey)
{
    struct desk desk = {.probe = probe};
    struct tally total = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++)
        tally_add(&total, check_kind(&desk, survey, &kinds[i]));
    struct trait overall = tally_trait(probe, total, FAULT);
    if (!survey->count && !survey->left_out)
        overall = trait_unsupported("the adapter advertises no shape of cooperative matrix");
    else if (overall.status == TRAIT_HOLDS && survey->left_out)
        overall = trait_inconclusive(
            TEXT(probe, "%u advertised shapes are right, and %u more are beyond this probe",
                 survey->count, survey->left_out));
    probe_emit(probe, "cooperative_matrix.correct", overall);
    return total.grade == GRADE_PASSED;
}

void cooperative_matrix_probe(struct probe *probe)
{
    if (!numeric_is_offered(probe, GPU_MATRIX)) {
        probe_emit_rest(probe, trait_not_offered(probe, GPU_MATRIX));
        return;
    }
    if (!kernel_is_built(&cooperative_matrix_products_code)) {
        probe_emit_rest(probe, trait_not_built());
        return;
    }
    const struct survey survey = prepare(probe);
    if (!rates_are_due(probe, GPU_MATRIX, check(probe, &survey)))
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(timed); i++) {
        const struct gpu_matrix_shape *shape = throughput_shape(probe, timed[i].type);
        rate_emit(probe, timed[i].rate, timed[i].speedup,
                  shape ? throughput_measure(probe, shape)
                        : trait_unsupported(
                              "the adapter advertises no shape of this type with 32-bit sums"));
    }
}
