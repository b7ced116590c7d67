/* The arithmetic that is tested, for operate.glsl. The magnitudes of a, b and c are from 1/8 to 8,
 * so that nothing overflows, and `whole` is an integer of 16 bits. The errors allowed are Vulkan's,
 * from its table of the precision of individual operations. */
#include "common.h"

FUNCTION u32 whole_bits(u32 a, u32 b)
{
    return ((a >> 13u) * (b >> 13u)) & 0xffffu;
}

/* clang-format off */
#define FLOAT16_OPERATIONS(X)                                                                      \
    X(add, a + b, rounded(a + b))                                                                  \
    X(subtract, a - b, rounded(a - b))                                                             \
    X(multiply, a * b, rounded(a * b))                                                             \
    X(swizzled_multiply, a.yzx * b, rounded(a_next * b))                                           \
    X(divide, a / b, within_ulps(a / b, 2.5))                                                      \
    X(fma, fma(a, b, c), within(a * b + c, 2 * HALF_EPSILON * (fabs(a * b) + fabs(c))))            \
    X(dot, dot(a, b), within(products, 3 * HALF_EPSILON * magnitudes))                             \
    X(min, min(a, b), range_exact(fmin(a, b)))                                                     \
    X(max, max(-abs(a), b), range_exact(fmax(-fabs(a), b)))                                        \
    X(clamp, clamp(a, float16_t(0), float16_t(1)), range_exact(fmin(fmax(a, 0), 1)))               \
    X(select, mix(b, c, lessThan(a, b)), range_exact(a < b ? c : b))                               \
    X(floor, floor(a), range_exact(floor(a)))                                                      \
    X(trunc, trunc(a), range_exact(trunc(a)))                                                      \
    X(roundEven, roundEven(a), range_exact(nearbyint(a)))                                          \
    X(to_int, ivec3(a * float16_t(64)), range_exact(trunc(a * 64)))                                \
    X(to_uint, uvec3(abs(b)), range_exact(trunc(fabs(b))))                                         \
    X(from_int, f16vec3(whole), rounded(whole))                                                    \
    X(from_uint, f16vec3(uvec3(abs(whole))), rounded(fabs(whole)))                                 \
    X(packHalf2x16, repacked(vec3(whole)), rounded(whole))                                         \
    X(inversesqrt, inversesqrt(abs(a)), within_ulps(1 / sqrt(fabs(a)), 2))                         \
    X(sqrt, sqrt(abs(b)), within(sqrt(fabs(b)), 4.5 * HALF_EPSILON * sqrt(fabs(b))))               \
    X(exp, exp(a), within_ulps(exp(a), 1 + 2 * fabs(a)))                                           \
    X(exp2, exp2(b), within_ulps(exp2(b), 1 + 2 * fabs(b)))                                        \
    X(log2, log2(abs(c)), within(log2(fabs(c)), 8 * HALF_EPSILON))                                 \
    X(sin, sin(a * float16_t(0.25)), within(sin(a / 4), 8 * HALF_EPSILON))                         \
    X(cos, cos(b * float16_t(0.25)), within(cos(b / 4), 8 * HALF_EPSILON))                         \
    X(tanh, tanh(c), within(tanh(c), (7 + 4 * fabs(c)) * HALF_EPSILON))
/* clang-format on */
