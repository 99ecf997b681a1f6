"""The estimates, against figures that were worked out by hand or measured on real cards."""
import json
import unittest
from pathlib import Path

import harness
from workspace import Workspace

KERNELS = Path(__file__).parent / "Inputs" / "model.cl"
BOTH = "hd5870,hd7970"
MILLION = ("--global", 1 << 20, "--local", 256)


def line(tag):
    lines = KERNELS.read_text().splitlines()
    return next(number for number, text in enumerate(lines, 1) if text.endswith(f"@{tag}"))


def analyse(kernel, gpus, *options):
    chosen = ("-k", kernel) if kernel else ()
    if not any(str(option).startswith("-DPITCH") for option in options):
        options += ("-DPITCH=32",)
    return harness.report(KERNELS, *chosen, "--gpu", gpus, *options)["results"]


def at(items, tag, **fields):
    return next(item for item in items if item["line"] == line(tag)
                and all(item[name] == value for name, value in fields.items()))


def assumed(result):
    return " ".join(result["assumptions"])


class Case(Workspace):
    def assert_near(self, value, expected, share=0.02):
        self.assertAlmostEqual(value, expected, delta=abs(expected) * share)


class Branches(Case):
    @classmethod
    def setUpClass(cls):
        cls.results = {(result["kernel"], result["gpu"]): result
                       for result in analyse(None, BOTH, *MILLION)}

    def each(self, kernel):
        """The kernel's result on each GPU, and its time over that of the unguarded work."""
        for gpu in BOTH.split(","):
            result = self.results[kernel, gpu]
            yield result, result["seconds"] / self.results["all_threads", gpu]["seconds"]

    def test_one_lane_in_four_saves_nothing(self):
        for result, time in self.each("one_lane_in_four"):
            self.assert_near(time, 1)
            self.assert_near(result["counters"]["VALUUtilization"], 25)

    def test_one_wavefront_or_group_in_four_saves_three_quarters(self):
        for kernel in ("one_wave_in_four", "one_group_in_four"):
            for result, time in self.each(kernel):
                self.assert_near(time, 0.25)
                self.assert_near(result["counters"]["VALUUtilization"], 100)
                cycles = result["cycles"]
                self.assert_near(cycles["max"], 4 * cycles["avg"])
                self.assertLess(cycles["min"], cycles["max"] / 100)

    def test_a_bounds_check_is_sampled_across_the_launch(self):
        for _, time in self.each("first_third"):
            self.assert_near(time, 1 / 3, 0.04)

    def test_without_branches_min_avg_and_max_agree(self):
        for result, _ in self.each("all_threads"):
            self.assert_near(result["cycles"]["min"], result["cycles"]["max"], 1e-9)

    def test_data_splits_a_wavefront_but_seldom_equals_a_number(self):
        for result, time in self.each("by_data"):
            self.assert_near(time, 1)
            self.assert_near(result["counters"]["VALUUtilization"], 50)
            self.assertIn(f"--taken {line('by_data')}=SHARE", assumed(result))
            self.assertLess(result["cycles"]["min"], result["cycles"]["max"] / 100)
        for result, _ in self.each("by_equality"):
            self.assertEqual(result["counters"]["WriteSize"], 0)

    def test_taken_overrules_the_guess(self):
        for result in analyse("by_data", BOTH, *MILLION, "--taken", f"{line('by_data')}=0.125"):
            self.assert_near(result["counters"]["VALUUtilization"], 12.5)
            self.assertEqual(result["assumptions"], [])
        for result in analyse("by_data", BOTH, *MILLION, "--taken", f"{line('by_data')}=0"):
            self.assertEqual(result["bottleneck"], "bandwidth")

    def test_threads_that_take_a_jump_skip_the_work(self):
        for kernel, tag in (("leaves_early", "leaves"), ("skips_trips", "skips")):
            for result in analyse(kernel, BOTH, *MILLION, "--taken", f"{line(tag)}=0.125"):
                self.assert_near(result["counters"]["VALUUtilization"], 87.5)

    def test_data_reaches_every_case_of_a_switch(self):
        for result, _ in self.each("by_cases"):
            self.assertEqual(result["counters"]["VWriteInsts"], 3)
            self.assertIn(f"line {line('cases')},", assumed(result))

    def test_every_figure_is_finite_and_no_time_beats_its_ceiling(self):
        for result in self.results.values():
            json.dumps(result, allow_nan=False)
            self.assertGreater(result["threads_per_second"], 0)
            if result["kernel"] != "stencil":  # no sizes suit it in one dimension
                self.assertGreaterEqual(result["seconds"], result["ceiling_seconds"])
            self.assertEqual(result["threads_per_second"], min(result["limits"].values()))
            if result["kernel"] != "empty":
                self.assert_near(sum(cost["share"] for cost in result["lines"]), 1, 1e-4)


