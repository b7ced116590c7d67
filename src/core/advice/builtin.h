/* The advisories and reports of db/, which are compiled in. */
#pragma once

#include "advice/knowledge.h"

/* Changes whenever one of the files does. */
uint64_t builtin_hash(void);

/* Fails only where a file was faulty when it was compiled in. */
MUST_CHECK bool builtin_add(struct knowledge *knowledge, struct error *error);
