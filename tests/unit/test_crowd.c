#include "sample_report.h"
#include "unit.h"

#include "base/alloc.h"
#include "crowd/protocol/payload.h"
#include "crowd/protocol/snapshot.h"
#if defined(GPUTRAITS_NETWORK)
#include "crowd/client/address.h"
#endif

#include <stdlib.h>
#include <string.h>

static struct signer sample_signer(void)
{
    struct signer signer;
    signer_init(&signer, (const uint8_t[SIGNER_SEED_BYTES]){1});
    return signer;
}

START_TEST(any_changed_byte_or_other_purpose_voids_an_envelope)
{
    const struct signer signer = sample_signer();
    size_t length = 2;
    char *body =
        envelope_seal(&signer, PURPOSE_SUBMIT, memcpy(alloc_zeroed(3, 1), "{}", 3), &length);
    struct envelope envelope;
    struct error error;
    ck_assert(envelope_open(body, length, PURPOSE_SUBMIT, &envelope, &error));
    ck_assert_str_eq(envelope.key, signer.key);
    size_t opened = envelope_open(body, length, PURPOSE_RETRACT, &envelope, &error);
    opened += envelope_open(body, length, PURPOSE_SNAPSHOT, &envelope, &error);
    for (size_t i = 0; i < length; i++) {
        opened += envelope_open(body, i, PURPOSE_SUBMIT, &envelope, &error);
        /* The second changes the case of a hex digit. */
        for (int flip = 1; flip <= 32; flip *= 32) {
            body[i] = (char)(body[i] ^ flip);
            opened += envelope_open(body, length, PURPOSE_SUBMIT, &envelope, &error);
            body[i] = (char)(body[i] ^ flip);
        }
    }
    ck_assert_uint_eq(opened, 0);
    free(body);
}
END_TEST

static const char payload[] =
    "{\"format\":\"gputraits-report\",\"format_version\":1,\"id\":\"0123456789abcdef01234567\","
    "\"tool_version\":\"0.1.0\",\"started_at\":\"2027-01-02T07:00:00Z\",\"level\":\"quick\","
    "\"seed\":7,\"adapters\":[{\"identity\":{\"api\":\"vulkan\",\"name\":\"GPU\","
    "\"driver_info\":\"2023.Q3.1\",\"os\":\"linux\"},\"traits\":{\"new.one\":{\"status\":"
    "\"violated\"}"
    "}}]}";

static const struct {
    const char *before, *inserted, *complaint;
} payload_faults[] = {
    {"\"seed\"", "", NULL},
    {"\"seed\"", "\"families\":[],", "families: unknown key"},
    {"\"seed\"", "\"seed\":1,", "twice"},
    {"\"identity\"", "\"local\":{\"label\":\"x\"},", "local: unknown key"},
    {"\"identity\"", "\"altered_by\":[\"x\"],", "altered_by: unknown key"},
    {"\"identity\"", "\"advertised\":{\"uuid\":1},", "uuid: unknown key"},
    {"\"api\"", "\"host\":\"x\",", "host: unknown key"},
    {"\"status\"", "\"reason\":\"x\",", "reason: unknown key"},
    {"GPU", "/home/me ", "holds a path"},
    {"GPU", "0000:01:00.0 ", "holds a path"},
    {"\",\"os\"", " (me)", "nothing after it"},
    {"linux", "my-", "identity.os"},
    {"0123", "0", "24 lower-case hex"},
    {",\"id\"", "0", "update it"},
};

START_TEST(a_payload_has_only_what_is_allowed)
{
    struct arena arena = {0};
    const char *rest = strstr(payload, payload_faults[_i].before);
    const char *text = arena_format(&arena, "%.*s%s%s", (int)(rest - payload), payload,
                                    payload_faults[_i].inserted, rest);
    struct report report;
    struct error error;
    const bool ok = payload_parse(text, strlen(text), &report, &error);
    const char *complaint = payload_faults[_i].complaint;
    ck_assert_msg(complaint ? !ok && strstr(error.message, complaint) : ok, "%s", text);
    report_finish(&report);
    arena_finish(&arena);
}
END_TEST

/* A name and a driver's text, and what is sent of each. */
static const char *const public_texts[][4] = {
    {"GPU 01:00.0/home/ann", "Mesa 25.2.0~rc2-1", "GPU [...][...]", "Mesa 25.2.0-devel"},
    {"GPU", "mesa 25.2.0-rc2 (ann)", "GPU", "Mesa 25.2.0-rc"},
    {"GPU", "Mesa 25.2.0-1~bpo12", "GPU", "Mesa 25.2.0"},
};

START_TEST(a_payload_keeps_a_preview_and_no_path)
{
    struct report report, received;
    struct error error;
    sample_report(&report, 0);
    report_add_trait(&report, 0, &(struct trait){.name = "loop.uncapped"});
    report.adapters->altered_by.count = 0;
    report.adapters->adapter.identity.name = public_texts[_i][0];
    report.adapters->adapter.identity.driver_info = public_texts[_i][1];
    struct json_writer writer = {0};
    payload_write(&writer, &report);
    ck_assert_msg(payload_parse(writer.text, writer.length, &received, &error), "%s",
                  error.message);
    ck_assert_str_eq(received.adapters->adapter.identity.name, public_texts[_i][2]);
    ck_assert_str_eq(received.adapters->adapter.identity.driver_info, public_texts[_i][3]);
    json_writer_finish(&writer);
    report_finish(&received);
    report_finish(&report);
}
END_TEST

