#include "store/import.h"
#include "cli/command.h"
#include "files/files.h"
#include "files/json_print.h"
#include "terminal/terminal.h"
#include "text/json_write.h"

struct tally {
    size_t reports[IMPORT_RESULT_COUNT];
    size_t refused_files;
};

static void count_refusal(void *context, const struct error *error)
{
    struct tally *tally = context;
    terminal_message("%s", error->message);
    tally->refused_files++;
}

static void note_uncounted(void *context, const char *origin, size_t runs)
{
    (void)context;
    terminal_message("%s: in %zu run%s, some passes have no probe_version or one that is later "
                     "than this program's. They are kept, but do not count; for a later version, "
                     "update gputraits and import the file again",
                     origin, runs, runs == 1 ? "" : "s");
}

static void count_report(void *context, enum import_result result, const char *origin,
                         const char *id, const char *saved_id)
{
    struct tally *tally = context;
    tally->reports[result]++;
    if (result == IMPORT_RENAMED)
        terminal_message("%s: run %s differs from the saved run of that ID, so it becomes %s",
                         origin, id, saved_id);
}

static bool import_files(struct store *store, char *const *paths, struct tally *tally,
                         struct error *error)
{
    struct import *import = import_begin(
        store, &(struct import_listener){count_refusal, note_uncounted, count_report, tally});
    for (bool ok = true; ok && *paths; paths++) {
        struct error refusal;
        FILE *stream = input_open(*paths, &refusal);
        if (stream) {
            ok = import_file(import, stream, input_name(*paths));
            input_close(stream);
        } else {
            count_refusal(tally, &refusal);
        }
    }
    return import_end(import, error);
}

static void print_tally(const struct tally *tally, bool json)
{
    static const struct {
        const char *key, *words;
    } results[IMPORT_RESULT_COUNT] = {
        [IMPORT_ADDED] = {"added", "added"},
        [IMPORT_KNOWN] = {"known", "already saved"},
        [IMPORT_COMPLETED] = {"completed", "completed"},
        [IMPORT_RENAMED] = {"renamed", "added under a new ID"},
    };
    if (json) {
        struct json_writer writer = {0};
        json_begin_object(&writer, NULL);
        for (size_t i = 0; i < IMPORT_RESULT_COUNT; i++)
            json_write_integer(&writer, results[i].key, tally->reports[i]);
        json_write_integer(&writer, "refused_files", tally->refused_files);
        json_end_object(&writer);
        json_writer_print(&writer, stdout);
        return;
    }
    const size_t added = tally->reports[IMPORT_ADDED];
    printf("%zu run%s added", added, added == 1 ? "" : "s");
    for (size_t i = IMPORT_ADDED + 1; i < IMPORT_RESULT_COUNT; i++)
        if (tally->reports[i])
            printf(", %zu %s", tally->reports[i], results[i].words);
    if (tally->refused_files)
        printf(", %zu file%s refused", tally->refused_files, tally->refused_files == 1 ? "" : "s");
    putchar('\n');
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct tally tally = {0};
    struct store *store = store_open(arguments->options[OPTION_DB].text, STORE_WRITE, error);
    const bool ok = store && import_files(store, arguments->operands, &tally, error);
    store_close(store);
    if (!ok)
        return (int)error->code;
    print_tally(&tally, arguments->options[OPTION_JSON].given);
    return tally.refused_files ? ERROR_INPUT : 0;
}

const struct command import_command = {
    .name = "import",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Add reports from other machines",
    .description =
        "Saves the runs in each FILE, which holds a report or the array that 'export --all' "
        "writes. A file is taken whole or not at all, and importing it again changes nothing.",
    .options = {OPTION_JSON},
    .examples = {{"import farm/*.json", "The reports of many machines."},
                 {"import - < runs.json", "Another database's export."}},
    .run = run,
};
