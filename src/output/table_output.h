/* Writes an arranged knowledge as a table. The same knowledge always gives the same text. */
#pragma once

#include "advice/figure.h"

void output_table_json(FILE *stream, const struct knowledge *knowledge);
void output_table_c(FILE *stream, const struct knowledge *knowledge);
void output_table_rust(FILE *stream, const struct knowledge *knowledge);

/* Write a C or Rust table in parts, so that traits can be added, each from its own knowledge. */
void output_table_begin(FILE *stream, bool is_rust, const struct knowledge *of_advice);
void output_table_add(FILE *stream, bool is_rust, const struct knowledge *of_trait,
                      const struct supplier *supplier);
void output_table_end(FILE *stream, bool is_rust);
