#include "server/pool/pool.h"

#include "advice/advice.h"
#include "base/alloc.h"
#include "report/plausible.h"
#include "server/pool/figure.h"

#include <stdlib.h>
#include <string.h>

const struct trait_declaration *pool_trait_at(size_t place)
{
    const struct family *family;
    for (size_t i = 0; (family = catalogue_at(i)); place -= family->trait_count, i++)
        if (place < family->trait_count)
            return &family->traits[place];
    return NULL;
}

size_t pool_trait_place(const struct trait_declaration *declared)
{
    const struct family *family = catalogue_family_of(declared->name);
    size_t place = (size_t)(declared - family->traits);
    for (size_t i = 0; catalogue_at(i) != family; i++)
        place += catalogue_at(i)->trait_count;
    return place;
}

size_t pool_trait_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < catalogue_count(); i++)
        count += catalogue_at(i)->trait_count;
    return count;
}

static enum stance stance_of(const struct trait *trait, const struct trait_declaration *declared)
{
    if (advice_is_retired(trait))
        return STANCE_NONE;
    if (trait->status == TRAIT_MEASURED)
        return declared->better == BETTER_HOLDS ? STANCE_NONE : STANCE_FIGURE;
    const enum answer answer = advice_weigh(trait);
    if (answer != ANSWER_UNKNOWN)
        return answer == ANSWER_YES ? STANCE_PASS : STANCE_VIOLATION;
    /* A probe is skipped after it took the machine down, so a skip is a sign of trouble too. */
    const bool troubled = trait->status == TRAIT_ERROR || trait->status == TRAIT_UNSUPPORTED ||
                          trait->status == TRAIT_SKIPPED;
    return troubled ? STANCE_ERROR : STANCE_NONE;
}

struct mark *pool_marks(const struct report_adapter *results, struct arena *arena)
{
    struct mark *marks = arena_alloc(arena, pool_trait_count(), sizeof *marks);
    const struct trait_declaration *declared;
    for (size_t place = 0; (declared = pool_trait_at(place)); place++) {
        const struct trait *trait =
            trait_find(results->traits, results->trait_count, declared->name);
        if (trait && !trait_is_implausible(trait, results))
            marks[place] = (struct mark){
                .stance = (uint8_t)stance_of(trait, declared),
                .figure = trait->status == TRAIT_MEASURED ? (uint16_t)trait->value : 0,
                .probe_version = trait->probe_version,
            };
    }
    return marks;
}

static void count_voice(struct voices *count, const struct voice *voice)
{
    ++*(voice->trusted ? &count->trusted : &count->untrusted);
}

/*
 * The POOLED_HINT_PASSES highest numbers that voices gave, in falling order. The last is therefore
 * the highest number that enough voices for a hint have reached. Fewer voices than that cannot
 * raise it, and adding voices cannot lower it.
 */
struct podium {
    int64_t numbers[POOLED_HINT_PASSES];
    size_t count;
};

static void podium_enter(struct podium *podium, int64_t number)
{
    for (size_t i = 0; i < podium->count; i++)
        if (number > podium->numbers[i]) {
            const int64_t displaced = podium->numbers[i];
            podium->numbers[i] = number;
            number = displaced;
        }
    if (podium->count < POOLED_HINT_PASSES)
        podium->numbers[podium->count++] = number;
}

static int64_t podium_last(const struct podium *podium)
{
    return podium->count ? podium->numbers[podium->count - 1] : 0;
}

/* What all the ballots of one voice say of one trait. */
struct testimony {
    bool said[STANCE_FIGURE + 1];
    enum level level; /* the highest that passed */
    uint32_t oldest_pass, newest_pass, newest_violation;
};

