/* The pages for people. They need no script, and link by relative paths, so that a proxy may put
 * them under any prefix. */
#pragma once

#include "server/http/exchange.h"

enum { PAGE_MAX_PASTE_BYTES = 256 << 10 };

void page_home(struct exchange *exchange);
void page_device(struct exchange *exchange);
void page_compare(struct exchange *exchange);
void page_query(struct exchange *exchange);
void page_describe(struct exchange *exchange);
void page_advice(struct exchange *exchange);
void page_traits(struct exchange *exchange);
void page_trait(struct exchange *exchange);
void page_probe(struct exchange *exchange);
void page_downloads(struct exchange *exchange);
void page_manual(struct exchange *exchange);

/* Any of the files that are built in, by the request's path. */
void page_file(struct exchange *exchange);

/* Tells a browser why its request failed. */
void page_refusal(struct exchange *exchange, unsigned status, const char *message);
