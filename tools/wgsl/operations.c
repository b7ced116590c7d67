#include "operations.h"

#include "globals.h"
#include "types.h"

#include <string.h>

/* In a pattern, $0 to $9 are operands, $T is the result's type, $L the lane and $N the subgroup's
 * size. SPIR-V lets integers of either signedness mix, so `reads_as` says how the operation takes
 * them: as 'u', as 'i', or as its result is ('r'). */
static const struct form {
    const char *op, *pattern;
    char reads_as;
} forms[] = {
    {"IAdd", "($0+$1)", 'r'},
    {"ISub", "($0-$1)", 'r'},
    {"IMul", "($0*$1)", 'r'},
    {"UDiv", "($0/$1)", 'u'},
    {"SDiv", "($0/$1)", 'i'},
    {"UMod", "($0%$1)", 'u'},
    {"SNegate", "(-$0)", 'i'},
    {"Not", "(~$0)", 'r'},
    {"BitwiseAnd", "($0&$1)", 'r'},
    {"BitwiseOr", "($0|$1)", 'r'},
    {"BitwiseXor", "($0^$1)", 'r'},
    {"ShiftLeftLogical", "($0<<$1)", 'u'},
    {"ShiftRightLogical", "($0>>$1)", 'u'},
    {"BitCount", "countOneBits($0)", 'u'},
    {"IEqual", "($0==$1)", 'u'},
    {"INotEqual", "($0!=$1)", 'u'},
    {"ULessThan", "($0<$1)", 'u'},
    {"ULessThanEqual", "($0<=$1)", 'u'},
    {"UGreaterThan", "($0>$1)", 'u'},
    {"UGreaterThanEqual", "($0>=$1)", 'u'},
    {"SLessThan", "($0<$1)", 'i'},
    {"SLessThanEqual", "($0<=$1)", 'i'},
    {"SGreaterThan", "($0>$1)", 'i'},
    {"SGreaterThanEqual", "($0>=$1)", 'i'},
    {"FAdd", "($0+$1)", 0},
    {"FSub", "($0-$1)", 0},
    {"FMul", "($0*$1)", 0},
    {"FDiv", "($0/$1)", 0},
    {"FNegate", "(-$0)", 0},
    {"VectorTimesScalar", "($0*$1)", 0},
    {"FOrdEqual", "($0==$1)", 0},
    {"FOrdLessThan", "($0<$1)", 0},
    {"FOrdGreaterThan", "($0>$1)", 0},
    {"LogicalNot", "(!$0)", 0},
    {"LogicalAnd", "($0&&$1)", 0},
    {"LogicalOr", "($0||$1)", 0},
    {"Select", "select($2,$1,$0)", 0},
    {"VectorExtractDynamic", "$0[$1]", 0},
    {"Bitcast", "bitcast<$T>($0)", 0},
    {"ConvertFToS", "$T($0)", 0},
    {"ConvertFToU", "$T($0)", 0},
    {"ConvertSToF", "$T($0)", 'i'},
    {"ConvertUToF", "$T($0)", 'u'},
    {"FConvert", "$T($0)", 0},
    {"Sqrt", "sqrt($0)", 0},
    {"FAbs", "abs($0)", 0},
    {"SAbs", "abs($0)", 'i'},
    {"FMin", "min($0,$1)", 0},
    {"FMax", "max($0,$1)", 0},
    {"FClamp", "clamp($0,$1,$2)", 0},
    {"Floor", "floor($0)", 0},
    {"Trunc", "trunc($0)", 0},
    {"RoundEven", "round($0)", 0},
    {"Fma", "fma($0,$1,$2)", 0},
    {"Dot", "dot($0,$1)", 0},
    {"InverseSqrt", "inverseSqrt($0)", 0},
    {"Exp", "exp($0)", 0},
    {"Exp2", "exp2($0)", 0},
    {"Log2", "log2($0)", 0},
    {"Sin", "sin($0)", 0},
    {"Cos", "cos($0)", 0},
    {"Tanh", "tanh($0)", 0},
    {"PackHalf2x16", "pack2x16float($0)", 0},
    {"UnpackHalf2x16", "unpack2x16float($0)", 0},
    {"SDot", "dot4I8Packed($0,$1)", 0},
    {"UDot", "dot4U8Packed($0,$1)", 0},
    {"UMin", "min($0,$1)", 'u'},
    {"UMax", "max($0,$1)", 'u'},
    {"SMin", "min($0,$1)", 'i'},
    {"SMax", "max($0,$1)", 'i'},

    /* naga has no subgroupElect(). */
    {"subgroup Elect", "(subgroupBroadcastFirst($L)==$L)", 0},
    {"subgroup All", "subgroupAll($0)", 0},
    {"subgroup Any", "subgroupAny($0)", 0},
    {"subgroup AllEqual", "subgroupAll($0==subgroupBroadcastFirst($0))", 0},
    {"subgroup Broadcast", "subgroupBroadcast($0,$1)", 0},
    {"subgroup BroadcastFirst", "subgroupBroadcastFirst($0)", 0},
    {"subgroup Shuffle", "subgroupShuffle($0,$1)", 0},
    {"subgroup ShuffleXor", "subgroupShuffleXor($0,$1)", 0},
    {"subgroup ShuffleUp", "subgroupShuffleUp($0,$1)", 0},
    {"subgroup ShuffleDown", "subgroupShuffleDown($0,$1)", 0},
    {"subgroup QuadBroadcast", "quadBroadcast($0,$1)", 0},
    {"subgroup QuadSwap 0", "quadSwapX($0)", 0},
    {"subgroup QuadSwap 1", "quadSwapY($0)", 0},
    {"subgroup QuadSwap 2", "quadSwapDiagonal($0)", 0},
    {"subgroup IAdd Reduce", "subgroupAdd($0)", 0},
    {"subgroup FAdd Reduce", "subgroupAdd($0)", 0},
    {"subgroup IMul Reduce", "subgroupMul($0)", 0},
    {"subgroup FMul Reduce", "subgroupMul($0)", 0},
    {"subgroup UMin Reduce", "subgroupMin($0)", 'u'},
    {"subgroup SMin Reduce", "subgroupMin($0)", 'i'},
    {"subgroup FMin Reduce", "subgroupMin($0)", 0},
    {"subgroup UMax Reduce", "subgroupMax($0)", 'u'},
    {"subgroup SMax Reduce", "subgroupMax($0)", 'i'},
    {"subgroup FMax Reduce", "subgroupMax($0)", 0},
    {"subgroup BitwiseAnd Reduce", "subgroupAnd($0)", 0},
    {"subgroup BitwiseOr Reduce", "subgroupOr($0)", 0},
    {"subgroup BitwiseXor Reduce", "subgroupXor($0)", 0},
    {"subgroup LogicalXor Reduce", "(subgroupXor(u32($0))!=0u)", 0},
    {"subgroup IAdd InclusiveScan", "subgroupInclusiveAdd($0)", 0},
    {"subgroup FAdd InclusiveScan", "subgroupInclusiveAdd($0)", 0},
    {"subgroup IAdd ExclusiveScan", "subgroupExclusiveAdd($0)", 0},
    {"subgroup FAdd ExclusiveScan", "subgroupExclusiveAdd($0)", 0},
    {"subgroup IMul InclusiveScan", "subgroupInclusiveMul($0)", 0},
    {"subgroup FMul InclusiveScan", "subgroupInclusiveMul($0)", 0},
    {"subgroup IMul ExclusiveScan", "subgroupExclusiveMul($0)", 0},
    {"subgroup FMul ExclusiveScan", "subgroupExclusiveMul($0)", 0},

    /* WGSL has the ballot alone, and leaves the arithmetic on it to its users. */
    {"subgroup Ballot", "subgroupBallot($0)", 0},
    {"subgroup BallotBitCount Reduce", "dot(countOneBits($0&lanes_below($N)),vec4(1u))", 0},
    {"subgroup BallotBitCount InclusiveScan", "dot(countOneBits($0&lanes_below($L+1u)),vec4(1u))",
     0},
    {"subgroup BallotBitCount ExclusiveScan", "dot(countOneBits($0&lanes_below($L)),vec4(1u))", 0},
    {"subgroup BallotBitExtract", "((($0[$1/32u]>>($1%32u))&1u)!=0u)", 0},
    {"subgroup InverseBallot", "((($0[$L/32u]>>($L%32u))&1u)!=0u)", 0},
    {"subgroup BallotFindLSB", "lowest_lane($0&lanes_below($N))", 0},
    {"subgroup BallotFindMSB", "highest_lane($0&lanes_below($N))", 0},
    {"SubgroupLtMask", "lanes_below($L)", 0},
    {"SubgroupLeMask", "lanes_below($L+1u)", 0},
    {"SubgroupEqMask", "(lanes_below($L+1u)^lanes_below($L))", 0},
    {"SubgroupGeMask", "(lanes_below($N)^lanes_below($L))", 0},
    {"SubgroupGtMask", "(lanes_below($N)^lanes_below($L+1u))", 0},
};

