#include "server/pool/mirror.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <uv.h>

#define LEASE_NS (LEDGER_LEASE_MS * UINT64_C(1000000))
/* Early enough that a slow round trip still ends within the lease. */
#define RENEWAL_NS (LEASE_NS / 4)
#define PATIENCE_NS UINT64_C(3000000000)

struct mirror {
    struct ledger *ledger;
    struct follower follower;
    uint64_t restarts;
    uv_thread_t thread;
    uv_mutex_t lock; /* over all that follows, and never held across a call on the ledger */
    uv_cond_t wanted, refreshed;
    struct census *census;
    bool changing;       /* readers must wait, since half of a change could give a wrong yes */
    uint64_t checked_ns; /* the census has all that was committed before this time */
    uint64_t wanted_ns;
    struct error failure; /* of the last refresh */
    bool running;
};

void mirror_release(struct census *census)
{
    if (census && --census->users == 0)
        census_destroy(census);
}

static struct census *census_to_change(struct mirror *mirror)
{
    if (!mirror->changing) {
        uv_mutex_lock(&mirror->lock);
        mirror->changing = true;
        uv_mutex_unlock(&mirror->lock);
    }
    return mirror->census;
}

static void restart(void *context)
{
    struct mirror *mirror = context;
    mirror_release(census_to_change(mirror));
    mirror->census = census_create();
    mirror->census->users = 1;
    mirror->census->generation = ++mirror->restarts;
}

static void take_ruling(void *mirror, const char *key, enum trust trust)
{
    census_add_ruling(census_to_change(mirror), key, trust);
}

static void take_identity(void *mirror, int64_t id, const struct identity *identity)
{
    census_add_identity(census_to_change(mirror), id, identity);
}

static void take_verdict_set(void *mirror, int64_t id, const struct report_adapter *results)
{
    census_add_verdict_set(census_to_change(mirror), id, results);
}

static bool take_ballot(void *mirror, const struct feed_ballot *ballot)
{
    return census_add_ballot(census_to_change(mirror), ballot);
}

static void refresh(struct mirror *mirror)
{
    const uint64_t began_ns = uv_hrtime();
    struct error failure = {0};
    const bool ok = ledger_follow(mirror->ledger, &mirror->follower, &failure);
    uv_mutex_lock(&mirror->lock);
    if (ok) {
        census_settle(mirror->census);
        mirror->census->revision = mirror->follower.revision;
        mirror->checked_ns = began_ns;
        mirror->changing = false;
    }
    mirror->failure = failure;
    uv_cond_broadcast(&mirror->refreshed);
    uv_mutex_unlock(&mirror->lock);
}

/* False once the deadline has passed. */
static bool wait_until(struct mirror *mirror, uv_cond_t *condition, uint64_t deadline_ns)
{
    const uint64_t now_ns = uv_hrtime();
    if (now_ns < deadline_ns)
        uv_cond_timedwait(condition, &mirror->lock, deadline_ns - now_ns);
    return now_ns < deadline_ns;
}

/* False once the mirror is being destroyed. */
static bool await_renewal(struct mirror *mirror)
{
    uv_mutex_lock(&mirror->lock);
    const bool failed = mirror->failure.code != ERROR_NONE;
    const uint64_t due_ns = failed ? uv_hrtime() + LEASE_NS : mirror->checked_ns + RENEWAL_NS;
    while (mirror->running && (failed || mirror->wanted_ns < mirror->checked_ns) &&
           wait_until(mirror, &mirror->wanted, due_ns))
        continue;
    const bool running = mirror->running;
    uv_mutex_unlock(&mirror->lock);
    return running;
}

static void keep_up(void *mirror)
{
    while (await_renewal(mirror))
        refresh(mirror);
}

struct mirror *mirror_create(struct ledger *ledger, struct error *error)
{
    struct mirror *mirror = alloc_zeroed(1, sizeof *mirror);
    uv_mutex_init(&mirror->lock);
    uv_cond_init(&mirror->wanted);
    uv_cond_init(&mirror->refreshed);
    mirror->ledger = ledger;
    mirror->follower = (struct follower){.context = mirror,
                                         .restart = restart,
                                         .ruling = take_ruling,
                                         .identity = take_identity,
                                         .verdict_set = take_verdict_set,
                                         .ballot = take_ballot};
    refresh(mirror);
    mirror->running = true;
    if (mirror->failure.code != ERROR_NONE)
        *error = mirror->failure;
    else if (uv_thread_create(&mirror->thread, keep_up, mirror) != 0)
        error_set(error, ERROR_STORAGE, "cannot start a thread; check the limit on threads");
    else
        return mirror;
    mirror->running = false;
    mirror_destroy(mirror);
    return NULL;
}

void mirror_destroy(struct mirror *mirror)
{
    if (!mirror)
        return;
    if (mirror->running) {
        uv_mutex_lock(&mirror->lock);
        mirror->running = false;
        uv_cond_signal(&mirror->wanted);
        uv_mutex_unlock(&mirror->lock);
        uv_thread_join(&mirror->thread);
    }
    mirror_release(mirror->census);
    ledger_close(mirror->ledger);
    free(mirror);
}

void mirror_catch_up(struct mirror *mirror, uint64_t committed_ns)
{
    uv_mutex_lock(&mirror->lock);
    if (mirror->wanted_ns < committed_ns) {
        mirror->wanted_ns = committed_ns;
        uv_cond_signal(&mirror->wanted);
    }
    while (mirror->checked_ns <= committed_ns &&
           wait_until(mirror, &mirror->refreshed, committed_ns + LEASE_NS))
        continue;
    uv_mutex_unlock(&mirror->lock);
}

struct census *mirror_lock(struct mirror *mirror, struct error *error)
{
    const uint64_t asked_ns = uv_hrtime();
    uv_mutex_lock(&mirror->lock);
    do {
        if (mirror->failure.code != ERROR_NONE) {
            *error = mirror->failure;
            mirror_unlock(mirror);
            return NULL;
        }
        if (!mirror->changing && asked_ns < mirror->checked_ns + LEASE_NS) {
            mirror->census->users++;
            return mirror->census;
        }
    } while (wait_until(mirror, &mirror->refreshed, asked_ns + PATIENCE_NS));
    mirror_unlock(mirror);
    error_set(error, ERROR_STORAGE,
              "the database is hung or overloaded; nothing is answered until it responds, since "
              "older answers may be wrong");
    return NULL;
}

void mirror_unlock(struct mirror *mirror)
{
    uv_mutex_unlock(&mirror->lock);
}