class Loops(Case):
    def test_a_long_loop_is_counted_without_being_run(self):
        for trips in (1, 100, 5_000_000_000):
            for result in analyse("counted", BOTH, "--arg", f"n={trips}"):
                loop = at(result["loops"], "counted")
                self.assert_near(loop["trips"], trips, 1e-5)
                self.assertFalse(loop["assumed"])

    def test_an_unrolled_loop_has_the_trips_of_its_source(self):
        for result in analyse("unrolled", BOTH + ",rx6800xt", "--arg", "n=400", "--trips",
                              f"{line('asked_by_data')}=80"):
            for tag, trips in (("unasked", 1024), ("asked", 400), ("asked_by_data", 80)):
                self.assertEqual(sum(loop["trips"] for loop in result["loops"]
                                     if loop["line"] == line(tag)), trips)
            self.assertNotIn("branch", assumed(result))
            if result["arch"] != "vliw5":
                self.assert_near(result["counters"]["VALUInsts"], 1024 + 400 + 80, 0.03)
                self.assertEqual(result["bottleneck"], "alu")

    def test_a_triangular_nest(self):
        for result in analyse("triangle", BOTH, "--arg", "n=100000"):
            self.assertEqual(at(result["loops"], "outer")["trips"], 100000)
            self.assert_near(at(result["loops"], "inner")["trips"], 50000.5, 0.001)

    def test_skipped_trips_keep_their_remainders(self):
        for result in analyse("every_fourth_trip", "hd5870", "--arg", "n=1000000"):
            self.assert_near(result["counters"]["VWriteInsts"], 250000, 0.001)

    def test_an_endless_loop_is_cut_short(self):
        for result in analyse("endless", BOTH, "--arg", "odd=1"):
            self.assertTrue(at(result["loops"], "endless")["assumed"])
            self.assertIn("no end is in sight", assumed(result))

    def test_a_loop_that_data_ends(self):
        for result in analyse("until_small", BOTH, *MILLION):
            loop = at(result["loops"], "until")
            self.assertEqual((loop["trips"], loop["assumed"]), (16, True))
            self.assertIn(f"--trips {line('until')}=N", assumed(result))
        for result in analyse("until_small", BOTH, *MILLION, "--trips", f"{line('until')}=3000"):
            self.assertEqual(at(result["loops"], "until")["trips"], 3000)
            self.assertEqual(result["assumptions"], [])

    def test_a_search_runs_to_its_bound(self):
        for result in analyse("search", BOTH):
            loop = at(result["loops"], "search")
            self.assertEqual((loop["trips"], loop["assumed"]), (500, True))


