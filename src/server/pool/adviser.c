#include "server/pool/adviser.h"

#include "advice/crowd.h"
#include "base/alloc.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { MEMO_SLOTS = 1 << 15, FAMILY_MEMOS = 256 };

/* Summing a family of more releases than this after every submission would stall look-ups. */
enum { LARGE_FAMILY = 1000, LARGE_FAMILY_LAG_NS = 1000000000 };

/* A cached result of pooling one release for every advice. It is valid while its stamp matches. */
struct memo {
    struct stamp {
        uint64_t generation, rulings, number, changes;
    } stamp;
    struct pooled pooled;
    struct weights weights;
    struct pooled_verdict verdicts[];
};

/* The runs of one API, driver and vendor, summed for the questions of one built-in knowledge. */
struct family_memo {
    const struct knowledge *asked; /* null in a free place */
    struct key key;
    struct stamp stamp;
    uint64_t summed_ns;
    size_t release_count;
    struct family_list families;
    struct arena arena;
};

struct adviser {
    struct mirror *mirror;
    struct knowledge builtin;
    const bool *wanted;
    struct memo *memos[MEMO_SLOTS]; /* these two are under the mirror's lock */
    struct family_memo family_memos[FAMILY_MEMOS];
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
    knowledge_init(&adviser->builtin, NULL);
    adviser->wanted = adviser_wanted(&adviser->builtin, &adviser->builtin.arena);
    return adviser;
}

void adviser_destroy(struct adviser *adviser)
{
    if (!adviser)
        return;
    for (size_t i = 0; i < MEMO_SLOTS; i++)
        free(adviser->memos[i]);
    for (size_t i = 0; i < FAMILY_MEMOS; i++)
        arena_finish(&adviser->family_memos[i].arena);
    knowledge_finish(&adviser->builtin);
    for (size_t place = 0; place < pool_trait_count(); place++)
        knowledge_finish(&adviser->by_trait[place]);
    free(adviser);
}