static struct testimony hear(const struct voice *voice, size_t place)
{
    struct testimony testimony = {.oldest_pass = UINT32_MAX};
    for (const struct ballot *ballot = voice->first; ballot < voice->end; ballot++) {
        const struct mark mark = ballot->marks[place];
        testimony.said[mark.stance] = true;
        if (mark.stance == STANCE_VIOLATION)
            testimony.newest_violation = MAXIMUM(testimony.newest_violation, mark.probe_version);
        if (mark.stance == STANCE_PASS) {
            testimony.level = MAXIMUM(testimony.level, ballot->level);
            testimony.oldest_pass = MINIMUM(testimony.oldest_pass, mark.probe_version);
            testimony.newest_pass = MAXIMUM(testimony.newest_pass, mark.probe_version);
        }
    }
    return testimony;
}

/* The level and the probe versions come from trusted voices, if any of them gives one. */
static struct pooled_verdict pool_verdict(const struct voice *voices, size_t count, size_t place)
{
    struct pooled_verdict verdict = {.pass_version = UINT32_MAX};
    struct podium untrusted_levels = {0}, untrusted_versions = {0};
    uint32_t untrusted_violation = 0;
    for (const struct voice *voice = voices; voice < voices + count; voice++) {
        const struct testimony testimony = hear(voice, place);
        if (testimony.said[STANCE_ERROR])
            count_voice(&verdict.errors, voice);
        /* A fault that shows once in many runs is still a fault, so no pass takes one back. */
        if (testimony.said[STANCE_VIOLATION]) {
            uint32_t *newest = voice->trusted ? &verdict.violation_version : &untrusted_violation;
            *newest = MAXIMUM(*newest, testimony.newest_violation);
            count_voice(&verdict.violations, voice);
        } else if (testimony.said[STANCE_PASS] && voice->trusted) {
            verdict.level = MAXIMUM(verdict.level, testimony.level);
            verdict.pass_version = MINIMUM(verdict.pass_version, testimony.oldest_pass);
            verdict.passes.trusted++;
        } else if (testimony.said[STANCE_PASS]) {
            podium_enter(&untrusted_levels, testimony.level);
            podium_enter(&untrusted_versions, testimony.newest_pass);
            verdict.passes.untrusted++;
        }
    }
    if (!verdict.passes.trusted) {
        verdict.level = (enum level)podium_last(&untrusted_levels);
        verdict.pass_version = (uint32_t)podium_last(&untrusted_versions);
    }
    if (!verdict.violations.trusted)
        verdict.violation_version = untrusted_violation;
    return verdict;
}

bool pool_is_alleged(const struct pooled_verdict *verdict)
{
    return verdict->violations.untrusted && !verdict->violations.trusted;
}

const struct ballot *pool_namer(const struct ballot *ballots, size_t count)
{
    const struct ballot *namer = NULL;
    for (const struct ballot *ballot = ballots; ballot < ballots + count; ballot++)
        if (ballot->trust != TRUST_BANNED &&
            (!namer || (ballot->trust == namer->trust ? ballot->serial < namer->serial
                                                      : ballot->trust == TRUST_TRUSTED)))
            namer = ballot;
    return namer;
}

static bool has_violation(const struct ballot *ballot)
{
    for (size_t place = pool_trait_count(); place--;)
        if (ballot->marks[place].stance == STANCE_VIOLATION)
            return true;
    return false;
}

/* The earliest voices that reported this adapter type. The numbers are their negated serials. */
static struct podium backers_of(enum adapter_type type, const struct voice *voices, size_t count)
{
    struct podium backers = {0};
    for (const struct voice *voice = voices; voice < voices + count; voice++) {
        int64_t first = INT64_MAX;
        for (const struct ballot *ballot = voice->first; ballot < voice->end; ballot++)
            if (ballot->identity->type == type)
                first = MINIMUM(first, ballot->serial);
        if (first != INT64_MAX)
            podium_enter(&backers, -first);
    }
    return backers;
}

/*
 * Chooses an adapter type when untrusted reports disagree. The type decides which family of devices
 * an entry counts in, so a later pass must not be able to move a violation or a hint. If there are
 * violations, it is the type that they report, or unknown if they disagree. Otherwise it is the
 * type that most voices report, counting no more than a hint needs, and the earliest wins a tie.
 */
