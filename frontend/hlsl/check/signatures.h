// Fits a call's arguments to the signature of an intrinsic, whose words intrinsics.h explains.
#pragma once

#include "frontend/hlsl/check/check.h"
#include "frontend/hlsl/intrinsics.h"

enum { HLSL_MAX_PARAMETERS = 10 };

// What a row's signature comes to, for one call.
typedef struct {
    const HlslIntrinsic *row;
    const HlslCall *call;
    const HlslType *result, *types[HLSL_MAX_PARAMETERS];
    HlslRole roles[HLSL_MAX_PARAMETERS];
} HlslFit;

// Fills in the rest from the row and the call. False if they don't go together.
bool hlsl_fit(HlslParser *p, HlslFit *fit);

// Whether there are just so many, and each is a scalar, a vector or a matrix.
bool hlsl_are_numbers(HlslExpressions arguments, int count);

static inline bool hlsl_is_output(HlslRole role) {
    return role == HLSL_ROLE_RESULT || role == HLSL_ROLE_STATUS;
}
