/* What every page has around it, and the links between pages. */
#pragma once

#include "html/pieces.h"
#include "server/api/service.h"
#include "server/pages/pages.h"

struct page {
    struct html html;
    struct exchange *exchange;
    bool failed; /* then `error` is sent in place of a page with holes */
    struct error error;
};

void page_begin(struct page *page, struct exchange *exchange, const char *title);

/* For a page that loads more than images: `allowed` has further directives for its content security
 * policy. */
void page_begin_allowing(struct page *page, struct exchange *exchange, const char *title,
                         const char *allowed);

void page_send(struct page *page, unsigned status);
void page_send_missing(struct exchange *exchange, const char *what);

/* The one link to the page where visitors probe their own adapters, in a paragraph. */
void page_invite(struct page *page, const char *sentence);

/* "&name=value", fit for a URL; nothing for a null value. */
const char *page_parameter(struct page *page, const char *name, const char *value);

/* This repository's URL as the visitor knows it, for commands to copy. */
const char *page_own_url(struct page *page);

/* The rows of a long list that one page shows. */
struct paging {
    size_t first, size;
};

/* Chooses the rows by the request's `page` parameter. */
struct paging page_paging(const struct exchange *exchange, size_t size);

/*
 * Writes Previous and Next links, and the total, with `rows` as the word for what is counted.
 * `link` is the URL of the first page, and must contain a "?". The links jump to the element whose
 * ID is `list_id`.
 */
void page_write_pager(struct page *page, struct paging paging, size_t total, const char *rows,
                      const char *link, const char *list_id);
