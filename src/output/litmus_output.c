#include "output/litmus_output.h"

#include "files/json_print.h"
#include "output/words.h"
#include "report/report_json.h"

enum { LABEL_WIDTH = 16 };

/* Declares `mapping`. */
#define FOR_EACH_MAPPING(plan)                                                                     \
    for (unsigned mapping = 0; mapping < MAPPING_COUNT; mapping++)                                 \
        if ((plan).mappings >> mapping & 1)

struct totals {
    size_t stalled[MAPPING_COUNT], unconfirmed[MAPPING_COUNT];
    size_t must_end[LITMUS_MODEL_COUNT], violations[LITMUS_MODEL_COUNT];
    const struct litmus_named_test *smallest[LITMUS_MODEL_COUNT];
    uint32_t workgroups;
    double longest_submission_ns;
};

static struct totals add_up(const struct litmus_run *run, const struct litmus_scorecard *scorecard)
{
    struct totals totals = {0};
    for (size_t i = 0; i < scorecard->count; i++) {
        const struct litmus_named_test *named = &run->file->tests[i];
        const struct litmus_result *result = &scorecard->results[i];
        unsigned at_stake = 0;
        FOR_EACH_MAPPING (run->plan) {
            const bool confirmed = result->confirmed >> mapping & 1;
            totals.stalled[mapping] += confirmed;
            totals.unconfirmed[mapping] += !confirmed && result->stalls[mapping];
            at_stake |= litmus_models_at_stake(named->test.verdicts, mapping);
        }
        const unsigned violated = litmus_violations(named->test.verdicts, result);
        FOR_EACH_WEAK_MODEL (model) {
            totals.must_end[model] += at_stake >> model & 1;
            if (!(violated & LITMUS_BIT(model)))
                continue;
            if (!totals.violations[model]++ ||
                litmus_compare(&named->test.program, &totals.smallest[model]->test.program) < 0)
                totals.smallest[model] = named;
        }
        totals.workgroups = result->workgroups;
        totals.longest_submission_ns =
            MAXIMUM(totals.longest_submission_ns, result->longest_submission_ns);
    }
    return totals;
}

static void write_test(struct json_writer *writer, const struct litmus_run *run,
                       const struct litmus_named_test *named, const struct litmus_result *result)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "id", named->id);
    json_begin_object(writer, "mappings");
    FOR_EACH_MAPPING (run->plan) {
        json_begin_object(writer, litmus_mapping_names[mapping]);
        json_write_integer(writer, "stalls", result->stalls[mapping]);
        json_write_boolean(writer, "confirmed", result->confirmed >> mapping & 1);
        json_end_object(writer);
    }
    json_end_object(writer);
    json_begin_array(writer, "violates");
    FOR_EACH_WEAK_MODEL (model)
        if (litmus_violations(named->test.verdicts, result) & LITMUS_BIT(model))
            json_write_string(writer, NULL, litmus_model_name(model));
    json_end_array(writer);
    json_end_object(writer);
}

static void write_scorecard(struct json_writer *writer, const struct litmus_run *run,
                            const struct litmus_scorecard *scorecard)
{
    const struct totals totals = add_up(run, scorecard);
    json_begin_object(writer, NULL);
    identity_write(writer, "identity", scorecard->identity);
    json_write_redacted(writer, "unfinished", scorecard->unfinished);
    json_write_integer(writer, "workgroups", totals.workgroups);
    json_write_number(writer, "longest_submission_ns", totals.longest_submission_ns);
    json_begin_object(writer, "stalled");
    FOR_EACH_MAPPING (run->plan)
        json_write_integer(writer, litmus_mapping_names[mapping], totals.stalled[mapping]);
    json_end_object(writer);
    json_begin_object(writer, "violations");
    FOR_EACH_WEAK_MODEL (model)
        json_write_integer(writer, litmus_model_name(model), totals.violations[model]);
    json_end_object(writer);
    json_begin_array(writer, "tests");
    for (size_t i = 0; i < scorecard->count; i++)
        write_test(writer, run, &run->file->tests[i], &scorecard->results[i]);
    json_end_array(writer);
    json_end_object(writer);
}

