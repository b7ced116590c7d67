/* The host's side of operate.glsl. */
#pragma once

#include "probes/numeric/exercise.h"
#include "probes/numeric/layout.h"
#include "probes/numeric/number.h"

enum { VECTOR_WORDS = 4, MOST_OPERATIONS = 32 };

struct operands {
    uint32_t a[VECTOR_WORDS], b[VECTOR_WORDS], c[VECTOR_WORDS];
};

struct operation_list {
    const char *const *names; /* up to a null */
    enum gpu_number result;   /* how to read a word of a result */
    unsigned components;      /* that the kernel uses, of each vector */
    uint32_t (*draw)(struct random *random);
    /* Gives what each operation may give in one component. */
    void (*reference)(const struct operands *operands, unsigned component, struct range *allowed);
};

/* A list is a macro of lines X(name, GLSL expression, C expression of the allowed range). */
#define OPERATION_NAME(name, expression, allowed) #name,
#define OPERATION_NAMES(OPERATIONS) ((const char *const[]){OPERATIONS(OPERATION_NAME) NULL})
#define OPERATION_COUNT(OPERATIONS) (ARRAY_LENGTH(OPERATION_NAMES(OPERATIONS)) - 1)
#define OPERATION_ALLOW(name, expression, range) *allowed++ = (range);

void list_draw(const void *subject, struct random *random, uint32_t *input);
const char *list_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                       struct arena *arena);

/* For a struct exercise initialiser: a kernel on the grid of layout.h. */
#define NUMERIC_KERNEL(spirv)                                                                      \
    .kernel = {.code = &(spirv), .local_size = {NUMERIC_LANES}}, .workgroups = NUMERIC_WORKGROUPS

/* The words of so many vectors for each invocation. */
#define VECTORS(count) ((size_t)(count)*VECTOR_WORDS * NUMERIC_INVOCATIONS)

#define OPERATIONS_EXERCISE(spirv, OPERATIONS, ...)                                                \
    {                                                                                              \
        NUMERIC_KERNEL(spirv),                                                                     \
            .input_words = VECTORS(3), .output_words = VECTORS(OPERATION_COUNT(OPERATIONS)),       \
            .subject = &(const struct operation_list){OPERATION_NAMES(OPERATIONS), __VA_ARGS__},   \
            .draw = list_draw, .judge = list_judge                                                 \
    }

/* Says what was found and what is allowed, for a witness. */
const char *mismatch_words(double found, struct range allowed, struct arena *arena);
