/* The pages for people. They need no script, and link by relative paths, so that a proxy may put
 * them under any prefix. */
#pragma once

#include "server/http/exchange.h"

void page_search(struct exchange *exchange);
void page_device(struct exchange *exchange);
void page_compare(struct exchange *exchange);
void page_traits(struct exchange *exchange);
void page_trait(struct exchange *exchange);
void page_downloads(struct exchange *exchange);
void page_unknown_path(struct exchange *exchange);
