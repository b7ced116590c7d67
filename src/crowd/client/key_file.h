/* The file that holds a submitter's secret: the seed of all their keys, in hex. */
#pragma once

#include "crowd/protocol/envelope.h"

/*
 * Creates the file unless it exists. If several processes try at once, all end up with the same
 * key. Fails with ERROR_STORAGE.
 */
MUST_CHECK bool key_file_create(const char *path, struct error *error);

/* Gives the key for the repository with this normalised URL. Refuses, with ERROR_INPUT, a file that
 * others can read or that holds no key. */
MUST_CHECK bool key_file_read(const char *path, const char *repository, struct signer *signer,
                              struct error *error);
