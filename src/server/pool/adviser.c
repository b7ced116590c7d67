#include "server/pool/adviser.h"

#include "advice/crowd.h"
#include "base/alloc.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MEMO_SLOTS = 1 << 15 };

/* A release, pooled for every advice. It holds for as long as its stamp does. */
struct memo {
    struct stamp {
        uint64_t generation, rulings, number, changes;
    } stamp;
    struct pooled pooled;
    struct weights weights[2]; /* without hints, and with them */
    struct pooled_verdict verdicts[];
};

struct adviser {
    struct mirror *mirror;
    struct knowledge builtin[2];
    const bool *wanted;
    struct memo *memos[MEMO_SLOTS]; /* under the mirror's lock */
    pthread_mutex_t by_trait_lock;
    struct knowledge by_trait[]; /* what is built in, by place, once it has been asked for */
};

const bool *adviser_wanted(const struct knowledge *knowledge, struct arena *arena)
{
    bool *wanted = arena_alloc(arena, pool_trait_count(), sizeof *wanted);
    for (size_t i = 0; i < knowledge->trait_count; i++)
        wanted[pool_trait_place(catalogue_trait(knowledge->traits[i]))] = true;
    return wanted;
}

struct adviser *adviser_create(struct mirror *mirror)
{
    struct adviser *adviser =
        alloc_zeroed(1, sizeof *adviser + pool_trait_count() * sizeof *adviser->by_trait);
    pthread_mutex_init(&adviser->by_trait_lock, NULL);
    adviser->mirror = mirror;
    for (int hints = 0; hints < 2; hints++) {
        knowledge_init(&adviser->builtin[hints], NULL);
        adviser->builtin[hints].accepts_hints = hints;
    }
    adviser->wanted = adviser_wanted(adviser->builtin, &adviser->builtin->arena);
    return adviser;
}

void adviser_destroy(struct adviser *adviser)
{
    if (!adviser)
        return;
    for (size_t i = 0; i < MEMO_SLOTS; i++)
        free(adviser->memos[i]);
    for (int hints = 0; hints < 2; hints++)
        knowledge_finish(&adviser->builtin[hints]);
    for (size_t place = 0; place < pool_trait_count(); place++)
        knowledge_finish(&adviser->by_trait[place]);
    free(adviser);
}

static const struct knowledge *builtin_of(struct adviser *adviser,
                                          const struct trait_declaration *declared)
{
    struct knowledge *builtin = &adviser->by_trait[pool_trait_place(declared)];
    pthread_mutex_lock(&adviser->by_trait_lock);
    if (!builtin->question_count)
        knowledge_init(builtin, declared->name);
    pthread_mutex_unlock(&adviser->by_trait_lock);
    return builtin;
}

static struct pooled pool_release(const struct census_release *release, const bool *wanted,
                                  struct arena *arena)
{
    struct ballot *ballots = alloc_resize(NULL, release->count + 1, sizeof *ballots);
    const struct pooled pooled =
        pool(ballots, census_copy_ballots(release, ballots), wanted, arena);
    free(ballots);
    return pooled;
}

static const struct memo *recall(struct adviser *adviser, const struct census *census,
                                 const struct census_release *release)
{
    const struct stamp stamp = {census->generation, census->rulings, release->number,
                                release->changes};
    struct memo **slot = &adviser->memos[release->number % MEMO_SLOTS];
    if (*slot && memcmp(&(*slot)->stamp, &stamp, sizeof stamp) == 0)
        return *slot;
    struct arena arena = {0};
    const struct pooled pooled = pool_release(release, adviser->wanted, &arena);
    const size_t size = pooled.verdict_count * sizeof *pooled.verdicts;
    struct memo *memo = *slot = alloc_resize(*slot, 1, sizeof *memo + size);
    memo->stamp = stamp;
    memo->pooled = pooled;
    memo->pooled.verdicts = memcpy(memo->verdicts, pooled.verdicts, size);
    memo->pooled.figures = NULL;
    memo->pooled.figure_count = 0;
    const char *summary = crowd_summarise(&pooled, &arena);
    for (int hints = 0; hints < 2; hints++)
        memo->weights[hints] = crowd_weigh(&adviser->builtin[hints], summary);
    arena_finish(&arena);
    return memo;
}

struct weighed {
    struct pooled pooled;
    struct weights weights;
};

/* One consultation's use of the census. A record's handle is its index in `found`. */
struct gathering {
    struct adviser *adviser;
    struct knowledge *knowledge;
    const struct key *asked;
    const bool *wanted;
    struct weighed *found;
    size_t found_count;
};

/* Its verdicts last until the next call, or the end of the arena. */
static struct weighed weigh_release(const struct gathering *gathering, const struct census *census,
                                    const struct census_release *release, struct arena *arena)
{
    const struct knowledge *knowledge = gathering->knowledge;
    if (gathering->wanted != gathering->adviser->wanted) {
        const struct pooled pooled = pool_release(release, gathering->wanted, arena);
        return (struct weighed){pooled, crowd_weigh(knowledge, crowd_summarise(&pooled, arena))};
    }
    const struct memo *memo = recall(gathering->adviser, census, release);
    return (struct weighed){memo->pooled, memo->weights[knowledge->accepts_hints]};
}

