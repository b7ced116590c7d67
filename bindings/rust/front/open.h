/* The library's entry point for the Rust crate. */
#pragma once

#include "gputraits/gputraits.h"
#include "seam.h"

/* A handle for gputraits_ask(). It copies what it is given, except for the adapter's seam and
 * handle, which outlive it. `build` tells apart setups that have the same identity. */
struct gputraits *gputraits_open_seam(const struct seam_adapter *adapter, const char *build,
                                      const struct gputraits_options *options);
