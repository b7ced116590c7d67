#include "run/journal.h"

#include "run/lock.h"
#include "system/folder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Every record has the same size, so it is rewritten within one sector and changes no metadata. */
enum { RECORD_BYTES = 192, KEY_BYTES = 96 };

/*
 * If a worker cannot be killed, its process ID is written at this offset of its record. The offset
 * is past the end of the longest key.
 */
enum { SURVIVOR_OFFSET = 176 };

struct journal_mark {
    const char *path, *key;
};

/* The driver's version is left out, since an update is no reason to risk the machine unasked. */
static void make_key(char key[KEY_BYTES], const struct identity *adapter, const char *task)
{
    snprintf(key, KEY_BYTES, "%04" PRIx32 ":%04" PRIx32 ":%" PRIu32 ":%s", adapter->vendor_id.value,
             adapter->device_id.value, adapter->driver_id.value, task);
}

/* Uses the system's ID for this boot. Without one, the name is "@" and the second of booting. */
static void name_boot(char boot[64])
{
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "r");
    const bool named = file && fscanf(file, "%63s", boot) == 1;
    if (file)
        fclose(file);
    double uptime = 0;
    if (!named && uv_uptime(&uptime) == 0)
        snprintf(boot, 64, "@%.0f", (double)time(NULL) - uptime);
    else if (!named)
        snprintf(boot, 64, "unknown");
}

static bool same_boot(const char *one, const char *other)
{
    if (one[0] == '@' && other[0] == '@')
        return llabs(strtoll(one + 1, NULL, 10) - strtoll(other + 1, NULL, 10)) < 30;
    return strcmp(one, other) == 0;
}

