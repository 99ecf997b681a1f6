// libclc's forms of these overflow in signed arithmetic, so the optimiser gets the most negative
// number wrong.

#define MAGNITUDES(T, S, U)                                                                        \
    BUILTIN U abs(T x) { return x < 0 ? -(U)x : (U)x; }                                            \
    BUILTIN U abs_diff(T a, T b) { return a < b ? (U)b - (U)a : (U)a - (U)b; }
FOR_EACH_INTEGER(MAGNITUDES)

// Narrower types would be promoted first.
#define SATURATING(T)                                                                              \
    BUILTIN T add_sat(T a, T b) { return __builtin_elementwise_add_sat(a, b); }                    \
    BUILTIN T sub_sat(T a, T b) { return __builtin_elementwise_sub_sat(a, b); }
SATURATING(int)
SATURATING(long)
