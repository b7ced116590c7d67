#include "server/api/shelf.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

struct edition {
    struct shelf *shelf;
    uint64_t length;
    /* Under the shelf's lock: */
    FILE *file; /* null once it is deleted */
    size_t holders;
    uint64_t read_ns;
};

void shelf_init(struct shelf *shelf)
{
    *shelf = (struct shelf){0};
    pthread_mutex_init(&shelf->lock, NULL);
}

struct edition *shelf_add(struct shelf *shelf, FILE *file)
{
    struct edition *edition = alloc_zeroed(1, sizeof *edition);
    *edition = (struct edition){
        .shelf = shelf, .length = (uint64_t)ftello(file), .file = file, .holders = 1};
    return edition;
}

static void delete_file(struct edition *edition)
{
    for (size_t i = 0; i < SHELF_MOST_REPLACED; i++)
        if (edition->shelf->replaced[i] == edition)
            edition->shelf->replaced[i] = NULL;
    if (edition->file)
        fclose(edition->file);
    edition->file = NULL;
}

static void release(void *context)
{
    struct edition *edition = context;
    struct shelf *shelf = edition->shelf;
    pthread_mutex_lock(&shelf->lock);
    if (!--edition->holders) {
        delete_file(edition);
        free(edition);
    }
    pthread_mutex_unlock(&shelf->lock);
}

/*
 * Finds a place for a replaced file, if need be by deleting the one that has gone unread the
 * longest. Refusing new downloads instead would let a few stalled clients stop every sync.
 */
static struct edition **make_room(struct shelf *shelf)
{
    struct edition **idlest = shelf->replaced;
    for (size_t i = 0; i < SHELF_MOST_REPLACED; i++) {
        if (!shelf->replaced[i])
            return &shelf->replaced[i];
        if (shelf->replaced[i]->read_ns < (*idlest)->read_ns)
            idlest = &shelf->replaced[i];
    }
    delete_file(*idlest);
    return idlest;
}

void edition_retire(struct edition *edition)
{
    if (!edition)
        return;
    pthread_mutex_lock(&edition->shelf->lock);
    if (edition->holders > 1)
        *make_room(edition->shelf) = edition;
    pthread_mutex_unlock(&edition->shelf->lock);
    release(edition);
}

static ssize_t read_part(void *context, uint64_t offset, char *buffer, size_t size)
{
    struct edition *edition = context;
    pthread_mutex_lock(&edition->shelf->lock);
    edition->read_ns = uv_hrtime();
    const ssize_t count =
        edition->file ? pread(fileno(edition->file), buffer, size, (off_t)offset) : 0;
    pthread_mutex_unlock(&edition->shelf->lock);
    return count > 0 ? count : EXCHANGE_SOURCE_FAILED;
}

void edition_send(struct edition *edition, struct exchange *exchange, const char *type)
{
    pthread_mutex_lock(&edition->shelf->lock);
    edition->holders++;
    edition->read_ns = uv_hrtime();
    pthread_mutex_unlock(&edition->shelf->lock);
    exchange_reply_from(exchange, type,
                        &(struct exchange_source){edition, edition->length, read_part, release});
}
