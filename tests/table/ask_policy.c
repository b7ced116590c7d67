/* Answers cases as `gputraits query` does, from the database and overrides of the environment. An
 * argument is what --accept takes, and $RUNTIME is that of every case. */
#include "cases.h"
#include "gather/gather.h"

static const char *const traits[] = {"progress.obe", "shared_ops.atomics", "subgroup.width",
                                     "shared.max_bytes", "shared.read_gbps"};

static void answer(struct gathering *gathering, const struct identity *identity,
                   struct arena *arena)
{
    static const char marks[] = "n-uu+y";
    const struct knowledge *knowledge = &gathering->knowledge;
    struct inquiry inquiry = inquiry_of(identity, arena);
    const struct candidates candidates = candidates_for(knowledge, &inquiry, arena);
    if (!figure_kind_of(knowledge->questions->name)) {
        for (size_t i = 0; i < knowledge->question_count; i++)
            putchar(marks[decide(&candidates, &knowledge->questions[i]).grade]);
        return;
    }
    /* What a reply reads of a figure is kept in the records, and so must last as they do. */
    struct arena *lasting = &gathering->knowledge.arena;
    const struct supplier supplier = gather_supplier(gathering);
    for (size_t i = 0; i < BOUNDS_COUNT; i++) {
        const struct range range = {bounds[i][0], bounds[i][1]};
        inquiry.range = &range;
        putchar(
            marks[reply_to(&candidates, knowledge->questions, &supplier, lasting).decision.grade]);
        inquiry.range = NULL;
    }
    const struct reply reply = reply_to(&candidates, knowledge->questions, &supplier, lasting);
    if (reply.figure)
        printf("=%.0f", reply.figure->value);
}

int main(int argc, char **argv)
{
    const bool of_traits = getenv("TRAITS");
    const size_t count = of_traits ? ARRAY_LENGTH(traits) : 1;
    struct gather_params params = {0};
    struct gathering gatherings[ARRAY_LENGTH(traits)];
    struct error error;
    bool ok = acceptance_read(argc > 1 ? argv[1] : NULL, "the argument", &params.accept, &error);
    for (size_t i = 0; ok && i < count; i++)
        ok = gather_begin(&gatherings[i], &params, of_traits ? traits[i] : NULL, NULL, &error);
    for (char *fields[FIELD_COUNT] = {0}; ok && read_case(fields);) {
        struct arena arena = {0};
        struct identity identity = {
            .api = fields[API],
            .name = fields[NAME],
            .driver_name = fields[DRIVER],
            .driver_info = fields[DRIVER_INFO],
            .os = fields[OS],
            .runtime = getenv("RUNTIME"),
            .vendor_id = {true, (uint32_t)strtoul(fields[VENDOR], NULL, 10)},
            .device_id = {true, (uint32_t)strtoul(fields[DEVICE], NULL, 10)},
        };
        identity_decode_version(&identity, (struct optional_id){0}, &arena);
        for (size_t i = 0; i < count; i++)
            answer(&gatherings[i], &identity, &arena);
        putchar('\n');
        arena_finish(&arena);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = gather_end(&gatherings[i], &error);
        knowledge_finish(&gatherings[i].knowledge);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return ok ? 0 : (int)error.code;
}
