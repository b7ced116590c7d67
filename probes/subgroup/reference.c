#include "probes/subgroup/reference.h"

enum { MOST_LANES = 128, QUAD_LANES = 4 };

struct subgroup {
    const struct operation_run *run;
    uint32_t workgroup, id, size, members;
    bool present[MOST_LANES];
    uint32_t invocation[MOST_LANES];
    /* Of the round being judged. */
    uint32_t round, first_active;
    bool active[MOST_LANES];
};

struct lanes {
    uint32_t first, count;
};

static uint32_t identity(enum combination combination)
{
    switch (combination) {
    case COMBINE_MULTIPLY:
        return 1;
    case COMBINE_LEAST:
    case COMBINE_AND:
        return UINT32_MAX;
    case COMBINE_SIGNED_LEAST:
        return INT32_MAX;
    case COMBINE_SIGNED_MOST:
        return (uint32_t)INT32_MIN;
    default:
        return 0;
    }
}

static uint32_t combine(enum combination combination, uint32_t a, uint32_t b)
{
    switch (combination) {
    case COMBINE_ADD:
        return a + b;
    case COMBINE_MULTIPLY:
        return a * b;
    case COMBINE_LEAST:
        return MINIMUM(a, b);
    case COMBINE_MOST:
        return MAXIMUM(a, b);
    case COMBINE_SIGNED_LEAST:
        return (int32_t)a < (int32_t)b ? a : b;
    case COMBINE_SIGNED_MOST:
        return (int32_t)a > (int32_t)b ? a : b;
    case COMBINE_AND:
        return a & b;
    case COMBINE_XOR:
        return a ^ b;
    default:
        return a | b;
    }
}

static uint32_t word_of(const struct subgroup *subgroup, uint32_t lane)
{
    return word_in_round(subgroup->run->inputs[subgroup->invocation[lane]].word, subgroup->round);
}

static const uint32_t *results_of(const struct subgroup *subgroup, uint32_t lane)
{
    const struct operation_run *run = subgroup->run;
    return &run->results[result_index(subgroup->invocation[lane], run->rounds, subgroup->round)];
}

/* The lane that `lane` reads from, which may lie outside the subgroup. */
static uint32_t source_lane(const struct subgroup *subgroup, uint32_t span, uint32_t lane)
{
    const uint32_t offset = lane_offset(subgroup->workgroup, subgroup->round, subgroup->size);
    switch (span) {
    case SPAN_FIRST:
        return subgroup->first_active;
    case SPAN_LANE_3:
        return 3;
    case SPAN_PICKED:
        return picked_lane(word_of(subgroup, lane), subgroup->size);
    case SPAN_OFFSET:
        return offset;
    case SPAN_OFFSET_XOR:
        return lane ^ offset;
    case SPAN_OFFSET_BELOW:
        return offset <= lane ? lane - offset : MOST_LANES;
    case SPAN_OFFSET_ABOVE:
        return lane + offset;
    case SPAN_BESIDE:
        return lane ^ 1;
    case SPAN_QUAD_LANE_1:
        return lane - lane % QUAD_LANES + 1;
    case SPAN_QUAD_VERTICAL:
        return lane ^ 2;
    case SPAN_QUAD_DIAGONAL:
        return lane ^ 3;
    default:
        return lane;
    }
}

static struct lanes span_of(const struct subgroup *subgroup, uint32_t span, uint32_t lane)
{
    switch (span) {
    case SPAN_ALL:
        return (struct lanes){0, subgroup->size};
    case SPAN_INCLUSIVE:
        return (struct lanes){0, lane + 1};
    case SPAN_EXCLUSIVE:
        return (struct lanes){0, lane};
    case SPAN_BALLOT_WORD:
        return (struct lanes){lane - lane % 32, MINIMUM(32, subgroup->size)};
    case SPAN_WHOLE_QUAD:
        return (struct lanes){lane - lane % QUAD_LANES, QUAD_LANES};
    default:
        return span <= SPAN_CLUSTER_16 ? (struct lanes){lane - lane % span, span}
                                       : (struct lanes){source_lane(subgroup, span, lane), 1};
    }
}

static bool is_defined(const struct subgroup *subgroup, uint32_t span, struct lanes lanes)
{
    if (lanes.first + lanes.count > subgroup->size)
        return false;
    for (uint32_t i = 0; span >= SPAN_WHOLE_QUAD && i < lanes.count; i++)
        if (!subgroup->active[lanes.first + i])
            return false;
    return true;
}

static const char *active_lanes(const struct subgroup *subgroup, struct arena *arena)
{
    char *text = arena_alloc(arena, subgroup->size + 1, 1);
    for (uint32_t lane = 0; lane < subgroup->size; lane++)
        text[lane] = subgroup->active[lane] ? '1' : '0';
    return text;
}

