/* Requests to a server that has a few reports, with form feeds between them. Each is
 *
 *     METHOD TARGET, a line for each header, a blank line, and the body.
 *
 * In a target, $ is a device's ID and ^ the trusted key. The methods SUBMIT and RETRACT are a POST
 * that is signed here. TOKENS and PROXIES give the server a token file or --trusted-proxy. */
#include "fuzz.h"
#include "request/daemon.h"

#include "base/alloc.h"
#include "crowd/protocol/api.h"
#include "files/report_stream.h"
#include "server/api/handlers.h"
#include "server/pages/pages.h"

#include <stdlib.h>
#include <string.h>

/* A new repository then takes its place, or it would grow ever slower. */
enum { MOST_STORED = 200 };

static struct {
    struct arena arena;
    struct service service;
    struct http_settings settings;
    struct signer trusted;
    const char *device;
    size_t stored;
} server;

static struct reply_seen serve(const char *method, const char *target, struct piece headers,
                               struct piece body, struct arena *arena)
{
    const struct reply_seen reply = daemon_serve(method, target, headers, body, arena);
    EXPECT(reply.status >= 200 && reply.status < 500, reply.body);
    server.stored += reply.status == 201;
    if (!reply.body)
        return reply;
    expect_form(reply.body, reply.length,
                strstr(reply.type, "html")   ? FORM_MARKUP
                : strstr(reply.type, "json") ? FORM_JSON
                                             : FORM_TEXT);
    if (reply.status >= 400 && strstr(reply.type, "json"))
        EXPECT(strstr(reply.body, "\"message\":\"") && !strstr(reply.body, "\"message\":\"\""),
               reply.body);
    return reply;
}

static unsigned post(const struct signer *signer, enum purpose purpose, const char *target,
                     struct piece headers, struct piece content)
{
    size_t length = content.length;
    char *body = envelope_seal(
        signer, purpose, memcpy(alloc_resize(NULL, length, 1), content.text, length), &length);
    struct arena arena = {0};
    const unsigned status =
        serve("POST", target, headers, (struct piece){body, length}, &arena).status;
    arena_finish(&arena);
    free(body);
    return status;
}

static bool submit(void *count, struct report *report)
{
    report->id = arena_format(&report->arena, "%024zx", (*(size_t *)count)++);
    struct json_writer writer = {0};
    payload_write(&writer, report);
    EXPECT(post(&server.trusted, PURPOSE_SUBMIT, API_SUBMIT_PATH, (struct piece){"", 0},
                (struct piece){writer.text, writer.length}) == 201,
           writer.text);
    json_writer_finish(&writer);
    return true;
}

static void submit_first_reports(void)
{
    struct error error = {0};
    FILE *file = fopen(FIRST_REPORTS, "rb");
    EXPECT(file && report_stream_each(file, submit, &(size_t){0}, &error), error.message);
    fclose(file);
    EXPECT(ledger_rule(server.service.archive, (const char *[]){server.trusted.key, NULL}, false,
                       TRUST_TRUSTED, &(size_t){0}, &error),
           error.message);
}

static void stop_server(void)
{
    http_drain(server.service.http);
    service_finish(&server.service);
    arena_finish(&server.arena);
    scratch_clear();
}

static void start_server(void)
{
    struct error error;
    const char *path = arena_string(&server.arena, scratch_path("repository.db"));
    EXPECT(service_init(&server.service, path, &(bool){0}, &error), error.message);
    server.service.device_quota = MOST_STORED / 2;
    server.settings = (struct http_settings){.routes = service_routes,
                                             .refusal_page = page_refusal,
                                             .service = &server.service,
                                             .secrets = server.service.secrets,
                                             .connections = 8};
    EXPECT(http_start(&server.service.http, -1, &server.settings, &error), error.message);
    signer_init(&server.trusted, (const uint8_t[SIGNER_SEED_BYTES]){1});
    submit_first_reports();
    server.stored = 0;
    const struct piece none = {"", 0};
    const char *found = serve("GET", "/v1/devices", none, none, &server.arena).body;
    EXPECT(found && strstr(found, "\"id\":\""), found);
    struct piece rest = {strstr(found, "\"id\":\"") + strlen("\"id\":\""), 64};
    server.device = piece_string(piece_take(&rest, '"'), &server.arena);
}

static const char *expand(struct piece target, struct arena *arena)
{
    char *text = arena_alloc(arena, target.length + 1, ENVELOPE_HEX_SIZE), *end = text;
    for (size_t i = 0; i < target.length; i++)
        if (target.text[i] == '$' || target.text[i] == '^')
            end = stpcpy(end, target.text[i] == '$' ? server.device : server.trusted.key);
        else
            *end++ = target.text[i];
    return text;
}

static void handle(struct piece request, uint32_t sender, struct arena *arena)
{
    struct piece line = piece_take(&request, '\n'), headers = {request.text, 0};
    const char *method = piece_string(piece_take(&line, ' '), arena), *target = expand(line, arena);
    while (piece_take(&request, '\n').length)
        headers.length = (size_t)(request.text - headers.text);

    struct error error = {0};
    const bool submits = strcmp(method, "SUBMIT") == 0;
    if (strcmp(method, "TOKENS") == 0) {
        accepted(tokens_read(scratch_file("tokens", request), &server.settings.tokens, &error),
                 &error);
    } else if (strcmp(method, "PROXIES") == 0) {
        accepted(proxies_parse(target, &server.settings.proxies, &error), &error);
    } else if (submits || strcmp(method, "RETRACT") == 0) {
        uint8_t seed[SIGNER_SEED_BYTES] = {2};
        memcpy(seed + 1, &sender, sizeof sender);
        struct signer signer;
        signer_init(&signer, seed);
        post(&signer, submits ? PURPOSE_SUBMIT : PURPOSE_RETRACT, target, headers, request);
    } else {
        serve(method, target, headers, request, arena);
    }
}

void fuzz_one(const char *text, size_t length)
{
    if (!server.device) {
        start_server();
        atexit(stop_server);
    }
    struct arena arena = {0};
    struct piece rest = {text, length};
    const uint32_t sender = piece_hash(rest);
    while (rest.length)
        handle(piece_take(&rest, '\f'), sender, &arena);
    arena_finish(&arena);
    server.settings.tokens.count = server.settings.proxies.count = 0;
    if (server.stored > MOST_STORED) {
        stop_server();
        start_server();
    }
}
