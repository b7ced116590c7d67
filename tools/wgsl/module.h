/* The SPIR-V module that is being translated, read from the text that `spirv-dis --raw-id` prints.
 * A run translates one module, so it is global, and its memory lasts until the program ends. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The exit status that says that WGSL cannot express the kernel. */
enum { EXIT_REFUSED = 3 };

/* An instruction, with what the translation learns about its result. */
struct node {
    const char *op; /* without "Op" */
    const char **words;
    size_t word_count;        /* of operands; the first is the result's type, where it has one */
    struct node *next;        /* in the module */
    const struct node *block; /* its label */
    const char *name;         /* in the GLSL, or empty */

    unsigned uses;
    bool leaves_block; /* it is used in a block other than its own */
    bool written;      /* a pointer through which a function may store */
    bool visited;      /* a block that has been translated */
    bool atomic;       /* a variable whose words are atomic */
    uint64_t atomic_members;

    const char *text;  /* in WGSL, once translated and while in scope */
    bool pending;      /* the text is an expression that no statement has taken in yet */
    uint32_t builtins; /* that a function takes as parameters */
};

void module_read(FILE *file);
struct node *module_first(void);

/* Prints why the kernel has no WGSL form, and ends the program. */
PRINTF_LIKE(1, 2) _Noreturn void refuse(const char *format, ...);

PRINTF_LIKE(1, 2) const char *format(const char *format, ...);
void *allocate(size_t count, size_t size);

bool equal(const char *first, const char *second);
bool starts_with(const char *text, const char *prefix);
bool is(const struct node *node, const char *op);

/* An operand as it is written, as a number, and as the instruction that it names. */
const char *word(const struct node *node, size_t index);
unsigned number(const struct node *node, size_t index);
struct node *operand(const struct node *node, size_t index);

struct node *type_of(const struct node *value);
unsigned constant_of(const struct node *constant);

/* The value of a decoration, empty if it takes none, or null if it is absent. */
const char *decoration(const struct node *target, const char *kind);
const char *member_decoration(const struct node *structure, size_t member, const char *kind);
const char *member_name(const struct node *structure, size_t member);

/* The name in WGSL of something that the GLSL declares as wgsl_NAME, or null. */
const char *imported_name(const struct node *node);

/* Whether WGSL that is joined to the kernel may refer to this name, which is therefore kept. */
bool is_exported(const char *name);
