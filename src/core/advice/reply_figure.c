/* The reply about a figure: its value, and where a range was given, whether it lies in that. */
#include "advice/reply.h"

#include "probes/catalogue.h"

#include <string.h>

/* Zero where the inquiry does not state it. */
static uint32_t advertised_value(const struct reply *reply)
{
    const struct advertised *advertised = &reply->inquiry->advertised;
    const struct {
        const char *trait;
        uint32_t value;
    } claims[] = {
        {"shared.max_bytes", advertised->max_shared_bytes},
        {"local_size.max_invocations", advertised->max_invocations},
        {"local_size.max_x", advertised->max_local_size[0]},
        {"local_size.max_y", advertised->max_local_size[1]},
        {"local_size.max_z", advertised->max_local_size[2]},
        {"subgroup.width", advertised->subgroup_size},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(claims); i++)
        if (strcmp(claims[i].trait, reply->question->name) == 0)
            return claims[i].value;
    return 0;
}

static void show_value(struct reply *reply, double value, struct arena *arena)
{
    const char *name = reply->question->name;
    struct trait *figure = arena_alloc(arena, 1, sizeof *figure);
    *figure = (struct trait){
        .name = name, .has_value = true, .value = value, .unit = catalogue_trait(name)->unit};
    reply->figure = figure;
}

static void show_reading(struct reply *reply, const struct reading *reading,
                         const struct figure_reader *reader)
{
    show_value(reply, reading->extent.value, reader->arena);
    reply->seen = reading->extent.seen;
    reply->decision.match = reading->nearness == NEAR_OTHER_VERSION ? MATCH_DEVICE : MATCH_EXACT;
    reply->decision.source = reading->record->source;
    reply->runs = MAXIMUM(reading->extent.runs, reading->record->runs);
    if (record_particulars(reading->record, reader->supplier))
        reply->cited[reply->cited_count++] = reading->record;
    reply->is_hint = reading->record->source != SOURCE_LOCAL || reading->nearness != NEAR_OWN ||
                     reply->device_count > 1 || reply->decision.candidate->gap;
}

static void show_advertised(struct reply *reply, uint32_t value, struct arena *arena)
{
    show_value(reply, value, arena);
    reply->seen = (struct range){value, value};
    reply->is_advertised = reply->is_hint = true;
}

/* Strangers' devices count only where none is vouched for. */
static bool has_a_say(const struct candidates *candidates, size_t index)
{
    return candidates->count > candidates->known_count ||
           candidates->candidates[index].device->vouched;
}

/* What keeps the reading of a known device from being a measurement of the one asked about. */
static enum gap gap_of(const struct reading *reading, const struct candidate *candidate)
{
    if (reading->nearness == NEAR_OTHER_VERSION)
        return GAP_VERSION;
    return reading->record && candidate->gap ? candidate->gap : GAP_UNTESTED;
}

/* The reading that decides a test. Among strangers, evidence against outweighs evidence for. */
static size_t find_deciding(const struct candidates *candidates, const struct reading *readings,
                            struct range range)
{
    const bool any_vouched = candidates->count == candidates->known_count;
    size_t deciding = candidates->count - 1;
    bool found = false;
    for (size_t i = 0; i < candidates->known_count; i++) {
        if (!has_a_say(candidates, i))
            continue;
        const enum grade grade = reading_grade(&readings[i], range);
        const enum grade so_far = reading_grade(&readings[deciding], range);
        const bool takes_lower = any_vouched || MINIMUM(grade, so_far) < GRADE_OPEN;
        if (!found || (takes_lower ? grade < so_far : grade > so_far) ||
            (grade == so_far && readings[i].basis > readings[deciding].basis))
            deciding = i;
        found = true;
    }
    return deciding;
}

static const char *explain_doubt(const struct reply *reply, const struct reading *reading,
                                 struct arena *arena)
{
    const char *name = reply->question->name;
    switch (reading->doubt) {
    case DOUBT_RESIDENCY:
        return "That many workgroups ran at once in one kernel, which promises nothing of another. "
               "Let the kernel count the workgroups that are running.";
    case DOUBT_TROUBLE:
        return "The figure meets the test, but in another run its probe failed.";
    case DOUBT_UNSOUND:
        return reading->basis == BASIS_CROWD
                   ? "The figure meets the test, but fewer than three untrusted submitters gave it."
                   : "The figure meets the test, but a run of it has an impossible time, or is "
                     "from a probe that this version does not know.";
    default:
        return arena_format(arena,
                            "The figure meets the test, but %s does not surely hold, so it may "
                            "not be the same for your kernel.",
                            figure_guard(name));
    }
}

static const char *explain_reading(const struct reply *reply, const struct reading *reading,
                                   struct range range, struct arena *arena)
{
    static const char *const places[] = {
        [BASIS_NONE] = "on this device at this driver version",
        [BASIS_VERSION] = "on this device, but not surely at this driver version",
        [BASIS_CROWD] = "in runs that others submitted",
        [BASIS_FAMILY] = "on another machine with this device",
    };
    const struct range seen = reading->extent.seen;
    const bool inside = seen.lowest >= range.lowest && seen.highest <= range.highest;
    if (inside && reading->doubt)
        return explain_doubt(reply, reading, arena);
    const bool outside = seen.highest < range.lowest || seen.lowest > range.highest;
    return arena_format(arena, "It was found to be %s %s, which %s the test.",
                        range_in_words(seen, arena), places[reading->basis],
                        inside    ? "meets"
                        : outside ? "fails"
                                  : "does not always meet");
}

