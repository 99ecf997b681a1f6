"""--annotate: its shares, its marks and its arrows."""
import re
import unittest

import harness
from workspace import Workspace

GPUS = ("hd5870", "hd6970", "hd7970")
SHARE = re.compile(r"^([» ]) *(\d+\.\d)%(.*)$", re.MULTILINE)
POWR = """__kernel void curve(__global float *values, float exponent) {
    size_t i = get_global_id(0);
    float value = values[i] + 1.0f;
    value = powr(value, exponent);
    values[i] = value;
}
"""


def annotated(path, gpu, *options):
    """The part by source line, and the part by instruction."""
    process = harness.run(path, "--gpu", gpu, "--annotate", *options)
    assert process.returncode == 0, process.stderr
    return re.split(r"^ +Time +ALU +Live +Line +\w+$", process.stdout, flags=re.MULTILINE)[1:]


class Annotate(Workspace):
    def test_the_printed_shares_add_up_to_100_and_fit_the_page(self):
        for gpu in GPUS:
            for part in annotated(harness.SAMPLES / "matmul.cl", gpu):
                tenths = [int(share.replace(".", "")) for _, share, _ in SHARE.findall(part)]
                self.assertEqual(sum(tenths), 1000, gpu)
                self.assertLessEqual(max(map(len, part.split("\n"))), 100)

    def test_a_built_in_is_charged_to_the_line_that_calls_it(self):
        for gpu in GPUS:
            source, _ = annotated(self.write("curve.cl", POWR), gpu)
            share, = re.findall(r"»  ?(\d+\.\d)% +\d+ +\d+ +value = powr", source)
            self.assertGreater(float(share), 80, gpu)

    def test_the_load_that_a_kernel_waits_for_is_the_hottest(self):
        _, listing = annotated(harness.SAMPLES / "saxpy.cl", "hd7970", "--global", 4096)
        hottest, = [rest for mark, _, rest in SHARE.findall(listing) if mark == "»"]
        self.assertIn("buffer_load_dword", hottest)

    def test_a_loop_has_an_arrow_from_its_foot_to_its_head(self):
        for gpu in GPUS:
            _, listing = annotated(harness.SAMPLES / "mandelbrot.cl", gpu, "--arg", "limit=64")
            self.assertRegex(listing, r"(?s)┌[─┼┴┬]*→.*│.*└[─┼┴┬]*[↑→]", gpu)

    def test_a_literal_is_shown_by_its_value(self):
        path = self.write("a.isa", "0 x: ADD R0.x, R0.x, (0x4020A3D7, 2.50999999f).x\n"
                          "  y: ADD_INT R0.y, R0.y, (0xFFFFFFF9, 1.#QNANf).y\n"
                          "  z: AND_INT R0.z, R0.z, (0x00FF00FF, 2.341840948e-38f).z\n"
                          "  w: MUL R0.w, R0.w, -(0x437A0000, 250.0f).w\nEND_OF_PROGRAM\n")
        [listing] = annotated(path, "hd5870")
        self.assertEqual(re.findall(r", (\S+)$", listing, re.MULTILINE),
                         ["2.51f", "-7", "0xFF00FF", "-250.0f"])

    def test_a_header_s_lines_come_under_its_name_and_stay_text(self):
        self.write("cube.h", "float cube(float x) {\n\treturn x * x * x; // \x1b[2J\n}\n")
        path = self.write("k.cl", '#include "cube.h"\n'
                          "kernel void k(global float *p) { *p = cube(p[get_global_id(0)]); }\n")
        source, listing = annotated(path, "hd7970")
        self.assertRegex(source, r"cube\.h\n.*% .* 2 +return x \* x \* x; // \\x1b\[2J\n")
        self.assertIn("; cube.h:2: return x * x * x;", listing)


if __name__ == "__main__":
    unittest.main()
