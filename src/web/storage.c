#include "web/storage.h"

#include "web/imports.h"

#include <math.h>

static bool succeeds(void)
{
    return js_wait(INFINITY, NULL, 0) == OUTCOME_DONE;
}

static char *read_text(void *context, const char *name, struct arena *arena)
{
    (void)context;
    const int bytes = js_text_length(name);
    if (bytes < 0)
        return NULL;
    char *text = arena_alloc(arena, (size_t)bytes + 1, 1);
    js_read_text(name, text);
    return text;
}

static bool write_text(void *context, const char *name, const char *text, bool durably)
{
    (void)context;
    js_write_text(name, text, durably);
    return succeeds();
}

/* The cache takes an empty text for a free place. */
static bool remove_text(void *context, const char *name)
{
    return js_text_length(name) <= 0 || write_text(context, name, "", true);
}

static enum lock_outcome lock(void *context)
{
    (void)context;
    js_lock();
    return succeeds() ? LOCK_TAKEN : LOCK_BUSY;
}

static void unlock(void *context)
{
    (void)context;
    js_unlock();
    succeeds();
}

const struct storage browser_storage = {
    .read = read_text, .write = write_text, .remove = remove_text, .lock = lock, .unlock = unlock};
