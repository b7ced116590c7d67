/*
 * The ledger is a repository's database. Each change to it gets a revision, a number that only
 * grows. Any number of processes may use it at once, each thread through a `struct ledger` of its
 * own. Calls fail with ERROR_STORAGE, and a later call connects afresh.
 */
#pragma once

#include "crowd/protocol/envelope.h"
#include "crowd/protocol/payload.h"

/*
 * The lease: how long a server may go on answering from what it last read. So every server shows a
 * change at most this long after its commit.
 */
enum { LEDGER_LEASE_MS = 100 };

enum trust { TRUST_NONE, TRUST_TRUSTED, TRUST_BANNED };

extern const char *const trust_names[TRUST_BANNED + 1];

/* Made with the repository, and shared by all of its servers. */
struct secrets {
    uint8_t signing_seed[SIGNER_SEED_BYTES];
    uint8_t hash_key[16];
};

uint64_t secrets_hash(const struct secrets *secrets, const void *bytes, size_t length);

struct ledger;

/*
 * `address` is a path or a postgresql:// URL, and is borrowed. Brings the schema up to date, and
 * refuses a newer one or another program's. If there is no repository, it creates one and sets
 * `*created`, or fails if `created` is null.
 */
MUST_CHECK struct ledger *ledger_open(const char *address, bool *created, struct error *error);
void ledger_close(struct ledger *ledger);

/* From here on, a call gives up on a silent or locked database within a few seconds. */
void ledger_hurry(struct ledger *ledger);

const struct secrets *ledger_secrets(const struct ledger *ledger);

/*
 * Chooses a journal mode that suits many readers, and starts a new revision so that clients fetch a
 * new snapshot. This server may pool differently from the last, or the database may have been
 * restored.
 */
MUST_CHECK bool ledger_start_serving(struct ledger *ledger, struct error *error);

/* Copies a repository, as it stands at one moment, to an address that has none. */
MUST_CHECK bool ledger_copy(const char *from, const char *to, struct error *error);

/*
 * Reads a report's signed envelope into `body`, which the caller frees. `body` is null if there is
 * no such report, or if its key is banned.
 */
MUST_CHECK bool ledger_read_report(struct ledger *ledger, const char *key, const char *report_id,
                                   char **body, size_t *length, struct error *error);

/* Whether the key has ever sent a report. */
MUST_CHECK bool ledger_knows_key(struct ledger *ledger, const char *key, bool *known,
                                 struct error *error);

/*
 * Sets the trust of all the keys in one transaction, then waits a lease so that every server has
 * the change. `neighbours` adds the untrusted keys that have submitted from the same networks.
 * `count` is set to the number of keys.
 */
MUST_CHECK bool ledger_rule(struct ledger *ledger, const char *const *keys, bool neighbours,
                            enum trust trust, size_t *count, struct error *error);

struct key_summary {
    const char *key;
    enum trust trust;
    uint64_t reports; /* that are not retracted */
    uint64_t network; /* the hash of one of the networks that they came from */
};

struct key_list {
    struct arena arena;
    struct key_summary *keys;
    size_t count;
};

/* Every key with a ruling or a report, from the busiest, into a zeroed list. */
MUST_CHECK bool ledger_list_keys(struct ledger *ledger, struct key_list *list, struct error *error);
