/* Puts what was parsed through the policy, and checks the output. */
#pragma once

#include "report/report.h"

struct knowledge;

/* Starts a knowledge of every advice, with the built-in records that `identity` could mean. */
void knowledge_start(struct knowledge *knowledge, const struct identity *identity);

/* Answers every question from an arranged knowledge, and prints the replies. */
void ask_everything(const struct knowledge *knowledge, const struct identity *identity);

/* Prints an arranged knowledge in each table format. */
void print_tables(const struct knowledge *knowledge);

/* The whole of a query. `imported` may be null. */
void ask_about(const struct identity *identity, const struct report *imported);
