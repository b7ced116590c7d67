/* Nearly every change to a byte of JSON ends in the syntax check. So most changes here replace,
 * drop or repeat a whole value or line, wherever in the input it stands. */
#include "fuzz.h"

#include "base/alloc.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
static const char *const values[] = {
    "0", "1", "2", "3", "4", "7", "-1", "-0", "0.5", "255", "4203", "65536", "4294967295",
    "4294967296", "9007199254740991", "1e15", "1e19", "1e-5", "1e-300", "5e-324", "1.7e308",
    "-1.7e308", "1e999", "true", "false", "null", "[]", "{}", "[[]]", "[{}]", "\"\"", "\" \"",
    "\"<injected>\"", "\"\\\"'><injected a=\\\"\"", "\"\\u001b[2J\\r\\n\\u009b\\u202e\\u0000\"",
    "\"%s%n*/\\\\\"", "\"=1+1;@a\"", "\"/home/a b/c a@b.c 0000:01:00.0\"", "\"\\ud83d\\ude00é\"",
    "\"1.2\"", "\"Mesa 24.1.0-devel\"", "\"32767.32767.32767.32767\"", "\"0x106b\"", "\"*\"",
    "\"holds\"", "\"violated\"", "\"measured\"", "\"error\"", "\"inconclusive\"", "\"skipped\"",
    "\"unsupported\"", "\"hang\"", "\"cpu\"", "\"vulkan\"", "\"metal\"", "\"thorough\"",
};
/* clang-format on */

struct span {
    size_t start, end;
};

struct subject {
    char *text;
    size_t length, capacity;
    struct random random;
};

static bool is_among(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static size_t value_end(const struct subject *subject, size_t at)
{
    bool in_string = false;
    for (size_t depth = 0; at < subject->length; at++) {
        const char letter = subject->text[at];
        if (letter == '"')
            in_string = !in_string;
        else if (in_string)
            at += letter == '\\';
        else if (!depth && is_among(letter, ",]}\n"))
            break;
        else
            depth += (size_t)(is_among(letter, "[{") - is_among(letter, "]}"));
    }
    return MINIMUM(at, subject->length);
}

/* The value, member or line that follows one of `marks`, from a random place on. */
static struct span pick(struct subject *subject, const char *marks)
{
    size_t at = random_below(&subject->random, (uint32_t)subject->length);
    while (at < subject->length && !is_among(subject->text[at++], marks)) {
    }
    while (at < subject->length && is_among(subject->text[at], " \n"))
        at++;
    if (*marks != '\n')
        return (struct span){at, value_end(subject, at)};
    const char *feed = memchr(subject->text + at, '\n', subject->length - at);
    return (struct span){at, feed ? (size_t)(feed - subject->text) : subject->length};
}

/* `text` may be part of the subject. */
static void replace(struct subject *subject, struct span old, const char *text, size_t length)
{
    const size_t after = subject->length - old.end;
    if (old.start + length + after > subject->capacity)
        return;
    char *copy = memcpy(alloc_resize(NULL, length, 1), text, length);
    memmove(subject->text + old.start + length, subject->text + old.end, after);
    memcpy(subject->text + old.start, copy, length);
    subject->length = old.start + length + after;
    free(copy);
}

static void mutate_bytes(struct subject *subject, struct span span)
{
    enum { GROWTH = 300 };
    const size_t quote = span.end - span.start > 2 && subject->text[span.start] == '"';
    span = (struct span){span.start + quote, span.end - quote};
    const size_t length = span.end - span.start;
    char *copy = memcpy(alloc_resize(NULL, length + GROWTH, 1), subject->text + span.start, length);
    replace(subject, span, copy, LLVMFuzzerMutate((uint8_t *)copy, length, length + GROWTH));
    free(copy);
}

static void drop_or_repeat(struct subject *subject, bool repeat, bool lines)
{
    const struct span item = pick(subject, lines ? "\n" : ",[{");
    const bool last = item.end == subject->length || !is_among(subject->text[item.end], ",\n");
    if (repeat) {
        const struct span end = {item.end, item.end};
        replace(subject, end, subject->text + item.start, item.end - item.start);
        replace(subject, end, lines ? "\n" : ",", 1);
    } else {
        replace(subject, (struct span){item.start, item.end + !last}, "", 0);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    struct subject subject = {(char *)data, size, max_size, {seed}};
    const uint32_t choice = random_below(&subject.random, 10);
    if (!size || choice < 2)
        return LLVMFuzzerMutate(data, size, max_size);
    const bool lines = random_below(&subject.random, 4) == 0 || !memchr(data, '{', size);
    const char *marks = lines ? "\n" : choice == 4 ? "[," : ":";
    const struct span span = pick(&subject, marks);
    if (choice < 5 && !lines) {
        const char *value = values[random_below(&subject.random, ARRAY_LENGTH(values))];
        replace(&subject, span, value, strlen(value));
    } else if (choice < 7) {
        mutate_bytes(&subject, span);
    } else if (choice == 7) {
        const struct span other = pick(&subject, marks);
        replace(&subject, span, subject.text + other.start, other.end - other.start);
    } else {
        drop_or_repeat(&subject, choice == 8, lines);
    }
    return subject.length;
}
