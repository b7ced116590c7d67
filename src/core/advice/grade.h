/* An answer and its outlook, on one scale. */
#pragma once

#include "advice/advice.h"

/* From the worst, so that an identity which could mean several devices gets the lowest of their
 * grades. The generated tables use these numbers. */
enum grade {
    GRADE_NO,
    GRADE_UNLIKELY,
    GRADE_WITHHELD, /* unknown, and something forbids a likely */
    GRADE_OPEN,     /* unknown, and nothing is known either way */
    GRADE_LIKELY,
    GRADE_YES,
};

enum answer grade_answer(enum grade grade);

/* "likely" or "unlikely"; null for any other grade. */
const char *grade_outlook(enum grade grade);

/* The kind of evidence behind an outlook, from the strongest. */
enum basis { BASIS_NONE, BASIS_VERSION, BASIS_CROWD, BASIS_FAMILY, BASIS_PUBLISHED };

extern const char *const basis_names[BASIS_PUBLISHED + 1]; /* null for BASIS_NONE */

/* The bases on which a caller takes a likely for a yes. */
struct acceptance {
    bool bases[BASIS_PUBLISHED + 1];
};

/* Reads a list such as "version,family", where "likely" stands for every basis and null for none.
 * Fails with ERROR_INPUT, in a message that starts with `option`. */
MUST_CHECK bool acceptance_read(const char *list, const char *option, struct acceptance *accept,
                                struct error *error);
