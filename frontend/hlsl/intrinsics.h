// The functions and methods that HLSL has built in: one row for each overload, with its signature,
// which the checker reads, and its lowering, which the generator does.
//
// A signature is the result and then the parameters, as in "T: T T ?&uint1".
//
//   T            the arguments' common type, within the row's domain
//   uint         that scalar in the arguments' common shape; so for any scalar's name
//   T3, uint1    a vector of that length; 1 is a scalar
//   E, E4        the element of the method's object, and four of its scalars
//   X            the template argument, else the argument's own type, else uint
//   sampler2D    that type, and so for Direct3D 9's other samplers
//   &, @, ?      before a word: an out parameter, the place of an atomic operation, optional
//
// The other words, such as `at` and `offset`, are what a resource's methods take: `resource_words`
// in check/signatures.c gives each its type and its role.
#pragma once

#include "frontend/hlsl/tree.h"

// What T may be. Arguments of another kind are converted.
typedef enum {
    HLSL_ANYTHING,
    HLSL_NUMBERS, // not bools
    HLSL_INTEGERS,
    HLSL_FLOATS,
    HLSL_SINGLES, // floats, but not doubles
    HLSL_16_BITS,
    HLSL_32_BITS,
    HLSL_WORDS,      // integers of 32 bits
    HLSL_ONLY_LONGS, // of 64; with anything else the row doesn't fit
} HlslDomain;

typedef enum {
    HLSL_LOWER_BODY,      // it is written in HLSL, with the parameters a, b, c and so on
    HLSL_LOWER_LACKING,   // `body` names the feature
    HLSL_LOWER_CORE,      // for each component, an instruction of SPIR-V
    HLSL_LOWER_GLSL,      // likewise, of GLSL.std.450
    HLSL_LOWER_GEOMETRIC, // one of GLSL.std.450 for the whole vectors
    HLSL_LOWER_BITS,      // the operands' bits as the result's type
    HLSL_LOWER_HALF,      // between a float and a half's bits
    HLSL_LOWER_FOLD,      // an operator across the components
    HLSL_LOWER_SELECT,
    HLSL_LOWER_NON_UNIFORM,
    HLSL_LOWER_PRODUCT,
    HLSL_LOWER_TRANSPOSE,
    HLSL_LOWER_BARRIER, // from here on, a call depends on more than its operands
    HLSL_LOWER_DERIVATIVE,
    HLSL_LOWER_BUILTIN,
    HLSL_LOWER_WAVE,
    HLSL_LOWER_SCAN,
    HLSL_LOWER_ATOMIC,
    HLSL_LOWER_SAMPLE,
    HLSL_LOWER_GATHER,
    HLSL_LOWER_LEVEL,
    HLSL_LOWER_FETCH,
    HLSL_LOWER_SIZE,
    HLSL_LOWER_COUNTER,
    HLSL_LOWER_RAW_LOAD,
    HLSL_LOWER_RAW_STORE,
} HlslLowering;

// An instruction for each kind of number.
typedef struct {
    uint32_t on_floats, on_signed, on_unsigned;
} HlslOpcodes;

struct HlslIntrinsic {
    const char *name;
    const char *signature; // NULL if the checker works it out
    HlslDomain domain;
    HlslLowering lowering;
    HlslOpcodes opcodes;
    int detail; // whatever else the lowering wants
    const char *body;
    unsigned owners; // of a method: HlslResourceKind bits
};

// The rows end with one that has no name.
const HlslIntrinsic *hlsl_intrinsics(void);

static inline uint32_t hlsl_opcode_for(HlslOpcodes opcodes, HlslScalar scalar) {
    return hlsl_is_float(scalar)    ? opcodes.on_floats
           : hlsl_is_signed(scalar) ? opcodes.on_signed
                                    : opcodes.on_unsigned;
}
