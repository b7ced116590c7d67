/* WGSL has no [[unroll]], and naga gives every loop a second counter that can keep a driver from
 * unrolling it. So the translator writes such loops out. */
#pragma once

#include "module.h"

/* The turns of the loop with this LoopMerge, if it is `[[unroll]] for (i = 0; i < N; i++)` for a
 * literal N, and nothing else changes `i` or cuts a turn short. Otherwise zero. */
unsigned unrolled_turns(const struct node *merge);
