#include "common.h"

/* Specialization constant 4. Constant 5 asks for read-modify-writes instead of loads and stores. */
#define TEST_MESSAGE_PASSING 0u
#define TEST_UNFENCED 1u
#define TEST_COHERENCE 2u
/* relaxed.comp has these in place of TEST_MESSAGE_PASSING. */
#define TEST_ONE_WORD 3u
#define TEST_BARRIER_ATOMIC 4u
#define TEST_BARRIER_PLAIN 5u /* its payloads are in binding 2 */

/* An instance is a word in each half of the data. Their number is a power of two, so that any odd
 * multiplier permutes their addresses. */
#define INSTANCE_WORDS 2u

struct ordering_shape {
    u32 looks;          /* at a flag; were it a constant, a compiler could merge them into one */
    u32 partner_offset; /* between the workgroups that write and read an instance */
    u32 flag_multiplier, payload_multiplier;
};