static bool guard_allows_all(const struct candidates *candidates)
{
    for (size_t i = 0; i < candidates->count; i++) {
        const struct candidate *candidate = &candidates->candidates[i];
        const struct history history =
            device_history(candidate->device, &candidates->inquiry->version);
        if (candidate->device->vouched && !figure_guard_allows(candidate, &history))
            return false;
    }
    return true;
}

/* A kernel above an advertised limit is invalid, whatever was measured. Short of that, a claim is
 * the vendor's statement, and counts where no run says as much. Drivers often choose another width
 * than they advertise, so that claim only ever counts against. */
static bool test_advertised(struct reply *reply, const struct candidates *candidates,
                            const struct reading *reading, struct arena *arena)
{
    struct decision *decision = &reply->decision;
    const struct range range = *reply->inquiry->range;
    const uint32_t value = advertised_value(reply);
    const bool is_limit = catalogue_trait(reply->question->name)->better == BETTER_HIGHER;
    const bool falls_short = is_limit && value < range.lowest;
    const bool meets = value >= range.lowest && value <= range.highest;
    const bool is_measured = !decision->basis && grade_answer(decision->grade) != ANSWER_UNKNOWN;
    const bool is_accepted = candidates->knowledge->accept.bases[BASIS_PUBLISHED];
    const enum grade likely = is_accepted ? GRADE_YES : GRADE_LIKELY;
    enum grade grade;
    if (!value || (is_measured && (decision->grade == GRADE_NO || !falls_short)))
        return false;
    if (falls_short)
        grade = GRADE_NO;
    else if (!meets)
        grade = GRADE_UNLIKELY;
    else if (is_limit && decision->grade >= GRADE_OPEN && decision->grade < likely &&
             guard_allows_all(candidates))
        grade = likely;
    else if (!reading->record)
        grade = GRADE_OPEN;
    else
        return false;
    decision->grade = grade;
    decision->basis = grade == GRADE_NO || grade == GRADE_OPEN ? BASIS_NONE : BASIS_PUBLISHED;
    show_advertised(reply, value, arena);
    reply->test_reason = arena_format(
        arena, "The driver advertises %u, which %s the test%s.", value, meets ? "meets" : "fails",
        grade == GRADE_NO ? "" : ", but what it really does was not measured");
    return true;
}

static void test_range(struct reply *reply, const struct candidates *candidates,
                       const struct reading *readings, const struct figure_reader *reader)
{
    const struct range range = *reply->inquiry->range;
    const size_t deciding = find_deciding(candidates, readings, range);
    const struct reading *reading = &readings[deciding];
    struct decision *decision = &reply->decision;
    decision->candidate = &candidates->candidates[deciding];
    decision->grade = reading_grade(reading, range);
    decision->basis = decision->grade == GRADE_WITHHELD ? BASIS_NONE : reading->basis;
    if (!test_advertised(reply, candidates, reading, reader->arena) && reading->record) {
        show_reading(reply, reading, reader);
        reply->test_reason = explain_reading(reply, reading, range, reader->arena);
    }
    decision->release = reading->release;
    if (reply_answer(reply) != ANSWER_UNKNOWN || reading->doubt == DOUBT_RESIDENCY)
        return;
    if (!reply->device_count)
        decision->gap = GAP_UNSEEN;
    else if (!reading->record || reading->basis)
        decision->gap = gap_of(reading, decision->candidate);
}

/* Every device that could be meant must give the same value, or the gap says why none is given. */
static const struct reading *find_agreed(const struct candidates *candidates,
                                         const struct reading *readings, struct decision *decision)
{
    const struct reading *agreed = NULL;
    decision->gap = GAP_UNSEEN;
    for (size_t i = 0; i < candidates->known_count; i++) {
        const struct reading *reading = &readings[i];
        if (!has_a_say(candidates, i))
            continue;
        decision->candidate = &candidates->candidates[i];
        decision->release = reading->release;
        decision->gap = gap_of(reading, decision->candidate);
        if (!reading->gives_value)
            return NULL;
        if (agreed && agreed->extent.value != reading->extent.value) {
            decision->gap = GAP_AMBIGUOUS;
            return NULL;
        }
        agreed = agreed && agreed->nearness <= reading->nearness ? agreed : reading;
    }
    return agreed;
}

/* What this very driver claims comes before what another version was measured at. */
static void find_value(struct reply *reply, const struct candidates *candidates,
                       const struct reading *readings, const struct figure_reader *reader)
{
    const struct reading *agreed = find_agreed(candidates, readings, &reply->decision);
    const uint32_t advertised = advertised_value(reply);
    if (advertised && (!agreed || agreed->nearness == NEAR_OTHER_VERSION))
        show_advertised(reply, advertised, reader->arena);
    else if (agreed)
        show_reading(reply, agreed, reader);
    if (reply->figure)
        reply->decision.gap = GAP_NONE;
}

void reply_on_figure(struct reply *reply, const struct candidates *candidates,
                     const struct supplier *supplier, struct arena *arena)
{
    const struct figure_reader reader = {.supplier = supplier, .arena = arena};
    struct reading *readings = arena_alloc(arena, candidates->count, sizeof *readings);
    for (size_t i = 0; i < candidates->count; i++) {
        const struct candidate *candidate = &candidates->candidates[i];
        const struct history history = device_history(candidate->device, &reply->inquiry->version);
        readings[i] = figure_read(&reader, candidate, &history);
    }
    reply->decision = (struct decision){
        .grade = GRADE_OPEN, .source = SOURCE_NONE, .because = reply->question->needs};
    if (reply->inquiry->range)
        test_range(reply, candidates, readings, &reader);
    else
        find_value(reply, candidates, readings, &reader);
}
