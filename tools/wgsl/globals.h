/* What stands outside functions. Each is declared when it is first used, so nothing unused is. */
#pragma once

#include "module.h"

/* What a back end must know of the kernel; see struct gpu_wgsl. */
struct needs {
    uint32_t bindings, read_only_bindings;
    bool push, subgroups, f16, library;
};
extern struct needs needs;

/* Adds a declaration to the output, unless it is there already. */
void declare(const char *text);
void print_declarations(void);

const char *global_name(void);

const char *constant_text(struct node *constant);
const char *variable_text(struct node *variable);

/* Whether this is the type of a buffer with one member, which WGSL declares without the block. */
bool is_bare_block(const struct node *type);

/* The scalar or vector at this offset in the push constants. */
const char *push_constant_text(struct node *type, unsigned offset);

/* The value of a SPIR-V built-in. Adds the parameters that it takes to a function's set. */
const char *builtin_text(const char *name, uint32_t *builtins);

enum builtin_list { AS_ARGUMENTS, AS_PARAMETERS, AS_ENTRY_PARAMETERS };

/* Built-ins are passed down as parameters, because WGSL holds nothing that is read from a global
 * variable to be uniform. Each in the list ends with a comma. */
const char *builtin_list(uint32_t builtins, enum builtin_list form);
