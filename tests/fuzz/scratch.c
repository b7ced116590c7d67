#include "fuzz.h"

#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uv.h>

enum { PATH_BYTES = 1024 };

static char folder[PATH_BYTES];

static int remove_within(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type;
    return place->level ? remove(path) : 0;
}

void scratch_clear(void)
{
    if (*folder)
        nftw(folder, remove_within, 4, FTW_DEPTH | FTW_PHYS);
}

static void remove_folder(void)
{
    scratch_clear();
    remove(folder);
}

const char *scratch_path(const char *name)
{
    static char path[2 * PATH_BYTES];
    if (!*folder) {
        char parent[PATH_BYTES / 2];
        EXPECT(uv_os_tmpdir(parent, &(size_t){sizeof parent}) == 0, NULL);
        snprintf(folder, sizeof folder, "%s/gputraits-fuzz-XXXXXX", parent);
        EXPECT(mkdtemp(folder), folder);
        atexit(remove_folder);
        setenv("TMPDIR", folder, 1); /* Or the journal would clear the entries of real runs. */
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *scratch_file(const char *name, struct piece content)
{
    const char *path = scratch_path(name);
    remove(path); /* Some file systems flush a file that is emptied and written again. */
    FILE *file = fopen(path, "wb");
    EXPECT(file && fchmod(fileno(file), S_IRUSR | S_IWUSR) == 0, path);
    EXPECT(fwrite(content.text, 1, content.length, file) == content.length && !fclose(file), path);
    return path;
}
