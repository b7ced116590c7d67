/* A submission or a retraction, on its way into the ledger. */
#pragma once

#include "server/store/ledger.h"

enum receipt {
    RECEIPT_UNAVAILABLE, /* it may or may not have been committed */
    RECEIPT_STORED,
    RECEIPT_DUPLICATE,
    RECEIPT_RETRACTED,
    RECEIPT_BANNED,
    RECEIPT_CONFLICT,
    RECEIPT_GONE, /* a submission of what was retracted */
    RECEIPT_UNKNOWN_REPORT,
    RECEIPT_OVER_QUOTA,
};

struct change {
    struct arena arena;
    char key[ENVELOPE_HEX_SIZE], report_id[PAYLOAD_ID_SIZE];
    const struct submission *submission; /* null for a retraction */
    uint32_t newcomers; /* a bit for each adapter whose device and version nobody has reported */
    uint32_t quota;     /* of newcomers, for the untrusted keys of one network */
    enum receipt receipt;
    uint64_t committed_ns; /* by uv_hrtime() */
    struct change *next;   /* in its batch */
    /* What the ledger held before this change: */
    enum trust trust;
    bool known, retracted, same;
    int64_t first_ballot, last_ballot;
    int64_t introduced; /* how many newcomers its network has already reported */
};

/* These do all the work that can be done before the database is locked. They borrow nothing. */
void change_init_submission(struct change *change, const struct secrets *secrets, const char *body,
                            size_t length, const struct envelope *envelope,
                            const struct report *report, uint64_t network);
void change_init_retraction(struct change *change, const char *key, const char *report_id);
void change_finish(struct change *change);

bool changes_collide(const struct change *one, const struct change *other);

/* Applies a list of changes, no two of which collide, in one durable transaction, and sets their
 * receipts. */
MUST_CHECK bool ledger_apply(struct ledger *ledger, struct change *batch, struct error *error);
