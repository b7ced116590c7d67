/* The advisories and reports of db/, which are compiled in. */
#pragma once

#include "advice/knowledge.h"

/* Fails only where a file was faulty when it was compiled in. */
MUST_CHECK bool builtin_add(struct knowledge *knowledge, struct error *error);
