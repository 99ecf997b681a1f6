"""HLSL's constructs, emulated, against what Microsoft's compilers make of them."""
import unittest

from shader_case import ShaderCase

SHADER = """{declarations}
StructuredBuffer<float> given;
RWStructuredBuffer<float> results;
[numthreads(1, 1, 1)] void main() {{
    float x = given[0], y = given[1];
    {statements}
    {stores}
}}"""


class Dialect(ShaderCase):
    def computes(self, declarations, statements, values, **arguments):
        """With x = 3 and y = 5, each expression has its value."""
        stores = "\n".join(f"results[{i}] = {text};" for i, text in enumerate(values))
        shader = self.write("t.hlsl", SHADER.format(declarations=declarations,
                                                    statements=statements, stores=stores))
        self.check(shader, "1",
                   {"given": "3,5", "results": f"zeros:{4 * len(values)}", **arguments},
                   {"results": list(values.values())})


class Scopes(Dialect):
    def test_namespaces(self):
        self.computes("""
            static const float k = 100;
            namespace A {
                static const float k = 2, size = 7;
                struct Box { float size; float twice() { return size * k; } };
                namespace B { float f(float v) { return v * k + ::k; } }
                float f(float v) { return B::f(v) + 1; }
            }
            namespace A { float g(Box box) { return f(box.size) + size; } }
            namespace C { float h(float v) { return -v; } }
            using namespace C;
            using Real = float;""", "A::Box box; box.size = y; Real k = A::k;",
                      {"A::B::f(x)": 106, "A::f(x)": 107, "A::g(box)": 118, "box.twice()": 10,
                       "h(x)": -3, "k": 2})

    def test_enumerations(self):
        self.computes("""
            enum Plain { FIRST, FIFTH = 2 + 2, SIXTH, };
            enum class Scoped : uint { FIRST = 3, SECOND };
            enum { LONE = 9 };
            float of(Scoped s) {
                switch (s) { case Scoped::FIRST: return 1; default: return 2; }
            }""",
                      "Plain p = (Plain)y;",
                      {"p == SIXTH": 1, "FIRST": 0, "Plain::FIFTH": 4, "Scoped::SECOND": 4,
                       "of((Scoped)x)": 1, "LONE": 9})

    def test_static_members_and_base_structs(self):
        self.computes("""
            struct Base { float a;; float twice() { return 2 * a; } };
            struct Pair : Base {
                static const float gap = 10;
                float b;
                static Pair of(float v) { Pair p; p.a = v; p.b = v + gap; return p; }
                float sum() { return a + b + gap; }
            };""", "Pair p = Pair::of(x);", {"p.twice()": 6, "p.sum()": 26, "Pair::gap": 10})

    def test_a_method_is_read_late_but_keeps_its_lines(self):
        text = ("struct S {\nfloat a;\nstatic S of() {\nreturn TYPO;\n}\n};\n"
                "float4 main() : SV_Target { return S::of().a + LATER; }")
        for known, line in (("-DLATER=1", "4:8"), ("-DTYPO=(S)0", "7:48")):
            self.assertIn(f"t.hlsl:{line}: error",
                          self.expect(2, self.write("t.hlsl", text), known).stderr)


