"""Kernels in the strings of host programs, and the macros that those programs would pass."""
import re
import struct
import unittest

from emulation import emulate
from workspace import Workspace


class Strings(Workspace):
    def result_of(self, name, text, *options):
        """What the file's one kernel leaves in v[0], which starts as 7."""
        final = emulate(self.write(name, text), "hd5870", "1", "1", {"v": struct.pack("i", 7)},
                        *options)
        return struct.unpack("i", final["v"])[0]

    def test_python(self):
        head = "kernel void k(global int *v)"
        for text, options, expected in [
            (f'# it\'s "here\nsource = """\n{head} {{ *v *= 2; }}\n"""\n', [], 14),
            (f"s = ('#define N 3\\n'\n     r'{head} ' + '{{ *v *= N; }}')\n", [], 21),
            (f"s = '{head} {{'\n\ns += '*v += 1; }}'\nprint('done')\n", [], 8),
            (f's = f"{head} {{{{ *v *= {{self.n}}; }}}}"\n', ["-Dn=5"], 35),
            (f's = "{head} {{ *v = *v %% %(m)d; }}" % values\n', ["-Dm=4"], 3),
            (f's = "{head} {{ *v += %d; }}" % 3\n', ["-DVALUE_0=9"], 16),
            (f's = Template("{head} {{ *v -= ${{a}} * $b; }}")\n', ["-Da=2", "-Db=3"], 1),
            (f's = "{head} {{ int d = 4; *v = *v %d; }}"\n', [], 3),
        ]:
            with self.subTest(text):
                self.assertEqual(self.result_of("host.py", text, *options), expected)

    def test_rust(self):
        head = "kernel void k(global int *v)"
        noise = "/* /* \" */ */ fn f<'a>(s: &'a str) -> char { '\"' }\n"
        for text, expected in [
            (f'{noise}const S: &str = r#"{head} {{ *v *= sizeof "ab"; }}"#;', 21),
            (f'{noise}static S: &str = "{head} \\\n    {{ *v += \'\\u{{41}}\'; }}";', 72),
            (f'let s = format!("{head} {{{{ *v *= {{factor}}; }}}}");', 42),
        ]:
            with self.subTest(text):
                self.assertEqual(self.result_of("host.rs", text, "-Dfactor=6"), expected)

    def test_directives_between_stringified_pieces(self):
        text = ('#define R(...) string(" " #__VA_ARGS__ " ")\n'
                'string source() { return R(kernel void k) + "(" + R(global int *v // no ) yet\n'
                ') + "#ifdef MORE" + R(, int unused) + "#endif" + ") {" + R(\n'
                ') + "#ifndef MORE" + R(*v *= 3;) + "#else" + R(*v = 0;) + "#endif" + R(}); }\n')
        self.assertEqual(self.result_of("host.cpp", text), 21)

    def test_cuda_in_python(self):
        text = 'k = cupy.RawKernel(r"""extern "C" __global__ void k(int *v) { *v *= 4; }""", "k")\n'
        self.assertEqual(self.result_of("host.py", text), 28)

    def test_errors_are_at_the_hosts_lines(self):
        self.write("host.py",
                   'x = 1\ns = """\nkernel void k(global int *v) {\n  *v = oops;\n}"""\n')
        self.assertIn("host.py:4:8: error", self.expect(2, "host.py", "--gpu", "hd7970").stderr)


class MissingMacros(Workspace):
    def test_one_error_lists_them_all(self):
        body = ("REAL sum = START, *other = v + def_offset;\n" + "v[0] += STEP;\n" * 80
                + "v[LAST] = sum + *other; }\n")
        for name, head in [("k.cl", "kernel void k(global ITEM *v) {\n"),
                           ("k.hip", "__global__ void k(ITEM *v) {\n")]:
            with self.subTest(name):
                self.write(name, head + body)
                errors = self.expect(2, name, "--gpu", "hd7970").stderr
                self.assertEqual(errors.count("error:"), 1, errors)
                self.assertEqual(set(re.findall(r"-D (\w+)=VALUE", errors)),
                                 {"ITEM", "REAL", "START", "def_offset", "STEP", "LAST"})

    def test_a_slip_is_not_taken_for_a_macro(self):
        self.write("k.cl", "kernel void k(global int *v) { int the_count = 1; *v = the_cuont; }")
        self.assertNotIn("-D", self.expect(2, "k.cl", "--gpu", "hd7970").stderr)


if __name__ == "__main__":
    unittest.main()
