#include "crowd/client/delivery.h"

#include "base/alloc.h"
#include "crowd/protocol/api.h"
#include "crowd/protocol/payload.h"

#include <stdlib.h>
#include <string.h>

/* A captive portal or the wrong site may answer 200 to anything, so only a receipt counts. */
static enum delivery read_receipt(const struct http_reply *reply, const struct parcel *parcel,
                                  struct error *error)
{
    static const char *const statuses[] = {[DELIVERY_STORED] = "stored",
                                           [DELIVERY_DUPLICATE] = "duplicate",
                                           [DELIVERY_RETRACTED] = "retracted"};
    cJSON *document = reply->length ? json_parse(reply->body, reply->length, error) : NULL;
    const struct json root = json_root(document, JSON_OBJECT, error);
    const bool same_id = json_choice(&root, "id", &parcel->id, 1, -1) == 0;
    const int status = json_choice(&root, "status", statuses, ARRAY_LENGTH(statuses), -1);
    cJSON_Delete(document);
    if (same_id && status >= 0 && (status == DELIVERY_RETRACTED) == !parcel->payload)
        return (enum delivery)status;
    error_set(error, ERROR_STORAGE,
              "the reply is not a receipt; check that this is a gputraits repository");
    return DELIVERY_FAILED;
}

/*
 * Whether the report is refused for good. A status without the protocol's error body may come from
 * a proxy, so it is not final unless it says that the body is too large.
 */
static bool is_final(const struct http_reply *reply)
{
    switch (reply->status) {
    case 400:
    case 403:
    case 409:
    case 410:
        return *reply->error_code;
    case 404:
        return strcmp(reply->error_code, "unknown_report") == 0;
    default:
        return reply->status == 413;
    }
}

static char *seal(const struct signer *signer, const struct parcel *parcel)
{
    if (parcel->payload) {
        size_t length = strlen(parcel->payload);
        char *copy = memcpy(alloc_zeroed(length + 1, 1), parcel->payload, length);
        return envelope_seal(signer, PURPOSE_SUBMIT, copy, &length);
    }
    struct json_writer writer = {0};
    retraction_write(&writer, parcel->id);
    return envelope_seal(signer, PURPOSE_RETRACT, writer.text, &writer.length);
}

enum delivery deliver(struct http *http, const struct signer *signer, const struct parcel *parcel,
                      struct error *error)
{
    char *body = seal(signer, parcel);
    const struct http_request request = {
        .path = parcel->payload ? API_SUBMIT_PATH : API_RETRACT_PATH,
        .body = body,
        .max_reply_bytes = API_MAX_REPLY_BYTES,
    };
    struct http_reply reply;
    enum delivery result;
    if (http_exchange(http, &request, &reply, error))
        result = read_receipt(&reply, parcel, error);
    else
        result = is_final(&reply) ? DELIVERY_REFUSED : DELIVERY_FAILED;
    http_reply_finish(&reply);
    free(body);
    return result;
}
