"""The shading languages' operators and functions, emulated, against Python's."""
import math
import struct
import unittest

from shader_case import ShaderCase, listed

FLOATS = [(0.75, 2.5), (-7.5, 2.0), (7.25, -3.0), (-0.375, -0.25), (2.5, 0.5), (-3.5, 8.0)]
INTEGERS = [(7, 3), (-7, 3), (7, -3), (-8, -2), (0, 5), (123456789, 33), (-2147483647, 31)]

HLSL = """
StructuredBuffer<{type}2> given;
RWStructuredBuffer<{type}> results;
[numthreads({threads}, 1, 1)] void main(uint id : SV_DispatchThreadID) {{
    {type} x = given[id].x, y = given[id].y, spare;
    {statements}
}}"""

GLSL = """#version 450
layout(local_size_x = {threads}) in;
layout(binding = 0) buffer Given {{ {vector}2 given[]; }};
layout(binding = 1) buffer Results {{ {type} results[]; }};
void main() {{
    uint id = gl_GlobalInvocationID.x;
    {type} x = given[id].x, y = given[id].y, spare;
    int exponent;
    uint high, low;
    {statements}
}}"""


def signed(value):
    return (value + 2**31) % 2**32 - 2**31


def clamp(x, low=0.0, high=1.0):
    return min(max(x, low), high)


def smoothstep(low, high, x):
    along = clamp((x - low) / (high - low))
    return along * along * (3 - 2 * along)


def refracted_x(x, y, ratio):
    """Snell's law, for a ray (x, -|y|) that meets the plane whose normal is (0, 1)."""
    sine = ratio * x / math.hypot(x, y)
    return sine if abs(sine) <= 1 else 0


