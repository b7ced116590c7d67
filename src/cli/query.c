#include "cli/gather.h"
#include "cli/names.h"
#include "cli/query_identity.h"
#include "output/query_output.h"

static int answer(const struct arguments *arguments, const struct identity *identity,
                  struct arena *arena, struct error *error)
{
    static const int exit_codes[] = {[ANSWER_YES] = 0, [ANSWER_NO] = 1, [ANSWER_UNKNOWN] = 3};
    const char *subject = arguments->operands[0];
    struct inquiry inquiry = inquiry_of(identity, arena);
    struct gathering gathering;
    if (!gather_begin(&gathering, arguments, subject, &inquiry, error))
        return (int)error->code;

    struct knowledge *knowledge = &gathering.knowledge;
    const struct supplier supplier = gather_supplier(&gathering);
    struct reply *replies = arena_alloc(arena, knowledge->question_count, sizeof *replies);
    for (size_t i = 0; i < knowledge->question_count; i++)
        replies[i] = reply_to(knowledge, &inquiry, &knowledge->questions[i], &supplier, arena);
    int status = subject && !replies->figure ? exit_codes[replies->finding.answer] : 0;
    if (!gather_end(&gathering, error))
        status = (int)error->code;
    else if (arguments->options[OPTION_JSON].given)
        output_replies_json(stdout, identity, replies, knowledge->question_count);
    else
        output_replies_text(stdout, identity, replies, knowledge->question_count);
    knowledge_finish(knowledge);
    return status;
}

static int run(const struct arguments *arguments, struct error *error)
{
    if (arguments->operands[0] && !names_check(arguments->operands[0], NAMES_ASKABLE, error))
        return (int)error->code;
    struct arena arena = {0};
    struct adapter adapter;
    int status = query_identity(arguments, &adapter, &arena, error);
    if (status == 0)
        status = answer(arguments, &adapter.identity, &arena, error);
    arena_finish(&arena);
    return status;
}

const struct command query_command = {
    .name = "query",
    .operands = "[ADVICE | TRAIT]",
    .max_operands = 1,
    .summary = "Look up advice for any adapter, without probing",
    .description =
        "Answers from saved runs, synced snapshots, built-in advisories and your overrides, for "
        "the adapter of this "
        "machine, one given by identity options, or one in pasted text. Asked about one advice or "
        "trait, exits with 0 for yes, 1 for no and 3 for unknown.",
    .options = {OPTION_ADAPTER, OPTION_DESCRIBE, OPTION_API, OPTION_VENDOR, OPTION_DEVICE,
                OPTION_NAME, OPTION_TYPE, OPTION_DRIVER, OPTION_DRIVER_INFO, OPTION_OS,
                OPTION_OS_VERSION, OPTION_ACCEPT, OPTION_OVERRIDES, OPTION_JSON, OPTION_DEADLINE},
    .examples = {{"query persistent_threads --adapter 0", "One decision, for a script."},
                 {"query --describe bug-report.txt", "All advice for the adapter in a log."},
                 {"query lookback_by_ticket --api metal --name 'Apple M1 Max'",
                  "An adapter that you do not have."}},
    .run = run,
};