const struct knowledge *adviser_builtin(struct adviser *adviser,
                                        const struct trait_declaration *declared)
{
    if (!declared)
        return &adviser->builtin;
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
    memo->weights = crowd_weigh(&adviser->builtin, crowd_summarise(&pooled, &arena));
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
    const struct knowledge *builtin;
    struct knowledge *knowledge;
    const struct key *asked;
    const bool *wanted;
    struct weighed *found;
    size_t found_count;
    struct key *fetched; /* the families that the knowledge has */
    size_t fetched_count;
    bool failed; /* to fetch one */
    struct error *error;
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
    return (struct weighed){memo->pooled, memo->weights};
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

static void sum_family(struct gathering *gathering, const struct census *census,
                       const struct key *key, struct family_memo *memo)
{
    const struct knowledge *knowledge = gathering->knowledge;
    arena_finish(&memo->arena);
    *memo = (struct family_memo){
        .asked = gathering->builtin,
        .key = {.vendor = key->vendor},
        .stamp = {census->generation, census->rulings, 0, (uint64_t)census->revision},
        .summed_ns = uv_hrtime()};
    memo->key.api = arena_string(&memo->arena, key->api);
    memo->key.driver = arena_string(&memo->arena, key->driver);
    for (struct device_span span = census_of_vendor(census, key->vendor); span.first != span.end;
         span.first++) {
        const struct census_device *device = *span.first;
        for (const struct census_release *release = device->releases;
             release && family_is_shared(&device->key, key); release = release->next) {
            if (!census_is_heard(release))
                continue;
            struct arena scratch = {0};
            const struct weighed source = weigh_release(gathering, census, release, &scratch);
            const struct identity *identity = &source.pooled.identity;
            struct key family = memo->key;
            family.runtime = device->key.runtime;
            const struct record record = {
                .source = SOURCE_CROWD,
                .weights = knowledge_discount(knowledge, identity, SOURCE_CROWD, source.weights),
                .runs = source.pooled.reports,
                .key = family,
                .type = identity->type};
            family_add_record(&memo->families, knowledge->questions, knowledge->question_count,
                              &record, &memo->arena);
            memo->release_count++;
            arena_finish(&scratch);
        }
    }
}

static bool is_current(const struct family_memo *memo, const struct census *census)
{
    const bool may_lag =
        memo->release_count > LARGE_FAMILY && uv_hrtime() - memo->summed_ns < LARGE_FAMILY_LAG_NS;
    return memo->stamp.generation == census->generation && memo->stamp.rulings == census->rulings &&
           (memo->stamp.changes == (uint64_t)census->revision || may_lag);
}

static struct family_memo *place_of_family(const struct gathering *gathering, const struct key *key)
{
    struct family_memo *memos = gathering->adviser->family_memos, *oldest = memos;
    for (struct family_memo *memo = memos; memo < memos + FAMILY_MEMOS; memo++) {
        if (memo->asked == gathering->builtin && family_is_shared(&memo->key, key))
            return memo;
        oldest = memo->summed_ns < oldest->summed_ns ? memo : oldest;
    }
    oldest->asked = NULL;
    return oldest;
}

static void fetch_family(void *context, const struct key *key)
{
    struct gathering *gathering = context;
    struct knowledge *knowledge = gathering->knowledge;
    for (size_t i = 0; i < gathering->fetched_count; i++)
        if (family_is_shared(&gathering->fetched[i], key))
            return;
    gathering->fetched = arena_grow(&knowledge->arena, gathering->fetched, gathering->fetched_count,
                                    sizeof *gathering->fetched);
    gathering->fetched[gathering->fetched_count++] = *key;
    struct census *census =
        gathering->failed ? NULL : mirror_lock(gathering->adviser->mirror, gathering->error);
    gathering->failed = !census;
    if (!census)
        return;
    struct family_memo *memo = place_of_family(gathering, key);
    if (!memo->asked || !is_current(memo, census))
        sum_family(gathering, census, key, memo);
    for (size_t i = 0; i < memo->families.count; i++) {
        struct family_runs runs = memo->families.families[i];
        runs.key = *key;
        family_add_runs(&knowledge->families, &runs, &knowledge->arena);
    }
    mirror_unlock(gathering->adviser->mirror);
    mirror_release(census);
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
    struct inquiry *inquiry = &consultation->inquiry;
    *inquiry = inquiry_of(&petition->identity, arena);
    inquiry->probe_command = "gputraits probe";
    const char *subject = petition->subject;
    const struct trait_declaration *of_trait = subject ? catalogue_trait(subject) : NULL;
    const struct knowledge *builtin = adviser_builtin(adviser, of_trait);
    knowledge_init_from(knowledge, builtin, &inquiry->key);
    knowledge->accept = petition->accept;
    struct gathering gathering = {
        .adviser = adviser,
        .builtin = builtin,
        .knowledge = knowledge,
        .error = error,
        .asked = &inquiry->key,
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
                                             .handle = (int64_t)i},
                             FOR_DEVICE);
    knowledge_arrange(knowledge);
    knowledge->fetch_family = fetch_family;
    knowledge->fetch_context = &gathering;
    const struct candidates candidates = candidates_for(knowledge, inquiry, arena);
    for (size_t i = 0; i < knowledge->question_count; i++)
        if (!subject || strcmp(subject, knowledge->questions[i].name) == 0)
            consultation->replies[consultation->reply_count++] =
                reply_to(&candidates, &knowledge->questions[i],
                         &(struct supplier){.particulars = supply, .context = &gathering}, arena);
    knowledge->fetch_family = NULL;
    knowledge->fetch_context = NULL;
    return !gathering.failed;
}

void consultation_finish(struct consultation *consultation)
{
    mirror_release(consultation->census);
    knowledge_finish(&consultation->knowledge);
    arena_finish(&consultation->arena);
}