class Arithmetic(ShaderCase):
    def table(self, name, scalar, pairs, functions, tolerance=0):
        statements = "\n".join(f"results[id * {len(functions)} + {i}] = {scalar}({text});"
                               for i, text in enumerate(functions))
        text = (HLSL if name.endswith(".hlsl") else GLSL).format(
            type=scalar, vector="ivec" if scalar == "int" else "vec", threads=len(pairs),
            statements=statements)
        expected = [function(x, y) for x, y in pairs for function in functions.values()]
        self.check(self.write(name, text), str(len(pairs)),
                   {"given": listed(sum(pairs, ())), "results": f"zeros:{4 * len(expected)}"},
                   {"results": expected}, tolerance=tolerance)

    def test_hlsl_remainders_take_the_sign_of_the_dividend(self):
        self.table("f.hlsl", "float", FLOATS, {"fmod(x, y)": math.fmod, "x % y": math.fmod,
                                               "fmod(x, 2)": lambda x, y: math.fmod(x, 2)}, 1e-6)
        self.table("i.hlsl", "int", INTEGERS, {"x % y": math.fmod,
                                               "x % 4": lambda x, y: math.fmod(x, 4)})

    def test_glsl_moduli_take_the_sign_of_the_divisor(self):
        self.table("f.comp", "float", FLOATS, {"mod(x, y)": lambda x, y: x % y}, 1e-6)
        self.table("i.comp", "int", INTEGERS, {"x % y": lambda x, y: x % y})

    def test_hlsl_floats(self):
        self.table("t.hlsl", "float", FLOATS, {
            "x / y + mad(x, y, 1) - rcp(y)": lambda x, y: x / y + x * y + 1 - 1 / y,
            "floor(x) + 10 * ceil(x) + 100 * trunc(x)":
                lambda x, y: math.floor(x) + 10 * math.ceil(x) + 100 * math.trunc(x),
            "round(x)": lambda x, y: round(x),
            "frac(x)": lambda x, y: x % 1,
            "saturate(x) + 2 * clamp(y, -1, 1.5)": lambda x, y: clamp(x) + 2 * clamp(y, -1, 1.5),
            "sign(x) * step(x, y)": lambda x, y: math.copysign(y >= x, x),
            "lerp(x, y, 0.25)": lambda x, y: 0.75 * x + 0.25 * y,
            "smoothstep(-4, 3, x)": lambda x, y: smoothstep(-4, 3, x),
            "sin(x) + 2 * cos(y)": lambda x, y: math.sin(x) + 2 * math.cos(y),
            "tan(x)": lambda x, y: math.tan(x),
            "asin(x / 8) + 2 * acos(y / 8)": lambda x, y: math.asin(x / 8) + 2 * math.acos(y / 8),
            "atan(x)": lambda x, y: math.atan(x),
            "atan2(x, y)": math.atan2,
            "sinh(x) + cosh(y)": lambda x, y: math.sinh(x) + math.cosh(y),
            "tanh(x * 20)": lambda x, y: math.tanh(x * 20),
            "exp(y) + log(abs(x)) + log10(abs(y))":
                lambda x, y: math.exp(y) + math.log(abs(x)) + math.log10(abs(y)),
            "pow(abs(x), y)": lambda x, y: abs(x)**y,
            "pow(x, 5) + pow(abs(y), 0.5)": lambda x, y: x**5 + abs(y)**0.5,
            "rsqrt(abs(x)) + degrees(y) + radians(x)":
                lambda x, y: abs(x)**-0.5 + math.degrees(y) + math.radians(x),
            "ldexp(x, y)": lambda x, y: x * 2**y,
            "modf(x, spare) * 100 + spare": lambda x, y: math.modf(x)[0] * 100 + math.modf(x)[1],
            "f16tof32(f32tof16(x / 3))":
                lambda x, y: struct.unpack("e", struct.pack("e", x / 3))[0],
            "distance(float2(x, 1), float2(2, y))": lambda x, y: math.hypot(x - 2, 1 - y),
            "normalize(float3(x, y, 2)).y": lambda x, y: y / math.hypot(x, y, 2),
            "dot(cross(float3(x, y, 1), float3(2, 3, x)), float3(1, 10, 100))":
                lambda x, y: (y * x - 3) + 10 * (2 - x * x) + 100 * (3 * x - 2 * y),
            "dot(reflect(float2(x, y), float2(0, 1)), float2(1, 10))": lambda x, y: x - 10 * y,
            "refract(normalize(float2(x, -abs(y))), float2(0, 1), 1.2).x":
                lambda x, y: refracted_x(x, y, 1.2),
            "faceforward(float2(1, 2), float2(x, y), float2(1, 0)).y":
                lambda x, y: 2 if x < 0 else -2,
            "select(float2(x, y) > 0, float2(1, 2), 5.0).y + and(x > 0, y > 0)"
            " + 4 * or(x > 0, y > 0)":
                lambda x, y: (2 if y > 0 else 5) + (x > 0 and y > 0) + 4 * (x > 0 or y > 0),
            "any(float2(x, y) > 2) + 2 * all(float2(x, y) < 0)":
                lambda x, y: (max(x, y) > 2) + 2 * (max(x, y) < 0),
            "isnan(sqrt(x)) + 2 * isinf(x * 1e38)": lambda x, y: (x < 0) + 2 * (abs(x) > 3.4),
        }, 1e-3)

    def test_hlsl_integers(self):
        self.table("t.hlsl", "int", INTEGERS, {
            "x / y": lambda x, y: int(x / y),
            "(unsigned int)x / 7": lambda x, y: x % 2**32 // 7,
            "(unsigned)x >> 28": lambda x, y: x % 2**32 >> 28,
            "x << y": lambda x, y: signed(x << (y & 31)),
            "x >> y": lambda x, y: x >> (y & 31),
            "mad(x, y, 3)": lambda x, y: signed(x * y + 3),
            "abs(x) - sign(y) + clamp(x, -3, 4)":
                lambda x, y: abs(x) - math.copysign(1, y) + clamp(x, -3, 4),
            "min((uint)x, 9u)": lambda x, y: min(x % 2**32, 9),
            "countbits((uint)x)": lambda x, y: (x % 2**32).bit_count(),
            "reversebits((uint)x)": lambda x, y: signed(int(f"{x % 2**32:032b}"[::-1], 2)),
            "firstbitlow(x)": lambda x, y: (x & -x).bit_length() - 1,
            "firstbithigh((uint)x)": lambda x, y: (x % 2**32).bit_length() - 1,
            "firstbithigh(x)": lambda x, y: max(x, ~x).bit_length() - 1,
            "int4(5, 6, 7, 8)[x & 3]": lambda x, y: 5 + (x & 3),
        })

    def test_glsl_floats(self):
        self.table("t.comp", "float", FLOATS, {
            "asinh(x) + acosh(1 + abs(y)) + atanh(x / 8)":
                lambda x, y: math.asinh(x) + math.acosh(1 + abs(y)) + math.atanh(x / 8),
            "frexp(x, exponent) + 10 * exponent":
                lambda x, y: math.frexp(x)[0] + 10 * math.frexp(x)[1],
            "ldexp(x, int(y))": lambda x, y: math.ldexp(x, int(y)),
            "mix(x, y, x < y)": max,
            "packUnorm4x8(vec4(x, y, 0, 0))":
                lambda x, y: round(clamp(x) * 255) + 256 * round(clamp(y) * 255),
            "unpackSnorm2x16(packSnorm2x16(vec2(1, x))).y": lambda x, y: clamp(x, -1),
            "unpackSnorm4x8(packSnorm4x8(vec4(x))).z":
                lambda x, y: round(clamp(x, -1) * 127) / 127,
            "unpackHalf2x16(packHalf2x16(vec2(x, y))).y": lambda x, y: y,
            "determinant(mat3(x, 0, 1, 2, y, 0, 3, 4, 5))": lambda x, y: 5 * x * y + 8 - 3 * y,
            "inverse(mat2(x, 1, 2, y))[1][0]": lambda x, y: -2 / (x * y - 2),
            "(inverse(mat4(x, 1, 0, 2, 0, y, 3, 0, 1, 0, 5, 1, 0, 2, 0, 7))"
            " * vec4(x + 3, 2 * y + 9, 21, 33))[2]": lambda x, y: 3,
            "outerProduct(vec2(x, y), vec3(1, 2, 3))[2][1]": lambda x, y: 3 * y,
            "transpose(mat2x3(1, 2, x, 4, 5, 6))[2][0]": lambda x, y: x,
            "(mat2(1, x, 3, 4) * mat3x2(1, 2, 3, 4, y, 6))[2][1]": lambda x, y: x * y + 24,
        }, 1e-4)

    def test_glsl_integers(self):
        self.table("t.comp", "int", INTEGERS, {
            "bitfieldExtract(x, 2, 5)": lambda x, y: ((x >> 2) + 16) % 32 - 16,
            "bitfieldExtract(uint(x), 1, y & 15)": lambda x, y: (x >> 1) % 2**(y & 15),
            "bitfieldExtract(x, 0, 32 * (y & 1))": lambda x, y: x * (y & 1),
            "bitfieldInsert(x, y, 4, 8)": lambda x, y: x & ~0xFF0 | (y & 255) << 4,
            "(uaddCarry(uint(x), uint(y), high), high)": lambda x, y: (x % 2**32 + y % 2**32) >> 32,
            "(usubBorrow(uint(x), uint(y), high), high)": lambda x, y: x % 2**32 < y % 2**32,
            "(umulExtended(uint(x), uint(y), high, low), high)":
                lambda x, y: signed(x % 2**32 * (y % 2**32) >> 32),
            "(imulExtended(x, y, spare, exponent), spare)": lambda x, y: x * y >> 32,
        })

    def test_a_product_with_zero_is_dropped_unless_precise(self):
        text = ("Texture2D t; float4 main(int3 at : AT) : SV_Target {{ float none = 0;"
                "{} float4 product = t.Load(at) * none; return product; }}")
        fetches = [self.report(self.write("t.hlsl", text.format(qualifier)), "--gpu", "hd5870")
                   ["results"][0]["fetch"] for qualifier in ("", "precise")]
        self.assertEqual(fetches, [0, 1])

    def test_precise_keeps_the_order_of_a_sum(self):
        shader = self.write("t.hlsl", """
            RWStructuredBuffer<float> v;
            [numthreads(1, 1, 1)] void main() {
                float x = v[0];
                precise float rounded = (x + 8388608.0) - 8388608.0;
                v[0] = rounded;
            }""")
        self.check(shader, "1", {"v": "2.25"}, {"v": [2]})


if __name__ == "__main__":
    unittest.main()
