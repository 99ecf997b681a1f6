// Sine, cosine and tangent, put together from libclc's parts. Taking an angle down to one quadrant
// is most of the work, so it is a function of its own, which the optimiser calls once for each angle.

BUILTIN int libclc_quadrant(private float *rest, private float *rest_error, float angle);
BUILTIN float libclc_sine(float rest, float rest_error);
BUILTIN float libclc_cosine(float rest, float rest_error);
BUILTIN float libclc_tangent(float rest, int quadrant);

typedef struct {
    float rest, rest_error; // what lies beyond the nearest multiple of a right angle
    int quadrant;
} Angle;

BUILTIN Angle reduced_angle(float magnitude) {
    Angle angle;
    angle.quadrant = libclc_quadrant(&angle.rest, &angle.rest_error, magnitude);
    return angle;
}

HELPER Angle angle_of(float x) { return reduced_angle(__builtin_fabsf(x)); }

HELPER float negated_in_lower_half(float value, Angle angle) {
    return as_float(as_uint(value) ^ (uint)angle.quadrant >> 1 << 31);
}

HELPER float for_finite(float x, float value) {
    return as_uint(__builtin_fabsf(x)) >= as_uint(INFINITY) ? NAN : value;
}

// An odd function at x, from its value at |x|. A denormal x compares as 0 where those are flushed.
HELPER float as_odd_function(float x, float value) {
    uint sign = as_uint(x) ^ as_uint(__builtin_fabsf(x));
    float result = for_finite(x, as_float(as_uint(value) ^ sign));
    return x == 0 ? x : result;
}

BUILTIN float sin(float x) {
    Angle angle = angle_of(x);
    float sine = libclc_sine(angle.rest, angle.rest_error);
    float cosine = libclc_cosine(angle.rest, angle.rest_error);
    return as_odd_function(x, negated_in_lower_half(angle.quadrant & 1 ? cosine : sine, angle));
}

BUILTIN float cos(float x) {
    Angle angle = angle_of(x);
    float sine = -libclc_sine(angle.rest, angle.rest_error);
    float cosine = libclc_cosine(angle.rest, angle.rest_error);
    return for_finite(x, negated_in_lower_half(angle.quadrant & 1 ? sine : cosine, angle));
}

BUILTIN float sincos(float x, private float *cosine) {
    *cosine = cos(x);
    return sin(x);
}

BUILTIN float tan(float x) {
    Angle angle = angle_of(x);
    return as_odd_function(x, libclc_tangent(angle.rest + angle.rest_error, angle.quadrant));
}
