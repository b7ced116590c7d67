/* The temporary files that downloads are sent from. All readers of a file share one descriptor. A
 * file that a newer one has replaced is kept for those who are still reading it, but only a few
 * are, so slow clients can hold no more disk than that. */
#pragma once

#include "server/http/exchange.h"

#include <pthread.h>
#include <stdio.h>

enum { SHELF_MOST_REPLACED = 8 };

/* An edition is one of those files. */
struct edition;

struct shelf {
    pthread_mutex_t lock;
    struct edition *replaced[SHELF_MOST_REPLACED]; /* null for a free place */
};

void shelf_init(struct shelf *shelf);

/* Takes over a file that is written and flushed. */
struct edition *shelf_add(struct shelf *shelf, FILE *file);

/* Gives up the caller's hold; accepts null. If too many replaced files are then being read, the
 * one that has gone unread the longest is deleted, and its downloads fail. */
void edition_retire(struct edition *edition);

/* Replies with an edition that is not retired. */
void edition_send(struct edition *edition, struct exchange *exchange, const char *type);
