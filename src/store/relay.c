#include "store/relay.h"

#include "base/alloc.h"

#include <stdbool.h>
#include <stdlib.h>
#include <uv.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { FEW_ITEMS = 32, BATCH_ITEMS = 32, BATCH_BYTES = 128 << 10, BATCHES = 8 };
enum { LARGE_ITEM_BYTES = 1 << 20, SPARE_HEAP_BYTES = 32 << 20 };

struct batch {
    uv_work_t request;
    void (*work)(void *item);
    void *items[BATCH_ITEMS];
    size_t count, bytes;
    bool busy;
};

struct relay {
    struct relay_params params;
    size_t item_count;
    bool has_loop;
    uv_loop_t loop;
    struct batch batches[BATCHES];
    size_t delivered, sent; /* counts of batches; the one after those sent is being filled */
};

struct relay *relay_create(const struct relay_params *params)
{
    struct relay *relay = alloc_zeroed(1, sizeof *relay);
    relay->params = *params;
    return relay;
}

static void work_on_batch(uv_work_t *request)
{
    const struct batch *batch = request->data;
    for (size_t i = 0; i < batch->count; i++)
        batch->work(batch->items[i]);
}

static void on_batch_done(uv_work_t *request, int status)
{
    (void)status;
    ((struct batch *)request->data)->busy = false;
}

static void deliver_oldest(struct relay *relay)
{
    struct batch *batch = &relay->batches[relay->delivered++ % BATCHES];
    while (batch->busy)
        uv_run(&relay->loop, UV_RUN_ONCE);
    for (size_t i = 0; i < batch->count; i++)
        relay->params.deliver(relay->params.context, batch->items[i]);
    *batch = (struct batch){0};
}

static void send_batch(struct relay *relay)
{
    struct batch *batch = &relay->batches[relay->sent++ % BATCHES];
    batch->request.data = batch;
    batch->work = relay->params.work;
    batch->busy = batch->count > 0;
    if (batch->busy)
        uv_queue_work(&relay->loop, &batch->request, work_on_batch, on_batch_done);
    if (relay->sent - relay->delivered == BATCHES)
        deliver_oldest(relay);
}

static void deliver_all(struct relay *relay)
{
    send_batch(relay);
    while (relay->delivered < relay->sent)
        deliver_oldest(relay);
}

static void start_threads(struct relay *relay)
{
    relay->has_loop = uv_loop_init(&relay->loop) == 0;
#ifdef __GLIBC__
    /* It would otherwise hand each batch's memory back and fault it in again, doubling the time. */
    mallopt(M_TRIM_THRESHOLD, SPARE_HEAP_BYTES);
#endif
}

void relay_add(struct relay *relay, void *item, size_t bytes)
{
    if (relay->item_count++ == FEW_ITEMS)
        start_threads(relay);
    /* A large item goes alone, since work on it takes many times its size in memory. */
    if (!relay->has_loop || bytes > LARGE_ITEM_BYTES) {
        deliver_all(relay);
        relay->params.work(item);
        relay->params.deliver(relay->params.context, item);
        return;
    }
    struct batch *batch = &relay->batches[relay->sent % BATCHES];
    batch->items[batch->count++] = item;
    batch->bytes += bytes;
    if (batch->count == BATCH_ITEMS || batch->bytes >= BATCH_BYTES)
        send_batch(relay);
}

void relay_destroy(struct relay *relay)
{
    deliver_all(relay);
    if (relay->has_loop)
        uv_loop_close(&relay->loop);
    free(relay);
}
