#include "server/pages/files.h"

#include "base/alloc.h"
#include "crowd/protocol/envelope.h"
#include "server/pages/frame.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "site_files.inc"

const struct file *file_at(size_t index)
{
    return index < ARRAY_LENGTH(site_files) ? &site_files[index] : NULL;
}

const struct file *file_find(const char *path)
{
    for (size_t i = 0; i < ARRAY_LENGTH(site_files); i++)
        if (strcmp(site_files[i].path, path) == 0)
            return &site_files[i];
    return NULL;
}

const char *file_text(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "text/%s", name);
    const struct file *file = file_find(path);
    assert(file);
    return (const char *)file->bytes;
}

static const char *media_type(const char *path)
{
    static const struct {
        const char *extension, *type;
    } types[] = {
        {".png", "image/png"},      {".svg", "image/svg+xml"},     {".json", "application/json"},
        {".js", "text/javascript"}, {".wasm", "application/wasm"},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < ARRAY_LENGTH(types); i++)
        if (strcmp(types[i].extension, extension) == 0)
            return types[i].type;
    return "text/plain; charset=utf-8";
}

static bool accepts_gzip(struct exchange *exchange)
{
    const char *listed = strstr(exchange_header_list(exchange, "Accept-Encoding"), "gzip");
    const char *weight = listed ? listed + strcspn(listed, "=,") : NULL;
    return listed && (*weight != '=' || strtod(weight + 1, NULL) > 0);
}

void page_file(struct exchange *exchange)
{
    const struct file *file = file_find(exchange->path + 1);
    if (!file) {
        page_send_missing(exchange, "page");
        return;
    }
    const struct file *compressed = file_find(arena_format(&exchange->arena, "%s.gz", file->path));
    const struct file *sent = compressed && accepts_gzip(exchange) ? compressed : file;
    exchange_reply(exchange, 200, media_type(file->path),
                   memcpy(alloc_resize(NULL, sent->size + 1, 1), sent->bytes, sent->size),
                   sent->size);
    if (sent == compressed)
        exchange_add_header(exchange, "Content-Encoding", "gzip");
    if (compressed)
        exchange_add_header(exchange, "Vary", "Accept-Encoding");
    char digest[ENVELOPE_HEX_SIZE];
    envelope_digest((const char *)sent->bytes, sent->size, digest);
    exchange_tag(exchange, arena_format(&exchange->arena, "\"%s\"", digest));
}
