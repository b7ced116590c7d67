#include "server/api/handlers.h"

#include "advice/crowd.h"
#include "crowd/protocol/api.h"
#include "output/table_output.h"
#include "server/pool/thin.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *format, *file_name, *type;
    void (*write)(FILE *, const struct knowledge *);
} kinds[DOWNLOAD_COUNT] = {
    [DOWNLOAD_JSON] = {"json", "gputraits_table.json", "application/json", output_table_json},
    [DOWNLOAD_C] = {"c", "gputraits_table.h", "text/plain; charset=utf-8", output_table_c},
    [DOWNLOAD_RUST] = {"rust", "gputraits.rs", "text/plain; charset=utf-8", output_table_rust},
    [DOWNLOAD_SNAPSHOT] = {NULL, "gputraits_snapshot.json", "application/json", NULL},
    [DOWNLOAD_DIRECT_SNAPSHOT] = {NULL, "gputraits_snapshot.json", "application/json", NULL},
};

void download_finish(struct download *download)
{
    edition_retire(download->edition);
    *download = (struct download){0};
}

static void write_table(const struct excerpt *excerpt, enum download_kind kind, FILE *file)
{
    struct knowledge knowledge;
    knowledge_init(&knowledge, NULL);
    const bool *wanted = adviser_wanted(&knowledge, &knowledge.arena);
    for (size_t d = 0; d < excerpt->device_count; d++)
        for (size_t r = 0; r < excerpt->devices[d].release_count; r++) {
            struct arena arena = {0};
            const struct pooled pooled =
                excerpt_pool(&excerpt->devices[d].releases[r], wanted, &arena);
            const struct record record = {
                .source = SOURCE_CROWD,
                .weights = crowd_weigh(&knowledge, crowd_summarise(&pooled, &arena)),
                .runs = pooled.reports};
            knowledge_add_record(&knowledge, &pooled.identity, record, FOR_BOTH);
            arena_finish(&arena);
        }
    knowledge_arrange(&knowledge);
    kinds[kind].write(file, &knowledge);
    knowledge_finish(&knowledge);
}

static bool add_device(struct snapshot_writer *writer, const struct excerpt_device *device,
                       enum thinning thinning)
{
    bool fits = true;
    for (size_t r = 0; fits && r < device->release_count; r++) {
        struct arena arena = {0};
        struct pooled pooled = excerpt_pool(&device->releases[r], NULL, &arena);
        if (thin(&pooled, thinning))
            fits = snapshot_add(writer, &pooled);
        arena_finish(&arena);
    }
    return fits;
}

static bool is_under_runtime(const struct excerpt_device *device)
{
    return device->releases->ballots->identity->runtime;
}

static bool add_devices(struct snapshot_writer *writer, const struct excerpt *excerpt,
                        enum download_kind kind, enum thinning thinning)
{
    bool has_runtimes = false;
    for (size_t d = 0; kind == DOWNLOAD_SNAPSHOT && d < excerpt->device_count; d++)
        has_runtimes |= is_under_runtime(&excerpt->devices[d]);
    snapshot_begin(writer, (uint64_t)excerpt->revision, has_runtimes);
    for (size_t d = 0; d < excerpt->device_count; d++)
        if ((has_runtimes || !is_under_runtime(&excerpt->devices[d])) &&
            !add_device(writer, &excerpt->devices[d], thinning)) {
            free(writer->text);
            return false;
        }
    return true;
}

/*
 * A snapshot that is too large is thinned, and never cut short. If it were cut, a flood of reports
 * could push out the violation that prevents a yes.
 */
