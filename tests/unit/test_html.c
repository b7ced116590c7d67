#include "fleet/fleet.h"
#include "html/fleet_page.h"
#include "html/report_page.h"
#include "tests/unit/sample_report.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

START_TEST(only_the_literal_is_markup)
{
    struct html html = {0};
    html_print(&html, "<p title=\"%s\">%zu %u %.1f%% %s</p>", "<&\"'>", (size_t)1, 2U, 0.75,
               "é\xff\033\n%s");
    html_lines(&html, "a\n<");
    ck_assert_str_eq(html.text, "<p title=\"&#60;&#38;&#34;&#39;&#62;\">1 2 0.8% é\\xff\\x1b\\x0a%s"
                                "</p>a&#10;&#60;");
    html_finish(&html);
}
END_TEST

START_TEST(a_stream_gets_what_memory_does)
{
    struct report report;
    sample_report(&report, 400);
    struct html memory = {0}, streamed = {.stream = tmpfile()};
    FILE *file = streamed.stream;
    html_report_page(&memory, &report);
    html_report_page(&streamed, &report);
    ck_assert_uint_lt(streamed.length, memory.length);
    html_finish(&streamed);
    char *text = arena_alloc(&report.arena, memory.length + 2, 1);
    rewind(file);
    ck_assert_uint_eq(fread(text, 1, memory.length + 1, file), memory.length);
    ck_assert(strcmp(text, memory.text) == 0);
    fclose(file);
    html_finish(&memory);
    report_finish(&report);
}
END_TEST

START_TEST(points_that_are_not_finite_are_not_drawn)
{
    struct series_point points[] = {
        {{1}, 1, 0}, {{2}, NAN, 0}, {{INFINITY}, 1, 0}, {{3}, -INFINITY, 0}, {{4}, 2, 0}};
    struct report report;
    sample_report(&report, 0);
    report_add_trait(
        &report, 0,
        &(struct trait){.name = "new.rate", .series = {{"step"}, points, ARRAY_LENGTH(points)}});
    struct html html = {0};
    html_report_page(&html, &report);
    size_t drawn = 0;
    for (const char *next = html.text; (next = strstr(next + 1, "\"datum "));)
        drawn++;
    ck_assert_uint_eq(drawn, 2);
    html_finish(&html);
    report_finish(&report);
}
END_TEST

START_TEST(a_fleet_past_its_limits_says_so)
{
    struct report report;
    struct fleet fleet;
    sample_report(&report, 1);
    fleet_init(&fleet);
    for (uint32_t i = 0; i < FLEET_MOST_RELEASES + 5; i++) {
        report.adapters->adapter.identity.device_id.value = i;
        report.adapters->traits->name = arena_format(&report.arena, "new.trait%u", i);
        fleet_add(&fleet, &report, true);
    }
    fleet_close(&fleet);
    ck_assert_uint_eq(fleet.release_count, FLEET_MOST_RELEASES);
    struct html html = {0};
    html_fleet_page(&html, &fleet);
    ck_assert_ptr_nonnull(strstr(html.text, "Results left out: 5."));
    ck_assert_ptr_nonnull(strstr(html.text, "does not know are left out"));
    html_finish(&html);
    fleet_finish(&fleet);
    report_finish(&report);
}
END_TEST

START_TEST(only_a_labelled_run_shows_its_addresses)
{
    struct report report;
    struct fleet fleet;
    sample_report(&report, 1);
    report.label = _i ? "node" : NULL;
    struct adapter twin = report.adapters->adapter;
    twin.local.pci_address = "0000:7f:00.0";
    report_add_adapter(&report, &twin);
    fleet_init(&fleet);
    fleet_add(&fleet, &report, false);
    fleet_close(&fleet);
    struct html html = {0};
    html_fleet_page(&html, &fleet);
    ck_assert_uint_eq(fleet.adapter_count, 2);
    ck_assert_int_eq(strstr(html.text, twin.local.pci_address) != NULL, _i);
    html_finish(&html);
    fleet_finish(&fleet);
    report_finish(&report);
}
END_TEST

START_TEST(the_median_counts_the_equal_figures_that_came_first)
{
    struct arena arena = {0};
    struct cell cell = {0};
    for (int i = 0; i < 21; i++)
        cell_add_figure(&cell, i < _i ? 100 : i, NULL, &arena);
    cell_close(&cell, &(struct column){.name = "new.rate"}, false);
    ck_assert_double_eq(cell.figures->median, _i > 10 ? 100 : _i + 10);
    arena_finish(&arena);
}
END_TEST

START_TEST(the_median_and_the_outlier_are_of_all_figures)
{
    struct arena arena = {0};
    struct cell cell = {0};
    const struct column column = {.name = "barrier.latency_ns",
                                  .declared = catalogue_trait("barrier.latency_ns")};
    for (unsigned i = 0; i < 200; i++)
        cell_add_figure(&cell, 105, "first", &arena);
    for (unsigned i = 0; i < 1200; i++)
        cell_add_figure(&cell, 100 + i % 3, "usual", &arena);
    cell_add_figure(&cell, 10, "fast", &arena);
    cell_add_figure(&cell, 120, "slow", &arena);
    cell_close(&cell, &column, false);
    ck_assert_uint_eq(cell.figures->highest.outliers, 1);
    ck_assert_str_eq(cell.figures->highest.named->machine, "slow");
    ck_assert_uint_eq(cell.figures->lowest.outliers, 1);
    ck_assert_str_eq(cell.figures->lowest.named->machine, "fast");
    ck_assert_double_eq(cell.figures->median, 101);
    arena_finish(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_the_literal_is_markup);
    tcase_add_test(tests, a_stream_gets_what_memory_does);
    tcase_add_test(tests, points_that_are_not_finite_are_not_drawn);
    tcase_add_test(tests, a_fleet_past_its_limits_says_so);
    tcase_add_loop_test(tests, only_a_labelled_run_shows_its_addresses, 0, 2);
    tcase_add_loop_test(tests, the_median_counts_the_equal_figures_that_came_first, 0, 22);
    tcase_add_test(tests, the_median_and_the_outlier_are_of_all_figures);
}
