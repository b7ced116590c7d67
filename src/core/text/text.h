/* Text that came from a driver or a file. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TEXT_REPLACEMENT = 0xfffd };

/* The length of the UTF-8 character at `text`, of which `available` bytes can be read; 0 if it is
 * not valid. A terminating zero also ends the reading. */
size_t text_character(const char *text, size_t available, uint32_t *code_point);

/*
 * Whether a character would act on a display and not be shown: a control, or a mark that reorders a
 * line or starts a new one.
 */
bool text_is_command(uint32_t code_point);

/* The length of the character at `text`; 0 if it is a command or not valid. */
size_t text_printable_length(const char *text);

/* The length of `shape` if `text` starts as it does, and else 0. In a shape, 9 stands for any digit
 * and f for any hexadecimal one. */
size_t text_shape_length(const char *text, const char *shape);

#define TEXT_REDACTED "[...]"

/* `text` without file paths, UUIDs and USER@HOST: the same pointer if it holds none. */
const char *text_redact(const char *text, struct arena *arena);

/* Either may be null, which is the same only as null. */
bool same_text(const char *one, const char *other);

/* The index of `name` among `names`, some of which may be null; -1 if it is not there. */
int name_index(const char *const *names, size_t count, const char *name);

/* "a, b, c" */
const char *text_list(const char *const *names, size_t count, struct arena *arena);

/* What follows `start`, if `text` begins with it in any letter case of ASCII; or null. */
const char *text_after_any_case(const char *text, const char *start);
