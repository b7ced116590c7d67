/* Judges subgroup operations against the CPU, using the lane that each invocation reported. */
#pragma once

#include "probes/common/probe.h"
#include "probes/subgroup/operations.h"

enum combination {
    COMBINE_ADD,
    COMBINE_MULTIPLY,
    COMBINE_LEAST,
    COMBINE_MOST,
    COMBINE_SIGNED_LEAST,
    COMBINE_SIGNED_MOST,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
    COMBINE_EQUAL, /* of OPERAND_ONE_OR_TWO */
};

struct operation {
    const char *expression;
    uint32_t operand;
    enum combination combination;
    uint32_t span;
};

/* An array from a list in operations.h, ended by a null expression. */
#define OPERATION(expression, operand, combination, span)                                          \
    {#expression, OPERAND_##operand, COMBINE_##combination, SPAN_##span},
#define OPERATION_ARRAY(LIST) ((const struct operation[MOST_OPERATIONS + 1]){LIST(OPERATION)})

struct operation_run {
    const struct operation *operations;
    uint32_t local_size, workgroups, rounds;
    const struct lane_input *inputs;
    const struct lane_place *places;
    const uint32_t *results;
};

/* What the runs so far were able to show. */
struct coverage {
    uint32_t judged[MOST_OPERATIONS]; /* results that were defined */
    uint32_t widest;                  /* the most lanes seen in one subgroup */
    bool split; /* lanes on one divergent path ran apart, which is legal and cannot be judged */
};

/* Null if every defined result is right. */
const char *operations_judge(const struct operation_run *run, struct coverage *coverage,
                             struct arena *arena);

/* An operation that had no defined result although it could have had, or null. */
const char *operation_unjudged(const struct operation *operations, const struct coverage *coverage);