class Memory(Case):
    def test_a_tile_read_by_column_conflicts_unless_it_is_padded(self):
        launch = ("--global", "4096,4096", "--local", "32,8")
        plain = analyse("tile", BOTH + ",rx6800xt", "-DPITCH=32", *launch)
        padded = analyse("tile", BOTH + ",rx6800xt", "-DPITCH=33", *launch)
        for before, after in zip(plain, padded, strict=True):
            self.assertEqual(at(before["accesses"], "row", space="local")["conflict"], 1)
            self.assertEqual(at(before["accesses"], "column", space="local")["conflict"], 32)
            self.assertEqual(at(after["accesses"], "column", space="local")["conflict"], 1)
            self.assertGreater(before["counters"]["LDSBankConflict"], 0)
            self.assertEqual(after["counters"]["LDSBankConflict"], 0)
            self.assertGreater(before["seconds"], after["seconds"])

    def test_strides_and_lines(self):
        for step, lines, read_bytes in ((0, 1, 0), (1, 4, 4), (2, 8, 8), (17, 64, 64)):
            result, = analyse("strided", "hd7970", *MILLION, "--arg", f"step={step}")
            access = at(result["accesses"], "strided", kind="read")
            self.assertEqual((access["stride"], access["lines"]), (4 * step, lines))
            self.assert_near(result["limits"]["bandwidth"], 264e9 / (read_bytes + 4))

    def test_a_stride_that_keeps_to_one_channel(self):
        launch = ("--global", 65536, "--local", 256)
        crowded, = analyse("strided", "hd7870", *launch, "--arg", "step=512")
        spread, = analyse("strided", "hd7870", *launch, "--arg", "step=576")
        self.assert_near(crowded["seconds"] / spread["seconds"], 8, 0.15)
        self.assertIn("1 of 8 memory channels", crowded["reason"])

    def test_an_address_from_data_has_no_pattern(self):
        for result in analyse("gather", BOTH):
            access = at(result["accesses"], "gather", kind="read")
            self.assertEqual((access["stride"], access["lines"]), (None, None))

    def test_what_the_caches_hold_is_fetched_once(self):
        for result in analyse("stencil", BOTH, "--global", "2048,2048"):
            self.assert_near(result["counters"]["FetchSize"], 2048 * 2048 * 4 / 1024, 0.05)
            self.assertIn("height = 2048 and width = 2048", assumed(result))
        for result in analyse("shared_table", BOTH, *MILLION, "--arg", "n=5000"):
            self.assertLess(result["counters"]["FetchSize"], 8)

    def test_groups_narrower_than_a_line_share_it_wherever_they_lie(self):
        for side in (512, 520, 528):
            for result in analyse("planes", "hd7970,rx6800xt", "--global", f"{side},{side},64",
                                  "--local", "8,8,4", "--arg", f"side={side}"):
                self.assert_near(result["counters"]["WriteSize"], side * side * 64 * 4 / 1024, 0.15)

    def test_a_loop_over_more_than_the_caches_hold_fetches_it_again(self):
        # The 81,920 resident threads come back to 5 MiB, and the L2 cache has 0.75.
        result, = analyse("swaps", "hd7970", *MILLION, "--arg", "size=16")
        self.assertIn("lines leave the cache", result["reason"])
        self.assert_near(result["counters"]["FetchSize"], 4096 * 4 * 1024, 0.05)

    def test_a_byte_indexes_no_more_than_256_bins(self):
        for result in analyse("tally", BOTH + ",rx6800xt", *MILLION, "--transfer-rate", 1):
            self.assert_near(result["transfer_seconds"], 5 * (1 << 20) / 1e9)

    def test_a_guessed_bound_fits_the_launch(self):
        for result in analyse("quarters", BOTH, *MILLION):
            self.assertIn("count = 4,194,304", assumed(result))
            self.assertEqual(result["counters"]["VWriteInsts"], 1)

    def test_copies_on_the_hd5870_as_amd_measured_them(self):
        for kernel, size, gbps in (("copy4", 16, 127), ("copy1", 4, 96),
                                   ("copy_beside_atomic", 4, 18)):
            result, = analyse(kernel, "hd5870", "--global", 1 << 24)
            self.assert_near(2 * size * (1 << 24) / result["seconds"], gbps * 1e9, 0.08)

    def test_the_strided_copy_on_the_e350_as_measured(self):
        result, = analyse("own_runs", "hd6310", "--global", 256, "--local", 256)
        self.assert_near(result["seconds"], 0.019, 0.3)
        self.assertEqual(result["reason"],
                         "one group runs on 1 of 2 SIMDs; each wavefront touches 32 lines")
        self.assertTrue(0.0005 <= result["launch_seconds"] <= 0.0009)
        self.assert_near(result["transfer_seconds"], 2 * 4 * (1 << 20) / 2e9)


class Time(Case):
    def test_a_dependent_chain_needs_five_wavefronts_a_simd_on_rdna(self):
        # 36 workgroup processors of 4 SIMDs: 128 threads in each are a wavefront for each SIMD.
        def seconds(waves):
            return analyse("one_chain", "rx6800xt", "--global", 36 * 128 * waves, "--local",
                           128)[0]["seconds"]
        self.assert_near(seconds(1), 500 * 32 * 5 / 2250e6, 0.25)
        self.assert_near(seconds(4), seconds(1), 0.1)
        self.assert_near(seconds(16), 16 * 500 * 32 / 2250e6, 0.12)

    def test_one_group_more_than_the_units_doubles_the_time(self):
        full, over = (analyse("one_chain", "hd5870", "--global", 256 * groups, "--local", 256)[0]
                      for groups in (20, 21))
        self.assert_near(over["seconds"], 2 * full["seconds"], 0.05)
        self.assertIn("last round", over["reason"])

    def test_a_launch_lasts_as_long_as_its_longest_wavefront(self):
        def run(threads):
            return analyse("first_thread_alone", BOTH + ",rx6800xt", "--global", threads,
                           "--arg", "n=1000000")
        for alone, among_many in zip(run(1), run(1 << 20), strict=True):
            self.assert_near(among_many["seconds"], alone["seconds"])
            self.assertIn("longest wavefront", among_many["reason"])

    def test_a_kernel_without_local_memory_never_waits_for_it(self):
        result, = analyse("shared_table", "hd7970", "--global", 64, "--arg", "n=5000")
        self.assertEqual(result["reason"], "one group runs on 1 of 32 CUs; "
                         "1 wavefront a CU can't hide memory latency")

    def test_a_small_loss_is_named_too(self):
        for result in analyse("all_threads", BOTH, *MILLION):
            self.assertRegex(result["reason"], r"^the ALU delivers 9\d% of its peak$")

    def test_a_launch_of_no_whole_number_of_groups_is_noted(self):
        result, = analyse("copy1", "hd7970", "--global", 1000, "--local", 64)
        self.assertIn("part-filled", assumed(result))

    def test_the_system_is_the_users_to_describe(self):
        result, = analyse("copy1", "hd7970", *MILLION, "--launch-cost", "0.001",
                          "--transfer-rate", 4)
        self.assertEqual(result["launch_seconds"], 0.001)
        self.assert_near(result["transfer_seconds"], 8 * (1 << 20) / 4e9)

    def test_local_memory_that_the_host_sizes(self):
        result, = analyse("hosted", "vega64", "--local", 64, "--arg", "buffer=local:16384")
        self.assertEqual((result["lds_bytes"], result["occupancy"]["waves"]), (16384, 4))
        self.assertEqual(result["occupancy"]["limited_by"], ["lds"])

    def test_values_that_make_no_sense_are_refused(self):
        for kernel, option, value, message in (
                ("strided", "--arg", "step=1.5", "is no int"),
                ("strided", "--arg", "step=5000000000", "is no int"),
                ("hosted", "--arg", "buffer=12", "buffer=local:1024"),
                ("hosted", "--arg", "buffer=local:70000", "70000 bytes of local memory"),
                ("copy1", "--local", "512", "512 threads is too large")):
            process = self.expect(2, KERNELS, "-DPITCH=32", "-k", kernel, "--gpu", "hd5870",
                                  option, value)
            self.assertIn(message, process.stdout + process.stderr)


