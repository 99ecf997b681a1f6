"""--annotate: its shares, its marks and its arrows."""
import re
import tempfile
import unittest
from pathlib import Path

import harness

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
    return re.split(r"^ +Share +Live +Line +\w+$", process.stdout, flags=re.MULTILINE)[1:]


class Annotate(unittest.TestCase):
    def setUp(self):
        work = tempfile.TemporaryDirectory()
        self.addCleanup(work.cleanup)
        self.folder = Path(work.name)

    def file(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_the_printed_shares_add_up_to_100_and_fit_the_page(self):
        for gpu in GPUS:
            for part in annotated(harness.SAMPLES / "matmul.cl", gpu):
                tenths = [int(share.replace(".", "")) for _, share, _ in SHARE.findall(part)]
                self.assertEqual(sum(tenths), 1000, gpu)
                self.assertLessEqual(max(map(len, part.split("\n"))), 100)

    def test_a_built_in_is_charged_to_the_line_that_calls_it(self):
        for gpu in GPUS:
            source, _ = annotated(self.file("curve.cl", POWR), gpu)
            (share, rest), = [each[1:] for each in SHARE.findall(source) if each[0] == "»"]
            self.assertIn("powr(value, exponent)", rest)
            self.assertGreater(float(share), 80, gpu)

    def test_a_loop_has_an_arrow_from_its_foot_to_its_head(self):
        for gpu in GPUS:
            _, listing = annotated(harness.SAMPLES / "mandelbrot.cl", gpu, "--arg", "limit=64")
            self.assertRegex(listing, r"(?s)┌[─┼┴┬]*→.*│.*└[─┼┴┬]*[↑→]", gpu)

    def test_a_header_s_lines_come_under_its_name_and_stay_text(self):
        self.file("cube.h", "float cube(float x) {\n\treturn x * x * x; // \x1b[2J\n}\n")
        path = self.file("k.cl", '#include "cube.h"\n'
                         "kernel void k(global float *p) { *p = cube(p[get_global_id(0)]); }\n")
        source, listing = annotated(path, "hd7970")
        self.assertRegex(source, r"cube\.h\n.*% .* 2 +return x \* x \* x; // \\x1b\[2J\n")
        self.assertIn("; cube.h:2: return x * x * x;", listing)


if __name__ == "__main__":
    unittest.main()
