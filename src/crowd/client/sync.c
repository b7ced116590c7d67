#include "crowd/client/sync.h"

#include "advice/crowd.h"
#include "crowd/protocol/api.h"
#include "crowd/protocol/snapshot.h"

#include <inttypes.h>
#include <string.h>

static bool is_pinned_to(const struct pin *pin, const char *key)
{
    return pin->key && strcmp(pin->key, key) == 0;
}

static bool may_follow(const struct snapshot *snapshot, const struct pin *pin,
                       const char *server_key, struct error *error)
{
    if (server_key && strcmp(server_key, snapshot->key) != 0)
        return FAIL(error, ERROR_STORAGE, "it is signed by %s, not by the --server-key",
                    snapshot->key);
    if (is_pinned_to(pin, snapshot->key))
        return snapshot->sequence >= pin->sequence ||
               FAIL(error, ERROR_STORAGE,
                    "it is older than the one synced before (sequence %" PRIu64 " after %" PRIu64
                    "), and may be a replay; tell the operator",
                    snapshot->sequence, pin->sequence);
    return server_key || !pin->key ||
           FAIL(error, ERROR_STORAGE,
                "it is signed by %s, not by the pinned key %s; if the operator confirms the new "
                "key, give it with --server-key",
                snapshot->key, pin->key);
}

static bool add_entries(struct store *store, int64_t target, struct snapshot *snapshot,
                        struct error *error)
{
    struct arena arena = {0};
    for (struct pooled entry; snapshot_next(snapshot, &entry, &arena, error);) {
        snapshots_add_entry(store, target, &entry.identity, entry.reports,
                            crowd_summarise(&entry, &arena),
                            arena_prefix(&arena, snapshot->entry, snapshot->entry_length));
        arena_finish(&arena);
    }
    arena_finish(&arena);
    return error->code == ERROR_NONE;
}

static void refuse(struct error *error)
{
    error->code = ERROR_STORAGE;
    error_prefix(error, "the snapshot was refused");
}

static bool swap_in(const struct http_reply *reply, const char *repository, struct store *store,
                    const char *server_key, struct sync_result *result, struct arena *arena,
                    struct error *error)
{
    struct snapshot snapshot;
    if (!snapshot_open(&snapshot, reply->body, reply->length, error)) {
        refuse(error);
        return false;
    }
    /* The pin is read again, since another sync may have ended during the download. */
    struct pin *pin = &result->pin;
    snapshots_begin_swap(store, repository, pin, arena);
    struct error refusal;
    bool ok = may_follow(&snapshot, pin, server_key, &refusal);
    result->newly_pinned = !is_pinned_to(pin, snapshot.key);
    result->changed = result->newly_pinned || snapshot.sequence > pin->sequence;
    if (ok && result->changed) {
        *pin = (struct pin){.key = arena_string(arena, snapshot.key),
                            .sequence = snapshot.sequence,
                            .etag = *reply->etag ? arena_string(arena, reply->etag) : NULL};
        ok = add_entries(store, snapshots_replace(store, repository, pin), &snapshot, &refusal);
        pin->entries = snapshot.count;
    }
    if (!ok)
        refuse(&refusal);
    return snapshots_end_swap(store, ok ? NULL : &refusal, error);
}

bool sync_snapshot(struct http *http, struct store *store, const char *server_key,
                   struct sync_result *result, struct arena *arena, struct error *error)
{
    *result = (struct sync_result){0};
    if (!snapshots_find_pin(store, http->address.url, &result->pin, arena, error))
        return false;
    const struct http_request request = {
        .path = API_SNAPSHOT_PATH,
        .etag = !server_key || is_pinned_to(&result->pin, server_key) ? result->pin.etag : NULL,
        .header = API_SNAPSHOT_VERSION_HEADER ": 2",
        .max_reply_bytes = API_MAX_SNAPSHOT_BYTES,
    };
    struct http_reply reply;
    bool ok = http_exchange(http, &request, &reply, error);
    if (ok && !(request.etag && reply.status == 304))
        ok = swap_in(&reply, http->address.url, store, server_key, result, arena, error);
    http_reply_finish(&reply);
    return ok;
}
