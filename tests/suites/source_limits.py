"""Input that is too large in some way is refused, with exit status 3, at its line."""
import unittest

from workspace import Workspace


def doubling(first, step):
    return first + "\n" + "".join(step.format(n=n, m=n - 1) + "\n" for n in range(1, 40))


class Limits(Workspace):
    def refuse(self, text, place, words, name="k.cl"):
        self.write(name, text)
        self.assertRegex(self.expect(3, name, "--gpu", "hd7970").stderr,
                         f"{name}{place}.* error: .*{words}")

    def refuse_in_each_language(self, text, place, words):
        for name in ("k.cl", "k.hlsl", "k.frag"):
            self.refuse(text.replace("SELF", name) + "\nvoid main() {}", place, words, name)

    def test_file_size(self):
        self.refuse_in_each_language(" " * (17 << 20), ":", "16 MiB")

    def test_include_depth(self):
        self.refuse_in_each_language('#include "SELF"\n#include "SELF"\n', ":", "200")

    def test_includes_that_double(self):
        for n in range(1, 40):
            self.write(f"{n}.h", f'#include "{n - 1}.h"\n' * 2)
        for innermost, limit in (("", "100000 files"), (" " * (8 << 20), "128 MiB")):
            self.write("0.h", innermost)
            for name in ("k.cl", "k.hlsl", "k.frag"):
                self.write(name, '#include "39.h"\nvoid main() {}')
                self.assertRegex(self.expect(3, name, "--gpu", "hd7970").stderr,
                                 rf"^\S*\d\.h:[12]:.* error: the includes .* {limit}")

    def test_bracket_depth(self):
        self.refuse_in_each_language("const int a = " + "(" * 9000 + "1" + ")" * 9000 + ";",
                                     ":1:", "256")

    def test_macros_that_double(self):
        self.refuse_in_each_language(doubling("#define A0", "#define A{n} A{m} A{m}") + "A39",
                                     ":41:", "tokens")

    def test_token_that_doubles(self):
        self.refuse("#define PASTE(x) x##x\n#define D(x) PASTE(x)\n" + "D(" * 40 + "a" + ")" * 40,
                    ":3:", "tokens")

    def test_calls_that_double(self):
        self.refuse(doubling("int f0(int x) { return x * x + 1; }",
                             "int f{n}(int x) {{ return f{m}(f{m}(x)); }}")
                    + "kernel void k(global int *v) { *v = f39(*v); }", r":\d+:", "inlined")

    def test_unrolling(self):
        self.refuse("""kernel void k(global float *v) {
            _Pragma("unroll") for (int i = 0; i < 1000; i++)
                _Pragma("unroll") for (int j = 0; j < 1000; j++)
                    *v = *v * *v + 1;
        }""", ":2:", "unrolled")


if __name__ == "__main__":
    unittest.main()
