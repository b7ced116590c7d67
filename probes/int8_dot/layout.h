#include "../numeric/layout.h"

/* A quantised matrix is rows of blocks. A block is 32 small integers, and a scale for them all. */
#define BLOCK_VALUES 32u
#define ROW_BLOCKS 4u

/* A workgroup multiplies so many rows of weights by so many of activations. */
#define TILE_WEIGHT_ROWS 32u
#define TILE_ACTIVATION_ROWS 16u

/* Each weight is 4 bits, and stands for that number less WEIGHT_ZERO. The low halves of the bytes
 * are the first 16 weights, and the high halves the rest. */
#define WEIGHT_ZERO 8
struct weight_block {
    float scale;
    u32 words[4];
};

struct activation_block {
    float scale;
    u32 words[8]; /* signed bytes */
};

struct quantized_matrices {
    STRUCT weight_block weights[NUMERIC_WORKGROUPS * TILE_WEIGHT_ROWS * ROW_BLOCKS];
    STRUCT activation_block activations[TILE_ACTIVATION_ROWS * ROW_BLOCKS];
};
