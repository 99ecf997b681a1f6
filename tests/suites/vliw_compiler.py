"""The packer's counts against those worked out by hand, and its rarer paths in the emulator."""
import math
import random
import struct
import unittest

from emulation import emulate
from workspace import Workspace

VLIW5, VLIW4 = "hd5870", "hd6970"
THREADS = 64


class Compiler(Workspace):
    def figures(self, source, gpu, *options):
        return self.report(self.write("k.cl", source), "--gpu", gpu, *options)["results"][0]

    def run_on_both(self, source, code, values, results_per_thread=1):
        """For each architecture, what the kernel writes to `out`, given `values` in `in`."""
        size = struct.calcsize(code) * results_per_thread * THREADS
        arguments = {"out": bytes(size), "in": struct.pack(f"<{len(values)}{code}", *values)}
        path = self.write("k.cl", source)
        for gpu in (VLIW5, VLIW4):
            written = emulate(path, gpu, str(THREADS), str(THREADS), arguments)
            yield [number for number, in struct.iter_unpack(f"<{code}", written["out"])]


class Counts(Compiler):
    def extra_bundles(self, make, gpu, *options):
        """Those of 40 more steps, which leaves the addressing out of it."""
        short, long = (self.figures(make(steps), gpu, *options)["alu"] for steps in (8, 48))
        return long - short

    def test_independent_chains_share_bundles(self):
        def chains(count):
            return lambda steps: f"""kernel void k(global float *out, float a) {{
                {"".join(f"float x{i} = out[{i}];" for i in range(count))}
                {"".join(f"x{i} = x{i} * x{i} + a;" for i in range(count)) * steps}
                {"".join(f"out[{i}] = x{i};" for i in range(count))} }}"""
        for count, on_vliw5, on_vliw4 in ((1, 40, 40), (4, 40, 40), (5, 40, 50), (10, 80, 100)):
            with self.subTest(count):
                self.assertAlmostEqual(self.extra_bundles(chains(count), VLIW5), on_vliw5, delta=2)
                self.assertAlmostEqual(self.extra_bundles(chains(count), VLIW4), on_vliw4, delta=2)

    def test_a_sum_is_rebalanced_only_where_the_language_allows(self):
        def total(steps):
            terms = " + ".join(f"out[{i}]" for i in range(steps))
            return f"kernel void k(global float *out) {{ out[0] = {terms}; }}"
        self.assertEqual(self.extra_bundles(total, VLIW5), 40)
        self.assertLessEqual(self.extra_bundles(total, VLIW5, "-cl-fast-relaxed-math"), 12)

    def test_the_lower_bound_is_never_passed(self):
        rng = random.Random(1)
        for _ in range(10):
            names, lines = ["out[0]", "out[1]", "a"], []
            for i in range(40):
                form = rng.choice(["{} * {}", "{} + {}", "fmax({}, {})", "native_sqrt({}) + {}"])
                lines.append(f"float v{i} = {form.format(*rng.sample(names[-12:], 2))};")
                names.append(f"v{i}")
            source = f"""kernel void k(global float *out, float a) {{ {"".join(lines)}
                *(global float4 *)out = (float4)({", ".join(names[-4:])}); }}"""
            for gpu, width in ((VLIW5, 5), (VLIW4, 4)):
                result = self.figures(source, gpu)
                self.assertLessEqual(result["alu_lower_bound"], result["alu"])
                self.assertLessEqual(result["alu"], 1.25 * result["alu_lower_bound"])
                self.assertGreaterEqual(width * result["alu"], result["alu_ops"])

    def test_a_group_that_is_too_large_is_the_reason_given(self):
        path = self.write("k.cl", "kernel void k(global int *out) { out[get_local_id(0)] = 1; }")
        self.assertIn("a group of 8192 threads is too large",
                      self.expect(2, path, "--gpu", VLIW5, "--local", "8192").stderr)


