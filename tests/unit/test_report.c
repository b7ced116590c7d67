#include "unit.h"

#include "base/random.h"
#include "report/report_json.h"
#include "sample_report.h"
#include "text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PACK(major, minor, patch) ((uint32_t)(major) << 22 | (minor) << 12 | (patch))

static const struct {
    uint32_t driver, packed;
    const char *info, *version;
} versions[] = {
    {4, 580U << 22 | 178 << 14 | 4 << 6, "580.178.04", "580.178.4"},
    {4, 580U << 22 | 178 << 14 | 4 << 6, NULL, "580.178.4"},
    {4, 471U << 22 | 2 << 6, "470.256.02", "470.256.2"},
    {5, 101 << 14 | 5592, "Intel driver", "101.5592"},
    {24, PACK(24, 1, 3), "Mesa 24.1.3", "24.1.3"},
    {13, 1, "Mesa 22.3.6 (LLVM 15.0.6)", "22.3.6"},
    {13, 1, "", NULL},
    {10, PACK(5, 0, 0), "", "5.0.0"},
    {8, PACK(512, 502, 0), "Driver Build: 191610ae03", "512.502.0"},
    {1, PACK(2, 0, 279), "23.10.2 (AMD proprietary shader compiler)", "23.10.2"},
    {2, PACK(2, 0, 279), "2023.Q3.1 (LLPC)", "2023.3.1"},
    {1, PACK(2, 0, 279), "23.Q3.1 (AMD proprietary shader compiler)", "23.Q3.1"},
    {2, PACK(2, 0, 106), "", "2.0.106"},
    {14, 10211, NULL, "1.2.11"},
    {7, 6133109, "1.18@6133109", "6133109"},
    {0, 12345, NULL, "12345"},
};

START_TEST(a_version_is_decoded_by_its_driver)
{
    struct arena arena = {0};
    struct identity identity = {.vendor_id = {true, 0x10de},
                                .driver_id = {versions[_i].driver != 0, versions[_i].driver},
                                .driver_info = versions[_i].info};
    identity_decode_version(&identity, (struct optional_id){true, versions[_i].packed}, &arena);
    ck_assert_pstr_eq(identity.driver_version, versions[_i].version);
    arena_finish(&arena);
}
END_TEST

static const char *const redactions[][2] = {
    {"built in /home/ann/mesa today", "built in [...] today"},
    {"(C:\\Users\\Ann Lee\\vk.dll)", "([...])"},
    {"log=~/x, file:/a /b", "log=[...], file:[...]"},
    {"by ann@build-7.example", "by [...]"},
    {"GPU-01234567-89ab-cdef-0123-456789ABCDEF!", "GPU-[...]!"},
    {"01234567-89ab-cdef-0123-456789abcdef/home/ann", "[...][...]"},
    {"GTX 660/PCIe/SSE2, RX 470 / 480, V@0502.0, 1.18@6133109, 3 GB/s", NULL},
};

START_TEST(private_text_is_left_out)
{
    struct arena arena = {0};
    const char *const *pair = redactions[_i];
    ck_assert_str_eq(text_redact(pair[0], &arena), pair[1] ? pair[1] : pair[0]);
    arena_finish(&arena);
}
END_TEST

static const char *const refusals[][2] = {
    {" \n", "empty"},
    {"{} x", "line 1, column 4: not valid JSON"},
    {"{\"a\": [1,\n", "ends early"},
    {"[{\"a\": {\"b\": 1, \"b\": 2}}]", "[0].a.b: appears twice"},
    {"{\"a\":1,\"b\":1,\"c\":1,\"d\":1,\"e\":1,\"f\":1,\"g\":1,\"h\":1,\"i\":1,\"j\":1,\"k\":1,"
     "\"l\":1,\"\\u0061\":1}",
     "a: appears twice"},
    {"\"\xc0\xaf\"", "not UTF-8"},
    {"\"\xed\xa0\x80\"", "not UTF-8"},
    {"\"\xe2\x82", "not UTF-8"},
    {"\xff\xfe{", "not UTF-8"},
    {"\"a\\uzzzzb\"", "escape"},
    {"\"a\\", "ends early"},
    {"\"a\nb\"", "control character"},
    {"{\"a\": 1e999}", "a: the number is too large"},
    {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", "too deeply"},
};

START_TEST(bad_json_is_refused_with_its_cause)
{
    struct error error;
    ck_assert_ptr_null(json_parse(refusals[_i][0], strlen(refusals[_i][0]), &error));
    ck_assert_int_eq(error.code, ERROR_INPUT);
    ck_assert_msg(strstr(error.message, refusals[_i][1]), "%s", error.message);
}
END_TEST

START_TEST(values_are_read_whole_and_by_exact_key)
{
    static const char text[] =
        "\xef\xbb\xbf{\"ID\": 1, \"id\": 4294967295, \"s\": \"a\\u0000b\\\\u0000\"}\r\n";
    struct error error;
    struct arena arena = {0};
    cJSON *document = json_parse(text, sizeof text - 1, &error);
    const struct json root = json_root(document, JSON_OBJECT, &error);
    ck_assert_uint_eq(json_uint32(&root, "id"), UINT32_MAX);
    ck_assert_pstr_eq(json_string(&root, "s", &arena), "a\xef\xbf\xbd"
                                                       "b\\u0000");
    ck_assert(json_ok(&root));
    cJSON_Delete(document);
    arena_finish(&arena);
}
END_TEST

START_TEST(any_text_and_number_is_written_as_valid_json)
{
    struct random random = {test_seed()};
    for (int round = 0; round < 2000; round++) {
        char text[12] = {0};
        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] = (char)random_next(&random);
        const double number =
            ldexp(random_next(&random) / -7.0, (int)random_below(&random, 200) - 100);
        struct json_writer writer = {0};
        json_begin_array(&writer, NULL);
        json_write_number(&writer, NULL, number);
        json_write_string(&writer, NULL, text);
        json_end_array(&writer);
        struct error error;
        cJSON *document = json_parse(writer.text, writer.length, &error);
        ck_assert_msg(document && document->child->valuedouble == number, "%s", writer.text);
        cJSON_Delete(document);
        json_writer_finish(&writer);
    }
}
END_TEST

