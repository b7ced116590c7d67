/* The operations that are tested, for operate.glsl. */

/* clang-format off */

/* Of words a and b, which hold four bytes each, and c. Compilers join an add to the dot product
 * before it, and have special cases for constant operands. */
#define DOT_OPERATIONS(X)                                                                          \
    X(OpSDot, OpSDot(a, b, PACKED), wrapped(dot(GPU_S8, a, GPU_S8, b)))                            \
    X(OpUDot, OpUDot(a, b, PACKED), wrapped(dot(GPU_U8, a, GPU_U8, b)))                            \
    X(OpSDot_and_add, OpSDot(a, c, PACKED) + int(b), wrapped(dot(GPU_S8, a, GPU_S8, c) + b))       \
    X(OpUDot_and_add, OpUDot(a, c, PACKED) + b, wrapped(dot(GPU_U8, a, GPU_U8, c) + b))            \
    X(OpSDot_with_itself, OpSDot(c, c, PACKED), wrapped(dot(GPU_S8, c, GPU_S8, c)))                \
    X(OpSDot_with_constant, OpSDot(a, 0x80ff017fu, PACKED),                                        \
      wrapped(dot(GPU_S8, a, GPU_S8, 0x80ff017fu)))                                                \
    X(OpUDot_with_constant, OpUDot(0x01010101u, b, PACKED),                                        \
      wrapped(dot(GPU_U8, 0x01010101u, GPU_U8, b)))

#define DOT_VARIANT_OPERATIONS(X)                                                                  \
    X(OpSUDot, OpSUDot(a, b, PACKED), wrapped(dot(GPU_S8, a, GPU_U8, b)))                          \
    X(OpSUDot_and_add, OpSUDot(a, c, PACKED) + int(b), wrapped(dot(GPU_S8, a, GPU_U8, c) + b))     \
    X(OpSDotAccSat, OpSDotAccSat(a, b, int(c), PACKED),                                            \
      saturated(dot(GPU_S8, a, GPU_S8, b), GPU_S32, c))                                            \
    X(OpUDotAccSat, OpUDotAccSat(a, b, c, PACKED),                                                 \
      saturated(dot(GPU_U8, a, GPU_U8, b), GPU_U32, c))                                            \
    X(OpSUDotAccSat, OpSUDotAccSat(a, b, int(c), PACKED),                                          \
      saturated(dot(GPU_S8, a, GPU_U8, b), GPU_S32, c))

/* Of the low bytes of the words a and b: s and t as signed numbers, and u and v as unsigned. */
#define BYTE_OPERATIONS(X)                                                                         \
    X(signed_add, s + t, as_byte(GPU_S8, s + t))                                                   \
    X(unsigned_subtract, u - v, as_byte(GPU_U8, u - v))                                            \
    X(signed_multiply, s * t, as_byte(GPU_S8, s * t))                                              \
    X(unsigned_divide, u / (v | uint8_t(1)), as_byte(GPU_U8, u / (v | 1)))                         \
    X(signed_min, min(s, t), as_byte(GPU_S8, MINIMUM(s, t)))                                       \
    X(unsigned_max, max(u, v), as_byte(GPU_U8, MAXIMUM(u, v)))                                     \
    X(shift_left, u << (v & uint8_t(7)), as_byte(GPU_U8, u << (v & 7)))                            \
    X(unsigned_shift_right, u >> (v & uint8_t(7)), as_byte(GPU_U8, u >> (v & 7)))                  \
    X(signed_shift_right, s >> (t & int8_t(7)), as_byte(GPU_S8, shifted_right(s, v & 7)))          \
    X(select, mix(s, t, lessThan(u, v)), as_byte(GPU_S8, u < v ? t : s))                           \
    X(signed_to_float, vec4(s) * vec4(v), wrapped((int64_t)s * v))                                 \
    X(float_to_signed, i8vec4(vec4(t) * 0.75), as_byte(GPU_S8, t * 3 / 4))                         \
    X(unpack8, unpack8(int(a.x)), wrapped(byte(GPU_S8, operands->a[0], component)))                \
    X(pack32, pack32(v), wrapped(low_bytes(operands->b)))

/* clang-format on */
