/* Loads, stores, atomics and barriers.
 *
 * WGSL's atomics are all relaxed, and it orders memory only at a barrier of one workgroup. Any
 * other ordering is refused here: a kernel that lost a fence would test something else. */
#pragma once

#include "body.h"

/* Finds which words are atomic and which parameters are written. Comes before any translation. */
void memory_survey(void);

/* What a pointer points to, as WGSL names it. */
const char *reference_text(struct body *body, struct node *pointer);

/* Translates the instruction if it is one of these, and tells whether it was. */
bool memory_translate(struct body *body, struct node *node);