static const struct {
    const char *name, *definition;
} helpers[] = {
    {"lanes_below", "(n:u32)->vec4u{let k=vec4(n)-min(vec4(n),vec4(0u,32u,64u,96u));"
                    "return select((vec4(1u)<<(k&vec4(31u)))-vec4(1u),vec4(~0u),k>=vec4(32u));}"},
    {"lowest_lane", "(b:vec4u)->u32{let k=firstTrailingBit(b)|vec4(0u,32u,64u,96u);"
                    "return min(min(k.x,k.y),min(k.z,k.w));}"},
    {"highest_lane", "(b:vec4u)->u32{let k=vec4i(firstLeadingBit(b)|vec4(0u,32u,64u,96u));"
                     "return u32(max(max(k.x,k.y),max(k.z,k.w)));}"},
};

static const char *operand_text(const struct operation *operation, size_t index)
{
    return operation->text_of(operation->context,
                              operand(operation->node, operation->first + index));
}

static const char *placeholder_text(const struct operation *operation, char key, char reads_as)
{
    if (key == 'T')
        return type_text(type_of(operation->node));
    if (key == 'L' || key == 'N')
        return builtin_text(key == 'L' ? "SubgroupLocalInvocationId" : "SubgroupSize",
                            operation->builtins);
    const size_t index = (size_t)(key - '0');
    return with_signedness(operand_text(operation, index),
                           type_of(operand(operation->node, operation->first + index)), reads_as);
}

