/* Submitting a report, retracting it, and reading it back. */
#include "server/api/handlers.h"

#include "crowd/protocol/api.h"
#include "server/api/quota.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    unsigned status;
    const char *word, *complaint;
} receipts[] = {
    [RECEIPT_STORED] = {201, "stored", NULL},
    [RECEIPT_DUPLICATE] = {200, "duplicate", NULL},
    [RECEIPT_RETRACTED] = {200, "retracted", NULL},
    [RECEIPT_BANNED] = {403, "banned", "the operator has banned this key"},
    [RECEIPT_CONFLICT] = {409, "conflict", "this key has sent another report under this ID"},
    [RECEIPT_GONE] = {410, "retracted", "this report was retracted, and cannot be sent again"},
    [RECEIPT_UNKNOWN_REPORT] = {404, "unknown_report", "this key has sent no such report"},
    [RECEIPT_OVER_QUOTA] = {403, "too_many_devices",
                            "your network has brought as many new devices and driver versions as "
                            "this repository takes from strangers; ask the operator to trust your "
                            "key, then submit this run by name"},
};

static void apply(struct exchange *exchange, struct change *change)
{
    const struct service *service = exchange->service;
    struct error error;
    if (!intake_apply(service->intake, change, &error)) {
        service_fail(exchange, &error);
    } else if (receipts[change->receipt].complaint) {
        exchange_fail(exchange, receipts[change->receipt].status, receipts[change->receipt].word,
                      "%s", receipts[change->receipt].complaint);
    } else {
        mirror_catch_up(service->mirror, change->committed_ns);
        struct json_writer writer = {0};
        api_write_receipt(&writer, change->report_id, receipts[change->receipt].word);
        exchange_reply_json(exchange, receipts[change->receipt].status, &writer);
    }
    change_finish(change);
}

static bool verify(struct exchange *exchange, enum purpose purpose, struct envelope *envelope)
{
    struct error error;
    if (envelope_open(exchange->length ? exchange->body : "", exchange->length, purpose, envelope,
                      &error))
        return true;
    exchange_fail(exchange, 400, "bad_signature", "%s", error.message);
    return false;
}

static bool prepare_submission(struct exchange *exchange, struct change *change)
{
    const struct service *service = exchange->service;
    struct envelope envelope;
    struct report report;
    struct error error;
    if (!verify(exchange, PURPOSE_SUBMIT, &envelope))
        return false;
    if (!payload_parse(envelope.content, envelope.length, &report, &error)) {
        exchange_fail(exchange, 400, "invalid", "%s", error.message);
        return false;
    }
    change_init_submission(change, &service->secrets, exchange->body, exchange->length, &envelope,
                           &report, exchange->network);
    const bool ok = quota_assess(service, &report, change, &error);
    report_finish(&report);
    if (!ok) {
        change_finish(change);
        service_fail(exchange, &error);
    }
    return ok;
}

void handle_submission(struct exchange *exchange)
{
    struct service *service = exchange->service;
    struct change change;
    uv_sem_wait(&service->parsers);
    const bool ok = prepare_submission(exchange, &change);
    uv_sem_post(&service->parsers);
    if (ok)
        apply(exchange, &change);
}

void handle_retraction(struct exchange *exchange)
{
    struct envelope envelope;
    struct error error;
    char id[PAYLOAD_ID_SIZE];
    if (!verify(exchange, PURPOSE_RETRACT, &envelope))
        return;
    if (!retraction_parse(envelope.content, envelope.length, id, &error)) {
        exchange_fail(exchange, 400, "invalid", "%s", error.message);
        return;
    }
    struct change change;
    change_init_retraction(&change, envelope.key, id);
    apply(exchange, &change);
}

void handle_report(struct exchange *exchange)
{
    struct service *service = exchange->service;
    char *id = arena_string(&exchange->arena, exchange->tail), *body = NULL;
    const char *key = strsep(&id, "/");
    size_t length;
    struct error error;
    bool ok = true;
    if (id && envelope_key_is_valid(key) && report_id_is_valid(id)) {
        pthread_mutex_lock(&service->archive_lock);
        ok = ledger_read_report(service->archive, key, id, &body, &length, &error);
        pthread_mutex_unlock(&service->archive_lock);
    }
    /* The signature is withheld, or anyone could send the report to another repository. */
    struct envelope envelope;
    if (ok && !body)
        exchange_fail(exchange, 404, "unknown_report", "there is no such report");
    else if (ok && envelope_open(body, length, PURPOSE_SUBMIT, &envelope, &error))
        exchange_reply(exchange, 200, "application/json",
                       strndup(envelope.content, envelope.length), envelope.length);
    else
        service_fail(exchange, &error);
    free(body);
}
