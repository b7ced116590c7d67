#include "crowd/protocol/snapshot.h"

#include "base/append.h"
#include "crowd/protocol/api.h"
#include "crowd/protocol/format.h"

#include <string.h>

static const char format_name[] = "gputraits-snapshot";

#define CLOSING "\n]}"
enum { CLOSING_LENGTH = sizeof CLOSING - 1 };

void snapshot_begin(struct snapshot_writer *writer, uint64_t sequence, bool has_runtimes)
{
    struct json_writer head = {0};
    json_begin_object(&head, NULL);
    format_write(&head, format_name, has_runtimes ? 2 : 1);
    json_write_integer(&head, "sequence", sequence);
    json_begin_array(&head, "entries");
    *writer = (struct snapshot_writer){0};
    APPEND(writer, head.text, head.length);
    json_writer_finish(&head);
}

static bool add_line(struct snapshot_writer *writer, const char *entry, size_t length)
{
    enum { ROOM = API_MAX_SNAPSHOT_BYTES - ENVELOPE_HEAD_BYTES - sizeof(",\n" CLOSING "}") };
    if (writer->count == SNAPSHOT_MAX_ENTRIES || length >= SNAPSHOT_MAX_LINE_BYTES ||
        writer->length + length > ROOM)
        return false;
    if (writer->count++)
        APPEND(writer, ",", 1);
    APPEND(writer, "\n", 1);
    APPEND(writer, entry, length);
    return true;
}

bool snapshot_add(struct snapshot_writer *writer, const struct pooled *entry)
{
    if (MAXIMUM(entry->verdict_count, entry->figure_count) > POOLED_MAX_TRAITS)
        return false;
    struct json_writer line = {0};
    pooled_write(&line, NULL, entry);
    const bool added = add_line(writer, line.text, line.length);
    json_writer_finish(&line);
    return added;
}

char *snapshot_seal(struct snapshot_writer *writer, const struct signer *signer, size_t *length,
                    char etag[SNAPSHOT_ETAG_SIZE])
{
    APPEND(writer, CLOSING, CLOSING_LENGTH);
    *length = writer->length;
    char *body = envelope_seal(signer, PURPOSE_SNAPSHOT, writer->text, length);
    *writer = (struct snapshot_writer){0};
    /* The head holds the signature, which stands for the key and all of the content. */
    char digest[ENVELOPE_HEX_SIZE];
    envelope_digest(body, ENVELOPE_HEAD_BYTES, digest);
    snprintf(etag, SNAPSHOT_ETAG_SIZE, "\"%.32s\"", digest);
    return body;
}

/* Takes the line at `next`, and leaves `next` on the line feed that ends it. */
static bool take_line(struct snapshot *snapshot, size_t *length, struct error *error)
{
    const size_t left = (size_t)(snapshot->end - snapshot->next);
    const char *feed = memchr(snapshot->next, '\n', MINIMUM(left, SNAPSHOT_MAX_LINE_BYTES + 1));
    if (!feed)
        return FAIL(error, ERROR_INPUT, "a line does not end within the limit of %d KiB",
                    SNAPSHOT_MAX_LINE_BYTES >> 10);
    *length = (size_t)(feed - snapshot->next);
    snapshot->next = feed;
    return true;
}

bool snapshot_open(struct snapshot *snapshot, const char *body, size_t length, struct error *error)
{
    struct envelope envelope;
    if (!envelope_open(body, length, PURPOSE_SNAPSHOT, &envelope, error))
        return false;
    *snapshot =
        (struct snapshot){.next = envelope.content, .end = envelope.content + envelope.length};
    memcpy(snapshot->key, envelope.key, sizeof snapshot->key);
    if (!take_line(snapshot, &length, error))
        return false;
    struct arena arena = {0};
    const char *head = arena_format(&arena, "%.*s" CLOSING, (int)length, envelope.content);
    cJSON *document = json_parse(head, strlen(head), error);
    arena_finish(&arena);
    if (!document)
        return false;
    const struct json root = json_root(document, JSON_OBJECT, error);
    format_check(&root, format_name, 2);
    const struct json sequence = json_required(&root, "sequence", JSON_NUMBER);
    json_integer(&sequence, NULL, UINT64_MAX, &snapshot->sequence);
    if (cJSON_GetArraySize(json_required(&root, "entries", JSON_ARRAY).node))
        json_fail(&root, "entries", "each needs a line of its own");
    cJSON_Delete(document);
    return json_ok(&root);
}

static bool read_entry(struct snapshot *snapshot, struct pooled *entry, struct arena *arena,
                       struct error *error)
{
    if (snapshot->count > SNAPSHOT_MAX_ENTRIES)
        return FAIL(error, ERROR_INPUT, "past the limit of %d", SNAPSHOT_MAX_ENTRIES);
    const char *line = snapshot->entry = ++snapshot->next;
    size_t length;
    if (!take_line(snapshot, &length, error))
        return false;
    snapshot->entry_length = length - (length && line[length - 1] == ',');
    return pooled_parse(line, snapshot->entry_length, entry, arena, error);
}

bool snapshot_next(struct snapshot *snapshot, struct pooled *entry, struct arena *arena,
                   struct error *error)
{
    error->code = ERROR_NONE;
    if (snapshot->end - snapshot->next == CLOSING_LENGTH &&
        memcmp(snapshot->next, CLOSING, CLOSING_LENGTH) == 0)
        return false;
    snapshot->count++;
    if (read_entry(snapshot, entry, arena, error))
        return true;
    error_prefix(error, "entry %zu", snapshot->count);
    return false;
}