START_TEST(a_report_reads_back_the_same)
{
    struct report report, copy;
    struct error error;
    sample_report(&report, 20);
    const char *text = sample_json(&report);
    ck_assert(report_parse(text, strlen(text), &copy, &error));
    ck_assert_str_eq(sample_json(&copy), text);
    ck_assert_double_eq(copy.adapters[0].traits[1].series.points[4].at[1], 16384);
    ck_assert_ptr_nonnull(strstr(text, "\"repeat\":{\"family\":\"sample\",\"level\":\"thorough\","
                                       "\"seed\":4294967295}"));
    ck_assert_ptr_nonnull(strstr(text, "0000:01:00.0"));
    ck_assert_ptr_null(strstr(text, "01234567-"));
    report.label = NULL;
    ck_assert_ptr_null(strstr(sample_json(&report), "\"local\""));
    report_finish(&report);
    report_finish(&copy);
}
END_TEST

START_TEST(a_figure_that_is_not_finite_claims_nothing)
{
    struct report report, copy;
    struct error error;
    sample_report(&report, 2);
    report.adapters[0].traits[1].value = INFINITY;
    const char *text = sample_json(&report);
    ck_assert(report_parse(text, strlen(text), &copy, &error));
    ck_assert_int_eq(copy.adapters[0].traits[1].status, TRAIT_INCONCLUSIVE);
    report_finish(&report);
    report_finish(&copy);
}
END_TEST

START_TEST(text_that_every_row_repeats_is_short)
{
    struct report report, copy;
    struct error error;
    sample_report(&report, 2);
    struct report_adapter *adapter = report.adapters;
    const char **places[] = {
        &report.tool_version,           &report.label,
        &adapter->traits[1].unit,       &adapter->adapter.advertised.api_version,
        adapter->traits[1].series.axes, &adapter->adapter.identity.name};
    for (size_t length = REPORT_MAX_TEXT; length <= REPORT_MAX_TEXT + 1; length++) {
        *places[_i] = memset(arena_alloc(&report.arena, length + 1, 1), 'a', length);
        const char *text = sample_json(&report);
        ck_assert(report_parse(text, strlen(text), &copy, &error) == (length == REPORT_MAX_TEXT));
        report_finish(&copy);
    }
    ck_assert_ptr_nonnull(strstr(error.message, "longer than the limit of 1024 bytes"));
    report_finish(&report);
}
END_TEST

START_TEST(every_figure_reads_back_the_same)
{
    struct random random = {test_seed()};
    unsigned wrong = 0;
    for (int i = 0; i < 100000; i++) {
        const double scale = pow(10, (double)random_below(&random, 22) - 6);
        const double values[] = {random_next(&random) / 4294967291.0 * scale, nextafter(scale, 0),
                                 nextafter(scale, INFINITY), random_below(&random, 9999) / 1000.0};
        struct json_writer writer = {0};
        json_write_number(&writer, NULL, values[i % 4]);
        wrong += strtod(writer.text, NULL) != values[i % 4] || (i % 4 == 3 && writer.length > 5);
        json_writer_finish(&writer);
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_figure_reads_back_the_same);
    tcase_add_loop_test(tests, a_version_is_decoded_by_its_driver, 0, ARRAY_LENGTH(versions));
    tcase_add_loop_test(tests, private_text_is_left_out, 0, ARRAY_LENGTH(redactions));
    tcase_add_loop_test(tests, bad_json_is_refused_with_its_cause, 0, ARRAY_LENGTH(refusals));
    tcase_add_test(tests, values_are_read_whole_and_by_exact_key);
    tcase_add_test(tests, any_text_and_number_is_written_as_valid_json);
    tcase_add_test(tests, a_report_reads_back_the_same);
    tcase_add_test(tests, a_figure_that_is_not_finite_claims_nothing);
    tcase_add_loop_test(tests, text_that_every_row_repeats_is_short, 0, 6);
}
