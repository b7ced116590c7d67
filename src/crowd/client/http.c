#include "crowd/client/http.h"

#include "base/alloc.h"
#include "base/random.h"
#include "crowd/client/libcurl.h"
#include "crowd/protocol/api.h"
#include "text/json_read.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

enum {
    ATTEMPTS = 4,
    FIRST_WAIT_MS = 500,
    PATIENCE_MS = 65000, /* no attempt starts later than this after the first */
    CONNECT_MS = 10000,
    TRANSFER_MS = 600000,
    STALL_SECONDS = 15,
    STALL_BYTES_PER_SECOND = 1024,
    NS_PER_MS = 1000000,
};

void http_reply_finish(struct http_reply *reply)
{
    free(reply->body);
    *reply = (struct http_reply){0};
}

void http_finish(struct http *http)
{
    if (http->handle)
        libcurl.easy_cleanup(http->handle);
    http->handle = NULL;
}

/* libcurl has undone any compression by now, so the limit holds for what is kept. */
static size_t take_body(const char *bytes, size_t size, size_t count, void *context)
{
    struct http_reply *reply = context;
    count *= size;
    if (count > reply->limit - reply->length)
        return 0;
    if (reply->length + count >= reply->capacity) {
        reply->capacity = MINIMUM(2 * (reply->length + count), reply->limit) + 1;
        reply->body = alloc_resize(reply->body, reply->capacity, 1);
    }
    memcpy(reply->body + reply->length, bytes, count);
    reply->length += count;
    return count;
}

static size_t take_header(const char *line, size_t size, size_t count, void *context)
{
    static const char name[] = "etag:";
    struct http_reply *reply = context;
    count *= size;
    if (count >= sizeof name && count < sizeof reply->etag &&
        strncasecmp(line, name, sizeof name - 1) == 0) {
        char *end = reply->etag;
        for (size_t i = sizeof name - 1; i < count; i++)
            if (isgraph((unsigned char)line[i]))
                *end++ = line[i];
        *end = '\0';
    }
    return count;
}

static bool open_handle(struct http *http, struct error *error)
{
    CURL *handle = http->handle = libcurl.easy_init();
    if (!handle)
        return FAIL(error, ERROR_STORAGE, "libcurl could not start");
    libcurl.easy_setopt(handle, CURLOPT_USERAGENT, "gputraits/" GPUTRAITS_VERSION);
    libcurl.easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    libcurl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    libcurl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    libcurl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_MS);
    libcurl.easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    libcurl.easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, (long)STALL_BYTES_PER_SECOND);
    /* Schannel would refuse a private authority that publishes no list of revocations. */
    libcurl.easy_setopt(handle, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT);
    /* A proxy from the environment would carry plain HTTP, token and all, off this machine. */
    if (http->address.is_loopback)
        libcurl.easy_setopt(handle, CURLOPT_PROXY, "");
    if (http->ca_file) {
        libcurl.easy_setopt(handle, CURLOPT_CAINFO, http->ca_file);
        libcurl.easy_setopt(handle, CURLOPT_CAPATH, (const char *)NULL);
    }
    return true;
}

static int64_t ms_until(uint64_t moment_ns)
{
    return ((int64_t)moment_ns - (int64_t)uv_hrtime()) / NS_PER_MS;
}

static bool is_too_large(CURLcode result)
{
    return result == CURLE_WRITE_ERROR || result == CURLE_FILESIZE_EXCEEDED;
}

static CURLcode perform(const struct http *http, const struct http_request *request,
                        struct http_reply *reply, char detail[CURL_ERROR_SIZE], struct arena *arena)
{
    CURL *handle = http->handle;
    struct curl_slist *headers = NULL;
    if (http->token && !http->token_withheld)
        headers = libcurl.slist_append(
            headers, arena_format(arena, "Authorization: Bearer %s", http->token));
    if (request->etag)
        headers =
            libcurl.slist_append(headers, arena_format(arena, "If-None-Match: %s", request->etag));
    if (request->header)
        headers = libcurl.slist_append(headers, request->header);
    if (request->body) {
        headers = libcurl.slist_append(headers, "Content-Type: application/json");
        libcurl.easy_setopt(handle, CURLOPT_POSTFIELDS, request->body);
    } else {
        libcurl.easy_setopt(handle, CURLOPT_HTTPGET, 1L);
    }
    const int64_t left_ms = http->deadline_ns ? ms_until(http->deadline_ns) : TRANSFER_MS;
    libcurl.easy_setopt(handle, CURLOPT_URL,
                        arena_format(arena, "%s%s", http->address.url, request->path));
    libcurl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    libcurl.easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)CLAMP(left_ms, 1, INT32_MAX));
    libcurl.easy_setopt(handle, CURLOPT_MAXFILESIZE, (long)reply->limit);
    libcurl.easy_setopt(handle, CURLOPT_WRITEDATA, reply);
    libcurl.easy_setopt(handle, CURLOPT_HEADERDATA, reply);
    libcurl.easy_setopt(handle, CURLOPT_ERRORBUFFER, detail);
    const CURLcode result = libcurl.easy_perform(handle);
    libcurl.easy_setopt(handle, CURLOPT_ERRORBUFFER, (char *)NULL);
    libcurl.easy_setopt(handle, CURLOPT_HTTPHEADER, (struct curl_slist *)NULL);
    libcurl.slist_free_all(headers);
    long status = 0;
    libcurl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    /* A proxy's error page may exceed the size limit too, but then only its status matters. */
    if (result != CURLE_OK && !(is_too_large(result) && status >= 400))
        return result;
    reply->status = status;
    return CURLE_OK;
}

