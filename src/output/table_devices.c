/* The rows of a generated table for the devices that have runs. */
#include "output/table_page.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Steps are named by their contents, so that devices share them and no line holds a position. */
struct device_row {
    uint64_t place;
    const struct device *device;
    struct step_list steps; /* ranges, and then exceptions */
    size_t range_count;
    uint64_t steps_hash;
};

/* A yes holds at one version alone. That would take two ranges, so it is kept as one exception. */
static void set_steps(struct device_row *row, struct step_list all, struct arena *arena)
{
    struct step *steps = arena_alloc(arena, all.count, sizeof *steps);
    size_t ranges = 0, exceptions = 0;
    for (size_t i = 0; i < all.count; i++) {
        const struct step step = all.steps[i];
        if (i && i + 1 < all.count && all.steps[i + 1].from == step.from + 1)
            all.steps[exceptions++] = step;
        else if (!ranges || memcmp(steps[ranges - 1].grades, step.grades, sizeof step.grades) != 0)
            steps[ranges++] = step;
    }
    memcpy(steps + ranges, all.steps, exceptions * sizeof *steps);
    row->steps = (struct step_list){steps, ranges + exceptions};
    row->range_count = ranges;

    /* FNV-1a, of values and not of bytes in memory, so that it is the same on every machine. */
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < row->steps.count; i++)
        for (unsigned byte = 0; byte < 8 * (1 + TABLE_VIEWS); byte++) {
            const uint64_t word = byte < 8 ? steps[i].from : steps[i].grades[byte / 8 - 1];
            hash = (hash ^ (word >> byte % 8 * 8 & 0xff)) * UINT64_C(0x100000001b3);
        }
    row->steps_hash = hash;
}

void page_make_device_rows(struct page *page)
{
    const struct device_list *list = &page->knowledge->devices;
    struct arena *arena = &page->arena;
    page->rows = arena_alloc(arena, 2 * list->count, sizeof *page->rows);
    for (size_t i = 0; i < list->count; i++) {
        const struct device *device = &list->devices[i];
        struct arena scratch = {0};
        struct device_row row = {.device = device};
        set_steps(&row, table_steps(page->knowledge, device, true, page->reader, &scratch), arena);
        for (const char *letter = device->key.name; *letter; letter++)
            row.place = (uint32_t)(row.place * 33 + (unsigned char)*letter);
        if (*device->key.name)
            page->rows[page->row_count++] = row;
        row.place = (uint64_t)device->key.vendor << 32 | device->key.device;
        if (key_name_is_generic(&device->key) || !device->key.device)
            set_steps(&row, table_steps(page->knowledge, device, false, page->reader, &scratch),
                      arena);
        if (device->known_by_ids)
            page->rows[page->row_count++] = row;
        arena_finish(&scratch);
    }
}

/* Different steps with one hash stay apart, and so fail to compile rather than mislead. */
static int compare_steps(const void *first, const void *second)
{
    const struct device_row *one = first, *other = second;
    if (one->steps_hash != other->steps_hash)
        return one->steps_hash < other->steps_hash ? -1 : 1;
    if (one->steps.count != other->steps.count)
        return one->steps.count < other->steps.count ? -1 : 1;
    return memcmp(one->steps.steps, other->steps.steps, one->steps.count * sizeof(struct step));
}

static int compare_places(const void *first, const void *second)
{
    const struct device_row *one = first, *other = second;
    if (one->place != other->place)
        return one->place < other->place ? -1 : 1;
    return key_compare(&one->device->key, &other->device->key);
}

void page_print_steps(struct page *page)
{
    const bool rust = page->is_rust;
    qsort(page->rows, page->row_count, sizeof *page->rows, compare_steps);
    for (const struct device_row *row = page->rows; row < page->rows + page->row_count; row++) {
        if (row != page->rows && compare_steps(row - 1, row) == 0)
            continue;
        fprintf(page->stream,
                rust ? "#[rustfmt::skip]\nconst STEPS_%s_%016" PRIX64 ": &[Step] = &[\n"
                     : "static const struct gputraits_step gputraits_%s_%016" PRIX64 "[] = {\n",
                page->subject, row->steps_hash);
        for (size_t i = 0; i < row->steps.count; i++) {
            const grade_set *grades = row->steps.steps[i].grades;
            page_begin_row(page, "Step",
                           "0x%" PRIx64 ", %c0x%" PRIx64 ", 0x%" PRIx64 ", 0x%" PRIx64
                           ", 0x%" PRIx64 "%c",
                           row->steps.steps[i].from, rust ? '[' : '{', grades[0], grades[1],
                           grades[2], grades[3], rust ? ']' : '}');
            page_end_row(page);
        }
        fputs(rust ? "];\n" : "};\n", page->stream);
    }
}

void page_print_places(struct page *page)
{
    qsort(page->rows, page->row_count, sizeof *page->rows, compare_places);
    for (size_t i = 0; i < page->row_count; i++)
        fprintf(page->stream, "    0x%" PRIx64 ",\n", page->rows[i].place);
}

void page_print_devices(struct page *page)
{
    qsort(page->rows, page->row_count, sizeof *page->rows, compare_places);
    for (const struct device_row *row = page->rows; row < page->rows + page->row_count; row++) {
        const struct key *key = &row->device->key;
        page_begin_row(page, "Device", "0x%" PRIx32 ", 0x%" PRIx32, key->vendor, key->device);
        page_add_key(page, key);
        page_add_text(page, key->runtime);
        fprintf(page->stream, ", %s%s_%016" PRIX64 ", %zu", page->is_rust ? "STEPS_" : "gputraits_",
                page->subject, row->steps_hash, row->range_count);
        if (!page->is_rust)
            fprintf(page->stream, ", %zu", row->steps.count - row->range_count);
        fprintf(page->stream, ", %d", row->device->vouched);
        page_end_row(page);
    }
}