class Results(Compiler):
    def test_spilled_values_come_back(self):
        count = 400  # all live at once, where a group of 256 has 62 registers of four
        source = f"""kernel void k(global uint *out, global const uint *in) {{
            uint id = get_global_id(0), x = in[id];
            {"".join(f"uint v{i} = x = x * x + {2 * i + 1};" for i in range(count))}
            {"".join(f"x = x * v{i} + 7;" for i in range(count))}
            out[id] = x; }}"""

        def expected(x):
            kept = [x := (x * x + 2 * i + 1) % 2**32 for i in range(count)]
            for value in kept:
                x = (x * value + 7) % 2**32
            return x
        result = self.figures(source, VLIW5)
        self.assertLessEqual(result["gprs"], 62)
        self.assertGreaterEqual(result["scratch_bytes"], 4 * (count - 4 * 62))
        values = random.Random(2).sample(range(2**32), THREADS)
        for written in self.run_on_both(source, "I", values):
            self.assertEqual(written, [expected(x) for x in values])

    def test_a_sum_over_local_memory_pops_into_its_own_total(self):
        source = """kernel void k(global uint *out, global const uint *in) {
            local uint shared[64];
            uint id = get_local_id(0), total = 0;
            shared[id] = in[id];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint i = 0; i < id; i++)
                total += shared[i];
            out[id] = total; }"""
        for written in self.run_on_both(source, "I", range(THREADS)):
            self.assertEqual(written, [n * (n - 1) // 2 for n in range(THREADS)])

    def test_division_of_every_size_of_number(self):
        rng = random.Random(3)
        for name, code, bits in (("uint", "I", 32), ("ulong", "Q", 64)):
            source = f"""kernel void k(global {name} *out, global const {name} *in) {{
                uint i = 2 * get_global_id(0);
                out[i] = in[i] / in[i + 1];
                out[i + 1] = in[i] % in[i + 1]; }}"""
            top = 2**bits - 1
            pairs = [(top, 1), (top, top), (top - 1, top), (top, 2**(bits - 1)), (0, top)]
            pairs += [(rng.getrandbits(bits), rng.getrandbits(rng.randint(1, bits)) or 1)
                      for _ in range(THREADS - len(pairs))]
            for written in self.run_on_both(source, code, sum(pairs, ()), 2):
                self.assertEqual(written, [part for pair in pairs for part in divmod(*pair)])

    def test_doubles_divide_and_take_roots_to_the_last_place(self):
        source = """kernel void k(global double *out, global const double *in) {
            uint i = 2 * get_global_id(0);
            out[i] = in[i] / in[i + 1];
            out[i + 1] = sqrt(in[i]); }"""
        rng = random.Random(4)
        pairs = [tuple(math.ldexp(rng.uniform(1, 2), rng.randint(-400, 400)) for _ in range(2))
                 for _ in range(THREADS)]
        for written in self.run_on_both(source, "d", sum(pairs, ()), 2):
            self.assertEqual(written, [part for a, b in pairs for part in (a / b, math.sqrt(a))])

    def test_a_kernel_in_a_host_program_is_held_to_the_rules_of_opencl(self):
        source = "kernel void k(global float *out) { *out = (int)*out; }"
        for path in (self.write("k.cl", source), self.write("k.c", f'char *k = "{source}";')):
            written = emulate(path, VLIW5, "1", "1", {"out": struct.pack("<f", -0.5)})
            self.assertEqual(written["out"], struct.pack("<f", 0.0))  # a shader may give -0.0
            self.assertIn("needs a value for 'out'", self.expect(2, "emulate", path).stderr)

    def test_a_writable_image_is_read_through_a_sampler(self):
        path = self.write("k.cl", """kernel void k(read_write image2d_t image) {
            sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                             CLK_FILTER_NEAREST;
            write_imagef(image, 0, read_imagef(image, edge, (int2)(9, 0)) + read_imagef(image, 0));
        }""")
        process = self.expect(0, "emulate", path, "--global=1", "--arg=image=image:2x1:r32f:3,4")
        self.assertEqual(process.stdout, "image = 7, 4\n")
        self.assertIn("warning: a read_write image takes no sampler", process.stderr)
        self.assertEqual(self.report(path, "--gpu", "hd7970")["results"][0]["fetch"], 2)

    def test_a_loop_with_two_entries(self):
        source = """kernel void k(global uint *out, global const uint *in) {
            uint id = get_global_id(0), x = in[id], steps = 0;
            if (x & 1) goto odd;
            while (x > 1) {
                x /= 2;
                out[id] = ++steps;
                if (x & 1 && x > 1) {
                odd:
                    x = 3 * x + 1;
                    out[id] = ++steps;
                }
            } }"""

        def collatz(x):
            return 0 if x == 1 else 1 + collatz(3 * x + 1 if x % 2 else x // 2)
        values = range(2, 2 + THREADS)
        for written in self.run_on_both(source, "I", values):
            self.assertEqual(written, [collatz(x) for x in values])


if __name__ == "__main__":
    unittest.main()
