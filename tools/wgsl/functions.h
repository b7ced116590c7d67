/* Functions and their control flow. */
#pragma once

#include "module.h"

/* Declares the function and all that it calls, once, and gives its name. */
const char *function_text(struct node *function);

void declare_entry_point(struct node *function);
