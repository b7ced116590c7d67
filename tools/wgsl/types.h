/* Types in WGSL. There a word is atomic by its type, where in SPIR-V each access is or is not. */
#pragma once

#include "module.h"

const char *type_text(struct node *type);

/* The same for a type whose words are atomic, as far down as its first structure. */
const char *atomic_type_text(struct node *type, bool atomic);

const char *member_text(const struct node *structure, size_t member);
bool is_atomic_member(const struct node *structure, size_t member);
bool contains_atomic(const struct node *type);

/* The type of a structure's member, or of any element of a vector, matrix or array. */
struct node *part_type(const struct node *type, size_t member);

/* 'u' or 'i' for integers and vectors of them, and otherwise zero. */
char signedness(const struct node *type);

/* An integer expression of this type, with its bits read as `wanted`. Others stay as they are. */
const char *with_signedness(const char *text, const struct node *type, char wanted);

/* Refuses a buffer's type unless WGSL lays it out as its decorations say. */
void check_layout(const struct node *type);
