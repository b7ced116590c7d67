/* The advisories and reports of db/, which are compiled in. */
#pragma once

#include "advice/knowledge.h"

void builtin_add(struct knowledge *knowledge);
