#include "advice/crowd.h"
#include "files/json_print.h"
#include "output/words.h"
#include "report/report_json.h"
#include "server/cli/commands.h"
#include "server/pool/excerpt.h"

enum { MOST_CITED = 10 };

/* One device at one driver version. */
struct matter {
    struct arena arena;
    const char *device_id;
    struct pooled pooled;
    struct name_list hints, disputes, refusals; /* of advice */
    struct name_list alleged, contradicted;     /* of traits */
    struct name_list accusers, others;          /* "KEY/ID" */
};

static void list_advice(struct matter *matter, const struct knowledge *knowledge)
{
    struct arena *arena = &matter->arena;
    const struct weights weights = crowd_weigh(knowledge, crowd_summarise(&matter->pooled, arena));
    trait_set confirmed = 0;
    for (size_t i = 0; i < knowledge->trait_count; i++) {
        const struct pooled_verdict *verdict =
            pooled_find_verdict(&matter->pooled, knowledge->traits[i]);
        if (verdict && verdict->violations.trusted)
            confirmed |= (trait_set)1 << i;
    }
    for (size_t i = 0; i < knowledge->question_count; i++) {
        const struct question *question = &knowledge->questions[i];
        const trait_set needs = question_needs(question, matter->pooled.identity.runtime);
        if (needs & confirmed)
            continue;
        if (needs & weights.violated)
            name_list_add(&matter->refusals, question->name, arena);
        else if (needs & weights.disputed)
            name_list_add(&matter->disputes, question->name, arena);
        else if (needs & weights.hinted && !(needs & ~(weights.hinted | weights.holds)))
            name_list_add(&matter->hints, question->name, arena);
    }
}

static bool accuses(const struct ballot *ballot, const size_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ballot->marks[places[i]].stance == STANCE_VIOLATION)
            return true;
    return false;
}

static void list_reports(struct matter *matter, const struct excerpt_release *release)
{
    struct arena *arena = &matter->arena;
    size_t *places = arena_alloc(arena, matter->alleged.count, sizeof *places);
    for (size_t i = 0; i < matter->alleged.count; i++)
        places[i] = pool_trait_place(catalogue_trait(matter->alleged.names[i]));
    for (size_t i = 0; i < release->count; i++) {
        const struct ballot *ballot = &release->ballots[i];
        const bool accuser = accuses(ballot, places, matter->alleged.count);
        if (accuser || matter->others.count < MOST_CITED)
            name_list_add(accuser ? &matter->accusers : &matter->others,
                          arena_format(arena, "%s/%s", ballot->submitter->key, ballot->report_id),
                          arena);
    }
}

/*
 * Returns whether the operator has anything to settle. An untrusted key can lower an answer only by
 * reporting a violation. That can affect other versions, other devices, and runs that only a client
 * has, so every such violation is listed, whichever answers it lowers here.
 */
static bool examine(struct matter *matter, const struct excerpt_release *release,
                    const struct knowledge *knowledge)
{
    struct arena *arena = &matter->arena;
    matter->pooled = excerpt_pool(release, NULL, arena);
    for (size_t i = 0; i < matter->pooled.verdict_count; i++) {
        const struct pooled_verdict *verdict = &matter->pooled.verdicts[i];
        if (pool_is_alleged(verdict))
            name_list_add(&matter->alleged, verdict->name, arena);
        if (pool_is_alleged(verdict) && verdict->passes.trusted)
            name_list_add(&matter->contradicted, verdict->name, arena);
    }
    list_advice(matter, knowledge);
    if (!matter->hints.count && !matter->alleged.count)
        return false;
    list_reports(matter, release);
    return true;
}

static void write_json(struct json_writer *writer, const struct matter *matter)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "id", matter->device_id);
    identity_write(writer, "identity", &matter->pooled.identity);
    json_write_strings(writer, "hint", matter->hints.names, matter->hints.count);
    json_write_strings(writer, "disputed", matter->disputes.names, matter->disputes.count);
    json_write_strings(writer, "no", matter->refusals.names, matter->refusals.count);
    json_write_strings(writer, "violated", matter->alleged.names, matter->alleged.count);
    json_write_strings(writer, "contradicts", matter->contradicted.names,
                       matter->contradicted.count);
    json_write_strings(writer, "disputed_by", matter->accusers.names, matter->accusers.count);
    json_write_strings(writer, "reports", matter->others.names, matter->others.count);
    json_end_object(writer);
}

static void write_lines(const struct terminal *terminal, const char *label,
                        const struct name_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        terminal_print(terminal, STYLE_PLAIN, "  %-13s%s", i ? "" : label, list->names[i]);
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
    write_lines(terminal, "no", &matter->refusals);
    write_lines(terminal, "violated", &matter->alleged);
    write_lines(terminal, "contradicts", &matter->contradicted);
    write_lines(terminal, "by", &matter->accusers);
    write_lines(terminal, "reports", &matter->others);
    terminal_end_line(terminal);
}

/* Writes the releases that a trusted key has run, or the others, and counts them. A null writer
 * means text. */
static size_t write_matters(const struct excerpt *excerpt, bool trusted,
                            const struct knowledge *knowledge, struct json_writer *writer)
{
    const struct terminal terminal = terminal_for(stdout);
    size_t count = 0;
    for (size_t d = 0; d < excerpt->device_count; d++)
        for (size_t r = 0; r < excerpt->devices[d].release_count; r++) {
            const struct excerpt_release *release = &excerpt->devices[d].releases[r];
            struct matter matter = {.device_id = excerpt->devices[d].id};
            const bool open = release->trusted == trusted && examine(&matter, release, knowledge);
            if (open && writer)
                write_json(writer, &matter);
            else if (open)
                write_text(&terminal, &matter);
            count += open;
            arena_finish(&matter.arena);
        }
    return count;
}

static void write_review(const struct excerpt *excerpt, bool json)
{
    struct json_writer writer = {.indented_depth = 2};
    struct knowledge knowledge;
    knowledge_init(&knowledge, NULL);
    json_begin_array(&writer, NULL);
    size_t count = write_matters(excerpt, true, &knowledge, json ? &writer : NULL);
    count += write_matters(excerpt, false, &knowledge, json ? &writer : NULL);
    json_end_array(&writer);
    if (json)
        json_writer_print(&writer, stdout);
    else if (!count)
        terminal_message("nothing to review: no hint or violation rests on untrusted keys alone");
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
    .summary = "List what rests on untrusted keys alone",
    .description =
        "Lists each device and driver version where only untrusted keys vouch for an "
        "advice, or only they saw a violation. Every report of such a violation is named "
        "as KEY/ID, and a server gives it at /v1/reports/KEY/ID.",
    .options = {OPTION_JSON},
    .examples = {{"review --db repository.db",
                  "What a run of your own, or a ruling, would settle."}},
    .run = run,
};
