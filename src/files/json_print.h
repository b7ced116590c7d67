/* Printing JSON, which the core leaves to its callers. */
#pragma once

#include "text/json_write.h"

#include <stdio.h>

/* Writes the text and a newline to `stream`, then finishes the writer. */
void json_writer_print(struct json_writer *writer, FILE *stream);
