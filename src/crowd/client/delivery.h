/* Sends one queued report or retraction. */
#pragma once

#include "crowd/client/http.h"
#include "crowd/protocol/envelope.h"
#include "store/queue.h"

enum delivery {
    DELIVERY_STORED,
    DELIVERY_DUPLICATE,
    DELIVERY_RETRACTED,
    DELIVERY_REFUSED, /* for good */
    DELIVERY_FAILED,  /* worth trying later; the next parcel would fail now too */
};

/* Sets `error` for the last two. */
enum delivery deliver(struct http *http, const struct signer *signer, const struct parcel *parcel,
                      struct error *error);
