#include "files/files.h"

#include "files/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

FILE *input_open(const char *path, struct error *error)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream)
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    return stream;
}

void input_close(FILE *stream)
{
    if (stream != stdin)
        fclose(stream);
}

static char *finish_reading(FILE *stream, const char *path, char *text, struct error *error)
{
    if (!text)
        error_prefix(error, "%s", input_name(path));
    input_close(stream);
    return text;
}

char *input_read(const char *path, size_t limit, size_t *length, struct error *error)
{
    FILE *stream = input_open(path, error);
    if (!stream)
        return NULL;
    char *text = text_file_read_all(stream, limit, error);
    *length = text ? strlen(text) : 0;
    return finish_reading(stream, path, text, error);
}

char *input_read_json(const char *path, size_t limit, enum json_origin origin, size_t *length,
                      struct error *error)
{
    FILE *stream = input_open(path, error);
    if (!stream)
        return NULL;
    char *text = json_source_read_one(stream, limit, origin, length, error);
    return finish_reading(stream, path, text, error);
}

static bool stat_file(const char *path, uv_stat_t *status)
{
    uv_fs_t request;
    const bool found = uv_fs_stat(NULL, &request, path, NULL) == 0;
    *status = request.statbuf;
    uv_fs_req_cleanup(&request);
    return found;
}

bool file_exists(const char *path)
{
    uv_fs_t request;
    const bool found = uv_fs_lstat(NULL, &request, path, NULL) == 0;
    uv_fs_req_cleanup(&request);
    return found;
}

uint64_t file_bytes(const char *path)
{
    uv_stat_t status;
    return stat_file(path, &status) ? status.st_size : 0;
}

bool files_are_same(const char *path, const char *other_path)
{
    uv_stat_t one, other;
    return strcmp(path, other_path) == 0 ||
           (stat_file(path, &one) && stat_file(other_path, &other) && one.st_dev == other.st_dev &&
            one.st_ino == other.st_ino);
}

static bool fail_to_write(struct output_file *file, const char *cause, struct error *error)
{
    error_set(error, ERROR_STORAGE, "cannot write %s: %s", file->name, cause);
    output_file_discard(file);
    return false;
}

bool output_file_open(struct output_file *file, const char *path, struct error *error)
{
    *file = (struct output_file){.stream = stdout, .name = "standard output"};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return true;
    file->name = path;
    uv_stat_t status;
    const bool exists = stat_file(path, &status);
    /* A device or a pipe is written in place, since a rename would replace it with a file. */
    if (exists && (status.st_mode & S_IFMT) != S_IFREG) {
        file->stream = fopen(path, "wb");
        return file->stream || fail_to_write(file, strerror(errno), error);
    }

    uv_fs_t request;
    const bool resolved = uv_fs_realpath(NULL, &request, path, NULL) == 0;
    file->target = arena_string(&file->arena, resolved ? request.ptr : path);
    uv_fs_req_cleanup(&request);
    const char *temporary =
        arena_format(&file->arena, "%s.%llx.tmp", file->target, (unsigned long long)uv_hrtime());
    file->stream = fopen(temporary, "wbx");
    if (!file->stream)
        return fail_to_write(file, strerror(errno), error);
    file->temporary = temporary;
    if (exists) {
        uv_fs_chmod(NULL, &request, temporary, (int)(status.st_mode & 0777), NULL);
        uv_fs_req_cleanup(&request);
    }
    return true;
}

bool output_file_commit(struct output_file *file, struct error *error)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return fail_to_write(file, strerror(errno), error);
    if (file->temporary) {
        uv_fs_t request;
        int status = uv_fs_fsync(NULL, &request, fileno(file->stream), NULL);
        uv_fs_req_cleanup(&request);
        fclose(file->stream);
        file->stream = NULL;
        if (status == 0)
            status = uv_fs_rename(NULL, &request, file->temporary, file->target, NULL);
        uv_fs_req_cleanup(&request);
        if (status != 0)
            return fail_to_write(file, uv_strerror(status), error);
        file->temporary = NULL;
    }
    output_file_discard(file);
    return true;
}

void output_file_discard(struct output_file *file)
{
    if (file->stream && file->stream != stdout)
        fclose(file->stream);
    if (file->temporary)
        remove(file->temporary);
    arena_finish(&file->arena);
    *file = (struct output_file){0};
}
