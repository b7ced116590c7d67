#include "probes/subgroup/width_judge.h"

struct company {
    uint32_t members, elected, on_same_lane;
};

static struct company company_of(const struct width_run *run, uint32_t index)
{
    const struct width_record *own = &run->records[index];
    const struct width_record *workgroup = own - index % run->local_size;
    struct company company = {0};
    for (uint32_t i = 0; i < run->local_size; i++) {
        const bool member = workgroup[i].subgroup == own->subgroup;
        company.members += member;
        company.elected += member && workgroup[i].elected;
        company.on_same_lane += member && workgroup[i].lane == own->lane;
    }
    return company;
}

uint32_t width_found(const struct width_run *run)
{
    uint32_t widest = 0;
    for (uint32_t i = 0; i < run->local_size * run->workgroups; i++) {
        if (run->records[i].size == GPU_SENTINEL)
            continue;
        const uint32_t width =
            run->has_ballot ? run->records[i].ballot_count : company_of(run, i).members;
        widest = MAXIMUM(widest, width);
    }
    return widest;
}

/* Kernels that count on a width find their subgroup and lane by dividing their index by it. */
static const char *out_of_order(const struct width_run *run, uint32_t width, struct arena *arena)
{
    for (uint32_t i = 0; run->one_row && i < run->local_size * run->workgroups; i++) {
        const struct width_record *record = &run->records[i];
        const uint32_t index = i % run->local_size;
        if (record->subgroup != index / width || record->lane != index % width)
            return arena_format(
                arena, "invocation %u is lane %u of subgroup %u, and not lane %u of subgroup %u",
                index, record->lane, record->subgroup, index % width, index / width);
    }
    return NULL;
}

const char *width_judge(const struct width_run *run, uint32_t expected, struct arena *arena)
{
    for (uint32_t i = 0; i < run->local_size * run->workgroups; i++) {
        const struct width_record *record = &run->records[i];
        const struct company company = company_of(run, i);
        if (record->size == expected && (!run->has_ballot || record->ballot_count == expected) &&
            company.members == expected && company.elected == 1 && company.on_same_lane == 1 &&
            record->lane < expected && record->subgroup < record->subgroups &&
            record->subgroups == run->local_size / expected)
            continue;
        return arena_format(
            arena,
            "expected %u lanes; gl_SubgroupSize is %u%s; invocation %u is lane %u of subgroup %u "
            "of %u, "
            "which has %u members and elects %u",
            expected, record->size,
            run->has_ballot ? arena_format(arena, " and a ballot counts %u", record->ballot_count)
                            : "",
            i % run->local_size, record->lane, record->subgroup, record->subgroups, company.members,
            company.elected);
    }
    return out_of_order(run, expected, arena);
}
