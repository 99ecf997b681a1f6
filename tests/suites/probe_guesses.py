"""What the probe guesses when the user doesn't say, and that it says so."""
import unittest

from workspace import Workspace

WINDOW = """
kernel void blur(global const float *in, global float *out, int w, int h, int NAME) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    float s = 0;
    for (int j = -NAME; j <= NAME; j++)
        for (int i = -NAME; i <= NAME; i++)
            s += in[clamp(y + j, 0, h - 1) * w + clamp(x + i, 0, w - 1)];
    out[y * w + x] = s;
}"""

RARE = """
kernel void shade(global const int *mode, global float *v) {
    int i = get_global_id(0);
    float x = v[i];
    if (mode[i] == 1)
        _Pragma("nounroll") for (int k = 0; k < 500; k++) x = x * x + 0.25f;
    v[i] = x;
}"""


class Guesses(Workspace):
    def analyse(self, source, *options):
        self.write("k.cl", source)
        return self.report("k.cl", "--gpu", "hd5870,hd7970", *options)["results"]

    def test_no_figure_depends_on_a_name(self):
        figures = {name: [(result["seconds"], result["counters"])
                          for result in self.analyse(WINDOW.replace("NAME", name))]
                   for name in ("radius", "extent", "offset")}
        self.assertEqual(figures["radius"], figures["extent"])
        self.assertEqual(figures["radius"], figures["offset"])

    def test_the_dearest_path_has_the_loop_that_the_guess_avoids(self):
        for rare, always in zip(self.analyse(RARE), self.analyse(RARE, "--taken", "5=1")):
            self.assertLess(rare["cycles"]["avg"], always["cycles"]["avg"] / 20)
            self.assertAlmostEqual(rare["cycles"]["max"] / always["cycles"]["avg"], 1, delta=0.02)


if __name__ == "__main__":
    unittest.main()