static void gather_devices(struct gathering *gathering, const struct census *census)
{
    struct arena *arena = &gathering->knowledge->arena;
    for (struct device_span span = census_candidates(census, gathering->asked);
         span.first != span.end; span.first++) {
        const struct census_device *device = *span.first;
        if (!key_could_mean(gathering->asked, &device->key))
            continue;
        for (const struct census_release *release = device->releases; release;
             release = release->next) {
            if (!census_is_heard(release))
                continue;
            struct weighed source = weigh_release(gathering, census, release, arena);
            const size_t size = source.pooled.verdict_count * sizeof *source.pooled.verdicts;
            source.pooled.verdicts =
                memcpy(arena_alloc(arena, size, 1), source.pooled.verdicts, size);
            gathering->found =
                arena_grow(arena, gathering->found, gathering->found_count, sizeof source);
            gathering->found[gathering->found_count++] = source;
        }
    }
}

static void add_kin(struct knowledge *knowledge, struct record record)
{
    struct record_list *list = &knowledge->family_records;
    list->records = arena_grow(&knowledge->arena, list->records, list->count, sizeof record);
    list->records[list->count++] = record;
}

/* Neighbours in a family mostly agree, and then share a record. */
static void count_kin(struct knowledge *knowledge, const struct key *key,
                      const struct weighed *source)
{
    const struct record_list *list = &knowledge->family_records;
    struct record *last = list->count ? &list->records[list->count - 1] : NULL;
    const struct weights weights =
        knowledge_discount(knowledge, &source->pooled.identity, source->weights);
    if (last && last->type == source->pooled.identity.type &&
        memcmp(&last->weights, &weights, sizeof weights) == 0)
        last->runs += source->pooled.reports;
    else
        add_kin(knowledge, (struct record){.source = SOURCE_CROWD,
                                           .weights = weights,
                                           .runs = source->pooled.reports,
                                           .key = *key,
                                           .type = source->pooled.identity.type});
}

static bool gather_family(const struct gathering *gathering, const struct knowledge *builtin,
                          struct error *error)
{
    const struct key *asked = gathering->asked;
    struct census *census = mirror_lock(gathering->adviser->mirror, error);
    if (!census)
        return false;
    for (struct device_span span = census_of_vendor(census, asked->vendor); span.first != span.end;
         span.first++) {
        const struct census_device *device = *span.first;
        if (strcmp(device->key.api, asked->api) != 0 ||
            strcmp(device->key.driver, asked->driver) != 0)
            continue;
        for (const struct census_release *release = device->releases; release;
             release = release->next) {
            if (!census_is_heard(release))
                continue;
            struct arena scratch = {0};
            const struct weighed source = weigh_release(gathering, census, release, &scratch);
            count_kin(gathering->knowledge, asked, &source);
            arena_finish(&scratch);
        }
    }
    mirror_unlock(gathering->adviser->mirror);
    mirror_release(census);
    for (size_t i = 0; i < builtin->family_records.count; i++)
        add_kin(gathering->knowledge, builtin->family_records.records[i]);
    return true;
}

static struct particulars *supply(void *context, const struct record *record)
{
    const struct gathering *gathering = context;
    return crowd_particulars(gathering->knowledge, &gathering->found[record->handle].pooled, NULL);
}

bool adviser_consult(struct adviser *adviser, const struct petition *petition,
                     struct consultation *consultation, struct error *error)
{
    struct knowledge *knowledge = &consultation->knowledge;
    consultation->arena = (struct arena){0};
    consultation->reply_count = 0;
    struct arena *arena = &consultation->arena;
    struct inquiry inquiry = inquiry_of(&petition->identity, arena);
    inquiry.accept = petition->accept;
    const char *subject = petition->subject;
    const struct trait_declaration *of_trait = subject ? catalogue_trait(subject) : NULL;
    const struct knowledge *builtin = of_trait ? builtin_of(adviser, of_trait) : adviser->builtin;
    knowledge_init_from(knowledge, builtin, &inquiry.key);
    knowledge->accepts_hints = petition->accept.crowd;
    struct gathering gathering = {
        .adviser = adviser,
        .knowledge = knowledge,
        .asked = &inquiry.key,
        .wanted = of_trait ? adviser_wanted(knowledge, arena) : adviser->wanted,
    };
    consultation->census = mirror_lock(adviser->mirror, error);
    if (!consultation->census)
        return false;
    gather_devices(&gathering, consultation->census);
    mirror_unlock(adviser->mirror);

    for (size_t i = 0; i < gathering.found_count; i++)
        knowledge_add_record(knowledge, &gathering.found[i].pooled.identity,
                             (struct record){.source = SOURCE_CROWD,
                                             .weights = gathering.found[i].weights,
                                             .runs = gathering.found[i].pooled.reports,
                                             .handle = (int64_t)i});
    knowledge_arrange(knowledge);
    if (inquiry.accept.family && policy_wants_family(knowledge, &inquiry) &&
        !gather_family(&gathering, builtin, error))
        return false;
    for (size_t i = 0; i < knowledge->question_count; i++)
        if (!subject || strcmp(subject, knowledge->questions[i].name) == 0)
            consultation->replies[consultation->reply_count++] =
                reply_to(knowledge, &inquiry, &knowledge->questions[i],
                         &(struct supplier){supply, &gathering}, arena);
    return true;
}

void consultation_finish(struct consultation *consultation)
{
    mirror_release(consultation->census);
    knowledge_finish(&consultation->knowledge);
    arena_finish(&consultation->arena);
}
