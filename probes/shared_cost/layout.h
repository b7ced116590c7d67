/* Constants shared by the host and the kernels chase.comp and exchange.comp. */
#include "common.h"

#define CHASE_WORDS 251u /* a prime, so that a round can end on any word */
#define CHASE_LOADS 16u  /* in a round */
#define EXCHANGES 2u     /* in a round */

struct chain_push {
    u32 seed, rounds;
};