class Graphics(Case):
    SHADER = """
        Texture2D picture;
        SamplerState linear_filter;
        int taps;
        float4 main(float2 uv : TEXCOORD0) : SV_Target {
            float4 sum = 0;
            for (int k = 0; k < taps; k++)
                sum += picture.Sample(linear_filter, uv + k * 0.01);
            return sum;
        }"""

    def shade(self, *options):
        self.write("taps.hlsl", self.SHADER)
        return self.report("taps.hlsl", "--gpu", "hd5870,hd7870", "--arg", "taps=10",
                           *options)["results"]

    def test_each_unit_at_its_peak_rate(self):
        # Both cards have 80 texture units, 32 ROPs and 153.6 GB/s.
        for result, hertz in zip(self.shade(), (850e6, 1000e6), strict=True):
            self.assertEqual(result["launch"]["global"], [1920, 1080, 1])
            self.assert_near(result["limits"]["fetch"], 80 * hertz / 10)
            self.assert_near(result["limits"]["export"], 32 * hertz)
            self.assert_near(result["limits"]["bandwidth"], 153.6e9 / 8)
            self.assertGreater(result["limits"]["interpolation"], result["limits"]["alu"])

    def test_filters_texels_and_quads(self):
        dear = self.shade("--filter", "trilinear", "--texel", "picture=rgba16f",
                          "--quad-efficiency", 0.5)
        for before, after in zip(self.shade(), dear, strict=True):
            self.assert_near(after["limits"]["fetch"], before["limits"]["fetch"] / 8)
            self.assert_near(after["limits"]["alu"], before["limits"]["alu"] / 2)
            self.assert_near(after["limits"]["export"], before["limits"]["export"])
            self.assert_near(after["limits"]["bandwidth"], 153.6e9 / 12)

    def test_formats_as_each_api_spells_them(self):
        for name, size in (("R16G16B16A16_FLOAT", 8), ("r11f_g11f_b10f", 4), ("rgb10_a2", 4),
                           ("rgba32f", 16), ("BC7", 1), ("64", 8)):
            result = self.shade("--texel", f"picture={name}")[0]
            self.assert_near(result["limits"]["bandwidth"], 153.6e9 / (size + 4))
        self.assertIn("not a format",
                      self.expect(2, "taps.hlsl", "--texel", "picture=shiny").stderr)


@unittest.skipUnless(harness.SHARED.is_dir(), "needs AMD's listing")
class ShaderAnalyzer(Case):
    def test_its_table_for_amds_listing(self):
        results = self.report(harness.SHARED / "reference" / "hsv_hd5870.isa", "--gpu",
                              "hd5770,hd5870,hd6870")["results"]
        self.assertEqual(
            [f"{r['alu']} {r['gprs']} {r['bottleneck']} {r['cycles']['avg']:.2f} "
             f"{r['threads_per_second'] / 1e6:.0f} {r['threads_per_clock']:.2f}" for r in results],
            ["29 3 alu 2.90 4690 5.52", "29 3 alu 1.45 9379 11.03", "29 3 alu 2.07 6952 7.72"])


if __name__ == "__main__":
    unittest.main()
