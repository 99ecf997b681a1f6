"""What the probe guesses when the user doesn't say, and that it says so."""
import unittest
from pathlib import Path

from workspace import Workspace

INPUTS = Path(__file__).parent / "Inputs" / "counts"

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


def guessed(result):
    return {guess["name"]: guess["value"] for guess in result["guesses"]
            if guess["option"] == "--arg"}


class Guesses(Workspace):
    def analyse(self, source, *options):
        path = self.write("k.cl", source) if "{" in source else INPUTS / source
        return self.report(path, "--gpu", "hd5870,hd7970", *options)["results"]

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

    def test_most_threads_work_and_the_buffers_fit(self):
        expected = {"matmul_1d": {"n": 4096}, "matmul_row": {"n": 4096}, "nbody": {"n": 262144},
                    "blur_1d": {"w": 4096, "h": 4096}, "lu": {"n": 4096, "k": 0},
                    "roi": {"x0": 0, "y0": 0, "x1": 4096, "y1": 4096, "pitch": 4096}}
        for result in self.analyse("guessed.cl", "--transfer-rate", 1):
            self.assertEqual(guessed(result), expected[result["kernel"]])
            self.assertGreater(result["counters"]["VWriteInsts"], 0.99)
            self.assertLess(result["transfer_seconds"], 1)  # a gigabyte

    def test_without_a_sane_guess_there_is_no_time(self):
        for result in self.analyse("guessed.cl", "-k", "matmul_row", "--global", 1 << 24):
            self.assertIsNone(result["seconds"])
            self.assertGreater(result["alu"], 0)
            self.assertIn("no guess of n ", " ".join(result["assumptions"]))

    def test_members_of_structs_are_guessed_like_arguments(self):
        results = self.analyse("struct_args.cl", "--global", "4096,4096")
        for result in results:
            plain = next(other for other in results if other["gpu"] == result["gpu"])
            self.assertEqual(list(guessed(result).values()), [4096, 4096])
            self.assertAlmostEqual(result["seconds"] / plain["seconds"], 1, delta=0.1)

    def test_strides_make_a_dense_array(self):
        for result in self.analyse("strides.cl", "--global", "65536,16,4", "--local", "256,1,1"):
            self.assertEqual(guessed(result), {"ne0": 1024, "nb0": 4, "nb1": 4096,
                                               "nb2": 256 * 4096, "nb3": 16 * 256 * 4096})
        for result in self.analyse("names.cl"):
            self.assertEqual(result["accesses"][0]["stride"], 4)
            self.assertNotIn("Made-up", " ".join(result["assumptions"]))

    def test_a_count_keeps_within_its_array(self):
        for result in self.analyse("lights.hlsl"):
            self.assertEqual(guessed(result), {"count": 16})

    def test_a_launch_is_guessed_to_suit_the_kernels_own_bounds(self):
        for test, size in (("get_global_id(0) >= 1000", [1024, 1, 1]),
                           ("get_global_id(0) >= 1", [1, 4096, 1])):
            row = "+ get_global_id(1)" * (size[1] > 1)
            for result in self.analyse(f"""kernel void k(global int *v) {{
                    if ({test}) return;
                    v[get_global_id(0) {row}] = 0; }}"""):
                self.assertEqual(result["launch"]["global"], size)

    def test_a_flag_lets_the_threads_work(self):
        for result in self.analyse("""kernel void k(global int *v, float limit, int mode) {
                if (limit > 2 || mode < 0) return;
                v[get_global_id(0)] = 0; }"""):
            self.assertEqual(result["counters"]["VWriteInsts"], 1)


if __name__ == "__main__":
    unittest.main()
