/* The two members with which each of the protocol's documents starts. */
#pragma once

#include "text/json_read.h"
#include "text/json_write.h"

void format_write(struct json_writer *writer, const char *name, uint32_t version);
void format_check(const struct json *object, const char *name, uint32_t latest);
