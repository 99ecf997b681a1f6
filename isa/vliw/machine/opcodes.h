// TeraScale's ALU operations: the one table that the selector, the packer, the printer, the reader,
// the checker and the emulator share.
#pragma once

#include "gpus/gpus.h"

// Where in a bundle an operation may sit.
typedef enum {
    SLOTS_ABSENT, // the architecture lacks it
    SLOTS_ANY,
    SLOTS_VECTOR, // one of x, y, z, w
    SLOTS_X,
    SLOTS_T,
    SLOTS_PAIR,  // x and y, or z and w
    SLOTS_THREE, // x, y and z, and w too if the result is to land there
    SLOTS_FOUR,  // x, y, z and w
} VliwSlots;

typedef enum {
    OP_FLOAT_IN = 1 << 0,  // takes neg, and abs unless it has three sources
    OP_FLOAT_OUT = 1 << 1, // takes clamp, and an output scale unless it has three sources
    OP_FLOAT = OP_FLOAT_IN | OP_FLOAT_OUT,
    OP_COMMUTES = 1 << 2, // its first two sources
    OP_PREDICATE = 1 << 3,
    OP_KILL = 1 << 4,
    OP_LDS = 1 << 5,     // no destination and no modifiers; addresses in bytes
    OP_RETURNS = 1 << 6, // pushes on queue A, and LDS_READ2_RET on B too
    OP_DOUBLE = 1 << 7,
    OP_ALONE = 1 << 8,   // shares its bundle with nothing
    OP_CHAINED = 1 << 9, // also reads a neighbouring slot of its bundle; in AMD's listings only
} VliwOpFlag;

