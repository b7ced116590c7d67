/* What the handlers of one server share. */
#pragma once

#include "server/api/downloads.h"
#include "server/http/http.h"
#include "server/pool/adviser.h"
#include "server/pool/excerpt.h"
#include "server/store/intake.h"

#include <pthread.h>
#include <uv.h>

struct service {
    struct secrets secrets;
    struct signer signer;
    struct intake *intake;
    struct mirror *mirror;
    struct adviser *adviser;
    struct http *http;
    uint32_t device_quota; /* zero for none */
    uv_sem_t parsers;      /* limits how many bodies are parsed at once, to bound memory */
    /* Work on the whole census takes turns, which bounds its memory and leaves a core free. */
    pthread_mutex_t whole_lock;
    struct download downloads[DOWNLOAD_COUNT];
    struct shelf shelf;
    pthread_mutex_t archive_lock;
    struct ledger *archive; /* for reading reports back */
    _Atomic uint64_t quiet_until_ns;
};

/* Creates the repository if there is none, and loads it. Either way, service_finish() follows. */
MUST_CHECK bool service_init(struct service *service, const char *address, bool *created,
                             struct error *error);
void service_finish(struct service *service);

/* Replies with 503, and tells the operator why, though not more than every few seconds. */
void service_fail(struct exchange *exchange, const struct error *error);

/* Calls excerpt_take(), and service_fail() if that fails. */
MUST_CHECK bool service_excerpt(struct exchange *exchange, const struct search *search,
                                struct excerpt *excerpt);