static bool write_snapshot(const struct excerpt *excerpt, enum download_kind kind,
                           const struct signer *signer, FILE *file, char etag[SNAPSHOT_ETAG_SIZE],
                           struct error *error)
{
    struct snapshot_writer writer;
    for (enum thinning thinning = THINNING_NONE; !add_devices(&writer, excerpt, kind, thinning);)
        if (++thinning == THINNING_COUNT)
            return FAIL(error, ERROR_STORAGE,
                        "the snapshot is over the protocol's limits; 'gputraits-server keys' shows "
                        "who has sent most");
    size_t length;
    char *body = snapshot_seal(&writer, signer, &length, etag);
    fwrite(body, 1, length, file);
    free(body);
    return true;
}

static bool make(struct service *service, enum download_kind kind, const struct excerpt *excerpt,
                 struct error *error)
{
    struct download *download = &service->downloads[kind];
    download_finish(download);
    FILE *file = tmpfile();
    if (!file)
        return FAIL(error, ERROR_STORAGE, "cannot make a temporary file: %s", strerror(errno));
    bool ok = true;
    if (!kinds[kind].write) {
        ok = write_snapshot(excerpt, kind, &service->signer, file, download->etag, error);
    } else {
        write_table(excerpt, kind, file);
        snprintf(download->etag, sizeof download->etag, "\"%" PRId64 "\"", excerpt->revision);
    }
    if (ok && (fflush(file) != 0 || ferror(file)))
        ok = FAIL(error, ERROR_STORAGE, "cannot write a temporary file: %s", strerror(errno));
    if (!ok) {
        fclose(file);
        return false;
    }
    download->edition = shelf_add(&service->shelf, file);
    download->revision = excerpt->revision;
    return true;
}

/*
 * Remakes a download if the repository has changed. Requests that queued while one copy was being
 * made all share the next copy, however fast the changes come.
 */
static bool bring_up_to_date(struct service *service, enum download_kind kind, uint64_t asked_ns,
                             struct error *error)
{
    struct download *download = &service->downloads[kind];
    const uint64_t began_ns = uv_hrtime();
    if (asked_ns < download->checked_ns)
        return true;
    struct excerpt excerpt;
    bool ok = excerpt_take(&excerpt, service->mirror, &(struct search){.id = ""}, error);
    if (ok && (!download->edition || excerpt.revision != download->revision)) {
        excerpt_finish(&excerpt);
        ok = excerpt_take(&excerpt, service->mirror, &(struct search){0}, error) &&
             make(service, kind, &excerpt, error);
    }
    excerpt_finish(&excerpt);
    if (ok)
        download->checked_ns = began_ns;
    return ok;
}

static void send_download(struct exchange *exchange, enum download_kind kind)
{
    struct service *service = exchange->service;
    const struct download *download = &service->downloads[kind];
    const uint64_t asked_ns = uv_hrtime();
    struct error error;
    pthread_mutex_lock(&service->whole_lock);
    if (!bring_up_to_date(service, kind, asked_ns, &error)) {
        service_fail(exchange, &error);
    } else {
        edition_send(download->edition, exchange, kinds[kind].type);
        exchange_tag(exchange, download->etag);
        exchange_add_header(
            exchange, "Content-Disposition",
            arena_format(&exchange->arena, "attachment; filename=\"%s\"", kinds[kind].file_name));
    }
    pthread_mutex_unlock(&service->whole_lock);
}

void handle_snapshot(struct exchange *exchange)
{
    const long version =
        strtol(exchange_header_list(exchange, API_SNAPSHOT_VERSION_HEADER), NULL, 10);
    send_download(exchange, version >= 2 ? DOWNLOAD_SNAPSHOT : DOWNLOAD_DIRECT_SNAPSHOT);
    exchange_add_header(exchange, "Vary", API_SNAPSHOT_VERSION_HEADER);
}

void handle_table(struct exchange *exchange)
{
    for (enum download_kind kind = 0; kind < DOWNLOAD_SNAPSHOT; kind++)
        if (strcmp(exchange->tail, kinds[kind].format) == 0) {
            send_download(exchange, kind);
            return;
        }
    exchange_fail(exchange, 404, "not_found", "a table is json, c or rust");
}