static const char *fill_in(const struct operation *operation, const struct form *form)
{
    for (size_t i = 0; i < ARRAY_LENGTH(helpers); i++)
        if (strstr(form->pattern, helpers[i].name))
            declare(format("fn %s%s", helpers[i].name, helpers[i].definition));
    char result_as = 0, reads_as = form->reads_as;
    if (reads_as)
        result_as = signedness(type_of(operation->node));
    if (reads_as == 'r')
        reads_as = result_as;

    const char *text = "";
    for (const char *at = form->pattern; *at; at++) {
        if (*at == '$')
            text = format("%s%s", text, placeholder_text(operation, *++at, reads_as));
        else
            text = format("%s%c", text, *at);
    }
    if (result_as == reads_as || !result_as)
        return text;
    return format("%s(%s)", type_text(type_of(operation->node)), text);
}

static const char *construction_text(const struct operation *operation)
{
    const char *parts = "";
    for (size_t i = 0; operation->first + i < operation->node->word_count; i++)
        parts = format("%s%s%s", parts, i ? "," : "", operand_text(operation, i));
    return format("%s(%s)", type_text(type_of(operation->node)), parts);
}

static const char *extraction_text(const struct operation *operation)
{
    const struct node *node = operation->node, *whole = operand(node, operation->first);
    /* naga takes no array's length from a part of a constant. */
    if (is(whole, "SpecConstantComposite") && node->word_count == operation->first + 2)
        return constant_text(operand(whole, 1 + number(node, operation->first + 1)));
    const struct node *type = type_of(whole);
    const char *text = operand_text(operation, 0);
    for (size_t i = operation->first + 1; i < node->word_count; i++) {
        text = is(type, "TypeStruct") ? format("%s.%s", text, member_text(type, number(node, i)))
                                      : format("%s[%u]", text, number(node, i));
        type = part_type(type, number(node, i));
    }
    return text;
}

static const char *swizzle_text(const struct operation *operation)
{
    const struct node *node = operation->node;
    const char *text = format("%s.", operand_text(operation, 0));
    for (size_t i = operation->first + 2; i < node->word_count; i++) {
        if (number(node, i) >= number(type_of(operand(node, operation->first)), 1))
            refuse("the translator cannot shuffle two vectors together");
        text = format("%s%c", text, "xyzw"[number(node, i) % 4]);
    }
    return text;
}

/* Moves the words that pick among operations from the operands into the name. */
static struct operation with_full_name(struct operation operation)
{
    static const char subgroup[] = "GroupNonUniform";
    const struct node *node = operation.node;
    if (equal(operation.op, "ExtInst")) {
        operation.op = word(node, operation.first + 1);
        operation.first += 2;
    } else if (starts_with(operation.op, subgroup)) {
        needs.subgroups = true;
        operation.op = format("subgroup %s", operation.op + strlen(subgroup));
        operation.first++; /* Vulkan allows no scope here but the subgroup. */
        if (operation.first < node->word_count && word(node, operation.first)[0] != '%')
            operation.op = format("%s %s", operation.op, word(node, operation.first++));
        if (is(node, "GroupNonUniformQuadSwap"))
            operation.op = format("%s %u", operation.op, constant_of(operand(node, 3)));
    }
    return operation;
}

const char *operation_text(const struct operation *operation)
{
    if (equal(operation->op, "CompositeConstruct"))
        return construction_text(operation);
    if (equal(operation->op, "CompositeExtract"))
        return extraction_text(operation);
    if (equal(operation->op, "VectorShuffle"))
        return swizzle_text(operation);
    const struct operation named = with_full_name(*operation);
    /* naga cannot evaluate bitcast() on constants, and between integers a conversion is one. */
    if (equal(named.op, "Bitcast") && signedness(type_of(named.node)) &&
        signedness(type_of(operand(named.node, named.first))))
        return fill_in(&named, &(struct form){.pattern = "$T($0)"});
    for (size_t i = 0; i < ARRAY_LENGTH(forms); i++)
        if (equal(forms[i].op, named.op))
            return fill_in(&named, &forms[i]);
    /* These come of 8-bit integers, and of dot products that saturate or mix signs. */
    const bool is_beyond_wgsl =
        starts_with(named.op, "subgroup") || equal(named.op, "SConvert") || strstr(named.op, "Dot");
    refuse(is_beyond_wgsl ? "WGSL has no %s" : "the translator has no form for %s", named.op);
}
