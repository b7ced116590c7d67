/* Runs the common uses of shared memory, each as a small kernel that checks itself. */
#include "probes/shared/check.h"
#include "probes/shared_ops/layout.h"

#include "shared_ops/arrays.comp.h"
#include "shared_ops/atomics.comp.h"
#include "shared_ops/barriers.comp.h"
#include "shared_ops/broadcast.comp.h"
#include "shared_ops/components.comp.h"
#include "shared_ops/padded.comp.h"
#include "shared_ops/reduction.comp.h"
#include "shared_ops/zeros.comp.h"

enum { TURNS = 8, ARRAY_WORDS = 301 };

#define STEPS(...) .steps = ((const char *const[]){__VA_ARGS__, NULL})

static const struct operation {
    const char *trait;
    struct check check;
    const char *fault; /* the reason, if violated */
} operations[] = {
    {.trait = "shared_ops.barrier_in_loop",
     .check = {.kernel.code = &shared_ops_barriers_code,
               .argument = TURNS,
               STEPS("a value passed in a loop", "a value passed in a branch of a nested loop")},
     .fault = "barriers in loops do not order shared memory"},
    {.trait = "shared_ops.broadcast",
     .check = {.kernel.code = &shared_ops_broadcast_code,
               .argument = TURNS,
               STEPS("the value broadcast")},
     .fault = "a value stored before a barrier does not reach every invocation"},
    {.trait = "shared_ops.reduction",
     .check = {.kernel.code = &shared_ops_reduction_code,
               STEPS("the tree reduction", "the prefix sum")},
     .fault = "sums taken in shared memory are wrong"},
    {.trait = "shared_ops.atomics",
     .check = {.kernel.code = &shared_ops_atomics_code,
               STEPS("atomicAdd", "the ticket from atomicAdd", "unsigned atomicMin",
                     "unsigned atomicMax", "signed atomicMin", "signed atomicMax", "atomicAnd",
                     "atomicOr", "atomicXor", "atomicExchange", "atomicCompSwap", "atomicStore",
                     "atomicLoad")},
     .fault = "an atomic operation on shared memory is wrong"},
    {.trait = "shared_ops.specialized_arrays",
     .check = {.kernel = {.code = &shared_ops_arrays_code, .constants = {ARRAY_WORDS, true}},
               .argument = ARRAY_WORDS,
               STEPS("the array sized by a constant", "the array sized by an expression",
                     "the array sized by the true arm of a Select",
                     "the array sized by the false arm of a Select")},
     .fault = "shared arrays sized by specialization constants are wrong"},
    {.trait = "shared_ops.zero_initialization",
     .check = {.kernel.code = &shared_ops_zeros_code,
               .kernel.needs_zeroing = true,
               STEPS("the flag for a word that did not start as zero",
                     "the flag for an early store that was lost",
                     "the flag for a counter that missed its total",
                     "the flag for a later store that was lost")},
     .fault = "the zeroing of shared memory is missing or late"},
    {.trait = "shared_ops.vector_components",
     .check = {.kernel.code = &shared_ops_components_code,
               .argument = TURNS,
               STEPS("a component that one invocation wrote at a time",
                     "a component that was written at the same time as its neighbours")},
     .fault = "stores to single components of a shared vector are lost"},
};

/* Several subgroups; part of one, for which a compiler may drop barriers; and uneven ones. */
static const uint32_t local_sizes[] = {256, 16, 64, 100};

static size_t local_size_count(const struct probe *probe)
{
    return BY_LEVEL(probe, 1, 2, ARRAY_LENGTH(local_sizes));
}

static bool is_supported(const struct probe *probe, const struct operation *operation)
{
    return !operation->check.kernel.needs_zeroing || probe->features->zero_initialize_shared;
}

static struct check sized(const struct probe *probe, const struct operation *operation, size_t size)
{
    struct check check = operation->check;
    check.kernel.local_size[0] = probe_local_size(probe, local_sizes[size]);
    return check;
}

static struct trait try_sizes(struct probe *probe, struct gpu_buffer *record,
                              const struct operation *operation)
{
    if (!is_supported(probe, operation))
        return trait_unsupported("the adapter does not offer to zero shared memory");
    struct tally total = {0};
    for (size_t size = 0; size < local_size_count(probe) && total.grade != GRADE_FAILED; size++) {
        const struct check check = sized(probe, operation, size);
        const char *name = TEXT(probe, "local size %u", check.kernel.local_size[0]);
        tally_add(&total, check_run(probe, record, &check, name));
    }
    return tally_trait(probe, total, operation->fault);
}

/* All the advertised memory. The fault is one of layout, so a single local size is enough. */
static struct check padded_check(const struct probe *probe)
{
    static const char *const steps[] = {"a vec3 in an array", "a member of a struct of two vec3",
                                        NULL};
    const uint32_t points =
        (probe->limits->max_shared_bytes - PADDED_VERTICES * PADDED_VERTEX_BYTES) /
        PADDED_POINT_BYTES;
    return (struct check){.kernel = {.code = &shared_ops_padded_code,
                                     .local_size = {probe_local_size(probe, local_sizes[0])},
                                     .constants = {points}},
                          .argument = points,
                          .steps = steps,
                          .at_limit = true};
}

static struct trait try_padded(struct probe *probe, struct gpu_buffer *record,
                               const struct check *check)
{
    const char *name = TEXT(probe, "%u bytes", probe->limits->max_shared_bytes);
    return tally_trait(probe, check_run(probe, record, check, name),
                       "arrays of padded types that fill the advertised shared memory do not work");
}

void shared_ops_probe(struct probe *probe)
{
    for (size_t i = 0; i < ARRAY_LENGTH(operations); i++) {
        for (size_t size = 0; size < local_size_count(probe); size++) {
            const struct check check = sized(probe, &operations[i], size);
            if (is_supported(probe, &operations[i]))
                gpu_kernel(probe->gpu, &check.kernel);
        }
    }
    const struct check padded = padded_check(probe);
    gpu_kernel(probe->gpu, &padded.kernel);

    struct gpu_buffer *record = check_buffer(probe);
    for (size_t i = 0; i < ARRAY_LENGTH(operations); i++)
        probe_emit(probe, operations[i].trait, try_sizes(probe, record, &operations[i]));
    probe_emit(probe, "shared_ops.padded_arrays", try_padded(probe, record, &padded));
}
