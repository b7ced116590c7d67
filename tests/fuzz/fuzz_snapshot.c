/* A snapshot's content, which is signed here so that it gets past the envelope. */
#include "ask.h"
#include "fuzz.h"

#include "advice/crowd.h"
#include "base/alloc.h"
#include "crowd/protocol/snapshot.h"

#include <stdlib.h>
#include <string.h>

static void write_and_read(const struct pooled *entry, struct arena *arena)
{
    struct json_writer first = {0}, second = {0};
    pooled_write(&first, NULL, entry);
    struct pooled copy;
    struct error error;
    EXPECT(pooled_parse(first.text, first.length, &copy, arena, &error), error.message);
    EXPECT(copy.verdict_count == entry->verdict_count, first.text);
    for (size_t i = 0; i < entry->verdict_count; i++)
        EXPECT(pooled_standing(pooled_find_verdict(&copy, entry->verdicts[i].name)) ==
                   pooled_standing(&entry->verdicts[i]),
               entry->verdicts[i].name);
    /* Writing drops what says nothing, such as the level of no pass, and may then regroup. */
    pooled_write(&second, NULL, &copy);
    json_writer_finish(&first);
    EXPECT(pooled_parse(second.text, second.length, &copy, arena, &error), error.message);
    pooled_write(&first, NULL, &copy);
    expect_same(first.text, second.text);
    json_writer_finish(&first);
    json_writer_finish(&second);
}

/* What is stored of an entry must not say more than its counts do. */
static void check_weights(const struct knowledge *knowledge, const struct pooled *entry,
                          struct weights weights)
{
    for (size_t i = 0; i < knowledge->trait_count; i++) {
        const struct pooled_verdict *verdict = pooled_find_verdict(entry, knowledge->traits[i]);
        if (weights.holds >> i & 1)
            EXPECT(verdict && verdict->passes.trusted, knowledge->traits[i]);
        if (weights.hinted >> i & 1)
            EXPECT(verdict && verdict->passes.untrusted, knowledge->traits[i]);
    }
}

static void add(struct knowledge *knowledge, const struct pooled *entry)
{
    const struct record record = {
        .source = SOURCE_CROWD,
        .weights = crowd_weigh(knowledge, crowd_summarise(entry, &knowledge->arena)),
        .runs = entry->reports,
        .particulars = crowd_particulars(knowledge, entry, "http://localhost"),
    };
    check_weights(knowledge, entry, record.weights);
    knowledge_add_record(knowledge, &entry->identity, record, FOR_BOTH);
}

static void read_entries(struct snapshot *snapshot)
{
    struct knowledge knowledge;
    knowledge_start(&knowledge, &(struct identity){.api = "vulkan", .name = "none"});
    knowledge.accept.bases[BASIS_CROWD] = snapshot->sequence & 1;
    struct arena *arena = &knowledge.arena;
    struct error error = {0};
    const struct pooled *last = NULL;
    for (struct pooled *entry;
         snapshot_next(snapshot, entry = arena_alloc(arena, 1, sizeof *entry), arena, &error);
         last = entry) {
        write_and_read(entry, arena);
        add(&knowledge, entry);
    }
    if (accepted(error.code == ERROR_NONE, &error) && last) {
        knowledge_arrange(&knowledge);
        ask_everything(&knowledge, &last->identity);
        print_tables(&knowledge);
    }
    knowledge_finish(&knowledge);
}

void fuzz_one(const char *text, size_t length)
{
    static struct signer signer;
    if (!*signer.key)
        signer_init(&signer, (const uint8_t[SIGNER_SEED_BYTES]){1});
    char *body = envelope_seal(&signer, PURPOSE_SNAPSHOT,
                               memcpy(alloc_resize(NULL, length, 1), text, length), &length);
    body = alloc_resize(body, length, 1);
    struct snapshot snapshot;
    struct error error = {0};
    if (accepted(snapshot_open(&snapshot, body, length, &error), &error))
        read_entries(&snapshot);
    free(body);
}
