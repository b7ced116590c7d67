#include "run/panic.h"

#include <ctype.h>
#include <string.h>

static const char opening[] = " panicked at ";

void panic_read(struct panic *panic, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length && panic->length + 1 < sizeof panic->text; i++) {
        if (!opening[panic->matched]) {
            /* The rest of the first line is a path, which a report must not hold. */
            if (panic->length || bytes[i] == '\n')
                panic->text[panic->length++] = bytes[i];
        } else if (bytes[i] == opening[panic->matched]) {
            panic->matched++;
        } else {
            panic->matched = bytes[i] == *opening;
        }
    }
}

/* Returns the panic's message on one line, without the notes and backtrace that follow it. */
static const char *message_of(const struct panic *panic, struct arena *arena)
{
    static const char *const sequels[] = {"\nnote: ", "\nstack backtrace:", "\nthread '"};
    char *message = arena_string(arena, panic->text), *end = message;
    for (size_t i = 0; i < ARRAY_LENGTH(sequels); i++)
        if (strstr(message, sequels[i]))
            *strstr(message, sequels[i]) = '\0';
    bool after_space = false;
    for (const char *at = message; *at; at++) {
        const bool space = isspace((unsigned char)*at);
        if (!space && after_space && end > message)
            *end++ = ' ';
        if (!space)
            *end++ = *at;
        after_space = space;
    }
    *end = '\0';
    return message;
}

void panic_explain(const struct panic *panic, enum failure *failure, const char **reason,
                   struct arena *arena)
{
    if (!panic->length)
        return;
    const char *message = message_of(panic, arena);
    const bool lost = strstr(message, "device is lost");
    *failure = lost ? FAILURE_DEVICE_LOST : FAILURE_DRIVER;
    *reason = arena_format(arena, "%swgpu panicked: %s", lost ? "the device was lost, and " : "",
                           message);
}
