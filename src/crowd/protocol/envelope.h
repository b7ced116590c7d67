/* A signed document: {"key":"HEX","signature":"HEX","signed":CONTENT}. It is JSON, but its layout
 * is fixed, so that the content's own bytes are verified before any parser sees them. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    SIGNER_SEED_BYTES = 32,
    ENVELOPE_HEX_SIZE = 65,    /* a public key or a digest in lower-case hex, terminated */
    ENVELOPE_HEAD_BYTES = 226, /* all that stands before the content */
};

/* A signature made for one purpose is void for the others. */
enum purpose { PURPOSE_SUBMIT, PURPOSE_RETRACT, PURPOSE_SNAPSHOT };

/* An Ed25519 key pair. */
struct signer {
    uint8_t secret[64];
    char key[ENVELOPE_HEX_SIZE];
};

void signer_new_seed(uint8_t seed[SIGNER_SEED_BYTES]);
void signer_init(struct signer *signer, const uint8_t seed[SIGNER_SEED_BYTES]);

/*
 * Derives a different key for each repository, so that a report that was signed for one repository
 * cannot be replayed with the same trust at another.
 */
void signer_init_for(struct signer *signer, const uint8_t seed[SIGNER_SEED_BYTES],
                     const char *repository);

void signer_finish(struct signer *signer);

bool envelope_key_is_valid(const char *text);

/* BLAKE2b-256. */
void envelope_digest(const char *content, size_t length, char digest[ENVELOPE_HEX_SIZE]);

/*
 * Takes over `content`, which is from malloc() and `*length` bytes long. Returns the envelope as a
 * terminated string for the caller to free, and updates `*length`.
 */
char *envelope_seal(const struct signer *signer, enum purpose purpose, char *content,
                    size_t *length);

struct envelope {
    char key[ENVELOPE_HEX_SIZE];
    char digest[ENVELOPE_HEX_SIZE]; /* of the content */
    const char *content;            /* borrowed from the body, and not terminated */
    size_t length;
};

/*
 * Verifies a body against the key that it names. The caller decides whether to trust that key.
 * Fails with ERROR_INPUT.
 */
MUST_CHECK bool envelope_open(const char *body, size_t length, enum purpose purpose,
                              struct envelope *envelope, struct error *error);
