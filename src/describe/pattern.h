/* Matches a line that a program prints, even where it was wrapped. In a pattern, a space stands
 * for white space, $ for the end of the line or of a table's cell, and % with a letter for a slot
 * of `enum slot`. */
#pragma once

#include "describe/scan.h"

enum slot {
    /* Text, which ends at the first place outside parentheses where the pattern can go on. */
    SLOT_NAME,         /* %n */
    SLOT_VENDOR,       /* %v */
    SLOT_ARCHITECTURE, /* %c */
    SLOT_DRIVER_INFO,  /* %r */
    SLOT_OTHER_TEXT,   /* %* */
    /* Numbers. */
    SLOT_INDEX,         /* %i */
    SLOT_VENDOR_ID,     /* %V */
    SLOT_DEVICE_ID,     /* %D */
    SLOT_SUBGROUP_SIZE, /* %s */
    SLOT_OTHER_NUMBER,  /* %# */
    /* Words that are translated to our own names. The type and the OS may be absent. */
    SLOT_API,  /* %a */
    SLOT_TYPE, /* %t */
    SLOT_OS,   /* %o */
    SLOT_COUNT,
};

struct match {
    struct span texts[SLOT_COUNT];
    struct optional_id numbers[SLOT_COUNT];
    const char *words[SLOT_COUNT]; /* our names */
};

/* Where the match of `pattern` at `at` ends; or null. A pattern starts with a plain character. */
const char *pattern_match(const char *pattern, const char *at, struct match *match);
