#include "probes/local_size/judge.h"

#include "pressure.h"

#include <string.h>

uint32_t extent_volume(struct extent extent)
{
    return extent.along[0] * extent.along[1] * extent.along[2];
}

uint32_t headcount_population(const struct headcount_plan *plan)
{
    return extent_volume(plan->local_size) * extent_volume(plan->workgroups);
}

static struct extent position(uint32_t index, struct extent within)
{
    const uint32_t row = index / within.along[0];
    return (struct extent){{index % within.along[0], row % within.along[1], row / within.along[1]}};
}

static uint32_t fold(uint32_t folded, struct extent ids)
{
    return fold_ids(folded, ids.along[0], ids.along[1], ids.along[2]);
}

static uint32_t expected_result(const struct headcount_plan *plan, uint32_t index, struct extent id)
{
    const uint32_t *factors = plan->factors, size = extent_volume(plan->local_size);
    uint32_t sum = 0;
    switch (plan->load) {
    case LOAD_LIGHT:
        for (uint32_t step = 0; step < HEADCOUNT_STEPS; step++)
            sum += factors[row_factor(id.along[1], id.along[2], step)] *
                   factors[column_factor(id.along[0], step)];
        break;
    case LOAD_REGISTERS:
        return pressure_reference(factors[index % FACTOR_WORDS], HEADCOUNT_STEPS);
    case LOAD_SHARED:
        for (uint32_t i = index % size; i < plan->shared_words; i += size)
            sum += scramble(factors[index / size % FACTOR_WORDS] + plan->shared_words - 1 - i);
        break;
    }
    return sum;
}

void headcount_expect(const struct headcount_plan *plan, struct headcount_record *expected)
{
    const uint32_t size = extent_volume(plan->local_size), population = headcount_population(plan);
    for (uint32_t i = 0; i < population; i++) {
        const struct extent local = position(i % size, plan->local_size);
        const struct extent workgroup = position(i / size, plan->workgroups);
        struct extent global = local;
        for (int axis = 0; axis < 3; axis++)
            global.along[axis] += workgroup.along[axis] * plan->local_size.along[axis];
        expected[i] = (struct headcount_record){
            .runs = GPU_SENTINEL + 1,
            .invocation_ids = fold(fold(0, local), global),
            .workgroup_ids = fold(fold(0, workgroup), plan->workgroups),
            .result = expected_result(plan, i, global),
        };
    }
    expected[population] =
        (struct headcount_record){GPU_SENTINEL, GPU_SENTINEL, GPU_SENTINEL, GPU_SENTINEL};
}

static const char *describe(const struct headcount_record *expected,
                            const struct headcount_record *found, struct arena *arena)
{
    if (found->runs == GPU_SENTINEL)
        return "did not run";
    if (found->runs != expected->runs)
        return arena_format(arena, "was counted %u times", found->runs - GPU_SENTINEL);
    if (found->workgroup_ids != expected->workgroup_ids)
        return "saw the wrong workgroup ID or count";
    if (found->invocation_ids != expected->invocation_ids)
        return "saw the wrong local or global ID";
    return arena_format(arena, "computed 0x%08x instead of 0x%08x", found->result,
                        expected->result);
}

const char *headcount_judge(const struct headcount_plan *plan,
                            const struct headcount_record *expected,
                            const struct headcount_record *found, struct arena *arena)
{
    const uint32_t size = extent_volume(plan->local_size), population = headcount_population(plan);
    if (found[population].runs != GPU_SENTINEL)
        return arena_format(arena, "%u invocations ran beyond the %u dispatched",
                            found[population].runs - GPU_SENTINEL, population);
    uint32_t wrong = 0, first = 0;
    for (uint32_t i = 0; i < population; i++)
        if (memcmp(&found[i], &expected[i], sizeof *found) != 0 && wrong++ == 0)
            first = i;
    if (!wrong)
        return NULL;
    return arena_format(arena, "invocation %u of workgroup %u %s; %u of %u were wrong",
                        first % size, first / size,
                        describe(&expected[first], &found[first], arena), wrong, population);
}
