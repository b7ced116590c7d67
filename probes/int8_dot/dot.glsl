// The packed dot products, by their SPIR-V opcodes, since older compilers have no names for them.
// The capabilities are DotProductInput4x8BitPacked and DotProduct.
#extension GL_EXT_spirv_intrinsics : require

#define PACKED 0
#define DOT_INSTRUCTION(opcode)                                                                    \
    spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019],   \
                      id = opcode)

DOT_INSTRUCTION(4450) int OpSDot(uint a, uint b, spirv_literal int format);
DOT_INSTRUCTION(4451) uint OpUDot(uint a, uint b, spirv_literal int format);
DOT_INSTRUCTION(4452) int OpSUDot(uint a, uint b, spirv_literal int format);
DOT_INSTRUCTION(4453) int OpSDotAccSat(uint a, uint b, int c, spirv_literal int format);
DOT_INSTRUCTION(4454) uint OpUDotAccSat(uint a, uint b, uint c, spirv_literal int format);
DOT_INSTRUCTION(4455) int OpSUDotAccSat(uint a, uint b, int c, spirv_literal int format);
