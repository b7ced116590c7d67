/* How the outputs put values into words. Results are in the arena, or static. */
#pragma once

#include "advice/advice.h"
#include "terminal/terminal.h"

/* A whole number in full, as "65,535"; any other to about three digits. */
const char *words_number(double number, struct arena *arena);

/* "48 KiB"; "unknown" for zero. */
const char *words_bytes(uint64_t bytes, struct arena *arena);

/* "NVIDIA 580.178.4" */
const char *words_driver(const struct identity *identity, struct arena *arena);

/* "discrete, 10de:2330, driver NVIDIA 580.178.4, vulkan on linux" */
const char *words_identity(const struct identity *identity, struct arena *arena);

/* "float16, int8_dot"; "none"; null where it is not known which are advertised. */
const char *words_features(const struct advertised *advertised, struct arena *arena);

/* Why an answer is not yes: "progress.obe is violated (and 2 more)". */
const char *words_shortfall(const struct verdict *verdict, const struct report_adapter *adapter,
                            struct arena *arena);

/* The command that probes a family or an advice again, as the run did on that adapter. */
const char *words_repeat(const struct report *report, const struct identity *identity,
                         const char *only, struct arena *arena);

enum style style_of_answer(enum answer answer);
