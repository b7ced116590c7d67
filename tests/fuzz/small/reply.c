/* Every function of libcurl's that takes a handle is replaced here, so nothing is sent. */
#include "small.h"

#include "crowd/client/delivery.h"
#include "crowd/client/libcurl.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef size_t taker(const char *bytes, size_t size, size_t count, void *context);

static struct {
    long status;
    struct piece header, body;
    taker *take_header, *take_body;
    void *context;
} transfer;

static CURL *start(void)
{
    return &transfer;
}

static void finish(CURL *handle)
{
    (void)handle;
}

static CURLcode set_option(CURL *handle, CURLoption option, ...)
{
    (void)handle;
    va_list value;
    va_start(value, option);
    if (option == CURLOPT_HEADERFUNCTION)
        transfer.take_header = va_arg(value, taker *);
    if (option == CURLOPT_WRITEFUNCTION)
        transfer.take_body = va_arg(value, taker *);
    if (option == CURLOPT_WRITEDATA)
        transfer.context = va_arg(value, void *);
    va_end(value);
    return CURLE_OK;
}

static CURLcode get_info(CURL *handle, CURLINFO info, ...)
{
    (void)handle;
    va_list place;
    va_start(place, info);
    if (info == CURLINFO_RESPONSE_CODE)
        *va_arg(place, long *) = transfer.status;
    va_end(place);
    return CURLE_OK;
}

static CURLcode perform(CURL *handle)
{
    (void)handle;
    transfer.take_header(transfer.header.text, 1, transfer.header.length, transfer.context);
    const struct piece body = transfer.body;
    return transfer.take_body(body.text, 1, body.length, transfer.context) == body.length
               ? CURLE_OK
               : CURLE_WRITE_ERROR;
}

void fuzz_reply(struct piece input, struct arena *arena)
{
    static struct signer signer;
    struct error error = {0};
    if (!*signer.key) {
        signer_init(&signer, (const uint8_t[SIGNER_SEED_BYTES]){1});
        EXPECT(libcurl_load(&error), error.message);
    }
    libcurl.easy_init = start;
    libcurl.easy_cleanup = finish;
    libcurl.easy_setopt = set_option;
    libcurl.easy_getinfo = get_info;
    libcurl.easy_perform = perform;
    transfer.status = labs(strtol(piece_string(piece_take(&input, '\n'), arena), NULL, 10) % 1000);
    transfer.header = piece_take(&input, '\n');
    transfer.body = input;

    /* The deadline has passed, so there is no second try. */
    struct http http = {.address.url = "", .token = "sample-token", .deadline_ns = 1};
    const struct parcel parcel = {.id = "abc", .payload = input.length % 2 ? "{}" : NULL};
    if (deliver(&http, &signer, &parcel, &error) >= DELIVERY_REFUSED)
        EXPECT(error.code && *error.message && !strstr(error.message, http.token), error.message);
    else
        EXPECT(transfer.status / 100 == 2 || transfer.status == 304, NULL);
    http_finish(&http);
}