static void explain_failure(CURLcode result, const char *detail, const struct http_reply *reply,
                            struct error *error)
{
    if (is_too_large(result))
        error_set(error, ERROR_STORAGE, "the reply is larger than the limit of %zu KiB",
                  reply->limit >> 10);
    else
        error_set(error, ERROR_STORAGE, "%s%s", *detail ? detail : libcurl.easy_strerror(result),
                  result == CURLE_PEER_FAILED_VERIFICATION
                      ? "; for a private authority, name its certificate with --ca-file"
                      : "");
}

/* The message of the protocol's error body, or null. */
static const char *read_error(struct http_reply *reply, struct arena *arena)
{
    struct error ignored;
    cJSON *document = reply->length && reply->length <= API_MAX_REPLY_BYTES
                          ? json_parse(reply->body, reply->length, &ignored)
                          : NULL;
    const struct json root = json_root(document, JSON_OBJECT, &ignored);
    const struct json body = json_member(&root, "error", JSON_OBJECT);
    const char *code = json_string(&body, "code", arena);
    const char *message = json_string(&body, "message", arena);
    snprintf(reply->error_code, sizeof reply->error_code, "%s", code ? code : "");
    cJSON_Delete(document);
    return message;
}

static void explain_status(const struct http *http, struct http_reply *reply, struct arena *arena,
                           struct error *error)
{
    const char *said = read_error(reply, arena), *next = "", *target = NULL;
    libcurl.easy_getinfo(http->handle, CURLINFO_REDIRECT_URL, &target);
    if (target) {
        said = arena_format(arena, "a redirect to %s", target);
        next = "; none is followed, so name the new address if you trust it";
    } else if (reply->status == 401) {
        next = http->token ? "; check the token" : "; set GPUTRAITS_TOKEN, or give --token-file";
    } else if (reply->status == 405 || strcmp(reply->error_code, "not_found") == 0) {
        next = "; give the repository's base URL, without /v1";
    } else if (reply->status < 429 && !*reply->error_code) {
        next = "; check that this is a gputraits repository";
    }
    /* Some servers quote the request. */
    if (said && http->token && strstr(said, http->token))
        said = NULL;
    error_set(error, ERROR_STORAGE, "HTTP %ld%s%.300s%s", reply->status, said ? ": " : "",
              said ? said : "", next);
}

static bool may_pass(CURLcode result, long status)
{
    switch (result) {
    case CURLE_OK:
        return status == 408 || status == 429 || (status >= 500 && status <= 504 && status != 501);
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_SSL_CONNECT_ERROR: /* a connection that was cut during the handshake, among others */
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

/* Returns whether another attempt is due. */
static bool back_off(const struct http *http, int attempt, uint64_t latest_ns, struct error *error)
{
    curl_off_t asked_s = 0;
    libcurl.easy_getinfo(http->handle, CURLINFO_RETRY_AFTER, &asked_s);
    asked_s = CLAMP(asked_s, 0, INT32_MAX);
    /* Random in part, so that a farm's jobs do not all come back together. */
    const uint32_t half_ms = (FIRST_WAIT_MS / 2U) << attempt;
    const int64_t wait_ms =
        MAXIMUM(asked_s * 1000, half_ms) + random_below(&(struct random){uv_hrtime()}, half_ms);
    if (attempt + 1 >= ATTEMPTS || wait_ms >= ms_until(latest_ns)) {
        if (asked_s)
            error_prefix(error, "asked to come back in %ld s", (long)asked_s);
        return false;
    }
    http->on_retry(error->message, (double)wait_ms / 1000);
    uv_sleep((unsigned)wait_ms);
    return true;
}

bool http_exchange(struct http *http, const struct http_request *request, struct http_reply *reply,
                   struct error *error)
{
    *reply = (struct http_reply){0};
    if (!http->handle && !open_handle(http, error))
        return false;
    uint64_t latest_ns = uv_hrtime() + (uint64_t)PATIENCE_MS * NS_PER_MS;
    if (http->deadline_ns)
        latest_ns = MINIMUM(latest_ns, http->deadline_ns);
    struct arena arena = {0};
    bool ok = false;
    for (int attempt = 0;; attempt++) {
        http_reply_finish(reply);
        reply->limit = request->max_reply_bytes;
        char detail[CURL_ERROR_SIZE] = "";
        const CURLcode result = perform(http, request, reply, detail, &arena);
        if (reply->status == 401 && http->token_withheld) {
            http->token_withheld = false;
            continue;
        }
        ok = reply->status / 100 == 2 || reply->status == 304;
        if (result != CURLE_OK)
            explain_failure(result, detail, reply, error);
        else if (!ok)
            explain_status(http, reply, &arena, error);
        if (!may_pass(result, reply->status) || !back_off(http, attempt, latest_ns, error))
            break;
    }
    arena_finish(&arena);
    if (ok)
        error->code = ERROR_NONE;
    return ok;
}
