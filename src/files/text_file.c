#include "files/text_file.h"

#include "base/alloc.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <iconv.h>
#endif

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

/*
 * Detects UTF-8 JSON that was appended to a UTF-16 file. Conversion would turn it into a line of
 * ideographs, which would then be skipped unnoticed.
 */
static bool holds_utf8_member(const struct text_file *file)
{
    const char *const end = file->text + file->end;
    for (const char *at = file->text; (at = memchr(at, '"', (size_t)(end - at))); at++)
        if (at[1] == ':' && at[2])
            return true;
    return false;
}

/* From UTF-16 that starts with its mark. `length` is the room in `utf8`, and becomes what is used.
 */
static bool convert_utf16(char *utf16, size_t bytes, char *utf8, size_t *length)
{
#ifdef _WIN32
    if ((unsigned char)*utf16 == 0xfe)
        _swab(utf16, utf16, (int)bytes);
    *length = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (WCHAR *)utf16 + 1,
                                          (int)(bytes / 2) - 1, utf8, (int)*length, NULL, NULL);
    return bytes % 2 == 0 && (*length || bytes == 2);
#else
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    size_t room = *length;
    const bool converted = iconv(converter, &utf16, &bytes, &utf8, &room) != (size_t)-1;
    iconv_close(converter);
    *length -= room;
    return converted;
#endif
}

static bool read_utf16(struct text_file *file, struct error *error)
{
    while (!file->ended && file->end <= TEXT_FILE_MAX_UTF16_BYTES)
        if (!read_chunk(file, error))
            return false;
    if (file->end > TEXT_FILE_MAX_UTF16_BYTES)
        return FAIL(error, ERROR_INPUT,
                    "larger than the limit of %d MiB for UTF-16; save it as UTF-8",
                    TEXT_FILE_MAX_UTF16_BYTES >> 20);
    if (holds_utf8_member(file))
        return FAIL(error, ERROR_INPUT, "holds UTF-8 after UTF-16; keep the two in separate files");
    /* Two bytes become at most three. */
    size_t length = file->end / 2 * 3;
    file->capacity = length + 1;
    char *text = alloc_zeroed(file->capacity, 1);
    const bool converted = convert_utf16(file->text, file->end, text, &length);
    free(file->text);
    file->text = text;
    file->end = length;
    return converted ||
           FAIL(error, ERROR_INPUT, "is not valid UTF-16, or was cut short; save it as UTF-8");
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
