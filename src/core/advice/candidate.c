#include "advice/candidate.h"

struct inquiry inquiry_of(const struct identity *identity, struct arena *arena)
{
    return (struct inquiry){.key = key_of(identity, arena),
                            .version = version_of(identity, arena),
                            .type = identity->type,
                            .identity = identity};
}

/* A rule is fitted to no more of the device than the identity vouches for. */
static void fit_rules(struct candidate *candidate, const struct key *key, struct arena *arena)
{
    const struct knowledge *knowledge = candidate->knowledge;
    for (size_t i = 0; i < knowledge->relevant_count; i++) {
        const struct relevant_rule *relevant = &knowledge->relevant[i];
        const enum fit fit = rule_fits_device(relevant->rule, key, candidate->architecture);
        if (fit == FIT_NEVER)
            continue;
        struct fitting_list *list = &candidate->fitting[relevant->rule->kind];
        list->rules = arena_grow(arena, list->rules, list->count, sizeof *list->rules);
        list->rules[list->count++] = (struct fitting_rule){
            .relevant = relevant,
            .fit = fit,
            .refutable =
                fit == FIT_SURE || rule_fits_device(relevant->rule, &candidate->device->key,
                                                    candidate->architecture) != FIT_NEVER};
    }
}

struct candidate candidate_of(const struct knowledge *knowledge, const struct device *device,
                              unsigned omissions, enum adapter_type type, struct arena *arena)
{
    struct candidate candidate = {.knowledge = knowledge, .device = device, .type = type};
    struct key key = device->key;
    if (omissions & OMITS_IDS && key_name_is_generic(&key)) {
        candidate.gap = GAP_GENERIC;
        key.device = 0;
    } else if (type == ADAPTER_TYPE_UNKNOWN) {
        candidate.type = device->type;
    }
    /* Mesa's drivers share their versions. Only a driver too old to have a name needs none. */
    if (omissions & OMITS_DRIVER && key_names_driver(&key)) {
        candidate.gap = GAP_DRIVER;
        key.driver = "";
        /* It was found by a device ID of zero, which others of its vendor share. */
        if (!(omissions & OMITS_IDS) && !key.device) {
            key.name = "";
            candidate.type = type;
        }
    }
    if (omissions & OMITS_OS)
        key.os = "";
    candidate.architecture = architecture_of(&knowledge->architectures, &key, candidate.type);
    /* Each CPU driver that we have run is an architecture of that type. */
    const struct architecture *architecture = candidate.architecture;
    candidate.risky =
        (architecture && architecture->risky) ||
        (candidate.type == ADAPTER_CPU && !(architecture && architecture->type == ADAPTER_CPU));
    fit_rules(&candidate, &key, arena);
    for (size_t r = 0; r < device->release_count; r++)
        for (size_t i = 0; i < device->releases[r].record_count; i++)
            family_add_record(&candidate.own_runs, knowledge->questions, knowledge->question_count,
                              &device->releases[r].records[i], arena);
    return candidate;
}

static void add_candidate(struct candidates *list, const struct device *device, unsigned omissions,
                          struct arena *arena)
{
    list->candidates = arena_grow(arena, list->candidates, list->count, sizeof *list->candidates);
    list->candidates[list->count++] =
        candidate_of(list->knowledge, device, omissions, list->inquiry->type, arena);
}

/* Adds those under a runtime, or else the direct ones. Gives whether any is vouched for. */
static bool add_known(struct candidates *list, bool under_runtime, unsigned omissions,
                      struct arena *arena)
{
    const struct key *key = &list->inquiry->key;
    const struct device_list *known = &list->knowledge->devices;
    bool vouched = false;
    for (size_t i = 0; i < known->count; i++) {
        const struct device *device = &known->devices[i];
        if (key_could_mean(key, &device->key) && (*key->name || device->known_by_ids) &&
            under_runtime == (*device->key.runtime != '\0')) {
            add_candidate(list, device, omissions, arena);
            vouched |= device->vouched;
        }
    }
    return vouched;
}

struct candidates candidates_for(const struct knowledge *knowledge, const struct inquiry *inquiry,
                                 struct arena *arena)
{
    const struct key *key = &inquiry->key;
    const unsigned omissions = (key_names_driver(key) ? 0U : OMITS_DRIVER) |
                               (*key->os ? 0U : OMITS_OS) | (key_seeks_ids(key) ? 0U : OMITS_IDS);
    struct candidates list = {.knowledge = knowledge, .inquiry = inquiry};
    bool vouched = add_known(&list, *key->runtime || key_is_of_browser(key), omissions, arena);
    if (!vouched && key->or_direct)
        vouched = add_known(&list, false, omissions, arena);
    list.known_count = list.count;
    if (!vouched) {
        struct device *as_asked = arena_alloc(arena, 1, sizeof *as_asked);
        *as_asked = (struct device){.key = *key, .vouched = true};
        as_asked->key.runtime = key->or_direct ? "" : key->runtime;
        add_candidate(&list, as_asked, 0, arena);
    }
    return list;
}
