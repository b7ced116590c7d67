/* The rows of a generated table that decide for an adapter with no runs: how to tell its
 * architecture, the rules that may fit each architecture, and the families. In a table,
 * architectures are numbered from one, and zero is none. */
#include "output/table_page.h"

#include <inttypes.h>

/* The lowest vendor of any architecture above `vendor`, or zero. The vendor zero comes first in a
 * table, and stands for one that is not known. */
static uint32_t next_vendor(const struct architecture_list *list, uint32_t vendor)
{
    uint32_t next = 0;
    for (size_t i = 0; i < list->count; i++)
        for (size_t v = 0; v < list->architectures[i].vendor_count; v++) {
            const uint32_t other = list->architectures[i].vendors[v];
            next = other > vendor && (!next || other < next) ? other : next;
        }
    return next;
}

static size_t range_count(const struct architecture *architecture, uint32_t vendor)
{
    return architecture_has_vendor(architecture, vendor) ? architecture->device_count : 0;
}

static size_t name_count(const struct architecture *architecture, uint32_t vendor)
{
    return !vendor || architecture_has_vendor(architecture, vendor) ? architecture->names.count : 0;
}

void page_print_vendors(struct page *page)
{
    const struct architecture_list *list = &page->knowledge->architectures;
    size_t ranges = 0, names = 0;
    uint32_t vendor = 0;
    do {
        const size_t first_range = ranges, first_name = names;
        size_t rest = 0;
        for (size_t i = list->count; i--;) {
            const struct architecture *architecture = &list->architectures[i];
            ranges += range_count(architecture, vendor);
            names += name_count(architecture, vendor);
            if (architecture->rest_of_vendor && architecture_has_vendor(architecture, vendor))
                rest = i + 1;
        }
        page_begin_row(page, "Vendor", "0x%" PRIx32 ", %zu, %zu, %zu, %zu, %zu", vendor,
                       first_range, ranges, first_name, names, rest);
        page_end_row(page);
    } while ((vendor = next_vendor(list, vendor)));
}

void page_print_id_ranges(struct page *page)
{
    const struct architecture_list *list = &page->knowledge->architectures;
    for (uint32_t vendor = 0; (vendor = next_vendor(list, vendor));)
        for (size_t i = 0; i < list->count; i++)
            for (size_t r = 0; r < range_count(&list->architectures[i], vendor); r++) {
                const struct id_range *range = &list->architectures[i].devices[r];
                page_begin_row(page, "IdRange", "0x%" PRIx32 ", 0x%" PRIx32 ", %zu", range->first,
                               range->last, i + 1);
                page_end_row(page);
            }
}

/* A bit for each pair of neighbouring letters, as the templates make of a name. A name that lacks
 * one of a pattern's bits cannot fit it, which spares trying most of them. */
static uint64_t letter_pairs(const char *pattern)
{
    uint64_t pairs = 0;
    for (const unsigned char *at = (const unsigned char *)pattern; at[0] && at[1]; at++)
        if (at[0] != '*' && at[0] != '#' && at[1] != '*' && at[1] != '#')
            pairs |= UINT64_C(1) << (at[0] * 9 + at[1]) % 64;
    return pairs;
}

void page_print_names(struct page *page)
{
    const struct architecture_list *list = &page->knowledge->architectures;
    uint32_t vendor = 0;
    do {
        for (size_t i = 0; i < list->count; i++)
            for (size_t n = 0; n < name_count(&list->architectures[i], vendor); n++) {
                const char *pattern = list->architectures[i].names.names[n];
                page_begin_row(page, "Name", "0x%" PRIx64 ", %zu", letter_pairs(pattern), i + 1);
                page_add_text(page, pattern);
                page_end_row(page);
            }
    } while ((vendor = next_vendor(list, vendor)));
}

/* Published evidence counts only where it surely fits. */
static bool may_fit(const struct page *page, size_t rule_index, size_t number)
{
    const struct rule *rule = page->knowledge->relevant[rule_index].rule;
    if (!number)
        return rule->kind != RULE_PUBLISHED || !rule->architectures;
    return !rule_excludes(rule, &page->knowledge->architectures.architectures[number - 1]);
}

void page_print_architectures(struct page *page)
{
    const struct architecture_list *list = &page->knowledge->architectures;
    for (size_t number = 0, places = 0; number <= list->count; number++) {
        const size_t first = places;
        for (size_t i = 0; i < page->knowledge->relevant_count; i++)
            places += may_fit(page, i, number);
        page_begin_row(page, "Architecture", "%zu, %zu, %d", first, places,
                       number && list->architectures[number - 1].risky);
        page_end_row(page);
    }
}

void page_print_rule_places(struct page *page)
{
    for (size_t number = 0; number <= page->knowledge->architectures.count; number++) {
        fputs("   ", page->stream);
        for (size_t i = 0; i < page->knowledge->relevant_count; i++)
            if (may_fit(page, i, number))
                fprintf(page->stream, " %zu,", i);
        fprintf(page->stream, " // %zu\n", number);
    }
}

void page_print_rules(struct page *page)
{
    const struct knowledge *knowledge = page->knowledge;
    for (size_t i = 0; i < knowledge->relevant_count; i++) {
        const struct relevant_rule *relevant = &knowledge->relevant[i];
        const struct rule *rule = relevant->rule;
        const bool accepted =
            rule->grade == GRADE_LIKELY && knowledge->accept.bases[BASIS_PUBLISHED];
        page_begin_row(page, "Rule",
                       "0x%x, 0x%" PRIx32 ", %d, %d, %d, 0x%" PRIx32 ", 0x%" PRIx32 ", 0x%" PRIx32,
                       relevant->advice, relevant->traits, accepted ? GRADE_YES : (int)rule->grade,
                       rule->kind == RULE_PUBLISHED, rule_needs_architecture(rule),
                       rule->when.vendor, rule->when.device, rule->device_mask);
        page_add_key(page, &rule->when);
        fprintf(page->stream, ", 0x%" PRIx64 ", 0x%" PRIx64, rule->from, rule->below);
        page_end_row(page);
    }
}

void page_print_families(struct page *page)
{
    struct key *keys;
    const size_t count = table_families(page->knowledge, &keys, &page->arena);
    for (size_t i = 0; i < count; i++) {
        page_begin_row(page, "Family", "0x%" PRIx64 ", 0x%" PRIx32,
                       table_family_grades(page->knowledge, &keys[i]), keys[i].vendor);
        page_add_text(page, keys[i].api);
        page_add_text(page, keys[i].driver);
        page_end_row(page);
    }
}
