/* The table of routes, and those that tell of the server itself. */
#include "server/api/handlers.h"

#include "crowd/protocol/api.h"
#include "server/http/metrics.h"
#include "server/pages/pages.h"

#include <stdlib.h>
#include <string.h>

static const unsigned char description[] = {
#include "openapi.json.inc"
};

static void handle_description(struct exchange *exchange)
{
    exchange_reply(exchange, 200, "application/json", strdup((const char *)description),
                   sizeof description - 1);
}

struct vitals {
    bool up;
    uint64_t ballots, revision;
};

static struct vitals take_vitals(struct service *service, struct error *error)
{
    struct census *census = mirror_lock(service->mirror, error);
    if (!census)
        return (struct vitals){0};
    const struct vitals vitals = {true, census->ballot_count, (uint64_t)census->revision};
    mirror_unlock(service->mirror);
    mirror_release(census);
    return vitals;
}

static void handle_health(struct exchange *exchange)
{
    struct error error;
    if (!take_vitals(exchange->service, &error).up) {
        service_fail(exchange, &error);
        return;
    }
    struct json_writer writer = {0};
    json_begin_object(&writer, NULL);
    json_write_string(&writer, "status", "ok");
    json_end_object(&writer);
    exchange_reply_json(exchange, 200, &writer);
}

static void handle_metrics(struct exchange *exchange)
{
    struct service *service = exchange->service;
    const struct vitals vitals = take_vitals(service, &(struct error){0});
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        abort();
    http_write_metrics(service->http, stream);
    metrics_write(stream, "gputraits_commits_total", "Transactions that changes shared.",
                  intake_commit_count(service->intake));
    metrics_write(stream, "gputraits_database_up", "Whether the database answers.", vitals.up);
    if (vitals.up) {
        metrics_write(stream, "gputraits_results",
                      "Adapters in the reports that are not retracted.", vitals.ballots);
        metrics_write(stream, "gputraits_sequence", "The snapshot's sequence.", vitals.revision);
    }
    fclose(stream);
    exchange_reply(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", text, length);
}

static void handle_unknown_path(struct exchange *exchange)
{
    exchange_fail(exchange, 404, "not_found",
                  "there is no such path; /v1/openapi.json lists those of the API");
}

/* The list of advice is light, but one advice's page surveys every device. */
static unsigned advice_page_surcharge(struct exchange *exchange)
{
    return exchange_parameter(exchange, "name") ? COST_WHOLE - COST_LIGHT : 0;
}

const struct route service_routes[] = {
    {"/v1/advice", handle_advice, .cost = COST_LIGHT, .surcharge = advice_surcharge},
    {API_SUBMIT_PATH, handle_submission, API_MAX_SUBMISSION_BYTES, .cost = COST_LIGHT},
    {API_RETRACT_PATH, handle_retraction, API_MAX_RETRACTION_BYTES, .cost = COST_LIGHT},
    {API_SNAPSHOT_PATH, handle_snapshot, .cost = COST_WHOLE},
    {"/v1/reports/", handle_report, .cost = COST_LIGHT},
    {"/v1/devices", handle_search, .cost = COST_PAGE},
    {"/v1/devices/", handle_device, .cost = COST_PAGE},
    {"/v1/tables/", handle_table, .cost = COST_WHOLE},
    {"/v1/openapi.json", handle_description, .cost = COST_LIGHT},
    {"/health", handle_health, .cost = 0},
    {"/metrics", handle_metrics, .cost = COST_LIGHT},
    {"/", page_home, .cost = COST_PAGE},
    {"/device", page_device, .cost = COST_PAGE},
    {"/compare", page_compare, .cost = COST_PAGE},
    {"/query", page_query, .cost = COST_PAGE},
    {"/describe", page_describe, PAGE_MAX_PASTE_BYTES, .cost = COST_LIGHT},
    {"/advice", page_advice, .cost = COST_LIGHT, .surcharge = advice_page_surcharge},
    {"/probe", page_probe, .cost = COST_LIGHT},
    {"/web/", page_file, .cost = COST_PAGE},
    {"/manual/", page_manual, .cost = COST_PAGE},
    {"/traits", page_traits, .cost = COST_LIGHT},
    {"/trait", page_trait, .cost = COST_WHOLE},
    {"/downloads", page_downloads, .cost = COST_LIGHT},
    {.handle = handle_unknown_path},
};