static void remove_file(const char *path)
{
    uv_fs_t request;
    uv_fs_unlink(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
}

/* Not every system can flush a folder, and those that cannot have no need to. */
static void flush_folder(const char *folder)
{
    uv_fs_t request;
    uv_file file = uv_fs_open(NULL, &request, folder, UV_FS_O_RDONLY, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (file >= 0)
        uv_fs_fsync(NULL, &request, file, NULL);
    lock_close(&file);
}

static void read_entry(struct journal *journal, const char *path)
{
    uv_file file = lock_open(path, UV_FS_O_RDONLY, LOCK_TO_READ);
    if (file < 0) /* A run that is alive holds its entry's lock. */
        return;
    char record[RECORD_BYTES + 1] = "", boot[64], key[KEY_BYTES];
    const uv_buf_t buffer = uv_buf_init(record, RECORD_BYTES);
    uv_fs_read(NULL, &(uv_fs_t){0}, file, &buffer, 1, 0, NULL);
    lock_close(&file);
    if (sscanf(record, "%63s %95s", boot, key) != 2)
        return;
    if (same_boot(boot, journal->boot)) {
        const int survivor = (int)strtol(record + SURVIVOR_OFFSET, NULL, 10);
        if (survivor <= 0 || uv_kill(survivor, 0) == UV_ESRCH)
            remove_file(path);
        return;
    }
    journal->marks =
        arena_grow(&journal->arena, journal->marks, journal->mark_count, sizeof *journal->marks);
    journal->marks[journal->mark_count++] =
        (struct journal_mark){path, arena_string(&journal->arena, key)};
}

/* Returns whether the folder exists. */
static bool read_entries(struct journal *journal, const char *folder)
{
    uv_fs_t request;
    uv_dirent_t entry;
    const bool listed = uv_fs_scandir(NULL, &request, folder, 0, NULL) >= 0;
    while (listed && uv_fs_scandir_next(&request, &entry) == 0)
        if (strncmp(entry.name, "probe-", 6) == 0)
            read_entry(journal, arena_format(&journal->arena, "%s/%s", folder, entry.name));
    uv_fs_req_cleanup(&request);
    return listed;
}

static bool fail_to_write(const char *folder, int cause, struct error *error)
{
    return FAIL(error, ERROR_STORAGE, "cannot write the journal in %s: %s", folder,
                uv_strerror(cause));
}

/* A new folder survives a power cut only once the folders above it are flushed. */
static void flush_parents(const char *folder, struct arena *arena)
{
    flush_folder(".");
    for (const char *end = folder; (end = strpbrk(end, FOLDER_SEPARATORS)); end++)
        flush_folder(arena_prefix(arena, folder, (size_t)(end - folder) + 1));
}

static const char *new_path(struct journal *journal, const char *folder)
{
    return arena_format(&journal->arena, "%s/probe-%ld-%" PRIx64, folder, (long)uv_os_getpid(),
                        uv_hrtime());
}

static int write_record(uv_file file, char record[RECORD_BYTES])
{
    const uv_buf_t buffer = uv_buf_init(record, RECORD_BYTES);
    const int written = uv_fs_write(NULL, &(uv_fs_t){0}, file, &buffer, 1, 0, NULL);
    return written >= 0 && written < RECORD_BYTES ? UV_ENOSPC : written;
}

/* Writes a trial record, since nothing else reveals a full disk or an exhausted quota. */
static bool takes_a_record(struct journal *journal, const char *folder, struct error *error)
{
    const char *path = new_path(journal, folder);
    if (!folder_create_for(path, error)) {
        error_prefix(error, "cannot keep the journal");
        return false;
    }
    uv_file file = lock_open(path, UV_FS_O_RDWR | UV_FS_O_CREAT, LOCK_TO_READ);
    remove_file(path);
    const int result = file < 0 ? file : write_record(file, (char[RECORD_BYTES]){0});
    lock_close(&file);
    return result >= 0 || fail_to_write(folder, result, error);
}

static void try_place(struct journal *journal, const char *place)
{
    if (!place)
        return;
    /* The machines of a farm share a home folder, and each has boots of its own. */
    char host[UV_MAXHOSTNAMESIZE] = "";
    uv_os_gethostname(host, &(size_t){sizeof host});
    const char *folder = arena_format(&journal->arena, "%s/journal-%s", place, host);
    const bool existed = read_entries(journal, folder);
    if (journal->folder)
        return;
    struct error error;
    if (!takes_a_record(journal, folder, &error)) {
        if (!journal->trouble)
            journal->trouble = arena_string(&journal->arena, error.message);
        return;
    }
    journal->folder = folder;
    if (!existed)
        flush_parents(folder, &journal->arena);
}

/*
 * Returns this user's folder among the temporary files, or null. The default is /var/tmp, because
 * it outlasts a restart. Windows keeps temporary files beside the data folder, so it has no use for
 * this second choice.
 */
static const char *temporary_place(struct arena *arena, bool create)
{
#ifdef _WIN32
    (void)arena;
    (void)create;
    return NULL;
#else
    const char *chosen = getenv("TMPDIR");
    const char *place =
        arena_format(arena, "%s/gputraits-%lu", chosen && *chosen ? chosen : "/var/tmp",
                     (unsigned long)geteuid());
    if (create)
        mkdir(place, 0700);
    struct stat status;
    const bool ours =
        lstat(place, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
    return ours ? place : NULL;
#endif
}

void journal_init(struct journal *journal, const char *const places[JOURNAL_PLACES])
{
    *journal = (struct journal){0};
    name_boot(journal->boot);
    for (size_t i = 0; i < JOURNAL_PLACES; i++)
        try_place(journal, places[i]);
    if (journal->folder)
        journal->trouble = NULL;
    else if (!journal->trouble)
        journal->trouble = "there is no home folder to write the journal in";
    try_place(journal, temporary_place(&journal->arena, !journal->folder));
}

void journal_finish(struct journal *journal)
{
    arena_finish(&journal->arena);
}

/*
 * A runtime such as wgpu may not report the vendor, device or driver ID, which is then zero in the
 * key. A task that took the machine down on one route to a GPU is no safer on another, so zero
 * matches any number.
 */
static bool may_be_same_key(const char *one, const char *other)
{
    for (int field = 0; field < 3; field++) {
        char *one_end, *other_end;
        const unsigned long first = strtoul(one, &one_end, 16);
        const unsigned long second = strtoul(other, &other_end, 16);
        if (*one_end != ':' || *other_end != ':' || (first && second && first != second))
            return false;
        one = one_end + 1;
        other = other_end + 1;
    }
    return strcmp(one, other) == 0;
}

bool journal_marked(const struct journal *journal, const struct identity *adapter, const char *task)
{
    char key[KEY_BYTES];
    make_key(key, adapter, task);
    for (size_t i = 0; i < journal->mark_count; i++)
        if (may_be_same_key(journal->marks[i].key, key))
            return true;
    return false;
}

void journal_unmark(const struct journal *journal, const struct identity *adapter, const char *task)
{
    char key[KEY_BYTES];
    make_key(key, adapter, task);
    for (size_t i = 0; i < journal->mark_count; i++)
        if (strcmp(journal->marks[i].key, key) == 0)
            remove_file(journal->marks[i].path);
}

struct journal_entry journal_entry(struct journal *journal)
{
    return (struct journal_entry){
        .path = journal->folder ? new_path(journal, journal->folder) : NULL, .file = -1};
}

bool journal_begin(const struct journal *journal, struct journal_entry *entry,
                   const struct identity *adapter, const char *task, struct error *error)
{
    if (!entry->path)
        return FAIL(error, ERROR_STORAGE, "%s", journal->trouble);
    const bool fresh = entry->file < 0;
    /* Another run that is reading the journal holds the lock for a moment. */
    while (entry->file < 0 && (entry->file = lock_open(entry->path, UV_FS_O_RDWR | UV_FS_O_CREAT,
                                                       LOCK_TO_WRITE)) == UV_EBUSY)
        uv_sleep(1);

    char key[KEY_BYTES], record[RECORD_BYTES + 1];
    make_key(key, adapter, task);
    snprintf(record, sizeof record, "%-64s %-*s\n", journal->boot, RECORD_BYTES - 66, key);
    int result = entry->file < 0 ? entry->file : write_record(entry->file, record);
    if (result >= 0)
        result = uv_fs_fdatasync(NULL, &(uv_fs_t){0}, entry->file, NULL);
    if (result < 0)
        return fail_to_write(journal->folder, result, error);
    if (fresh)
        flush_folder(journal->folder);
    return true;
}

void journal_end(const struct journal *journal, struct journal_entry *entry)
{
    if (entry->file < 0)
        return;
    lock_close(&entry->file);
    remove_file(entry->path);
    /* Otherwise a power cut soon after would bring the entry back. */
    flush_folder(journal->folder);
}

void journal_leave(struct journal_entry *entry, uv_pid_t survivor)
{
    if (entry->file < 0)
        return;
    char id[RECORD_BYTES - SURVIVOR_OFFSET];
    const uv_buf_t buffer = uv_buf_init(id, (unsigned)snprintf(id, sizeof id, "%d", (int)survivor));
    uv_fs_write(NULL, &(uv_fs_t){0}, entry->file, &buffer, 1, SURVIVOR_OFFSET, NULL);
    lock_close(&entry->file);
}