void output_litmus_json(FILE *stream, const struct litmus_run *run)
{
    struct json_writer writer = {.indented_depth = 4};
    json_begin_object(&writer, NULL);
    json_write_string(&writer, "format", "gputraits-litmus-run");
    json_write_integer(&writer, "format_version", 1);
    json_write_integer(&writer, "iterations", run->plan.iterations);
    json_write_integer(&writer, "seed", run->plan.seed);
    json_write_boolean(&writer, "separate", run->plan.separate);
    json_begin_array(&writer, "adapters");
    for (size_t i = 0; i < run->scorecard_count; i++)
        write_scorecard(&writer, run, &run->scorecards[i]);
    json_end_array(&writer);
    json_end_object(&writer);
    json_writer_print(&writer, stream);
}

static void print_stalls(const struct terminal *terminal, const struct litmus_run *run,
                         const struct litmus_scorecard *scorecard)
{
    terminal_heading(terminal, "Tests that stalled");
    for (size_t i = 0; i < scorecard->count; i++) {
        const struct litmus_result *result = &scorecard->results[i];
        FOR_EACH_MAPPING (run->plan) {
            if (!result->stalls[mapping])
                continue;
            terminal_cell(terminal, STYLE_PLAIN, LABEL_WIDTH, run->file->tests[i].id);
            terminal_cell(terminal, STYLE_PLAIN, LABEL_WIDTH, litmus_mapping_names[mapping]);
            if (result->confirmed >> mapping & 1)
                terminal_print(terminal, STYLE_PLAIN, "confirmed");
            else
                terminal_print(terminal, STYLE_PLAIN, "%u of %u, not confirmed",
                               result->stalls[mapping], run->plan.iterations);
            terminal_end_line(terminal);
        }
    }
}

static void print_models(const struct terminal *terminal, const struct totals *totals)
{
    terminal_heading(terminal, "Violations, of the tests that must end under each model");
    FOR_EACH_WEAK_MODEL (model) {
        const struct litmus_named_test *smallest = totals->smallest[model];
        terminal_cell(terminal, STYLE_PLAIN, LABEL_WIDTH, litmus_model_name(model));
        terminal_print(terminal, smallest ? STYLE_BAD : STYLE_PLAIN, "%zu of %zu",
                       totals->violations[model], totals->must_end[model]);
        if (smallest)
            terminal_print(terminal, STYLE_PLAIN, "; the smallest is %s", smallest->id);
        terminal_end_line(terminal);
        if (!smallest)
            continue;
        char text[LITMUS_TEXT_SIZE];
        litmus_render(&smallest->test.program, "\n", text);
        terminal_lines(terminal, STYLE_DIM, LABEL_WIDTH, text);
    }
}

static void print_scorecard(const struct terminal *terminal, const struct litmus_run *run,
                            const struct litmus_scorecard *scorecard, bool verbose)
{
    const struct totals totals = add_up(run, scorecard);
    terminal_paragraph(terminal, STYLE_BOLD, 0, scorecard->identity->name);
    if (scorecard->unfinished) {
        terminal_print(terminal, STYLE_DOUBT, "Stopped after %zu of %zu tests: %s",
                       scorecard->count, run->file->count, scorecard->unfinished);
        terminal_end_line(terminal);
    }
    if (!scorecard->count)
        return;
    terminal_print(
        terminal, STYLE_PLAIN,
        "%zu test%s, up to %u iterations each, on %u workgroups; the longest submission took "
        "%.0f ms",
        scorecard->count, scorecard->count == 1 ? "" : "s", run->plan.iterations, totals.workgroups,
        totals.longest_submission_ns / 1e6);
    terminal_end_line(terminal);
    terminal_heading(terminal, "Tests with a confirmed stall, by mapping");
    FOR_EACH_MAPPING (run->plan) {
        terminal_cell(terminal, STYLE_PLAIN, LABEL_WIDTH, litmus_mapping_names[mapping]);
        terminal_print(terminal, STYLE_PLAIN, "%zu", totals.stalled[mapping]);
        if (totals.unconfirmed[mapping])
            terminal_print(terminal, STYLE_DIM, " (and %zu whose stall was not confirmed)",
                           totals.unconfirmed[mapping]);
        terminal_end_line(terminal);
    }
    print_models(terminal, &totals);
    if (verbose)
        print_stalls(terminal, run, scorecard);
}

void output_litmus_text(FILE *stream, const struct litmus_run *run, bool verbose)
{
    const struct terminal terminal = terminal_for(stream);
    for (size_t i = 0; i < run->scorecard_count; i++) {
        if (i > 0)
            terminal_end_line(&terminal);
        print_scorecard(&terminal, run, &run->scorecards[i], verbose);
    }
}