static const char *entry_text(const struct pooled *entry, struct arena *arena)
{
    struct json_writer writer = {0};
    pooled_write(&writer, NULL, entry);
    const char *text = arena_string(arena, writer.text);
    json_writer_finish(&writer);
    return text;
}

START_TEST(a_snapshot_reads_back)
{
    struct pooled_verdict verdicts[] = {
        {.name = "a.one", .passes = {1, 2}, .level = LEVEL_THOROUGH, .pass_version = 2},
        {.name = "a.two", .violations = {0, 1}, .errors = {3, 0}, .violation_version = 4},
        {.name = "a.three", .passes = {1, 2}, .level = LEVEL_THOROUGH, .pass_version = 2},
    };
    const struct pooled entry = {
        .identity = {.api = "vulkan", .name = "two\nlines,"},
        .submitters = {1, 2},
        .reports = 9,
        .first_run_at = "2027-01-01T07:00:00Z",
        .last_run_at = "2027-01-02T07:00:00Z",
        .verdicts = verdicts,
        .verdict_count = ARRAY_LENGTH(verdicts),
        .figures = &(struct pooled_figure){"a.rate", 0.1 + 0.2, -1, 1e300, 3, 1},
        .figure_count = 1,
    };
    const struct signer signer = sample_signer();
    struct snapshot_writer writer;
    snapshot_begin(&writer, JSON_MAX_INTEGER, false);
    bool ok = true;
    for (int i = 0; i < _i; i++)
        ok = ok && snapshot_add(&writer, &entry);
    size_t length;
    char etag[SNAPSHOT_ETAG_SIZE], *body = snapshot_seal(&writer, &signer, &length, etag);

    struct snapshot snapshot;
    struct error error;
    struct arena arena = {0};
    cJSON *whole = json_parse(body, length, &error);
    ck_assert(ok && whole && snapshot_open(&snapshot, body, length, &error));
    for (struct pooled copy; snapshot_next(&snapshot, &copy, &arena, &error);)
        ok = ok && copy.verdict_count == ARRAY_LENGTH(verdicts) &&
             strcmp(entry_text(&copy, &arena), entry_text(&entry, &arena)) == 0;
    ck_assert(ok && error.code == ERROR_NONE);
    ck_assert(snapshot.count == (size_t)_i && snapshot.sequence == JSON_MAX_INTEGER);
    cJSON_Delete(whole);
    arena_finish(&arena);
    free(body);
}
END_TEST

#if defined(GPUTRAITS_NETWORK)
/* The rule reads only the text, so none of these is ever looked up or reached. */
static const struct {
    const char *text, *url;
    bool is_loopback;
} addresses[] = {
    {"http://127.0.0.1:8080/", "http://127.0.0.1:8080", true},
    {"HTTP://LocalHost:80/a/../b//", "http://localhost/b", true},
    {"http://[::1]:1", "http://[::1]:1", true},
    {"http://127.8.9.1", "http://127.8.9.1", true},
    {"https://Traits.invalid:443/Path", "https://traits.invalid/Path", false},
    {"https://localhost.invalid", "https://localhost.invalid", false},
    {.text = "http://traits.invalid"},
    {.text = "http://localhost.invalid"},
    {.text = "http://traits.localhost"},
    {.text = "http://localhost."},
    {.text = "http://127.0.0.1.invalid"},
    {.text = "http://127.0.0.1@traits.invalid"},
    {.text = "http://traits.invalid#@127.0.0.1"},
    {.text = "http://traits.invalid\\@127.0.0.1"},
    {.text = "http://192.0.2.1"},
    {.text = "http://0.0.0.0"},
    {.text = "http://[2001:db8::1]"},
    {.text = "https://me:secret@traits.invalid"},
    {.text = "https://traits.invalid/?token=secret"},
    {.text = "https://traits.invalid:99999"},
    {.text = "https://traits.invalid/a b"},
    {.text = "ftp://127.0.0.1"},
    {.text = "file:///secret"},
    {.text = "127.0.0.1:8080"},
};

START_TEST(plain_http_is_for_loopback_alone)
{
    struct arena arena = {0};
    struct address address;
    struct error error;
    const bool ok = address_parse(addresses[_i].text, &address, &arena, &error);
    ck_assert_pstr_eq(ok ? address.url : NULL, addresses[_i].url);
    ck_assert(ok ? address.is_loopback == addresses[_i].is_loopback
                 : error.code == ERROR_INPUT && !strstr(error.message, "secret"));
    arena_finish(&arena);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_changed_byte_or_other_purpose_voids_an_envelope);
    tcase_add_loop_test(tests, a_payload_has_only_what_is_allowed, 0, ARRAY_LENGTH(payload_faults));
    tcase_add_loop_test(tests, a_payload_keeps_a_preview_and_no_path, 0,
                        ARRAY_LENGTH(public_texts));
    tcase_add_loop_test(tests, a_snapshot_reads_back, 0, 3);
#if defined(GPUTRAITS_NETWORK)
    tcase_add_loop_test(tests, plain_http_is_for_loopback_alone, 0, ARRAY_LENGTH(addresses));
#endif
}
