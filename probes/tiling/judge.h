/*
 * Checks a product against the CPU in time that grows as the square of its size, not the cube. The
 * weighted column sums of the product A B equal the weighted column sums of A, multiplied by B.
 */
#pragma once

#include "probes/common/probe.h"
#include "probes/tiling/layout.h"

/* The checksum of each column of one product. */
const uint32_t *product_checksums(struct matrices_push matrices, struct arena *arena);

/* Returns null if `found` holds the checksums of `products` copies of the product, added up. */
const char *product_judge(const uint32_t *expected, const uint32_t *found, uint32_t size,
                          uint32_t products, struct arena *arena);
