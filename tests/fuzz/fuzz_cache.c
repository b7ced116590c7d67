/* The library's cache: overrides, remembered answers and runs, with form feeds between them. The
 * first letter of a run says what is done with the rest. With 'c' it is sealed as a run of the
 * current setting, with 'o' as one of another, and with any other it is stored as it is. */
#include "fuzz.h"

#include "ask/finding.h"
#include "ask/memo.h"
#include "report/report_json.h"
#include "text/text.h"

#include <string.h>

enum { MOST_RUNS = 12, MOST_TEXTS = MOST_RUNS + 2 };

struct shelf {
    struct arena arena;
    const char *names[MOST_TEXTS], *texts[MOST_TEXTS];
    size_t count;
};

static char *read_text(void *context, const char *name, struct arena *arena)
{
    const struct shelf *shelf = context;
    const int index = name_index(shelf->names, shelf->count, name);
    return index < 0 ? NULL : arena_string(arena, shelf->texts[index]);
}

static bool write_text(void *context, const char *name, const char *text, bool durably)
{
    (void)durably;
    struct shelf *shelf = context;
    const int found = name_index(shelf->names, shelf->count, name);
    const size_t index = found < 0 ? shelf->count++ : (size_t)found;
    shelf->names[index] = arena_string(&shelf->arena, name);
    shelf->texts[index] = arena_string(&shelf->arena, text);
    return true;
}

static void store_run(struct asker asker, unsigned number, struct piece run)
{
    struct shelf *shelf = asker.storage.context;
    const char kind = *run.text;
    run = (struct piece){run.text + 1, run.length - 1};
    asker.build = kind == 'o' ? "another" : NULL;
    struct cache *cache = cache_read(&asker);
    char name[CACHE_NAME_BYTES];
    cache_name(cache, arena_format(&shelf->arena, "-%u.json", number), name);
    struct report report = {0};
    if ((kind == 'c' || kind == 'o') &&
        report_parse(run.text, run.length, &report, &(struct error){0}))
        EXPECT(cache_write(cache, name, &report), name);
    else
        write_text(shelf, name, piece_string(run, &shelf->arena), false);
    report_finish(&report);
    cache_destroy(cache);
}

static bool has_passed(const struct cache *cache, const char *name)
{
    bool passed = false;
    for (const struct cached_run *run = cache->runs; run < cache->runs + cache->count; run++) {
        const struct report_adapter *adapter = run->report.adapters;
        passed |= run->current && advice_weigh(trait_find(adapter->traits, adapter->trait_count,
                                                          name)) == ANSWER_YES;
    }
    return passed;
}

static void check_answer(struct cache *cache, const char *name)
{
    static struct knowledge built_in;
    struct gputraits_result remembered;
    EXPECT(!memo_find(cache, name, &remembered), name); /* No input has the right checksum. */
    const struct gputraits_result result = finding_for(cache, name, NULL, &built_in).result;
    EXPECT(*result.reason && !strchr(result.reason, '\n'), result.reason);
    expect_form(result.reason, strlen(result.reason), FORM_TEXT);
    EXPECT(!result.invalid || cache->overrides, result.reason);

    const struct advice *advice = advice_named(name);
    if (result.answer == GPUTRAITS_ANSWER_YES && !cache->overrides)
        for (const char *const *need = advice ? advice->needs : (const char *[]){name, NULL}; *need;
             need++)
            EXPECT(has_passed(cache, *need), *need);

    memo_add(cache, name, &result);
    EXPECT(memo_find(cache, name, &remembered), name);
    EXPECT(remembered.answer == result.answer && remembered.value == result.value, name);
}

void fuzz_one(const char *text, size_t length)
{
    static const struct adapter adapter = {.identity = {.api = "vulkan",
                                                        .name = "Example GPU",
                                                        .vendor_id = {true, 0x10de},
                                                        .device_id = {true, 1},
                                                        .type = ADAPTER_DISCRETE,
                                                        .driver_name = "NVIDIA",
                                                        .driver_version = "580.1.0",
                                                        .os = "linux"},
                                           .advertised = {.subgroup_size = 32}};
    struct shelf shelf = {0};
    const struct asker asker = {
        .adapter = &adapter,
        .seed = 1,
        .storage = {.read = read_text, .write = write_text, .context = &shelf}};
    struct piece rest = {text, length};
    const struct piece overrides = piece_take(&rest, '\f'), answers = piece_take(&rest, '\f');
    if (overrides.length)
        write_text(&shelf, "overrides.json", piece_string(overrides, &shelf.arena), false);
    for (unsigned number = 1; number <= MOST_RUNS; number++) {
        const struct piece run = piece_take(&rest, '\f');
        if (!run.length)
            break;
        store_run(asker, number, run);
    }

    struct cache *cache = cache_read(&asker);
    char name[CACHE_NAME_BYTES];
    cache_name(cache, ".answers", name);
    write_text(&shelf, name, piece_string(answers, &shelf.arena), false);
    cache_parse(cache);
    check_answer(cache, "lane_spin_lock");
    /* For each trait, the built-in knowledge is read anew, which is slow. */
    const uint32_t choice = piece_hash((struct piece){text, length}) % 64;
    if (choice < 2)
        check_answer(cache, choice ? "subgroup.width" : "loop.uncapped");

    /* A new run never takes the place of one that counts. */
    EXPECT(cache_choose_place(cache, name), NULL);
    const char *replaced = read_text(&shelf, name, &shelf.arena);
    for (size_t i = 0; replaced && i < cache->count; i++)
        EXPECT(!cache->runs[i].current || strcmp(cache->runs[i].text, replaced) != 0, name);
    cache_destroy(cache);
    arena_finish(&shelf.arena);
}
