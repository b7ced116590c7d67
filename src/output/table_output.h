/* All that an arranged knowledge says, in an order that depends on nothing else. */
#pragma once

#include "advice/figure.h"

void output_table_json(FILE *stream, const struct knowledge *knowledge);
void output_table_c(FILE *stream, const struct knowledge *knowledge);
void output_table_rust(FILE *stream, const struct knowledge *knowledge);

/* The last two in steps, so that single traits can be added, each from a knowledge of its own. */
void output_table_begin(FILE *stream, bool is_rust, const struct knowledge *of_advice);
void output_table_add(FILE *stream, bool is_rust, const struct knowledge *of_trait,
                      const struct supplier *supplier);
void output_table_end(FILE *stream, bool is_rust);
