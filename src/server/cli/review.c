#include "advice/crowd.h"
#include "output/words.h"
#include "report/report_json.h"
#include "server/cli/commands.h"
#include "server/pool/adviser.h"
#include "server/pool/excerpt.h"

enum { MOST_CITED = 10 };

/* One device at one driver version. */
struct matter {
    struct arena arena;
    const char *device_id;
    struct pooled pooled;
    struct name_list hints, disputes;   /* of advice */
    struct name_list disputers, others; /* "KEY/ID" */
};

/* Violations that others confirm are no mark against a key. */
static bool starts_dispute(const struct ballot *ballot, const struct knowledge *knowledge,
                           trait_set disputed)
{
    const char *names[KNOWLEDGE_MAX_TRAITS];
    for (size_t i = knowledge_trait_names(knowledge, disputed, names); i--;)
        if (ballot->marks[pool_trait_place(catalogue_trait(names[i]))].stance == STANCE_VIOLATION)
            return true;
    return false;
}

static bool examine(struct matter *matter, const struct excerpt_release *release,
                    const struct knowledge *knowledge, const bool *wanted)
{
    struct arena *arena = &matter->arena;
    matter->pooled = excerpt_pool(release, wanted, arena);
    const struct weights weights = crowd_weigh(knowledge, crowd_summarise(&matter->pooled, arena));
    for (size_t i = 0; i < knowledge->question_count; i++) {
        const struct question *question = &knowledge->questions[i];
        if (question->needs & weights.disputed && !(question->needs & weights.violated))
            name_list_add(&matter->disputes, question->name, arena);
        if (question->needs & weights.hinted &&
            !(question->needs & ~(weights.hinted | weights.holds)))
            name_list_add(&matter->hints, question->name, arena);
    }
    if (!matter->hints.count && !matter->disputes.count)
        return false;
    for (size_t i = 0; i < release->count; i++) {
        const struct ballot *ballot = &release->ballots[i];
        struct name_list *list = starts_dispute(ballot, knowledge, weights.disputed)
                                     ? &matter->disputers
                                     : &matter->others;
        if (list->count < MOST_CITED)
            name_list_add(list,
                          arena_format(arena, "%s/%s", ballot->submitter->key, ballot->report_id),
                          arena);
    }
    return true;
}

static void write_json(struct json_writer *writer, const struct matter *matter)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "id", matter->device_id);
    identity_write(writer, "identity", &matter->pooled.identity);
    json_write_strings(writer, "hint", matter->hints.names, matter->hints.count);
    json_write_strings(writer, "disputed", matter->disputes.names, matter->disputes.count);
    json_write_strings(writer, "disputed_by", matter->disputers.names, matter->disputers.count);
    json_write_strings(writer, "reports", matter->others.names, matter->others.count);
    json_end_object(writer);
}

static void write_lines(const struct terminal *terminal, const char *label,
                        const struct name_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        terminal_print(terminal, STYLE_PLAIN, "  %-10s%s", i ? "" : label, list->names[i]);
        terminal_end_line(terminal);
    }
}

static void write_text(const struct terminal *terminal, struct matter *matter)
{
    const struct identity *identity = &matter->pooled.identity;
    terminal_paragraph(terminal, STYLE_BOLD, 0, identity->name);
    terminal_paragraph(terminal, STYLE_DIM, 2, words_identity(identity, &matter->arena));
    write_lines(terminal, "hint", &matter->hints);
    write_lines(terminal, "disputed", &matter->disputes);
    write_lines(terminal, "by", &matter->disputers);
    write_lines(terminal, "reports", &matter->others);
    terminal_end_line(terminal);
}

static void write_review(const struct excerpt *excerpt, bool json)
{
    const struct terminal terminal = terminal_for(stdout);
    struct json_writer writer = {.indented_depth = 2};
    struct knowledge knowledge;
    knowledge_init(&knowledge, NULL);
    const bool *wanted = adviser_wanted(&knowledge, &knowledge.arena);
    size_t count = 0;
    json_begin_array(&writer, NULL);
    for (size_t d = 0; d < excerpt->device_count; d++)
        for (size_t r = 0; r < excerpt->devices[d].release_count; r++) {
            struct matter matter = {.device_id = excerpt->devices[d].id};
            const bool open =
                examine(&matter, &excerpt->devices[d].releases[r], &knowledge, wanted);
            if (open && json)
                write_json(&writer, &matter);
            else if (open)
                write_text(&terminal, &matter);
            count += open;
            arena_finish(&matter.arena);
        }
    json_end_array(&writer);
    if (json)
        json_writer_print(&writer, stdout);
    else if (!count)
        terminal_message("no device has a hint or a dispute");
    json_writer_finish(&writer);
    knowledge_finish(&knowledge);
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct ledger *ledger = ledger_open(arguments->options[OPTION_DB].text, NULL, error);
    struct mirror *mirror = ledger ? mirror_create(ledger, error) : NULL;
    if (!mirror)
        return (int)error->code;
    struct excerpt excerpt;
    const bool ok = excerpt_take(&excerpt, mirror, &(struct search){0}, error);
    if (ok)
        write_review(&excerpt, arguments->options[OPTION_JSON].given);
    excerpt_finish(&excerpt);
    mirror_destroy(mirror);
    return ok ? 0 : (int)error->code;
}

const struct command review_command = {
    .name = "review",
    .summary = "List the devices with a hint or a dispute",
    .description = "Lists each device and driver version where only untrusted keys vouch for an "
                   "advice, or where one disputes it, with some of the reports as KEY/ID. A server "
                   "gives each at /v1/reports/KEY/ID.",
    .options = {OPTION_JSON},
    .examples = {{"review --db repository.db",
                  "What a run of your own, or a ruling, would settle."}},
    .run = run,
};
