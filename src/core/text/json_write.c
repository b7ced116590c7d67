#include "text/json_write.h"

#include "base/append.h"
#include "text/json_read.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append_quoted(struct json_writer *writer, const char *text)
{
    APPEND(writer, "\"", 1);
    while (*text) {
        size_t size = 0;
        while (text[size] >= ' ' && text[size] <= '~' && text[size] != '"' && text[size] != '\\')
            size++;
        APPEND(writer, text, size);
        text += size;
        if (!*text)
            break;
        uint32_t code_point;
        size = text_character(text, SIZE_MAX, &code_point);
        char escape[12] = {'\\', (char)(*text == '\n' ? 'n' : *text)};
        if (*text == '"' || *text == '\\' || *text == '\n')
            APPEND(writer, escape, 2);
        else if (!size)
            APPEND(writer, "\xef\xbf\xbd", 3);
        else if (code_point < 0xa0) /* A terminal obeys the controls from 0x80 on too. */
            APPEND(writer, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", code_point));
        else
            APPEND(writer, text, size);
        text += size ? size : 1;
    }
    APPEND(writer, "\"", 1);
}

static void new_line(struct json_writer *writer, unsigned depth)
{
    APPEND(writer, "\n", 1);
    while (depth--)
        APPEND(writer, "  ", 2);
}

static void begin_item(struct json_writer *writer, const char *key)
{
    if (writer->after_item)
        APPEND(writer, ",", 1);
    if (writer->depth && writer->depth <= writer->indented_depth)
        new_line(writer, writer->depth);
    else if (writer->after_item && writer->indented_depth)
        APPEND(writer, " ", 1);
    if (key) {
        append_quoted(writer, key);
        APPEND(writer, ": ", writer->indented_depth ? 2 : 1);
    }
    writer->after_item = true;
}

static void begin(struct json_writer *writer, const char *key, const char *bracket)
{
    begin_item(writer, key);
    APPEND(writer, bracket, 1);
    writer->depth++;
    writer->after_item = false;
}

static void end(struct json_writer *writer, const char *bracket)
{
    if (writer->after_item && writer->depth <= writer->indented_depth)
        new_line(writer, writer->depth - 1);
    APPEND(writer, bracket, 1);
    writer->depth--;
    writer->after_item = true;
}

void json_writer_finish(struct json_writer *writer)
{
    alloc_free(writer->text);
    *writer = (struct json_writer){.indented_depth = writer->indented_depth};
}

void json_begin_object(struct json_writer *writer, const char *key)
{
    begin(writer, key, "{");
}

void json_end_object(struct json_writer *writer)
{
    end(writer, "}");
}

void json_begin_array(struct json_writer *writer, const char *key)
{
    begin(writer, key, "[");
}

void json_end_array(struct json_writer *writer)
{
    end(writer, "]");
}

void json_write_string(struct json_writer *writer, const char *key, const char *value)
{
    if (!value)
        return;
    begin_item(writer, key);
    append_quoted(writer, value);
}

void json_write_redacted(struct json_writer *writer, const char *key, const char *value)
{
    struct arena arena = {0};
    json_write_string(writer, key, text_redact(value, &arena));
    arena_finish(&arena);
}

void json_write_number(struct json_writer *writer, const char *key, double value)
{
    if (!isfinite(value))
        return;
    if (value >= 0 && value <= (double)JSON_MAX_INTEGER && value == floor(value)) {
        json_write_integer(writer, key, (uint64_t)value);
        return;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value)
        snprintf(digits, sizeof digits, "%.17g", value);
    /* A program that links the core may have chosen a locale with another decimal point. */
    const size_t whole = strspn(digits, "0123456789e+-");
    const char *fraction = digits + whole + strcspn(digits + whole, "0123456789");
    begin_item(writer, key);
    APPEND(writer, digits, whole);
    if (*fraction) {
        APPEND(writer, ".", 1);
        APPEND(writer, fraction, strlen(fraction));
    }
}

const char *json_format_integer(uint64_t value, char room[JSON_INTEGER_SIZE])
{
    snprintf(room, JSON_INTEGER_SIZE, "%" PRIu64, value);
    return room;
}

void json_write_integer(struct json_writer *writer, const char *key, uint64_t value)
{
    char room[JSON_INTEGER_SIZE];
    const char *digits = json_format_integer(value, room);
    begin_item(writer, key);
    APPEND(writer, digits, strlen(digits));
}

void json_write_boolean(struct json_writer *writer, const char *key, bool value)
{
    begin_item(writer, key);
    APPEND(writer, value ? "true" : "false", value ? 4 : 5);
}

void json_write_null(struct json_writer *writer, const char *key)
{
    begin_item(writer, key);
    APPEND(writer, "null", 4);
}

void json_write_strings(struct json_writer *writer, const char *key, const char *const *values,
                        size_t count)
{
    json_begin_array(writer, key);
    for (size_t i = 0; i < count; i++)
        json_write_string(writer, NULL, values[i]);
    json_end_array(writer);
}
