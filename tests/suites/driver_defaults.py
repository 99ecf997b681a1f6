"""GCN code is what AMD's drivers would make, and is priced as their chips run it."""
import unittest

import harness

INPUTS = harness.ROOT / "tests" / "suites" / "Inputs" / "drivers"


def result(file, gpu, *options):
    return harness.report(file, "--gpu", gpu, "--isa", "--no-config", *options,
                          cwd=INPUTS)["results"][0]


class Defaults(unittest.TestCase):

    def test_a_wavefront_makes_one_atomic_on_one_address(self):
        listing = result("one_word.cl", "hd7970")["isa"]
        self.assertRegex(listing, r"(?s)v_mbcnt_hi.*s_bcnt1_i32_b64.*buffer_atomic_add")

    def test_differing_operands_are_summed_first_as_by_rocm(self):
        for gpu, trips in ("vega64", 64), ("rx6800xt", 32), ("hd7970", 0):
            row = result("sums.cl", gpu, "-k", "total")
            self.assertEqual(row["isa"].count("v_readlane_b32"), min(trips, 1))
            self.assertGreater(row["counters"]["VALUInsts"], trips)  # one for each thread

    def test_denormals_are_kept_from_gfx9_on(self):
        # Sixteen times a division, a root and a sum: 14 instructions with scaling, and 8 without.
        self.assertAlmostEqual(result("denorm.cl", "rx6800xt")["alu"], 16 * 14, delta=12)
        self.assertAlmostEqual(
            result("denorm.cl", "rx6800xt", "-cl-denorms-are-zero")["alu"], 16 * 8, delta=12)
        self.assertNotIn("v_frexp", result("denorm.cl", "rx480")["isa"])

    def test_pixels_run_in_wavefronts_of_64(self):
        for options, size in ((), 64), (("--wave", 32), 32):
            row = result("chain.frag", "rx6800xt", "--global", "1024,1024", *options)
            self.assertEqual(row["counters"]["Wavefronts"], 1024 * 1024 / size)

    def test_halves_take_one_pass_as_floats_do(self):
        halves, floats = (result("half_rate.cl", "rx7900xtx", "--wave", 64, "-k", name)
                          for name in "hf")
        self.assertAlmostEqual(halves["limits"]["alu"] / floats["limits"]["alu"], 1, delta=0.05)

    def test_global_instructions_count_as_flat(self):
        counters = result("flat.cl", "vega64")["counters"]
        self.assertEqual((counters["FlatVMemInsts"], counters["VFetchInsts"]), (17, 0))

    def test_a_shader_packs_its_halves(self):
        row = result("packed_halves.comp", "rx6800xt", "-DT=f16vec4")
        self.assertEqual(row["isa"].count("v_pk_fma_f16"), 64)
        self.assertLess(row["alu"], 86)

    def test_a_vector_in_a_struct_is_indexed_in_registers(self):
        self.assertEqual(result("false_scratch.comp", "rx6800xt")["scratch_bytes"], 0)

    def test_a_sum_of_mad24_stays_whole(self):
        self.assertEqual(
            result("sums.cl", "vega64", "-k", "products")["isa"].count("v_mad_u32_u24"), 4)

    def test_fma_is_one_operation_where_the_chip_cannot_fuse(self):
        unfused, fused = (result("sums.cl", gpu, "-k", "fused") for gpu in ("hd5770", "hd5870"))
        self.assertEqual(unfused["alu_ops"], fused["alu_ops"])

    def test_equal_sums_are_one_and_an_index_is_not_scaled(self):
        row = result("sums.hlsl", "rx5700xt", "--arg", "mask=0")
        loop = row["isa"].split(".LBB0_1:")[1].split("s_cbranch")[0]
        self.assertEqual((loop.count("v_add_f32"), loop.count("v_lshl")), (1, 0))
        self.assertIn(12, [access["stride"] for access in row["accesses"]])

    def test_neighbouring_floats_are_packed_on_cdna_2(self):
        self.assertIn("v_pk_fma_f32", result("sums.cl", "mi250x", "-k", "scalars")["isa"])

    def test_precise_logarithms_use_the_hardwares(self):
        row = result("sums.cl", "vega64", "-k", "logarithms")
        self.assertEqual((row["isa"].count("v_log_f32"), row["isa"].count("v_exp_f32")), (1, 1))
        self.assertLess(row["alu"], 40)

    def test_hip_unrolls_only_up_to_llvms_limit(self):
        row = result("long_loop.hip", "vega64")
        self.assertEqual([loop["trips"] for loop in row["loops"]], [8191])
        self.assertLess(row["alu"], 100)

    def test_matrix_instructions_set_the_rate(self):
        # 256 instructions of 32 clocks for each 64 threads, on 440 SIMDs at 1.7 GHz.
        rate = 64 * 440 * 1.7e9 / (256 * 32)
        self.assertAlmostEqual(result("mfma.cl", "mi250x")["limits"]["alu"] / rate, 1, delta=0.02)
        self.assertIn("v_wmma_f32_16x16x16_f16", result("wmma.cl", "rx7900xtx")["isa"])


if __name__ == "__main__":
    unittest.main()
