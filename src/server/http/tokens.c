#include "server/http/tokens.h"

#include "files/text_file.h"
#include "text/paste.h"

#include <ctype.h>
#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_MAX_BYTES = 16 << 20 };

static void hash_token(const char *token, size_t length, uint8_t hash[TOKEN_HASH_BYTES])
{
    crypto_generichash(hash, TOKEN_HASH_BYTES, (const uint8_t *)token, length, NULL, 0);
}

static bool add_line(struct tokens *tokens, const char *line, const char *end, struct error *error)
{
    line += strspn(line, " \t");
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    if (end == line || *line == '#')
        return true;
    for (const char *letter = line; letter < end; letter++)
        if (!isgraph((unsigned char)*letter))
            return FAIL(error, ERROR_INPUT, "a token is one word of printable ASCII");
    if (tokens->count == TOKENS_MAX)
        return FAIL(error, ERROR_INPUT, "more than %d tokens", TOKENS_MAX);
    hash_token(line, (size_t)(end - line), tokens->hashes[tokens->count++]);
    return true;
}

bool tokens_read(const char *path, struct tokens *tokens, struct error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    char *text = text_file_read_all(stream, FILE_MAX_BYTES, error);
    fclose(stream);
    if (!text) {
        error_prefix(error, "%s", path);
        return false;
    }
    paste_tidy(text);
    size_t number = 0;
    bool ok = true;
    for (const char *line = text, *end; ok && *line; line = end + (*end == '\n'), number++) {
        end = line + strcspn(line, "\n");
        ok = add_line(tokens, line, end, error);
    }
    free(text);
    if (!ok)
        error_prefix(error, "%s, line %zu", path, number);
    return ok && (tokens->count || FAIL(error, ERROR_INPUT, "%s holds no token", path));
}

bool tokens_include(const struct tokens *tokens, const char *token)
{
    uint8_t hash[TOKEN_HASH_BYTES];
    hash_token(token, strlen(token), hash);
    for (size_t i = 0; i < tokens->count; i++)
        if (sodium_memcmp(hash, tokens->hashes[i], sizeof hash) == 0)
            return true;
    return false;
}
