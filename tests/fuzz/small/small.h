#pragma once

#include "../fuzz.h"

/* What a worker writes to its supervisor. */
void fuzz_messages(struct piece input, struct arena *arena);

/* A repository's reply to a submission: a status, a line of a header, and the body. */
void fuzz_reply(struct piece input, struct arena *arena);
