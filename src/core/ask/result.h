/* A reply as the public header has it. */
#pragma once

#include "advice/reply.h"
#include "gputraits/gputraits.h"

struct gputraits_result result_of(const struct reply *reply, struct arena *arena);

/* An unknown that rests on nothing. Neither of these allocates. */
struct gputraits_result result_unknown(const char *reason, bool invalid);

/* Puts a sentence before the reason, which stays one line of UTF-8 and is cut to fit. */
void result_explain(struct gputraits_result *result, const char *sentence);

struct acceptance acceptance_of(uint32_t accepted);
