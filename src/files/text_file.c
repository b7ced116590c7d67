#include "files/text_file.h"

#include "base/alloc.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 << 10 };

bool text_file_check_size(size_t length, size_t limit, struct error *error)
{
    return length <= limit ||
           FAIL(error, ERROR_INPUT, "larger than the limit of %g MiB", (double)limit / (1 << 20));
}

static bool read_chunk(struct text_file *file, struct error *error)
{
    file->end -= file->start;
    if (file->start)
        memmove(file->text, file->text + file->start, file->end);
    file->start = 0;
    if (file->capacity <= file->end + CHUNK_BYTES) {
        file->capacity = 2 * file->end + CHUNK_BYTES + 1;
        file->text = alloc_resize(file->text, file->capacity, 1);
    }
    const size_t count = fread(file->text + file->end, 1, CHUNK_BYTES, file->stream);
    file->end += count;
    file->text[file->end] = '\0';
    file->ended = count < CHUNK_BYTES;
    return !ferror(file->stream) || FAIL(error, ERROR_INPUT, "cannot be read: %s", strerror(errno));
}

/* JSON that was appended in UTF-8 would be converted to one line of ideographs, and passed over. */
static bool holds_utf8_member(const struct text_file *file)
{
    const char *const end = file->text + file->end;
    for (const char *at = file->text; (at = memchr(at, '"', (size_t)(end - at))); at++)
        if (at[1] == ':' && at[2])
            return true;
    return false;
}

/* SQLite converts it, in either byte order, since MinGW has no iconv. */
static bool read_utf16(struct text_file *file, struct error *error)
{
    while (!file->ended && file->end <= TEXT_FILE_MAX_UTF16_BYTES)
        if (!read_chunk(file, error))
            return false;
    if (!text_file_check_size(file->end, TEXT_FILE_MAX_UTF16_BYTES, error)) {
        error_prefix(error, "in UTF-16, unlike UTF-8");
        return false;
    }
    if (holds_utf8_member(file))
        return FAIL(error, ERROR_INPUT, "holds UTF-8 after UTF-16; keep the two in separate files");
    sqlite3 *database;
    sqlite3_stmt *echo = NULL;
    sqlite3_open(":memory:", &database);
    sqlite3_prepare_v2(database, "SELECT ?", -1, &echo, NULL);
    sqlite3_bind_text16(echo, 1, file->text, (int)file->end, SQLITE_STATIC);
    const void *text = sqlite3_step(echo) == SQLITE_ROW ? sqlite3_column_text(echo, 0) : NULL;
    if (text) {
        file->end = (size_t)sqlite3_column_bytes(echo, 0);
        file->capacity = file->end + 1;
        file->text = memcpy(alloc_resize(file->text, file->capacity, 1), text, file->capacity);
    }
    sqlite3_finalize(echo);
    sqlite3_close(database);
    return text || FAIL(error, ERROR_INPUT, "no memory to read its UTF-16; save it as UTF-8");
}

bool text_file_read_more(struct text_file *file, struct error *error)
{
    const bool first = !file->text;
    const size_t held = file->end - file->start;
    /* UTF-16's marks start with 0xfe or 0xff, which UTF-8 never holds. */
    return read_chunk(file, error) &&
           (!first || (unsigned char)*file->text < 0xfe || read_utf16(file, error)) &&
           (!memchr(file->text + held, '\0', file->end - held) ||
            FAIL(error, ERROR_INPUT,
                 "holds zero bytes, as a compressed file or unmarked UTF-16 does; save it as "
                 "UTF-8 text"));
}

char *text_file_read_all(FILE *stream, size_t limit, struct error *error)
{
    struct text_file file = {.stream = stream};
    do {
        if (!text_file_read_more(&file, error) || !text_file_check_size(file.end, limit, error)) {
            free(file.text);
            return NULL;
        }
    } while (!file.ended);
    return file.text;
}
