/* Writing the rows of a generated table, which in C and in Rust differ only in punctuation. */
#pragma once

#include "advice/table.h"

struct page {
    FILE *stream;
    bool is_rust;
    const struct knowledge *knowledge;
    const struct figure_reader *reader; /* where that is about a figure */
    const char *subject;                /* what it is about, as part of an identifier */
    struct device_row *rows;
    size_t row_count;
    struct arena arena;
};

/* `type` is the name of the row's struct in Rust. The first fields follow as printf() has them. */
PRINTF_LIKE(3, 4)
void page_begin_row(const struct page *page, const char *type, const char *format, ...);
void page_add_text(const struct page *page, const char *text);
void page_add_key(const struct page *page, const struct key *key);
void page_end_row(const struct page *page);

/* Each of these fills one marker of a template. The first are about the devices that have runs. */
void page_make_device_rows(struct page *page);
void page_print_steps(struct page *page);
void page_print_places(struct page *page);
void page_print_devices(struct page *page);

/* These are for an adapter that has no row. */
void page_print_vendors(struct page *page);
void page_print_id_ranges(struct page *page);
void page_print_names(struct page *page);
void page_print_architectures(struct page *page);
void page_print_rule_places(struct page *page);
void page_print_rules(struct page *page);
void page_print_families(struct page *page);
