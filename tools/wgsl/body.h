/* The text of one function as it is written.
 *
 * A value that is used once, in its own block, is written where it is used. Until then it is
 * pending. A statement may change the memory that a pending value reads, so each statement first
 * gives a name to those that it has not taken in. Nothing is thus read later than SPIR-V says. */
#pragma once

#include "module.h"

enum { BODY_MOST_VALUES = 4096 };

struct body {
    struct node *function;
    const char *variables, *statements;
    unsigned names;
    struct node *values[BODY_MOST_VALUES]; /* in scope */
    size_t value_count;
};

const char *body_name(struct body *body);

/* Declares a variable at the top of the function. */
void body_variable(struct body *body, struct node *variable, struct node *type);

/* The text of a value, which the caller must put in the next statement or value. */
const char *value_take(struct node *value);

/* Makes a value pending. It must be taken exactly once, in this block. */
void body_defer(struct body *body, struct node *value, const char *text);

/* Gives an instruction without side effects its value. */
void body_define(struct body *body, struct node *value, const char *text);

/* The same for one that must be evaluated here, and exactly once. */
void body_evaluate(struct body *body, struct node *value, const char *text);

/* Evaluates every pending value. */
void body_settle(struct body *body);

void body_statement(struct body *body, const char *text);

/* Writes `opening` and a brace, and gives what body_close() needs. */
size_t body_open(struct body *body, const char *opening);
void body_close(struct body *body, size_t opened);