static enum adapter_type settle_type(const struct voice *voices, size_t count)
{
    const struct ballot *accuser = NULL;
    uint32_t named = 0;
    for (const struct voice *voice = voices; voice < voices + count; voice++)
        for (const struct ballot *ballot = voice->first; ballot < voice->end; ballot++) {
            named |= UINT32_C(1) << ballot->identity->type;
            if ((accuser && accuser->identity->type == ballot->identity->type) ||
                !has_violation(ballot))
                continue;
            if (accuser)
                return ADAPTER_TYPE_UNKNOWN;
            accuser = ballot;
        }
    if (accuser)
        return accuser->identity->type;
    enum adapter_type settled = ADAPTER_TYPE_UNKNOWN;
    struct podium best = {0};
    for (enum adapter_type type = 0; named >> type; type++) {
        const struct podium backers = backers_of(type, voices, count);
        if (backers.count == best.count ? podium_last(&backers) > podium_last(&best)
                                        : backers.count > best.count) {
            best = backers;
            settled = type;
        }
    }
    return settled;
}

/* Where there are trusted reports, they alone give the identity and the dates. */
static void describe(struct pooled *pooled, const struct ballot *namer, const struct voice *voices,
                     size_t count)
{
    pooled->identity = *namer->identity;
    pooled->first_run_at = pooled->last_run_at = namer->started_at;
    bool types_differ = false;
    for (const struct voice *voice = voices; voice < voices + count; voice++) {
        count_voice(&pooled->submitters, voice);
        pooled->reports += (uint64_t)(voice->end - voice->first);
        if (voice->first->trust != namer->trust)
            continue;
        for (const struct ballot *ballot = voice->first; ballot < voice->end; ballot++) {
            types_differ |= ballot->identity->type != namer->identity->type;
            if (strcmp(ballot->started_at, pooled->first_run_at) < 0)
                pooled->first_run_at = ballot->started_at;
            if (strcmp(ballot->started_at, pooled->last_run_at) > 0)
                pooled->last_run_at = ballot->started_at;
        }
    }
    if (types_differ && !pooled->submitters.trusted)
        pooled->identity.type = settle_type(voices, count);
}

static bool is_heard(struct voices voices)
{
    return voices.trusted || voices.untrusted;
}

struct pooled pool(struct ballot *ballots, size_t count, const bool *wanted, struct arena *arena)
{
    size_t room = 0;
    const size_t places = pool_trait_count();
    for (size_t place = 0; place < places; place++)
        room += !wanted || wanted[place];
    struct pooled pooled = {.verdicts = arena_alloc(arena, room, sizeof *pooled.verdicts),
                            .figures = arena_alloc(arena, room, sizeof *pooled.figures)};
    struct voice *voices = alloc_resize(NULL, count + 1, sizeof *voices);
    struct sample *samples = alloc_resize(NULL, count + 1, sizeof *samples);
    const size_t voice_count = voices_find(ballots, count, voices);
    if (voice_count)
        describe(&pooled, pool_namer(ballots, count), voices, voice_count);
    for (size_t place = 0; place < places; place++) {
        if (wanted && !wanted[place])
            continue;
        const struct trait_declaration *declared = pool_trait_at(place);
        struct pooled_verdict verdict = pool_verdict(voices, voice_count, place);
        struct pooled_figure figure = {0};
        if (declared->better != BETTER_HOLDS)
            figure = figure_pool(voices, voice_count, place, !declared->varies, samples);
        verdict.name = figure.name = declared->name;
        if (is_heard(verdict.passes) || is_heard(verdict.violations) || is_heard(verdict.errors))
            pooled.verdicts[pooled.verdict_count++] = verdict;
        if (figure.submitters)
            pooled.figures[pooled.figure_count++] = figure;
    }
    free(voices);
    free(samples);
    return pooled;
}
