#include "cli/gather_options.h"
#include "cli/names.h"
#include "cli/query_identity.h"
#include "cli/query_probe.h"
#include "output/query_output.h"
#include "output/words.h"
#include "store/lookup.h"
#include "text/text.h"

enum { MOST_CAUSES_NAMED = 8 };

/* What the saved runs of the device that is asked about were altered by. */
struct alterations {
    const struct key *asked;
    struct name_list causes;
    bool has_unaltered_run;
    struct arena *arena;
};

static void take_alteration(void *context, const struct identity *identity,
                            const struct name_list *altered_by)
{
    struct alterations *found = context;
    const struct key key = key_of(identity, found->arena);
    if (!key_could_mean(found->asked, &key))
        return;
    found->has_unaltered_run |= !altered_by->count;
    for (size_t i = 0; i < altered_by->count && found->causes.count < MOST_CAUSES_NAMED; i++)
        name_list_add(&found->causes, altered_by->names[i], found->arena);
}

/* Otherwise someone who has just probed would be told only to probe. */
static void note_altered_runs(struct store *store, const struct key *asked, struct reply *replies,
                              size_t count, struct arena *arena)
{
    struct alterations found = {.asked = asked, .arena = arena};
    struct lookup_search search = gather_search_for(asked, arena);
    search.context = &found;
    lookup_each_alteration(store, &search, take_alteration);
    for (size_t i = 0; found.causes.count && !found.has_unaltered_run && i < count; i++)
        if (replies[i].to_settle)
            replies[i].to_settle = arena_format(
                arena,
                "The saved runs of this device do not count, because all were altered by a layer "
                "or a driver setting: %s. %s",
                text_list(found.causes.names, found.causes.count, arena), replies[i].to_settle);
}

static int answer(const struct arguments *arguments, const struct adapter *adapter,
                  const struct range *range, struct arena *arena, struct error *error)
{
    static const int exit_codes[] = {[ANSWER_YES] = 0, [ANSWER_NO] = 1, [ANSWER_UNKNOWN] = 3};
    const char *subject = arguments->operands[0];
    const struct identity *identity = &adapter->identity;
    struct inquiry inquiry = inquiry_of(identity, arena);
    inquiry.probe_command = "gputraits probe";
    inquiry.advertised = adapter->advertised;
    inquiry.range = range;
    struct gathering gathering;
    if (!gather_by_options(&gathering, arguments, subject, &inquiry, error))
        return (int)error->code;

    struct knowledge *knowledge = &gathering.knowledge;
    const struct supplier supplier = gather_supplier(&gathering);
    const struct candidates candidates = candidates_for(knowledge, &inquiry, arena);
    struct reply *replies = arena_alloc(arena, knowledge->question_count, sizeof *replies);
    for (size_t i = 0; i < knowledge->question_count; i++)
        replies[i] = reply_to(&candidates, &knowledge->questions[i], &supplier, arena);
    note_altered_runs(gathering.store, &inquiry.key, replies, knowledge->question_count, arena);
    int status = subject && !reply_is_value(replies) ? exit_codes[reply_answer(replies)] : 0;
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
    const struct typed_range bounds = {.is = arguments->options[OPTION_IS].text,
                                       .at_least = arguments->options[OPTION_AT_LEAST].text,
                                       .at_most = arguments->options[OPTION_AT_MOST].text};
    const struct range *range;
    int status = range_read(arguments->operands[0], &bounds, &range, &arena, error)
                     ? query_identity(arguments, &adapter, &arena, error)
                     : (int)error->code;
    if (status == 0 && arguments->options[OPTION_PROBE].given)
        status = query_probe(arguments, &adapter, range, error);
    if (status == 0)
        status = answer(arguments, &adapter, range, &arena, error);
    arena_finish(&arena);
    return status;
}

const struct command query_command = {
    .name = "query",
    .operands = "[ADVICE | TRAIT]",
    .max_operands = 1,
    .summary = "Look up advice for any adapter",
    .description =
        "Answers from saved runs, synced repositories, built-in knowledge and your overrides. The "
        "adapter is this machine's, unless you describe another with --describe, or with options "
        "such as --name and --vendor. A yes needs a run of that device at that driver version, and "
        "only --probe makes one. An unknown may come with an outlook, which is likely or unlikely. "
        "Asked about one advice or trait, it gives all the evidence, and exits with 0 for yes, 1 "
        "for no and 3 for unknown. A trait that is a number is called a figure. Its value is given "
        "if it was measured at that driver version, or is advertised. With --is, --at-least or "
        "--at-most, the answer is whether every run at that version met that test.",
    .options = {OPTION_IS,        OPTION_AT_LEAST,      OPTION_AT_MOST,         OPTION_ADAPTER,
                OPTION_DESCRIBE,  OPTION_API,           OPTION_VENDOR,          OPTION_DEVICE,
                OPTION_NAME,      OPTION_TYPE,          OPTION_DRIVER,          OPTION_DRIVER_INFO,
                OPTION_OS,        OPTION_OS_VERSION,    OPTION_RUNTIME,         OPTION_ACCEPT,
                OPTION_OVERRIDES, OPTION_JSON,          OPTION_PROBE,           OPTION_TIMEOUT,
                OPTION_DEADLINE,  OPTION_RETRY_CRASHED, OPTION_ALLOW_NO_JOURNAL},
    .examples = {{"query persistent_threads --adapter 0", "One decision, for a script."},
                 {"query grid_barrier --probe", "Measure it first, unless it is known."},
                 {"query subgroup.width --is 32", "Whether an assumption holds here."},
                 {"query --describe bug-report.txt", "All advice for the adapter in a log."},
                 {"query lookback_by_ticket --api metal --name 'Apple M1 Max'",
                  "An adapter that you do not have."}},
    .run = run,
};
