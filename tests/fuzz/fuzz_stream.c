/* Files as people save them: the streaming reader, and the reader of a file's only value. They must
 * take what the strict parser takes, read it alike, and not depend on where a read ends. */
#include "fuzz.h"

#include "base/alloc.h"
#include "files/json_source.h"
#include "files/report_stream.h"
#include "report/plausible.h"
#include "report/report_json.h"

#include <stdlib.h>
#include <string.h>

enum { READ_BYTES = 64 << 10 }; /* what the reader takes at a time */

static bool write_report(void *writer, struct report *report)
{
    report_write(writer, report, NULL);
    return true;
}

static bool read_one(const cJSON *node, struct json_writer *writer)
{
    struct error error;
    struct report report;
    const struct json root = json_root(node, JSON_OBJECT, &error);
    const bool ok = report_read(&root, &report) && report_check_probed(&report, &error) &&
                    write_report(writer, &report);
    report_finish(&report);
    return ok;
}

static bool read_whole(const char *text, size_t length, struct json_writer *writer)
{
    struct arena arena = {0};
    const cJSON *document = json_parse_in(&arena, text, length, &(struct error){0});
    bool ok = cJSON_IsArray(document) || (document && read_one(document, writer));
    if (document && cJSON_IsArray(document))
        for (const cJSON *node = document->child; ok && node; node = node->next)
            ok = read_one(node, writer);
    arena_finish(&arena);
    return ok;
}

/* The reports as they are written, or else the error. */
static const char *read_stream(char *text, size_t length, bool *ok, struct arena *arena)
{
    FILE *stream = fmemopen(text, length, "rb");
    struct json_writer writer = {0};
    struct error error = {0};
    *ok = accepted(report_stream_each(stream, write_report, &writer, &error), &error);
    fclose(stream);
    const char *result = arena_string(arena, !*ok ? error.message : writer.text ? writer.text : "");
    json_writer_finish(&writer);
    return result;
}

static void read_only_value(char *text, size_t length, enum json_origin origin, struct arena *arena)
{
    struct error error = {0};
    const cJSON *strict = json_parse_in(arena, text, length, &error);
    FILE *stream = fmemopen(text, length, "rb");
    char *value = json_source_read_one(stream, JSON_MAX_BYTES, origin, &length, &error);
    fclose(stream);
    const cJSON *lenient =
        accepted(value, &error) ? json_parse_in(arena, value, length, &error) : NULL;
    if (cJSON_IsObject(strict) && origin == JSON_REPORTS)
        EXPECT(cJSON_Compare(strict, lenient, true), error.message);
    free(value);
}

void fuzz_one(const char *text, size_t length)
{
    if (!length)
        return;
    /* Leading spaces put the end of the first read within the input, at a place that it chooses. */
    const uint32_t hash = piece_hash((struct piece){text, length});
    const size_t padding = READ_BYTES - hash % length % READ_BYTES;
    char *padded = memset(alloc_resize(NULL, padding + length, 1), ' ', padding);
    char *plain = memcpy(padded + padding, text, length);

    struct arena arena = {0};
    bool ok, padded_ok;
    const char *streamed = read_stream(plain, length, &ok, &arena);
    if ((unsigned char)*text < 0xfe) { /* The mark of UTF-16 has to come first. */
        const char *shifted = read_stream(padded, padding + length, &padded_ok, &arena);
        expect_same(ok ? streamed : "refused", padded_ok ? shifted : "refused");
    }
    struct json_writer whole = {0};
    if (read_whole(text, length, &whole))
        expect_same(whole.text ? whole.text : "", streamed);
    json_writer_finish(&whole);
    read_only_value(plain, length, hash / 8 % 2 ? JSON_TYPED : JSON_REPORTS, &arena);
    arena_finish(&arena);
    free(padded);
}
