/* A check: expectations, a baseline and a later report, with form feeds between them. */
#include "fuzz.h"

#include "output/comparison_output.h"
#include "report/report_json.h"

static void print(const struct comparison *comparison)
{
    const struct gate_result result = {.passed = !comparison_failures(comparison), .summary = "A."};
    output_comparison_text(capture(), comparison, &result);
    capture_check(FORM_TEXT);
    output_comparison_json(capture(), comparison, &result);
    capture_check(FORM_JSON);
    output_comparison_junit(capture(), comparison, &result);
    capture_check(FORM_MARKUP);
    output_comparison_markdown(capture(), comparison, &result);
    capture_check(FORM_TEXT);
}

static void compare(const struct report *before, const struct report *after,
                    const struct expectations *expectations)
{
    struct comparison comparison;
    comparison_init(&comparison,
                    &(struct comparison_params){before, after, expectations,
                                                .pair_lone_adapters = after->seed & 1});
    print(&comparison);
    comparison_finish(&comparison);

    /* Whatever is expected, a run is no worse than itself. */
    comparison_init(
        &comparison,
        &(struct comparison_params){.before = after, .after = after, .expectations = expectations});
    EXPECT(!comparison.totals[CHANGE_WORSE] && !comparison.totals[CHANGE_CHANGED] &&
               !comparison.totals[CHANGE_BETTER] && !comparison.totals[CHANGE_MISSING],
           NULL);
    comparison_finish(&comparison);
}

void fuzz_one(const char *text, size_t length)
{
    struct piece rest = {text, length};
    const struct piece allowed = piece_take(&rest, '\f'), baseline = piece_take(&rest, '\f');
    struct report before, after = {0};
    struct expectations expectations;
    struct arena arena = {0};
    struct error error = {0};
    const bool has_baseline = report_parse(baseline.text, baseline.length, &before, &error);
    error = (struct error){0};
    if (accepted(expectations_parse(allowed.text, allowed.length, &before, &expectations, &arena,
                                    &error),
                 &error) &&
        has_baseline && report_parse(rest.text, rest.length, &after, &error))
        compare(&before, &after, &expectations);
    report_finish(&before);
    report_finish(&after);
    arena_finish(&arena);
}