// An operation on doubles reads the low words in its last slot and the high words in the others;
// neg and abs go on the high words. x and z yield the result's low word, y and w its high word. A
// 32-bit operand or result is in the first slot. RCP_64, RSQ_64 and SQRT_64 read (high, low) as two
// sources and are good to a high word, which t yields on VLIW5.
//
// X(id, listing name, sources, slots on VLIW5, slots on VLIW4, flags)
#define VLIW_OPCODES(X)                                                                            \
    X(NOP, "NOP", 0, ANY, ANY, 0)                                                                  \
    X(MOV, "MOV", 1, ANY, ANY, OP_FLOAT)                                                           \
    X(FRACT, "FRACT", 1, ANY, ANY, OP_FLOAT)                                                       \
    X(TRUNC, "TRUNC", 1, ANY, ANY, OP_FLOAT)                                                       \
    X(CEIL, "CEIL", 1, ANY, ANY, OP_FLOAT)                                                         \
    X(FLOOR, "FLOOR", 1, ANY, ANY, OP_FLOAT)                                                       \
    X(RNDNE, "RNDNE", 1, ANY, ANY, OP_FLOAT)                                                       \
    X(ADD, "ADD", 2, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                             \
    X(MUL, "MUL", 2, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                             \
    X(MUL_IEEE, "MUL_e", 2, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                      \
    X(MIN_DX10, "MIN_DX10", 2, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                   \
    X(MAX_DX10, "MAX_DX10", 2, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                   \
    X(SETE, "SETE", 2, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                           \
    X(SETNE, "SETNE", 2, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                         \
    X(MIN, "MIN", 2, ANY, ANY, OP_FLOAT)                                                           \
    X(MAX, "MAX", 2, ANY, ANY, OP_FLOAT)                                                           \
    X(SETGT, "SETGT", 2, ANY, ANY, OP_FLOAT)                                                       \
    X(SETGE, "SETGE", 2, ANY, ANY, OP_FLOAT)                                                       \
    X(MULADD, "MULADD", 3, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                       \
    X(MULADD_IEEE, "MULADD_e", 3, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                \
    X(MULADD_M2, "MULADD_M2", 3, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                 \
    X(MULADD_M4, "MULADD_M4", 3, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                 \
    X(MULADD_D2, "MULADD_D2", 3, ANY, ANY, OP_FLOAT | OP_COMMUTES)                                 \
    X(FMA, "FMA", 3, VECTOR, ANY, OP_FLOAT | OP_COMMUTES)                                          \
    X(SETE_DX10, "SETE_DX10", 2, ANY, ANY, OP_FLOAT_IN | OP_COMMUTES)                              \
    X(SETNE_DX10, "SETNE_DX10", 2, ANY, ANY, OP_FLOAT_IN | OP_COMMUTES)                            \
    X(SETGT_DX10, "SETGT_DX10", 2, ANY, ANY, OP_FLOAT_IN)                                          \
    X(SETGE_DX10, "SETGE_DX10", 2, ANY, ANY, OP_FLOAT_IN)                                          \
    X(CNDE, "CNDE", 3, ANY, ANY, OP_FLOAT)                                                         \
    X(CNDGT, "CNDGT", 3, ANY, ANY, OP_FLOAT)                                                       \
    X(CNDGE, "CNDGE", 3, ANY, ANY, OP_FLOAT)                                                       \
    X(CNDE_INT, "CNDE_INT", 3, ANY, ANY, 0)                                                        \
    X(CNDGT_INT, "CNDGT_INT", 3, ANY, ANY, 0)                                                      \
    X(CNDGE_INT, "CNDGE_INT", 3, ANY, ANY, 0)                                                      \
    X(NOT_INT, "NOT_INT", 1, ANY, ANY, 0)                                                          \
    X(BFREV_INT, "BFREV_INT", 1, ANY, ANY, 0)                                                      \
    X(ADD_INT, "ADD_INT", 2, ANY, ANY, OP_COMMUTES)                                                \
    X(AND_INT, "AND_INT", 2, ANY, ANY, OP_COMMUTES)                                                \
    X(OR_INT, "OR_INT", 2, ANY, ANY, OP_COMMUTES)                                                  \
    X(XOR_INT, "XOR_INT", 2, ANY, ANY, OP_COMMUTES)                                                \
    X(MIN_INT, "MIN_INT", 2, ANY, ANY, OP_COMMUTES)                                                \
    X(MAX_INT, "MAX_INT", 2, ANY, ANY, OP_COMMUTES)                                                \
    X(MIN_UINT, "MIN_UINT", 2, ANY, ANY, OP_COMMUTES)                                              \
    X(MAX_UINT, "MAX_UINT", 2, ANY, ANY, OP_COMMUTES)                                              \
    X(ADDC_UINT, "ADDC_UINT", 2, ANY, ANY, OP_COMMUTES)                                            \
    X(SETE_INT, "SETE_INT", 2, ANY, ANY, OP_COMMUTES)                                              \
    X(SETNE_INT, "SETNE_INT", 2, ANY, ANY, OP_COMMUTES)                                            \
    X(SUB_INT, "SUB_INT", 2, ANY, ANY, 0)                                                          \
    X(SUBB_UINT, "SUBB_UINT", 2, ANY, ANY, 0)                                                      \
    X(LSHL, "LSHL", 2, ANY, ANY, 0)                                                                \
    X(LSHR, "LSHR", 2, ANY, ANY, 0)                                                                \
    X(ASHR, "ASHR", 2, ANY, ANY, 0)                                                                \
    X(SETGT_INT, "SETGT_INT", 2, ANY, ANY, 0)                                                      \
    X(SETGE_INT, "SETGE_INT", 2, ANY, ANY, 0)                                                      \
    X(SETGT_UINT, "SETGT_UINT", 2, ANY, ANY, 0)                                                    \
    X(SETGE_UINT, "SETGE_UINT", 2, ANY, ANY, 0)                                                    \
    X(PREDE, "PREDE", 2, ANY, ANY, OP_FLOAT_IN | OP_PREDICATE)                                     \
    X(PREDNE, "PREDNE", 2, ANY, ANY, OP_FLOAT_IN | OP_PREDICATE)                                   \
    X(PREDGT, "PREDGT", 2, ANY, ANY, OP_FLOAT_IN | OP_PREDICATE)                                   \
    X(PREDGE, "PREDGE", 2, ANY, ANY, OP_FLOAT_IN | OP_PREDICATE)                                   \
    X(PREDE_INT, "PREDE_INT", 2, ANY, ANY, OP_PREDICATE)                                           \
    X(PREDNE_INT, "PREDNE_INT", 2, ANY, ANY, OP_PREDICATE)                                         \
    X(PREDGT_INT, "PREDGT_INT", 2, ANY, ANY, OP_PREDICATE)                                         \
    X(PREDGE_INT, "PREDGE_INT", 2, ANY, ANY, OP_PREDICATE)                                         \
    X(PREDGT_UINT, "PREDGT_UINT", 2, ANY, ANY, OP_PREDICATE)                                       \
    X(PREDGE_UINT, "PREDGE_UINT", 2, ANY, ANY, OP_PREDICATE)                                       \
    X(KILLE, "KILLE", 2, ANY, ANY, OP_FLOAT_IN | OP_KILL)                                          \
    X(KILLNE, "KILLNE", 2, ANY, ANY, OP_FLOAT_IN | OP_KILL)                                        \
    X(KILLGT, "KILLGT", 2, ANY, ANY, OP_FLOAT_IN | OP_KILL)                                        \
    X(KILLGE, "KILLGE", 2, ANY, ANY, OP_FLOAT_IN | OP_KILL)                                        \
    X(KILLE_INT, "KILLE_INT", 2, ANY, ANY, OP_KILL)                                                \
    X(KILLNE_INT, "KILLNE_INT", 2, ANY, ANY, OP_KILL)                                              \
    X(KILLGT_INT, "KILLGT_INT", 2, ANY, ANY, OP_KILL)                                              \
    X(KILLGE_INT, "KILLGE_INT", 2, ANY, ANY, OP_KILL)                                              \
    X(KILLGT_UINT, "KILLGT_UINT", 2, ANY, ANY, OP_KILL)                                            \
    X(KILLGE_UINT, "KILLGE_UINT", 2, ANY, ANY, OP_KILL)                                            \
    X(BCNT_INT, "BCNT_INT", 1, VECTOR, ANY, 0)                                                     \
    X(FFBH_INT, "FFBH_INT", 1, VECTOR, ANY, 0)                                                     \
    X(FFBH_UINT, "FFBH_UINT", 1, VECTOR, ANY, 0)                                                   \
    X(FFBL_INT, "FFBL_INT", 1, VECTOR, ANY, 0)                                                     \
    X(MOVA_INT, "MOVA_INT", 1, VECTOR, ANY, 0)                                                     \
    X(BFM_INT, "BFM_INT", 2, VECTOR, ANY, 0)                                                       \
    X(BFE_INT, "BFE_INT", 3, VECTOR, ANY, 0)                                                       \
    X(BFE_UINT, "BFE_UINT", 3, VECTOR, ANY, 0)                                                     \
    X(BFI_INT, "BFI_INT", 3, VECTOR, ANY, 0)                                                       \
    X(BIT_ALIGN_INT, "BIT_ALIGN_INT", 3, VECTOR, ANY, 0)                                           \
    X(BYTE_ALIGN_INT, "BYTE_ALIGN_INT", 3, VECTOR, ANY, 0)                                         \
    X(SAD_ACCUM_UINT, "SAD_ACCUM_UINT", 3, VECTOR, ANY, 0)                                         \
    X(SAD_ACCUM_HI_UINT, "SAD_ACCUM_HI_UINT", 3, VECTOR, ANY, 0)                                   \
    X(LERP_UINT, "LERP_UINT", 3, VECTOR, ANY, 0)                                                   \
    X(MUL_UINT24, "MUL_UINT24", 2, VECTOR, ANY, OP_COMMUTES)                                       \
    X(MULHI_UINT24, "MULHI_UINT24", 2, VECTOR, ANY, OP_COMMUTES)                                   \
    X(MULADD_UINT24, "MULADD_UINT24", 3, VECTOR, ANY, OP_COMMUTES)                                 \
    X(MUL_INT24, "MUL_INT24", 2, ABSENT, ANY, OP_COMMUTES)                                         \
    X(MULHI_INT24, "MULHI_INT24", 2, ABSENT, ANY, OP_COMMUTES)                                     \
    X(MULADD_INT24, "MULADD_INT24", 3, ABSENT, ANY, OP_COMMUTES)                                   \
    X(F_TO_I, "F_TO_I", 1, ANY, ANY, OP_FLOAT_IN)                                                  \
    X(F_TO_I_FLOOR, "F_TO_I_FLOOR", 1, VECTOR, ANY, OP_FLOAT_IN)                                   \
    X(F_TO_I_RPI, "F_TO_I_RPI", 1, VECTOR, ANY, OP_FLOAT_IN)                                       \
    X(F32_TO_F16, "F32_TO_F16", 1, VECTOR, ANY, OP_FLOAT_IN)                                       \
    X(F16_TO_F32, "F16_TO_F32", 1, VECTOR, ANY, OP_FLOAT_OUT)                                      \
    X(UBYTE0_FLT, "UBYTE0_FLT", 1, VECTOR, ANY, OP_FLOAT_OUT)                                      \
    X(UBYTE1_FLT, "UBYTE1_FLT", 1, VECTOR, ANY, OP_FLOAT_OUT)                                      \
    X(UBYTE2_FLT, "UBYTE2_FLT", 1, VECTOR, ANY, OP_FLOAT_OUT)                                      \
    X(UBYTE3_FLT, "UBYTE3_FLT", 1, VECTOR, ANY, OP_FLOAT_OUT)                                      \
    X(I_TO_F, "I_TO_F", 1, T, ANY, OP_FLOAT_OUT)                                                   \
    X(U_TO_F, "U_TO_F", 1, T, ANY, OP_FLOAT_OUT)                                                   \
    X(F_TO_U, "F_TO_U", 1, T, ANY, OP_FLOAT_IN)                                                    \
    X(EXP_IEEE, "EXP_e", 1, T, THREE, OP_FLOAT)                                                    \
    X(LOG_IEEE, "LOG_e", 1, T, THREE, OP_FLOAT)                                                    \
    X(LOG_CLAMPED, "LOG_sat", 1, T, THREE, OP_FLOAT)                                               \
    X(RCP_IEEE, "RCP_e", 1, T, THREE, OP_FLOAT)                                                    \
    X(RCP_CLAMPED, "RCP_sat", 1, T, THREE, OP_FLOAT)                                               \
    X(RCP_FF, "RCP_FF", 1, T, THREE, OP_FLOAT)                                                     \
    X(RSQ_IEEE, "RSQ_e", 1, T, THREE, OP_FLOAT)                                                    \
    X(RSQ_CLAMPED, "RSQ_sat", 1, T, THREE, OP_FLOAT)                                               \
    X(RSQ_FF, "RSQ_FF", 1, T, THREE, OP_FLOAT)                                                     \
    X(SQRT_IEEE, "SQRT_e", 1, T, THREE, OP_FLOAT)                                                  \
    X(SIN, "SIN", 1, T, THREE, OP_FLOAT)                                                           \
    X(COS, "COS", 1, T, THREE, OP_FLOAT)                                                           \
    X(MULLO_INT, "MULLO_INT", 2, T, FOUR, OP_COMMUTES)                                             \
    X(MULLO_UINT, "MULLO_UINT", 2, T, FOUR, OP_COMMUTES)                                           \
    X(MULHI_INT, "MULHI_INT", 2, T, FOUR, OP_COMMUTES)                                             \
    X(MULHI_UINT, "MULHI_UINT", 2, T, FOUR, OP_COMMUTES)                                           \
    X(RCP_INT, "RCP_INT", 1, T, ABSENT, 0)                                                         \
    X(RCP_UINT, "RCP_UINT", 1, T, ABSENT, 0)                                                       \
    X(DOT4, "DOT4", 2, FOUR, FOUR, OP_FLOAT)                                                       \
    X(DOT4_IEEE, "DOT4_e", 2, FOUR, FOUR, OP_FLOAT)                                                \
    X(CUBE, "CUBE", 2, FOUR, FOUR, OP_FLOAT)                                                       \
    X(MAX4, "MAX4", 1, FOUR, FOUR, OP_FLOAT)                                                       \
    X(DOT, "DOT", 2, VECTOR, ANY, OP_FLOAT | OP_CHAINED)                                           \
    X(DOT_IEEE, "DOT_e", 2, VECTOR, ANY, OP_FLOAT | OP_CHAINED)                                    \
    X(ADD_PREV, "ADD_PREV", 1, VECTOR, ANY, OP_FLOAT | OP_CHAINED)                                 \
    X(MUL_PREV, "MUL_PREV", 1, VECTOR, ANY, OP_FLOAT | OP_CHAINED)                                 \
    X(MUL_IEEE_PREV, "MUL_IEEE_PREV", 1, VECTOR, ANY, OP_FLOAT | OP_CHAINED)                       \
    X(MULADD_PREV, "MULADD_PREV", 2, VECTOR, ANY, OP_FLOAT | OP_CHAINED)                           \
    X(MULADD_IEEE_PREV, "MULADD_IEEE_PREV", 2, VECTOR, ANY, OP_FLOAT | OP_CHAINED)                 \
    X(INTERP_XY, "INTERP_XY", 2, FOUR, FOUR, 0)                                                    \
    X(INTERP_ZW, "INTERP_ZW", 2, FOUR, FOUR, 0)                                                    \
    X(INTERP_X, "INTERP_X", 2, PAIR, PAIR, 0)                                                      \
    X(INTERP_Z, "INTERP_Z", 2, PAIR, PAIR, 0)                                                      \
    X(INTERP_LOAD_P0, "INTERP_LOAD_P0", 1, VECTOR, ANY, 0)                                         \
    X(ADD_64, "ADD_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                    \
    X(MIN_64, "MIN_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                    \
    X(MAX_64, "MAX_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                    \
    X(SETE_64, "SETE_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                  \
    X(SETNE_64, "SETNE_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                \
    X(SETGT_64, "SETGT_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                \
    X(SETGE_64, "SETGE_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                \
    X(LDEXP_64, "LDEXP_64", 2, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                \
    X(FRACT_64, "FRACT_64", 1, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                                \
    X(F32_TO_F64, "F32_TO_F64", 1, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                            \
    X(F64_TO_F32, "F64_TO_F32", 1, PAIR, PAIR, OP_DOUBLE | OP_FLOAT_IN)                            \
    X(MUL_64, "MUL_64", 2, FOUR, FOUR, OP_DOUBLE | OP_FLOAT_IN)                                    \
    X(FMA_64, "FMA_64", 3, FOUR, FOUR, OP_DOUBLE | OP_FLOAT_IN)                                    \
    X(RCP_64, "RCP_64", 2, T, THREE, OP_DOUBLE | OP_FLOAT_IN)                                      \
    X(RSQ_64, "RSQ_64", 2, T, THREE, OP_DOUBLE | OP_FLOAT_IN)                                      \
    X(SQRT_64, "SQRT_64", 2, T, THREE, OP_DOUBLE | OP_FLOAT_IN)                                    \
    X(GROUP_BARRIER, "GROUP_BARRIER", 0, X, X, OP_ALONE)                                           \
    X(LDS_READ_RET, "LDS_READ_RET", 1, X, X, OP_LDS | OP_RETURNS)                                  \
    X(LDS_BYTE_READ_RET, "LDS_BYTE_READ_RET", 1, X, X, OP_LDS | OP_RETURNS)                        \
    X(LDS_UBYTE_READ_RET, "LDS_UBYTE_READ_RET", 1, X, X, OP_LDS | OP_RETURNS)                      \
    X(LDS_SHORT_READ_RET, "LDS_SHORT_READ_RET", 1, X, X, OP_LDS | OP_RETURNS)                      \
    X(LDS_USHORT_READ_RET, "LDS_USHORT_READ_RET", 1, X, X, OP_LDS | OP_RETURNS)                    \
    X(LDS_READ2_RET, "LDS_READ2_RET", 2, X, X, OP_LDS | OP_RETURNS)                                \
    X(LDS_WRITE, "LDS_WRITE", 2, X, X, OP_LDS)                                                     \
    X(LDS_BYTE_WRITE, "LDS_BYTE_WRITE", 2, X, X, OP_LDS)                                           \
    X(LDS_SHORT_WRITE, "LDS_SHORT_WRITE", 2, X, X, OP_LDS)                                         \
    X(LDS_WRITE_REL, "LDS_WRITE_REL", 3, X, X, OP_LDS)                                             \
    X(LDS_ADD, "LDS_ADD", 2, X, X, OP_LDS)                                                         \
    X(LDS_SUB, "LDS_SUB", 2, X, X, OP_LDS)                                                         \
    X(LDS_MIN_INT, "LDS_MIN_INT", 2, X, X, OP_LDS)                                                 \
    X(LDS_MIN_UINT, "LDS_MIN_UINT", 2, X, X, OP_LDS)                                               \
    X(LDS_MAX_INT, "LDS_MAX_INT", 2, X, X, OP_LDS)                                                 \
    X(LDS_MAX_UINT, "LDS_MAX_UINT", 2, X, X, OP_LDS)                                               \
    X(LDS_AND, "LDS_AND", 2, X, X, OP_LDS)                                                         \
    X(LDS_OR, "LDS_OR", 2, X, X, OP_LDS)                                                           \
    X(LDS_XOR, "LDS_XOR", 2, X, X, OP_LDS)                                                         \
    X(LDS_ADD_RET, "LDS_ADD_RET", 2, X, X, OP_LDS | OP_RETURNS)                                    \
    X(LDS_SUB_RET, "LDS_SUB_RET", 2, X, X, OP_LDS | OP_RETURNS)                                    \
    X(LDS_MIN_INT_RET, "LDS_MIN_INT_RET", 2, X, X, OP_LDS | OP_RETURNS)                            \
    X(LDS_MIN_UINT_RET, "LDS_MIN_UINT_RET", 2, X, X, OP_LDS | OP_RETURNS)                          \
    X(LDS_MAX_INT_RET, "LDS_MAX_INT_RET", 2, X, X, OP_LDS | OP_RETURNS)                            \
    X(LDS_MAX_UINT_RET, "LDS_MAX_UINT_RET", 2, X, X, OP_LDS | OP_RETURNS)                          \
    X(LDS_AND_RET, "LDS_AND_RET", 2, X, X, OP_LDS | OP_RETURNS)                                    \
    X(LDS_OR_RET, "LDS_OR_RET", 2, X, X, OP_LDS | OP_RETURNS)                                      \
    X(LDS_XOR_RET, "LDS_XOR_RET", 2, X, X, OP_LDS | OP_RETURNS)                                    \
    X(LDS_XCHG_RET, "LDS_XCHG_RET", 2, X, X, OP_LDS | OP_RETURNS)                                  \
    X(LDS_CMP_XCHG_RET, "LDS_CMP_XCHG_RET", 3, X, X, OP_LDS | OP_RETURNS)

typedef enum {
#define X(id, name, sources, vliw5, vliw4, flags) VLIW_##id,
    VLIW_OPCODES(X)
#undef X
        VLIW_OPCODE_COUNT
} VliwOpcode;

typedef struct {
    const char *name;
    int source_count;
    VliwSlots vliw5_slots, vliw4_slots;
    unsigned flags;
} VliwOpInfo;

const VliwOpInfo *vliw_op_info(VliwOpcode opcode);

// SLOTS_ABSENT also where the architecture has the operation and this chip doesn't.
VliwSlots vliw_op_slots(VliwOpcode opcode, const Target *target);