static const char *judge_operation(const struct subgroup *subgroup, size_t index,
                                   struct coverage *coverage, struct arena *arena)
{
    const struct operation *operation = &subgroup->run->operations[index];
    /* A lane's span usually extends the one before, so the combination is carried along. */
    struct lanes done = {0};
    uint32_t combined = identity(operation->combination);
    for (uint32_t lane = 0; lane < subgroup->size; lane++) {
        if (!subgroup->active[lane])
            continue;
        const struct lanes span = span_of(subgroup, operation->span, lane);
        if (!is_defined(subgroup, operation->span, span))
            continue;
        if (span.first != done.first) {
            done = (struct lanes){span.first, 0};
            combined = identity(operation->combination);
        }
        for (; done.count < span.count; done.count++) {
            const uint32_t other = done.first + done.count;
            if (subgroup->active[other])
                combined = combine(operation->combination, combined,
                                   operand(operation->operand, word_of(subgroup, other),
                                           subgroup->run->inputs[subgroup->invocation[other]].flag,
                                           other));
        }
        const uint32_t expected =
            operation->combination == COMBINE_EQUAL ? combined != 3 : combined;
        const uint32_t found = results_of(subgroup, lane)[index];
        coverage->judged[index]++;
        if (found != expected && found == GPU_SENTINEL)
            return arena_format(arena, "lane %u never wrote the result of %s in round %u", lane,
                                operation->expression, subgroup->round);
        if (found != expected)
            return arena_format(
                arena,
                "%s gave 0x%x instead of 0x%x on lane %u in round %u; active, from lane 0: %s",
                operation->expression, found, expected, lane, subgroup->round,
                active_lanes(subgroup, arena));
    }
    return NULL;
}

static const char *judge_round(struct subgroup *subgroup, struct coverage *coverage,
                               struct arena *arena)
{
    const struct operation_run *run = subgroup->run;
    uint32_t active = 0, elected = 0;
    for (uint32_t lane = 0; lane < subgroup->size; lane++) {
        subgroup->active[lane] = false;
        if (!subgroup->present[lane])
            continue;
        const uint32_t election = results_of(subgroup, lane)[0];
        subgroup->active[lane] = subgroup->round < run->inputs[subgroup->invocation[lane]].rounds;
        if (!subgroup->active[lane] && election != GPU_SENTINEL)
            return arena_format(arena, "lane %u wrote a result after leaving the loop", lane);
        if (subgroup->active[lane] && active++ == 0)
            subgroup->first_active = lane;
        elected += election == 0;
    }
    if (elected > 1 && active < subgroup->members) {
        coverage->split = true;
        return NULL;
    }
    const char *wrong = NULL;
    for (size_t i = 0; !wrong && run->operations[i].expression; i++)
        wrong = judge_operation(subgroup, i, coverage, arena);
    return wrong;
}

static const char *gather_lanes(struct subgroup *subgroup, struct arena *arena)
{
    const struct operation_run *run = subgroup->run;
    for (uint32_t i = 0; i < run->local_size; i++) {
        const uint32_t invocation = subgroup->workgroup * run->local_size + i;
        const struct lane_place *place = &run->places[invocation];
        if (place->subgroup != subgroup->id)
            continue;
        if (subgroup->members++ == 0)
            subgroup->size = place->size;
        if (place->size != subgroup->size || place->size > MOST_LANES ||
            place->lane >= place->size || subgroup->present[place->lane])
            return arena_format(arena,
                                "invocation %u says that it is lane %u of %u, which it cannot be",
                                i, place->lane, place->size);
        subgroup->present[place->lane] = true;
        subgroup->invocation[place->lane] = invocation;
    }
    return NULL;
}

const char *operations_judge(const struct operation_run *run, struct coverage *coverage,
                             struct arena *arena)
{
    for (uint32_t workgroup = 0; workgroup < run->workgroups; workgroup++) {
        uint32_t placed = 0;
        for (uint32_t id = 0; id < run->local_size && placed < run->local_size; id++) {
            struct subgroup subgroup = {.run = run, .workgroup = workgroup, .id = id};
            const char *wrong = gather_lanes(&subgroup, arena);
            for (; !wrong && subgroup.round < run->rounds; subgroup.round++)
                wrong = judge_round(&subgroup, coverage, arena);
            if (wrong)
                return wrong;
            placed += subgroup.members;
            coverage->widest = MAXIMUM(coverage->widest, subgroup.members);
        }
        if (placed < run->local_size)
            return arena_format(arena, "%u invocations of workgroup %u are in no subgroup",
                                run->local_size - placed, workgroup);
    }
    return NULL;
}

const char *operation_unjudged(const struct operation *operations, const struct coverage *coverage)
{
    for (size_t i = 0; operations[i].expression; i++) {
        const uint32_t span = operations[i].span;
        const uint32_t lanes_needed = span <= SPAN_CLUSTER_16 ? span : QUAD_LANES;
        if (!coverage->judged[i] && coverage->widest >= lanes_needed)
            return operations[i].expression;
    }
    return NULL;
}
