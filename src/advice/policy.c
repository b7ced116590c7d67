#include "advice/policy.h"

#include <string.h>

const char *acceptance_read(const char *list, struct acceptance *accept, struct arena *arena)
{
    *accept = (struct acceptance){0};
    while (list && *(list += strspn(list, ", "))) {
        const char *risk = arena_prefix(arena, list, strcspn(list, ", "));
        if (strcmp(risk, "crowd") == 0)
            accept->crowd = true;
        else if (strcmp(risk, "family") == 0)
            accept->family = true;
        else
            return risk;
        list += strlen(risk);
    }
    return NULL;
}

struct inquiry inquiry_of(const struct identity *identity, struct arena *arena)
{
    return (struct inquiry){.key = key_of(identity, arena),
                            .version = version_of(identity, arena),
                            .type = identity->type};
}

bool inquiry_could_mean(const struct inquiry *inquiry, const struct device *device)
{
    return key_could_mean(&inquiry->key, &device->key) &&
           (*inquiry->key.name || device->known_by_ids);
}

/* Whether `one` speaks for two devices: a no by its closest match, a yes by its farthest. */
static bool prevails(const struct finding *one, const struct finding *other)
{
    static const int ranks[] = {[ANSWER_YES] = 0, [ANSWER_UNKNOWN] = 1, [ANSWER_NO] = 2};
    if (one->answer != other->answer)
        return ranks[one->answer] > ranks[other->answer];
    if (one->match != other->match)
        return (one->match > other->match) == (one->answer != ANSWER_YES);
    return one->source < other->source;
}

static bool has_family(const struct key *key)
{
    return key->vendor && *key->driver;
}

static struct family_tally tally_family(const struct knowledge *knowledge,
                                        const struct inquiry *inquiry, trait_set needs)
{
    const struct key *key = &inquiry->key;
    struct family_tally tally = {.source = SOURCE_NONE};
    for (size_t i = 0; has_family(key) && i < knowledge->family_records.count; i++) {
        const struct record *record = &knowledge->family_records.records[i];
        /* A run of no known type counts against every type, and for none. */
        const bool of_type = inquiry->type == ADAPTER_TYPE_UNKNOWN || record->type == inquiry->type;
        if (record->key.vendor != key->vendor || strcmp(record->key.api, key->api) != 0 ||
            strcmp(record->key.driver, key->driver) != 0 ||
            (!of_type && record->type != ADAPTER_TYPE_UNKNOWN))
            continue;
        if (needs & record->weights.violated) {
            tally.failed += record->runs;
        } else if (needs & record->weights.doubted) {
            tally.doubted += record->runs;
        } else if (of_type && !(needs & ~record->weights.holds)) {
            tally.passed += record->runs;
            tally.source = MINIMUM(tally.source, record->source);
        }
    }
    return tally;
}

/* NVIDIA's versions for Windows have two parts. The generated tables know this too. */
bool policy_version_shows_os(const char *driver, uint64_t order, const char *os)
{
    return strcmp(driver, "nvidia") == 0 && strcmp(os, "linux") == 0 &&
           version_has_third_part(order);
}

static struct view view_of(const struct inquiry *inquiry, const struct key *known)
{
    const struct key *key = &inquiry->key;
    const bool shows_os = policy_version_shows_os(key->driver, inquiry->version.order, known->os);
    return (struct view){.version = inquiry->version,
                         .has_driver = key_names_driver(key),
                         .has_os = *key->os || shows_os,
                         .by_name = !key_seeks_ids(key)};
}

struct finding policy_answer(const struct knowledge *knowledge, const struct inquiry *inquiry,
                             trait_set needs)
{
    const struct key *key = &inquiry->key;
    struct finding finding = {0};
    size_t count = 0, passes = 0;
    bool objection = false;
    for (size_t i = 0; i < knowledge->device_count; i++) {
        const struct device *device = &knowledge->devices[i];
        if (!inquiry_could_mean(inquiry, device))
            continue;
        const struct view view = view_of(inquiry, &device->key);
        const struct finding next =
            device->vouched ? trial_of_device(device, &view, needs)
                            : trial_as_asked(key, &knowledge->ruling, device, &view, needs);
        passes += next.answer == ANSWER_YES;
        objection |= next.contested;
        if (!count++ || prevails(&next, &finding))
            finding = next;
    }
    if (!count) {
        const struct view view = view_of(inquiry, key);
        finding = trial_as_asked(key, &knowledge->ruling, &(const struct device){.key = *key},
                                 &view, needs);
        objection = finding.contested;
        if (finding.gap == GAP_UNSEEN && !*key->name && !(key->vendor && key->device))
            finding.gap = GAP_UNNAMED;
    }
    finding.device_count = count;
    if (finding.answer != ANSWER_UNKNOWN)
        return finding;
    if (passes)
        finding.gap = GAP_AMBIGUOUS;
    const struct family_tally family = finding.family = tally_family(knowledge, inquiry, needs);
    if (inquiry->accept.family && family.passed && !family.failed && !family.doubted &&
        !objection && inquiry->version.order && !inquiry->version.hides_driver)
        return (struct finding){.answer = ANSWER_YES,
                                .match = MATCH_FAMILY,
                                .source = family.source,
                                .because = needs,
                                .device_count = count,
                                .family = family};
    return finding;
}

bool policy_wants_family(const struct knowledge *knowledge, const struct inquiry *inquiry)
{
    struct inquiry strict = *inquiry;
    strict.accept.family = false;
    for (size_t i = 0; has_family(&inquiry->key) && i < knowledge->question_count; i++)
        if (policy_answer(knowledge, &strict, knowledge->questions[i].needs).answer ==
            ANSWER_UNKNOWN)
            return true;
    return false;
}
