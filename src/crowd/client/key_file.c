#include "crowd/client/key_file.h"

#include "base/arena.h"
#include "files/text_file.h"
#include "system/folder.h"
#include "text/paste.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { SEED_DIGITS = 2 * SIGNER_SEED_BYTES, FILE_MAX_BYTES = 1 << 20 };

/* Cleans up after a libuv call, and passes its result on. */
static int done(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result;
}

static int write_seed(uv_file file)
{
    uint8_t seed[SIGNER_SEED_BYTES];
    char text[SEED_DIGITS + 1];
    signer_new_seed(seed);
    sodium_bin2hex(text, sizeof text, seed, sizeof seed);
    text[SEED_DIGITS] = '\n';
    uv_fs_t request;
    const uv_buf_t buffer = uv_buf_init(text, sizeof text);
    const int written = done(&request, uv_fs_write(NULL, &request, file, &buffer, 1, 0, NULL));
    sodium_memzero(seed, sizeof seed);
    sodium_memzero(text, sizeof text);
    if (written != (int)sizeof text)
        return written < 0 ? written : UV_ENOSPC;
    return done(&request, uv_fs_fsync(NULL, &request, file, NULL));
}

bool key_file_create(const char *path, struct error *error)
{
    uv_fs_t request;
    if (done(&request, uv_fs_access(NULL, &request, path, 0, NULL)) == 0)
        return true;
    if (!folder_create_for(path, error))
        return false;
    /*
     * The key is written to a private temporary file, which is then linked into place. So nobody
     * sees half a key, and unlike a rename, the link cannot replace another process's key.
     */
    struct arena arena = {0};
    const uv_file file =
        uv_fs_mkstemp(NULL, &request, arena_format(&arena, "%s.XXXXXX", path), NULL);
    const char *draft = arena_string(&arena, request.path);
    int status = done(&request, file);
    if (file >= 0) {
        status = write_seed(file);
        done(&request, uv_fs_close(NULL, &request, file, NULL));
        if (status == 0)
            status = done(&request, uv_fs_link(NULL, &request, draft, path, NULL));
        done(&request, uv_fs_unlink(NULL, &request, draft, NULL));
    }
    arena_finish(&arena);
    return status == 0 || status == UV_EEXIST ||
           FAIL(error, ERROR_STORAGE,
                "cannot create the key %s: %s; choose a place with --key-file", path,
                uv_strerror(status));
}

static bool is_private(uv_file file)
{
#if defined(_WIN32)
    (void)file; /* The mode says nothing there, and the data folder is the user's own. */
    return true;
#else
    uv_fs_t request;
    const bool private =
        uv_fs_fstat(NULL, &request, file, NULL) == 0 && !(request.statbuf.st_mode & 077);
    uv_fs_req_cleanup(&request);
    return private;
#endif
}

bool key_file_read(const char *path, const char *repository, struct signer *signer,
                   struct error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(error, ERROR_INPUT, "cannot read the key %s: %s", path, strerror(errno));
    char *text = text_file_read_all(stream, FILE_MAX_BYTES, error);
    const bool private = is_private(fileno(stream));
    fclose(stream);
    if (!text) {
        error_prefix(error, "the key %s", path);
        return false;
    }

    const size_t length = strlen(text);
    paste_tidy(text);
    uint8_t seed[SIGNER_SEED_BYTES];
    size_t seed_length = 0;
    const bool valid =
        sodium_hex2bin(seed, sizeof seed, text, strlen(text), " \t\n", &seed_length, NULL) == 0 &&
        seed_length == sizeof seed;
    if (valid && private)
        signer_init_for(signer, seed, repository);
    sodium_memzero(seed, sizeof seed);
    sodium_memzero(text, length);
    free(text);
    if (!valid)
        return FAIL(error, ERROR_INPUT,
                    "%s is not a key of %d hex digits; restore it, or move it away for a new one",
                    path, SEED_DIGITS);
    return private ||
           FAIL(error, ERROR_INPUT, "other users can use the key %s; run chmod 600 on it", path);
}
