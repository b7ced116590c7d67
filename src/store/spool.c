#include "store/spool.h"

#include "base/alloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { BUFFER_BYTES = 256 << 10 };

static bool check(struct spool *spool, bool ok)
{
    if (!ok)
        database_check(spool->store, errno == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE);
    return database_ok(spool->store);
}

/* Beside the database, since a temporary folder may be small, or be memory. */
static bool create_file(struct spool *spool)
{
    uv_fs_t made, removed;
    struct store *store = spool->store;
    const char *pattern = arena_format(&store->arena, "%s-import-XXXXXX",
                                       sqlite3_db_filename(store->connection, "main"));
    const int descriptor = uv_fs_mkstemp(NULL, &made, pattern, NULL);
    if (descriptor >= 0) {
        uv_fs_unlink(NULL, &removed, made.path, NULL);
        uv_fs_req_cleanup(&removed);
        spool->file = fdopen(descriptor, "w+b");
    }
    uv_fs_req_cleanup(&made);
    if (!spool->file)
        return database_check(store, descriptor == UV_ENOSPC ? SQLITE_FULL : SQLITE_CANTOPEN);
    spool->buffer = alloc_resize(NULL, BUFFER_BYTES, 1);
    setvbuf(spool->file, spool->buffer, _IOFBF, BUFFER_BYTES);
    return check(spool, fgetpos(spool->file, &spool->kept_end) == 0);
}

static void write_count(struct spool *spool, size_t count)
{
    fwrite(&count, sizeof count, 1, spool->file);
}

static void write_texts(struct spool *spool, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t size = texts[i] ? strlen(texts[i]) + 1 : 0;
        write_count(spool, size);
        if (size)
            fwrite(texts[i], size, 1, spool->file);
    }
}

void spool_add(struct spool *spool, const struct run_rows *rows)
{
    if (!database_ok(spool->store) || (!spool->file && !create_file(spool)))
        return;
    write_texts(spool, rows->fields, RUN_FIELD_COUNT);
    write_count(spool, rows->adapter_count);
    for (size_t i = 0; i < rows->adapter_count; i++) {
        const struct adapter_rows *adapter = &rows->adapters[i];
        write_texts(spool, adapter->fields, ADAPTER_FIELD_COUNT);
        write_count(spool, adapter->result_count);
        write_texts(spool, adapter->results, adapter->result_count);
    }
    spool->added_count++;
    spool->added_bytes += rows->bytes;
    check(spool, !ferror(spool->file));
}

void spool_settle(struct spool *spool, bool keep)
{
    if (spool->added_count && keep) {
        spool->count += spool->added_count;
        spool->bytes += spool->added_bytes;
        check(spool, fgetpos(spool->file, &spool->kept_end) == 0);
    } else if (spool->added_count) {
        check(spool, fsetpos(spool->file, &spool->kept_end) == 0);
    }
    spool->added_count = spool->added_bytes = 0;
}

/* 0 after a failure. */
static size_t read_count(struct spool *spool)
{
    size_t count;
    return check(spool, fread(&count, sizeof count, 1, spool->file) == 1) ? count : 0;
}

static const char *read_text(struct spool *spool, struct arena *arena)
{
    const size_t size = read_count(spool);
    char *text = size ? arena_alloc(arena, size, 1) : NULL;
    check(spool, !size || fread(text, size, 1, spool->file) == 1);
    return text;
}

static bool read_run(struct spool *spool, struct run_rows *rows)
{
    for (size_t i = 0; i < RUN_FIELD_COUNT; i++)
        rows->fields[i] = read_text(spool, &rows->arena);
    for (size_t adapters = read_count(spool); adapters; adapters--) {
        struct adapter_rows *adapter = rows_add_adapter(rows);
        for (size_t i = 0; i < ADAPTER_FIELD_COUNT; i++)
            adapter->fields[i] = read_text(spool, &rows->arena);
        for (size_t results = read_count(spool); results; results--)
            rows_add_result(rows, adapter, read_text(spool, &rows->arena));
    }
    return database_ok(spool->store);
}

void spool_drain(struct spool *spool, void (*visit)(void *context, struct run_rows *rows),
                 void *context)
{
    if (!spool->file)
        return;
    check(spool, fseek(spool->file, 0, SEEK_SET) == 0);
    for (size_t i = 0; i < spool->count && database_ok(spool->store); i++) {
        struct run_rows rows = {0};
        if (read_run(spool, &rows))
            visit(context, &rows);
        rows_finish(&rows);
    }
    fclose(spool->file);
    free(spool->buffer);
    *spool = (struct spool){.store = spool->store};
}
