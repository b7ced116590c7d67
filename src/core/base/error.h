/* An error is a code and a message that names the cause and the next step. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>

/* Each value is the exit code of a command that ends on it. */
enum error_code {
    ERROR_NONE = 0,
    ERROR_INPUT = 2,
    ERROR_NO_ADAPTER = 4,
    ERROR_ADAPTER_FAILED = 5,
    ERROR_STORAGE = 6,
};

/* A next step that the caller may add in its own words, such as by naming an option. */
enum error_remedy {
    REMEDY_NONE,
    REMEDY_OTHER_DATABASE,
    REMEDY_SALVAGE, /* rescue the runs that a damaged database still holds */
};

struct error {
    enum error_code code;
    enum error_remedy remedy; /* error_set() clears it */
    char message[1024];
};

PRINTF_LIKE(3, 4)
void error_set(struct error *error, enum error_code code, const char *format, ...);

/* Puts "CONTEXT: " before the message. */
PRINTF_LIKE(2, 3)
void error_prefix(struct error *error, const char *format, ...);

/* Sets the error and gives false, for `return FAIL(error, code, format, ...)`. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
