/* Answers from the census and what is built in, by the policy that the client uses. */
#pragma once

#include "advice/reply.h"
#include "server/pool/mirror.h"

struct adviser;

/* Borrows the mirror. */
struct adviser *adviser_create(struct mirror *mirror);
void adviser_destroy(struct adviser *adviser);

/*
 * The built-in knowledge about one trait or, for null, about every advice. It has not been through
 * knowledge_arrange().
 */
const struct knowledge *adviser_builtin(struct adviser *adviser,
                                        const struct trait_declaration *declared);

/* For pool(): the traits that a knowledge's questions need. */
const bool *adviser_wanted(const struct knowledge *knowledge, struct arena *arena);

struct consultation {
    struct arena arena;
    struct knowledge knowledge;
    struct inquiry inquiry;
    struct census *census; /* not read; held because the replies point into it */
    struct reply replies[MAX_QUESTIONS];
    size_t reply_count;
};

struct petition {
    struct identity identity;
    const char *subject; /* a known advice or trait, or null for every advice */
    struct acceptance accept;
};

MUST_CHECK bool adviser_consult(struct adviser *adviser, const struct petition *petition,
                                struct consultation *consultation, struct error *error);

/* Call it even if adviser_consult() failed. */
void consultation_finish(struct consultation *consultation);
