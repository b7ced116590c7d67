/* A whole report, and everything that the commands do with one. */
#include "ask.h"
#include "fuzz.h"

#include "advice/version.h"
#include "crowd/protocol/payload.h"
#include "html/fleet_page.h"
#include "html/report_page.h"
#include "output/csv.h"
#include "output/report_output.h"
#include "report/containment.h"
#include "report/plausible.h"
#include "report/report_json.h"

#include <string.h>

static void write_and_read(const struct report *report)
{
    struct json_writer first = {0}, second = {0};
    report_write(&first, report, advice_write);
    expect_form(first.text, first.length, FORM_JSON);
    struct report copy;
    struct error error;
    EXPECT(report_parse(first.text, first.length, &copy, &error), error.message);
    report_write(&second, &copy, advice_write);
    expect_same(first.text, second.text);
    EXPECT(report_contains(&copy, report) && report_contains(report, &copy), first.text);
    report_finish(&copy);
    json_writer_finish(&first);
    json_writer_finish(&second);
}

static void print(const struct report *report)
{
    output_report_text(capture(), report, report->seed & 1);
    csv_write_rows(capture(), report);
    capture_check(FORM_TEXT);
    struct html html = {.stream = capture()};
    html_report_page(&html, report);
    struct fleet fleet;
    fleet_init(&fleet);
    fleet_add(&fleet, report, true);
    fleet_close(&fleet);
    html_fleet_page(&html, &fleet);
    html_finish(&html);
    fleet_finish(&fleet);
    capture_check(FORM_MARKUP);
}

/* Or a pass would be pooled under a version that it was not seen on. */
static void expect_same_versions(const struct report *report, const struct report *received)
{
    enum { LONGEST_SENT = 34 };
    struct arena arena = {0};
    for (size_t i = 0, taken = 0; i < report->adapter_count; i++) {
        if (!payload_takes(&report->adapters[i]))
            continue;
        const struct identity *own = &report->adapters[i].adapter.identity;
        const uint64_t sent =
            version_of(&received->adapters[taken++].adapter.identity, &arena).order;
        const uint64_t seen = version_of(own, &arena).order;
        EXPECT(!sent || !seen || sent == seen ||
                   (own->driver_info && strlen(own->driver_info) > LONGEST_SENT),
               own->driver_info);
    }
    arena_finish(&arena);
}

/* A repository may refuse what the report says, but nothing that the client should leave out. */
static void submit(const struct report *report)
{
    struct json_writer first = {0}, second = {0};
    payload_write(&first, report);
    struct report received;
    struct error error = {0};
    if (accepted(payload_parse(first.text, first.length, &received, &error), &error)) {
        expect_same_versions(report, &received);
        payload_write(&second, &received);
        expect_same(first.text, second.text);
    } else if (!strstr(error.message, "found \"")) { /* What is quoted may say anything. */
        EXPECT(!strstr(error.message, "holds a path") && !strstr(error.message, "unknown key") &&
                   !strstr(error.message, "expected a version"),
               error.message);
    }
    report_finish(&received);
    json_writer_finish(&first);
    json_writer_finish(&second);
}

void fuzz_one(const char *text, size_t length)
{
    struct report report;
    struct error error = {0};
    if (!accepted(report_parse(text, length, &report, &error), &error))
        return;
    write_and_read(&report);
    print(&report);
    submit(&report);
    if (accepted(report_check_probed(&report, &error), &error) && report.adapter_count)
        ask_about(&report.adapters->adapter.identity, &report);
    report_finish(&report);
}
