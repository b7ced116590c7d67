/* Operations that touch no memory, as WGSL expressions. */
#pragma once

#include "module.h"

struct operation {
    const struct node *node; /* null for a built-in that WGSL has to work out */
    const char *op;
    size_t first; /* the word at which its operands start */
    const char *(*text_of)(void *context, struct node *value);
    void *context;
    uint32_t *builtins; /* of the function that it is in */
};

/* Refuses an operation that it does not know. A subgroup operation may repeat an operand's text. */
const char *operation_text(const struct operation *operation);
