"""On seeded random kernels that don't depend on data, the probe counts what the emulator counts.

The two share no logic: the probe runs the IR, and the emulator the packed program.
"""
import os
import random
import unittest

from workspace import Workspace

KERNELS = int(os.environ.get("KANALYZE_PROBE_KERNELS", 6))  # for each launch
COUNTERS = {"ALUInsts": "bundles", "VFetchInsts": "fetches", "VWriteInsts": "stores",
            "LDSInsts": "lds_ops"}


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.names = ["x", "y", "lane", "group", "n"]

    def number(self, depth=2):
        rng = self.rng
        if depth == 0:
            return rng.choice(self.names)
        a, b, k = self.number(depth - 1), self.number(rng.randrange(depth)), rng.randint(2, 9)
        return rng.choice([
            f"({a} + {b})", f"({a} * {k} + {b})", f"({a} ^ {b})", f"({a} / {k})", f"({a} % {k})",
            f"({a} >> {k % 4})", f"min({a}, {b})", f"abs_diff({a}, {b})", f"({a} / ({b} % 7 + 1))",
            f"(uint)(({a} & 255) * 0.375f)", f"(uint)((ulong){a} * 0x9e3779b9u >> 32)",
            f"(uint)(uchar)({a} - {b})", f"rotate({a}, {k}u)", f"popcount({a})",
            f"table[{a} % 4]"])

    def condition(self):
        rng = self.rng
        test = rng.choice([f"{self.number(1)} < {self.number(1)}",
                           f"{self.number()} % {rng.randint(2, 5)} == 1",
                           f"{rng.choice(self.names)} > {rng.randint(0, 40)}"])
        if rng.random() < 0.25:
            return f"({test} {rng.choice(['&&', '||'])} {self.condition()})"
        return test

    def loop(self, depth):
        name, bound = f"i{depth}", f"{self.number(1)} % {self.rng.randint(3, 7)}"
        self.names.append(name)
        body = self.block(depth - 1, True)
        self.names.pop()
        return self.rng.choice([f"for (uint {name} = 0; {name} < {bound}; {name}++) {body}",
                                f"for (uint {name} = {bound}; {name} > 0; {name} /= 2) {body}"])

    def statement(self, depth, in_loop):
        rng = self.rng
        kind = rng.randrange(9 if depth else 4)
        if kind == 0:
            return f"out[{self.number(1)} % 1024] = sum;"
        if kind == 1:
            return f"sum = sum * sum + in[{self.number(1)} % 1024];"
        if kind == 2:
            return f"shared[{self.number(1)} % 64] = sum; sum += shared[{self.number(1)} % 64];"
        if kind == 3:
            jump = rng.choice(["break", "continue", "return"]) if in_loop else "return"
            return f"if ({self.condition()} && lane % 3 == 0) {jump};"
        if kind < 7:
            other = f" else {self.block(depth - 1, in_loop)}" if kind == 6 else ""
            return f"if ({self.condition()}) {self.block(depth - 1, in_loop)}{other}"
        return self.loop(depth)

    def block(self, depth, in_loop):
        statements = [self.statement(depth, in_loop) for _ in range(self.rng.randint(1, 3))]
        return "{\n" + "\n".join(statements) + "\n}"

    def kernel(self, name):
        return f"""
            kernel void {name}(global float *out, global const float *in, uint n) {{
                local float shared[64];
                uint x = get_global_id(0), y = get_global_id(1);
                uint lane = get_local_id(0), group = get_group_id(0);
                float sum = in[x];
                {self.loop(3)}
                {self.block(2, False)}
                out[x] = sum;
            }}"""


class ProbeAgainstEmulator(Workspace):
    def compare(self, first_seed, gpu, global_size, local_size):
        seeds = range(first_seed, first_seed + KERNELS)
        self.write("random.cl", "constant uint table[4] = {7, 0, 30, 2};\n"
                   + "".join(Generator(seed).kernel(f"seed{seed}") for seed in seeds))
        launch = ("random.cl", "--gpu", gpu, "--global", global_size, "--local", local_size,
                  "--arg", "n=23")
        results = self.report(*launch)["results"]
        self.assertEqual(len(results), KERNELS)
        for result in results:
            with self.subTest(kernel=result["kernel"]):
                run, = self.report("emulate", *launch, "-k", result["kernel"], "--arg",
                                   "out=zeros:4096", "--arg", "in=zeros:4096")["runs"]
                self.assertEqual(result["assumptions"], [])
                counters, counted = result["counters"], run["per_wavefront"]
                for counter, count in COUNTERS.items():
                    self.assertAlmostEqual(counters[counter], counted[count], 3, counter)
                # The compiler may move a few bundles to where more or fewer lanes are active.
                self.assertAlmostEqual(counters["VALUUtilization"],
                                       100 * run["counts"]["active_lanes"] / 64, delta=0.5)

    def test_one_dimension_on_vliw5(self):
        self.compare(100000, "hd5870", "384", "128")

    def test_two_dimensions_and_part_filled_wavefronts_on_vliw4(self):
        self.compare(200000, "hd6970", "24,14", "12,7")


if __name__ == "__main__":
    unittest.main()
