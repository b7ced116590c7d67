/* Runs each advertised class of operation, with all lanes active and with some. */
#include "probes/subgroup/subgroup.h"

#include "probes/subgroup/reference.h"
#include "subgroup/ballot.comp.h"
#include "subgroup/barriers.comp.h"
#include "subgroup/basic.comp.h"
#include "subgroup/clustered.comp.h"
#include "subgroup/floats.comp.h"
#include "subgroup/integers.comp.h"
#include "subgroup/quad.comp.h"
#include "subgroup/relative.comp.h"
#include "subgroup/scans.comp.h"
#include "subgroup/shuffle.comp.h"
#include "subgroup/vote.comp.h"

/* A workgroup for each pairing of how many lanes stay with how many have their flag set. */
enum { DENSITIES = 5, WORKGROUPS = DENSITIES * DENSITIES, MOST_ROUNDS = 4 };
enum {
    INPUT_WORDS = sizeof(struct lane_input) / sizeof(u32),
    PLACE_WORDS = sizeof(struct lane_place) / sizeof(u32),
};

static const struct operation_class {
    const char *trait;
    const struct gpu_code *code;
    const struct operation *operations;
    enum gpu_subgroup_class advertised_as;
    bool has_barriers; /* so its lanes never diverge: Metal leaves that undefined, and may hang */
    bool beyond_metal; /* SPIRV-Cross cannot translate it */
} classes[] = {
    {"subgroup.basic", &subgroup_basic_code, OPERATION_ARRAY(BASIC_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_BASIC},
    {"subgroup.barriers", &subgroup_barriers_code, OPERATION_ARRAY(BARRIER_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_BASIC, .has_barriers = true},
    {"subgroup.vote", &subgroup_vote_code, OPERATION_ARRAY(VOTE_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_VOTE},
    {"subgroup.integer_arithmetic", &subgroup_integers_code, OPERATION_ARRAY(INTEGER_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_ARITHMETIC},
    {"subgroup.float_arithmetic", &subgroup_floats_code, OPERATION_ARRAY(FLOAT_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_ARITHMETIC},
    {"subgroup.other_scans", &subgroup_scans_code, OPERATION_ARRAY(SCAN_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_ARITHMETIC, .beyond_metal = true},
    {"subgroup.ballot", &subgroup_ballot_code, OPERATION_ARRAY(BALLOT_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_BALLOT},
    {"subgroup.shuffle", &subgroup_shuffle_code, OPERATION_ARRAY(SHUFFLE_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_SHUFFLE},
    {"subgroup.shuffle_relative", &subgroup_relative_code, OPERATION_ARRAY(RELATIVE_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_SHUFFLE_RELATIVE},
    {"subgroup.clustered", &subgroup_clustered_code, OPERATION_ARRAY(CLUSTERED_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_CLUSTERED, .beyond_metal = true},
    {"subgroup.quad", &subgroup_quad_code, OPERATION_ARRAY(QUAD_OPERATIONS),
     .advertised_as = GPU_SUBGROUP_QUAD},
};

/* Higher levels use more of this list. */
static const struct variant {
    uint32_t rounds;
    bool divergent;
    uint32_t extra_invocations; /* beyond whole subgroups */
    uint32_t asked_size;        /* zero for no size control */
} variants[] = {
    {2, true, 6, 0}, {1, false, 0, 0}, {3, false, 6, 0},
    {1, true, 0, 0}, {2, false, 1, 0}, {MOST_ROUNDS, true, 0, 0},
};

struct bench {
    struct probe *probe;
    struct gpu_buffer *input_buffer, *place_buffer, *result_buffer;
    struct lane_input *inputs;
    struct operation_run run;
    bool divergent;
    struct coverage coverage;
};

/*
 * Gives the level's variants, and then one for each other subgroup size that can be asked for,
 * since a compiler has different code for each size. Returns false past the last.
 */
static bool variant_at(const struct probe *probe, size_t index, struct variant *variant)
{
    size_t count = BY_LEVEL(probe, 1, 3, ARRAY_LENGTH(variants));
    if (index < count) {
        *variant = variants[index];
        return true;
    }
    for (uint32_t size = subgroup_size_after(probe, 0); size;
         size = subgroup_size_after(probe, size)) {
        if (size != probe->limits->subgroup_size && index == count++) {
            *variant = (struct variant){.rounds = 2, .divergent = true, .asked_size = size};
            return true;
        }
    }
    return false;
}

static uint32_t local_size_of(const struct probe *probe, const struct variant *variant)
{
    const uint32_t asked = variant->asked_size,
                   width = asked ? asked : probe->limits->subgroup_size;
    const uint32_t wanted = MAXIMUM(2 * width, 32) + variant->extra_invocations;
    const uint32_t size = probe_local_size(probe, MINIMUM(wanted, SUBGROUP_MOST_INVOCATIONS));
    return asked ? asked * CLAMP(probe->features->max_subgroups_per_workgroup, 1, size / asked)
                 : size;
}

static bool is_advertised(const struct probe *probe, const struct operation_class *class)
{
    /* What WGSL cannot express is not on offer to a kernel that is written in it. */
    return probe->features->subgroup_classes & class->advertised_as &&
           !probe_missing_form(probe, class->code);
}

static bool is_divergent(const struct operation_class *class, const struct variant *variant)
{
    return variant->divergent && !class->has_barriers;
}

/* Some drivers, such as older v3dv, make every subgroup barrier a workgroup barrier. Subgroups that
 * pass different numbers of them then hang the GPU. A CPU driver can hang only our worker. */
static bool has_uneven_barriers(const struct probe *probe, const struct operation_class *class)
{
    return class->has_barriers && (probe->on_cpu || probe->allow_device_loss);
}

static bool needs_holdup_test(const struct probe *probe, const struct operation_class *class)
{
    return class->has_barriers && !has_uneven_barriers(probe, class);
}

static struct gpu_kernel_params kernel_params(const struct probe *probe,
                                              const struct operation_class *class,
                                              const struct variant *variant)
{
    return (struct gpu_kernel_params){
        .code = class->code,
        .local_size = {local_size_of(probe, variant)},
        .constants = {variant->rounds, is_divergent(class, variant),
                      has_uneven_barriers(probe, class)},
        .subgroup_size = variant->asked_size,
    };
}

/*
 * A random choice. From the lowest density to the highest, it is true for no lane of a subgroup,
 * about one, half, all but one, and all.
 */
static bool chance(struct probe *probe, uint32_t density)
{
    const uint32_t lanes = MAXIMUM(probe->limits->subgroup_size, 4);
    const uint32_t favourable[DENSITIES] = {0, 1, lanes / 2, lanes - 1, lanes};
    return random_below(&probe->random, lanes) < favourable[density];
}

static void make_inputs(struct bench *bench)
{
    struct probe *probe = bench->probe;
    const struct operation_run *run = &bench->run;
    const uint32_t shift = random_below(&probe->random, WORKGROUPS);
    for (uint32_t i = 0; i < run->local_size * WORKGROUPS; i++) {
        const uint32_t pairing = (i / run->local_size + shift) % WORKGROUPS;
        /* A workgroup that no lane stayed in would test nothing. */
        const uint32_t staying = pairing / DENSITIES ? pairing / DENSITIES : DENSITIES - 1;
        struct lane_input *input = &bench->inputs[i];
        *input = (struct lane_input){.word = random_next(&probe->random)};
        input->flag = chance(probe, pairing % DENSITIES);
        while (input->rounds < run->rounds && (!bench->divergent || chance(probe, staying)))
            input->rounds++;
    }
}

static const char *run_operations(void *context, struct gpu_kernel *kernel)
{
    struct bench *bench = context;
    struct gpu *gpu = bench->probe->gpu;
    struct operation_run *run = &bench->run;
    const uint32_t invocations = run->local_size * WORKGROUPS, quad_lanes = 4;
    const size_t result_words = result_index(invocations, run->rounds, 0);
    make_inputs(bench);
    gpu_write(gpu, bench->input_buffer, 0, invocations * INPUT_WORDS, bench->inputs);
    gpu_fill(gpu, bench->place_buffer, 0, invocations * PLACE_WORDS, GPU_SENTINEL);
    gpu_fill(gpu, bench->result_buffer, 0, result_words, GPU_SENTINEL);
    gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = kernel,
                                             .buffers = {bench->input_buffer, bench->place_buffer,
                                                         bench->result_buffer},
                                             .workgroups = {WORKGROUPS},
                                             GPU_PUSH(quad_lanes)});
    run->places = gpu_read(gpu, bench->place_buffer, 0, invocations * PLACE_WORDS);
    run->results = gpu_read(gpu, bench->result_buffer, 0, result_words);
    if (!gpu_submit(gpu, NULL) || !subgroup_kernel_ran(bench->probe, run->places->size))
        return NULL;
    return operations_judge(run, &bench->coverage, &bench->probe->arena);
}

static struct tally try_class(struct bench *bench, const struct operation_class *class)
{
    struct probe *probe = bench->probe;
    struct tally all = {0};
    bench->coverage = (struct coverage){0};
    struct variant variant;
    for (size_t i = 0; variant_at(probe, i, &variant) && all.grade != GRADE_FAILED; i++) {
        const struct gpu_kernel_params kernel = kernel_params(probe, class, &variant);
        bench->divergent = is_divergent(class, &variant);
        bench->run = (struct operation_run){.operations = class->operations,
                                            .local_size = kernel.local_size[0],
                                            .workgroups = WORKGROUPS,
                                            .rounds = variant.rounds,
                                            .inputs = bench->inputs};
        const struct experiment experiment = {
            .name = TEXT(probe, "local size %u%s, %s loop of %u", kernel.local_size[0],
                         variant.asked_size ? TEXT(probe, " in subgroups of %u", variant.asked_size)
                                            : "",
                         bench->divergent ? "divergent" : "uniform", variant.rounds),
            .kernel = kernel,
            .run = run_operations,
            .context = bench,
            .repeats = BY_LEVEL(probe, 3, 6, 48),
        };
        tally_add(&all, experiment_run(probe, &experiment));
    }
    return all;
}

static struct trait judge_class(struct bench *bench, const struct operation_class *class)
{
    struct probe *probe = bench->probe;
    const char *missing = probe_missing_form(probe, class->code);
    if (!is_advertised(probe, class))
        return trait_unsupported(missing ? missing : "the adapter does not advertise this class");
    const struct tally tally = try_class(bench, class);
    /* If any variant compiled, the driver can express the class, and a refusal is a fault. */
    const bool never_compiled =
        tally.refused && tally.grade == GRADE_FAILED && !bench->coverage.widest;
    if (never_compiled && class->beyond_metal && probe->features->portability_subset)
        return trait_unsupported("the API beneath this portability driver cannot express these");
    const char *unjudged = operation_unjudged(class->operations, &bench->coverage);
    if (tally.grade == GRADE_PASSED && bench->coverage.split)
        return trait_inconclusive(
            "lanes on one divergent path ran apart, which is legal but hides which were active");
    if (tally.grade == GRADE_PASSED && unjudged)
        return trait_inconclusive(TEXT(probe, "%s never had a defined result", unjudged));
    if (tally.grade == GRADE_PASSED && needs_holdup_test(probe, class) && !holdup_ruled_out(probe))
        return trait_inconclusive(
            probe_risks_device(probe, "a subgroup barrier seems to hold up the whole workgroup, "
                                      "and the test of that may hang the GPU"));
    return tally_trait(probe, tally, "an advertised subgroup operation gives wrong results");
}

void classes_prepare(struct probe *probe)
{
    for (size_t i = 0; i < ARRAY_LENGTH(classes); i++) {
        struct variant variant;
        for (size_t j = 0; is_advertised(probe, &classes[i]) && variant_at(probe, j, &variant);
             j++) {
            const struct gpu_kernel_params params = kernel_params(probe, &classes[i], &variant);
            gpu_kernel(probe->gpu, &params);
        }
        if (needs_holdup_test(probe, &classes[i]) && !probe_missing_form(probe, classes[i].code))
            holdup_kernel(probe);
    }
}

void classes_try(struct probe *probe)
{
    const uint32_t invocations = SUBGROUP_MOST_INVOCATIONS * WORKGROUPS;
    struct bench bench = {
        .probe = probe,
        .input_buffer = gpu_buffer(probe->gpu, invocations * INPUT_WORDS),
        .place_buffer = gpu_buffer(probe->gpu, invocations * PLACE_WORDS),
        .result_buffer = gpu_buffer(probe->gpu, result_index(invocations, MOST_ROUNDS, 0)),
        .inputs = arena_alloc(&probe->arena, invocations, sizeof *bench.inputs),
    };
    struct trait overall = trait_holds(0);
    uint64_t trials = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(classes); i++) {
        const struct trait trait = judge_class(&bench, &classes[i]);
        probe_emit(probe, classes[i].trait, trait);
        trials += trait.trials;
        if (overall.status == TRAIT_HOLDS && trait.status == TRAIT_UNSUPPORTED &&
            is_advertised(probe, &classes[i]))
            overall = trait_inconclusive(
                TEXT(probe, "%s is advertised and does not compile; see each class's own trait",
                     classes[i].trait));
        if (overall.status != TRAIT_VIOLATED &&
            (trait.status == TRAIT_VIOLATED || trait.status == TRAIT_INCONCLUSIVE)) {
            overall = trait;
            overall.reason = TEXT(probe, "%s: %s", classes[i].trait, trait.reason);
        }
    }
    overall.trials = trials;
    probe_emit(probe, "subgroup.operations", overall);
}
