#include "survey/schedule.h"

#include "advice/advice.h"

#include <assert.h>

enum {
#define PROBE(name) PLACE_OF_##name,
#include "probes/registry.h"
#undef PROBE
    FAMILY_COUNT
};
static_assert(FAMILY_COUNT <= 53, "a family_set must fit in a JSON number");

family_set family_alone(const struct family *family)
{
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        if (catalogue_at(i) == family)
            return UINT64_C(1) << i;
    return 0;
}

static family_set with_prerequisites(const struct family *family)
{
    family_set families = family_alone(family);
    for (size_t i = 0; family && i < FAMILY_MAX_PREREQUISITES && family->prerequisites[i]; i++)
        families |= with_prerequisites(catalogue_family(family->prerequisites[i]));
    return families;
}

family_set families_for(const char *name)
{
    const struct advice *advice = advice_named(name);
    if (!advice)
        return with_prerequisites(catalogue_trait(name) ? catalogue_family_of(name)
                                                        : catalogue_family(name));
    family_set families = 0;
    for (const char *const *need = advice->needs; *need; need++)
        families |= with_prerequisites(catalogue_family_of(*need));
    return families;
}

family_set families_listed(const struct name_list *names)
{
    family_set families = names->count ? 0 : (UINT64_C(1) << FAMILY_COUNT) - 1;
    for (size_t i = 0; i < names->count; i++)
        families |= family_alone(catalogue_family(names->names[i]));
    return families;
}

struct name_list families_names(family_set families, struct arena *arena)
{
    struct name_list names = {0};
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        if (families >> i & 1)
            name_list_add(&names, catalogue_at(i)->name, arena);
    return names;
}

struct schedule schedule_for(family_set families, const struct adapter *adapter)
{
    struct schedule schedule = {.left = families};
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        schedule.count += families >> i & 1;
    /* A rehearsal compiles for two or more families at once. A CPU driver has no idle cores. */
    schedule.may_rehearse = schedule.count > 2 && adapter->identity.type != ADAPTER_CPU;
    return schedule;
}

bool schedule_next(struct schedule *schedule, struct step *step)
{
    /* Kernels depend on the result of `loop`, which comes first, and on no other. Without it
     * they are compiled for a driver that has no loop cap, as GPUs have none. */
    if (schedule->may_rehearse && schedule->begun == (schedule->overlaps ? 0 : 1)) {
        schedule->may_rehearse = false;
        *step = (struct step){.rehearsed = schedule->left, .overlaps = schedule->overlaps};
        return true;
    }
    for (size_t i = 0; i < FAMILY_COUNT; i++) {
        if (schedule->left >> i & 1) {
            *step = (struct step){.family = catalogue_at(i)};
            schedule->left &= ~family_alone(step->family);
            schedule->begun++;
            return true;
        }
    }
    return false;
}

struct trait trait_not_reached(const char *name, enum failure failure, const char *reason)
{
    return (struct trait){.name = name,
                          .status = failure ? TRAIT_ERROR : TRAIT_SKIPPED,
                          .failure = failure,
                          .probe_version = catalogue_family_of(name)->version,
                          .reason = reason};
}