class Values(Dialect):
    def test_arrays_are_filled_component_by_component(self):
        self.computes("static const float2 taps[] = {1, -2, 3, .5, 5, 6};\n"
                      "static const int grid[2][3] = {1, 2, 3, 4, 5, 6,};",
                      "float2 pairs[2] = {x, y, y, x}, whole[2] = {taps[0], taps[1]};",
                      {"taps[x - 2].y": 0.5, "taps[2].x": 5, "grid[1][x - 3]": 4, "pairs[0].y": 5,
                       "whole[1].x": 3})

    def test_a_table_that_code_fills_takes_no_scratch(self):
        rows = ", ".join(f"row({i})" for i in range(40))
        self.computes("float2 row(float i) { return float2(i * i, -i); }\n"
                      f"static const float2 table[] = {{{rows}}};",
                      "float own[2] = {1, 2}; if (x > 0) own[1] = 7;",
                      {"table[x].x": 9, "table[y].y": -5, "own[x - 2]": 7})
        results = self.report("t.hlsl", "--gpu", "hd5870,hd7970")["results"]
        self.assertEqual([result["scratch_bytes"] for result in results], [0, 0])

    def test_matrices_of_integers(self):
        self.computes("static int calls = 0; int next() { return ++calls; }",
                      "int2x3 m = int2x3(1, 2, x, 4, y, -6), n = (m << next()) + m * 3;\n"
                      "m >>= 1; m &= 3;",
                      {"n[0][2]": 15, "n[1][2]": -30, "m[1][1]": 2, "m[1][2]": 1, "calls": 1})

    def test_a_star_multiplies_matrices_by_component(self):
        self.write("dossier é/square.hlsli", "float2x2 square(float2x2 m) { return mul(m, m); }")
        self.computes('#include "dossier é/square.hlsli"',
                      "float2x2 m = float2x2(1, 2, x, y), a = m * m, b = m; b *= m;\n"
                      "float2x2 c = mul\n(m,\nm\n)\n;",
                      {"a[1][1]": 25, "b[1][0]": 9, "c[1][1]": 31, "square(m)[0][1]": 12})

    def test_a_star_and_mul_side_by_side(self):
        self.computes("static const float2x2 K = {1, 2, 3, 4};"
                      "static const float2x2 KK = mul(K, K);",
                      "float2x2 m = float2x2(1, 2, x, y);",
                      {"mul(m * m, m)[1][1]": 143, "(mul(m, m) * m)[1][1]": 155,
                       "mul(m * m, float2(1, 1)).y": 34, "KK[1][1]": 22,
                       "select(x < y, mul(m, m)[0][0], (m * m)[0][0])": 7})

    def test_an_integer_updated_by_a_float_is_rounded_last(self):
        self.computes("struct S { int2 v[2]; }; int bump(inout int n) { n = 10; return 1; }",
                      "int a = x, b = -1, c = y, d = y, e = 1, n = 1, k = 0; S s; s.v[1] = 4;"
                      "a *= 1.5; b += 0.5; c /= x > y ? 1 : 0.5, d -= 0.5; s.v[uint(e)].y *= y / 2;"
                      "n += bump(n); int t[2] = {1, 1}; t[k++] += 2; x < y ? e *= 2.5 : e;"
                      "int p = 2, q = 3; p *= q *= 1.5;",
                      {"a": 4, "b": 0, "c": 10, "d": 4, "s.v[1].y": 10, "n": 11, "k": 1, "t[0]": 3,
                       "e": 2, "p": 8})

    def test_matrices_compare_by_component(self):
        self.computes("", "float2x2 m = float2x2(1, x, y, 3), n = m == 3 ? m : -m;",
                      {"n._11": -1, "n._12": 3, "n._21": -5, "any(m > 4)": 1, "all(m > 1)": 0})

    def test_matrix_swizzles(self):
        self.computes("", "float2x3 m = float2x3(1, 2, x, 4, y, 6); float3 v = m._m02_m11_m10;\n"
                          "m._11_23 = v.yz;",
                      {"v.x": 3, "v.y": 5, "v.z": 4, "m._23_11.x": 4, "m[0][0]": 5})

    def test_lit_raises_to_the_power(self):
        self.computes("", "float lit = x;",
                      {"lit": 3, "round(lit(x, 2.0, y).z)": 32, "lit(-x, 2.0, y).z": 0})

    def test_bitwise_assignments_to_bools(self):
        self.computes("", "bool a = true, b = false, c = true; a &= x > y; b |= x < y; c ^= x < y;",
                      {"a": 0, "b": 1, "c": 0})

    def test_other_spellings_of_types(self):
        self.computes("typedef vector<min16float, 2> Pair;\n"
                      "float f(float v) { return v + 1; }\n"
                      "min16float f(min16float v) { return v + 1; }",
                      "Pair p = Pair(x, y); Vector v = p.xyxy; Matrix m = {v, v, v, v};"
                      "DWORD d = 7;",
                      {"f(p.y)": 6, "m[3][2]": 3, "d / 2": 3})


class Resources(Dialect):
    def test_buffers_in_variables_arrays_and_heaps(self):
        self.computes("StructuredBuffer<float2> tables[4];",
                      "StructuredBuffer<float2> table = tables[x];\n"
                      "ByteAddressBuffer raw = ResourceDescriptorHeap[y];",
                      {"table[1].x": 30, "tables[2][0].y": 20, "raw.Load(4)": 8},
                      tables="10,20,30,40", raw_heap="7,8")

    def test_a_constant_buffer_as_a_struct(self):
        self.computes("struct S { float a, b; }; ConstantBuffer<S> s : register(b1);\n"
                      "float sum(S of) { return of.a + of.b; }", "", {"sum(s)": 9, "s.b": 7},
                      **{"s.a": 2, "s.b": 7})

    def test_the_objects_of_a_direct3d10_effect(self):
        shader = self.write("t.fx", """
            Texture2D t;
            SamplerComparisonState s { ComparisonFunc = LESS; BorderColor = float4(0, 0, 0, 0); };
            float4 PS(float3 at : TEXCOORD) : SV_Target { return t.SampleCmp(s, at.xy, at.z); }
            GeometryShader out_ = ConstructGSWithSO(CompileShader(gs_4_0, GS()),
                                                    "POSITION.xyz");""")
        self.assertEqual(self.report(shader, "--gpu", "hd5870")["results"][0]["fetch"], 1)


if __name__ == "__main__":
    unittest.main()
