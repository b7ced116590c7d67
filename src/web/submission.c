/* What the page sends to a repository, made by the command line's own code. */
#include "web/call.h"

#include "base/alloc.h"
#include "crowd/protocol/envelope.h"
#include "crowd/protocol/payload.h"
#include "report/report_json.h"

#include <sodium.h>
#include <string.h>

/* It is read back as a repository would, so that a refusal comes before anything is sent. */
void call_payload(struct call *call)
{
    const struct json given = json_required(&call->request, "report", JSON_OBJECT);
    struct report report, sent;
    if (!json_ok(&given) || !report_read(&given, &report))
        return;
    if (report.adapter_count && payload_takes(report.adapters)) {
        struct json_writer writer = {.indented_depth = REPORT_INDENTED_DEPTH};
        payload_write(&writer, &report);
        if (payload_parse(writer.text, writer.length, &sent, given.error)) {
            json_write_string(&call->reply, "payload", writer.text);
            report_finish(&sent);
        }
        json_writer_finish(&writer);
    }
    report_finish(&report);
}

static void sign(struct call *call, enum purpose purpose, const char *content)
{
    const struct json *request = &call->request;
    const char *repository = json_string(request, "repository", &call->arena);
    const char *secret = json_string(request, "secret", &call->arena);
    uint8_t seed[SIGNER_SEED_BYTES];
    if (!content || !repository || !secret || strlen(secret) != 2 * sizeof seed ||
        sodium_hex2bin(seed, sizeof seed, secret, strlen(secret), NULL, NULL, NULL) != 0) {
        json_fail(request, NULL, "expected something to sign, a repository and a secret");
        return;
    }
    struct signer signer;
    signer_init_for(&signer, seed, repository);
    size_t length = strlen(content);
    char *body = envelope_seal(&signer, purpose,
                               memcpy(alloc_zeroed(length + 1, 1), content, length), &length);
    json_write_string(&call->reply, "body", body);
    alloc_free(body);
    signer_finish(&signer);
}

void call_sign_report(struct call *call)
{
    sign(call, PURPOSE_SUBMIT, json_string(&call->request, "payload", &call->arena));
}

void call_sign_retraction(struct call *call)
{
    struct json_writer writer = {0};
    retraction_write(&writer, json_string(&call->request, "id", &call->arena));
    sign(call, PURPOSE_RETRACT, writer.text);
    json_writer_finish(&writer);
}
