/* Joins wrapped lines. An editor breaks a line in place of a space and a terminal breaks it
 * anywhere, so "RTX 30\n90" and "RTX\n3090" must be joined differently. */
#pragma once

#include "describe/scan.h"

extern const char unwrap_doubt[];

/*
 * Returns `value` joined into one line. `record` is the description that holds it, and `text` is
 * the start of all the text. Returns null if neither the words nor the record's other line breaks
 * show how to join it. `unwrap_doubt` is the message for that case.
 */
char *unwrap(const char *text, struct span record, struct span value, struct arena *arena);
