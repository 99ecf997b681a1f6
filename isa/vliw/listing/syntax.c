#include "isa/vliw/listing/syntax.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `linkage` and `name` are parts of a declaration
#define DEFINE_WORDS(linkage, name, ...)                                                           \
    static const char *const name##_table[] = {__VA_ARGS__};                                       \
    linkage const Vocabulary name = {name##_table, COUNT_OF(name##_table)}
// NOLINTEND(bugprone-macro-parentheses)
#define VOCABULARY(name, ...) DEFINE_WORDS(, name, __VA_ARGS__)
#define ALIASES(name, ...) DEFINE_WORDS(static, name, __VA_ARGS__)

// clang-format off
VOCABULARY(vliw_cf_words,
    [CF_ALU] = "ALU",
    [CF_ALU_PUSH_BEFORE] = "ALU_PUSH_BEFORE",
    [CF_ALU_POP_AFTER] = "ALU_POP_AFTER",
    [CF_ALU_POP2_AFTER] = "ALU_POP2_AFTER",
    [CF_ALU_ELSE_AFTER] = "ALU_ELSE_AFTER",
    [CF_ALU_BREAK] = "ALU_BREAK",
    [CF_ALU_CONTINUE] = "ALU_CONTINUE",
    [CF_TEX] = "TEX",
    [CF_JUMP] = "JUMP",
    [CF_ELSE] = "ELSE",
    [CF_PUSH] = "PUSH",
    [CF_POP] = "POP",
    [CF_LOOP_START] = "LOOP_DX10",
    [CF_LOOP_END] = "ENDLOOP",
    [CF_LOOP_BREAK] = "LOOP_BREAK",
    [CF_LOOP_CONTINUE] = "CONTINUE",
    [CF_STORE_RAW] = "MEM_RAT_CACHELESS_STORE_RAW",
    [CF_STORE_MASKED] = "MEM_RAT_MSKOR",
    [CF_STORE_TYPED] = "MEM_RAT_STORE_TYPED",
    [CF_ATOMIC] = "MEM_RAT_ATOMIC",
    [CF_WRITE_SCRATCH] = "MEM_SCRATCH_WRITE",
    [CF_WAIT_ACK] = "WAIT_ACK",
    [CF_SET_INDEX] = "SET_CF_IDX0",
    [CF_EXPORT] = "EXP",
    [CF_CALL_FS] = "CALL_FS",
    [CF_NOP] = "NOP",
    [CF_END] = "END");

#define FETCH_NAME(name) #name,
VOCABULARY(vliw_fetch_words, VLIW_FETCH_OPCODES(FETCH_NAME));

VOCABULARY(vliw_atomic_words,
    [ATOMIC_EXCHANGE] = "XCHG", [ATOMIC_COMPARE_EXCHANGE] = "CMPXCHG_INT",
    [ATOMIC_ADD] = "ADD", [ATOMIC_SUBTRACT] = "SUB",
    [ATOMIC_MIN_SIGNED] = "MIN_INT", [ATOMIC_MIN_UNSIGNED] = "MIN_UINT",
    [ATOMIC_MAX_SIGNED] = "MAX_INT", [ATOMIC_MAX_UNSIGNED] = "MAX_UINT",
    [ATOMIC_AND] = "AND", [ATOMIC_OR] = "OR", [ATOMIC_XOR] = "XOR");

VOCABULARY(vliw_scale_words,
    [SCALE_NONE] = "", [SCALE_TIMES_2] = "*2", [SCALE_TIMES_4] = "*4", [SCALE_HALF] = "/2");

VOCABULARY(vliw_export_words,
    [OUTPUT_COLOUR] = "PIX", [OUTPUT_DEPTH] = "PIX", [OUTPUT_POSITION] = "POS",
    [OUTPUT_VARYING] = "PARAM");

VOCABULARY(vliw_output_words,
    [OUTPUT_COLOUR] = "colour", [OUTPUT_DEPTH] = "depth", [OUTPUT_POSITION] = "position",
    [OUTPUT_VARYING] = "varying");

VOCABULARY(vliw_stage_words,
    [STAGE_UNKNOWN] = "compute", [STAGE_COMPUTE] = "compute", [STAGE_PIXEL] = "pixel",
    [STAGE_VERTEX] = "vertex");

VOCABULARY(vliw_argument_words,
    [ARGUMENT_VALUE] = "value", [ARGUMENT_BUFFER] = "buffer", [ARGUMENT_LOCAL] = "local",
    [ARGUMENT_UNIFORMS] = "uniforms", [ARGUMENT_IMAGE] = "image", [ARGUMENT_SAMPLER] = "sampler");

VOCABULARY(vliw_scalar_words,
    [SCALAR_OPAQUE] = "bytes", [SCALAR_I8] = "char", [SCALAR_U8] = "uchar", [SCALAR_I16] = "short",
    [SCALAR_U16] = "ushort", [SCALAR_I32] = "int", [SCALAR_U32] = "uint", [SCALAR_I64] = "long",
    [SCALAR_U64] = "ulong", [SCALAR_F16] = "half", [SCALAR_F32] = "float", [SCALAR_F64] = "double");

VOCABULARY(vliw_shape_words,
    [SHAPE_1D] = "1d", [SHAPE_2D] = "2d", [SHAPE_3D] = "3d", [SHAPE_CUBE] = "cube",
    [SHAPE_1D_ARRAY] = "1d_array", [SHAPE_2D_ARRAY] = "2d_array", [SHAPE_CUBE_ARRAY] = "cube_array",
    [SHAPE_2D_MULTISAMPLE] = "2d_multisample",
    [SHAPE_2D_MULTISAMPLE_ARRAY] = "2d_multisample_array", [SHAPE_BUFFER] = "buffer");

// The table's identifiers are the manuals' names, but for these.
#define OPCODE_ID(id, ...) #id,
static const char *const opcode_ids[] = {VLIW_OPCODES(OPCODE_ID)};

ALIASES(manual_opcodes,
    [VLIW_LSHL] = "LSHL_INT", [VLIW_LSHR] = "LSHR_INT", [VLIW_ASHR] = "ASHR_INT",
    [VLIW_PREDE] = "PRED_SETE", [VLIW_PREDNE] = "PRED_SETNE", [VLIW_PREDGT] = "PRED_SETGT",
    [VLIW_PREDGE] = "PRED_SETGE", [VLIW_PREDE_INT] = "PRED_SETE_INT",
    [VLIW_PREDNE_INT] = "PRED_SETNE_INT", [VLIW_PREDGT_INT] = "PRED_SETGT_INT",
    [VLIW_PREDGE_INT] = "PRED_SETGE_INT", [VLIW_PREDGT_UINT] = "PRED_SETGT_UINT",
    [VLIW_PREDGE_UINT] = "PRED_SETGE_UINT",
    [VLIW_F_TO_I] = "FLT_TO_INT", [VLIW_F_TO_I_FLOOR] = "FLT_TO_INT_FLOOR",
    [VLIW_F_TO_I_RPI] = "FLT_TO_INT_RPI", [VLIW_F_TO_U] = "FLT_TO_UINT",
    [VLIW_I_TO_F] = "INT_TO_FLT", [VLIW_U_TO_F] = "UINT_TO_FLT",
    [VLIW_F32_TO_F16] = "FLT32_TO_FLT16", [VLIW_F16_TO_F32] = "FLT16_TO_FLT32",
    [VLIW_F32_TO_F64] = "FLT32_TO_FLT64", [VLIW_F64_TO_F32] = "FLT64_TO_FLT32",
    [VLIW_RCP_IEEE] = "RECIP_IEEE", [VLIW_RCP_CLAMPED] = "RECIP_CLAMPED", [VLIW_RCP_FF] = "RECIP_FF",
    [VLIW_RSQ_IEEE] = "RECIPSQRT_IEEE", [VLIW_RSQ_CLAMPED] = "RECIPSQRT_CLAMPED",
    [VLIW_RSQ_FF] = "RECIPSQRT_FF", [VLIW_RCP_INT] = "RECIP_INT", [VLIW_RCP_UINT] = "RECIP_UINT",
    [VLIW_RCP_64] = "RECIP_64", [VLIW_RSQ_64] = "RECIPSQRT_64");

ALIASES(multi2sim_opcodes, [VLIW_NOP] = "NOP_ALU", [VLIW_RSQ_IEEE] = "REQ_e");

ALIASES(other_cf_words,
    [CF_TEX] = "VTX", [CF_LOOP_START] = "LOOP_START_DX10", [CF_LOOP_END] = "LOOP_END",
    [CF_LOOP_BREAK] = "BREAK", [CF_LOOP_CONTINUE] = "LOOP_CONTINUE", [CF_END] = "CF_END");

ALIASES(dropped_words,
    "R600", "R700", "MOVA", "MOVA_FLOOR", "MOVA_GPR_INT", "MULADD_64", "MULADD_64_M2",
    "MULADD_64_M4", "MULADD_64_D2", "MUL_LIT_M2", "MUL_LIT_M4", "MUL_LIT_D2", "MULADD_IEEE_M2",
    "MULADD_IEEE_M4", "MULADD_IEEE_D2", "GET_LERP", "SET_CUBEMAP_INDEX", "FETCH4", "SAMPLE_G_L",
    "SAMPLE_G_LZ", "SAMPLE_C_G_L", "SAMPLE_C_G_LZ", "LOCAL_DS_READ", "LOCAL_DS_WRITE", "VTX_TC",
    "PUSH_ELSE", "POP_JUMP", "POP_PUSH", "POP_PUSH_ELSE");
// clang-format on

int vocabulary_find(const Vocabulary *vocabulary, const char *word) {
    for (int value = vocabulary->count - 1; value >= 0; value--)
        if (vocabulary->names[value] && strcasecmp(vocabulary->names[value], word) == 0)
            return value;
    return -1;
}

int vliw_opcode_find(const char *word) {
    for (int opcode = 0; opcode < VLIW_OPCODE_COUNT; opcode++)
        if (strcasecmp(vliw_op_info(opcode)->name, word) == 0)
            return opcode;
    int opcode = vocabulary_find(&(Vocabulary){opcode_ids, VLIW_OPCODE_COUNT}, word);
    if (opcode < 0)
        opcode = vocabulary_find(&manual_opcodes, word);
    return opcode < 0 ? vocabulary_find(&multi2sim_opcodes, word) : opcode;
}

bool vliw_is_counted_loop(const char *word) {
    return strcasecmp(word, "LOOP_NO_AL") == 0 || strcasecmp(word, "LOOP_START_NO_AL") == 0;
}

bool vliw_is_before_evergreen(const char *word) {
    return vocabulary_find(&dropped_words, word) >= 0 ||
           (toupper((unsigned char)word[0]) == 'C' && word[1] &&
            !word[1 + strspn(word + 1, "0123456789")]);
}

int vliw_cf_find(const char *word) {
    if (vliw_is_counted_loop(word))
        return CF_LOOP_START;
    int kind = vocabulary_find(&vliw_cf_words, word);
    if ((kind >= CF_STORE_RAW && kind <= CF_WRITE_SCRATCH) || kind == CF_EXPORT)
        return -1;
    return kind < 0 ? vocabulary_find(&other_cf_words, word) : kind;
}
