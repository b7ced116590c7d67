#include "server/store/intake.h"

#include "base/alloc.h"

#include <pthread.h>
#include <stdlib.h>

struct waiter {
    struct change *change;
    struct error *error;
    bool taken, done;
    struct waiter *next;
};

struct intake {
    struct ledger *ledger;
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    struct waiter *waiting; /* in the order of arrival */
    bool committing;
    _Atomic uint64_t commits;
};

struct intake *intake_create(struct ledger *ledger)
{
    struct intake *intake = alloc_zeroed(1, sizeof *intake);
    intake->ledger = ledger;
    pthread_mutex_init(&intake->lock, NULL);
    pthread_cond_init(&intake->turn_ended, NULL);
    return intake;
}

void intake_destroy(struct intake *intake)
{
    if (intake)
        ledger_close(intake->ledger);
    free(intake);
}

/* A second change to one report waits for the next batch, where it sees the first. */
static struct change *take_batch(struct intake *intake)
{
    struct change *batch = NULL;
    for (struct waiter *waiter = intake->waiting; waiter; waiter = waiter->next) {
        struct change **end = &batch;
        while (*end && !changes_collide(*end, waiter->change))
            end = &(*end)->next;
        waiter->taken = !*end;
        if (waiter->taken)
            *end = waiter->change;
    }
    return batch;
}

/* Whichever waiter finds the ledger free commits for all. */
static void take_turn(struct intake *intake)
{
    struct change *batch = take_batch(intake);
    intake->committing = true;
    pthread_mutex_unlock(&intake->lock);
    struct error error;
    const bool ok = ledger_apply(intake->ledger, batch, &error);
    intake->commits += ok;
    pthread_mutex_lock(&intake->lock);
    for (struct waiter **link = &intake->waiting, *waiter; (waiter = *link);) {
        waiter->done = waiter->taken;
        if (waiter->done && !ok)
            *waiter->error = error;
        if (waiter->done)
            *link = waiter->next;
        else
            link = &waiter->next;
    }
    intake->committing = false;
    pthread_cond_broadcast(&intake->turn_ended);
}

bool intake_apply(struct intake *intake, struct change *change, struct error *error)
{
    struct waiter waiter = {.change = change, .error = error};
    pthread_mutex_lock(&intake->lock);
    struct waiter **end = &intake->waiting;
    while (*end)
        end = &(*end)->next;
    *end = &waiter;
    while (!waiter.done)
        if (intake->committing)
            pthread_cond_wait(&intake->turn_ended, &intake->lock);
        else
            take_turn(intake);
    pthread_mutex_unlock(&intake->lock);
    return change->receipt != RECEIPT_UNAVAILABLE;
}

uint64_t intake_commit_count(const struct intake *intake)
{
    return intake->commits;
}
