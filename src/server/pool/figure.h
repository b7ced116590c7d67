/* One figure from many runs. A key gives the median of its runs, a voice the median of its keys,
 * and the figure is the median of the voices, so that more runs or more keys add no weight. */
#pragma once

#include "server/pool/voice.h"

struct sample {
    double value;
    bool trusted;
};

/* A `discrete` figure, such as a width, is always one that was seen, and never the mean of two.
 * `scratch` has room for a sample from each ballot. The result has no name. */
struct pooled_figure figure_pool(const struct voice *voices, size_t count, size_t place,
                                 bool discrete, struct sample *scratch);
