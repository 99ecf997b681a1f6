"""On launches that the probe samples, its counts are near the emulator's, which runs them all.

KANALYZE_SAMPLED_KERNELS=2000 draws that many kernels, and prints how the errors are spread.
"""
import os
import random
import unittest

from workspace import Workspace

KERNELS = int(os.environ.get("KANALYZE_SAMPLED_KERNELS", 12))
FIRST_SEED = int(os.environ.get("KANALYZE_FIRST_SEED", 0))
WAVE_TRIPS = 120000  # the wavefronts of a launch times the trips of a thread, at most


class Generator:
    """One kernel and its launch. Long loops go with small launches, for the emulator's sake."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        waves = rng.choice([16, 200, 1024, 1500, 4096, 6000, 16384, 20000])
        self.trips = WAVE_TRIPS // waves
        if rng.random() < 0.3:
            self.local, groups = (16, rng.choice([4, 8, 16])), rng.choice([4, 10, 16])
            self.size = (16 * groups, self.local[1] * max(1, waves * 4 // self.local[1] // groups))
        else:
            self.local = (rng.choice([64, 96, 128, 256]), 1)
            self.size = (max(1, waves * 64 // self.local[0]) * self.local[0], 1)
        self.threads = self.size[0] * self.size[1]
        self.counters = []

    def position(self):
        """A number, and about how far it ranges."""
        rng = self.rng
        if self.counters and rng.random() < 0.6:
            name, trips = rng.choice(self.counters)
            return rng.choice([name, name, f"({name} + id)", f"({name} + group)"]), trips
        return rng.choice([("id", self.threads), ("id", self.threads), ("x", self.size[0]),
                           ("group", self.size[0] // self.local[0]), ("lane", self.local[0]),
                           ("(id / 64)", self.threads // 64)])

    def condition(self):
        rng = self.rng
        number, reach = self.position()
        modulus = rng.choice([2, 3, 4, 5, 7, 8, 10, 16, 32, 100, 128, 1000])
        bit = 1 << rng.randrange(max(1, reach.bit_length() - 1))
        test = rng.choice([
            f"{number} % {modulus} == {rng.randrange(min(modulus, 3))}",
            f"{number} % {modulus} < {rng.randint(1, max(1, modulus // 2))}",
            f"{number} / {rng.choice([3, 64, 100, 256])} % {min(modulus, 10)} == 0",
            f"({number} & {bit}) != 0", f"({number} ^ {bit}) > {number}",
            f"({number} & {bit * 3}) == 0",
            f"{number} < {max(1, int(reach * rng.random() ** 2))}",
            f"data[{number} % 4096] < {rng.randint(1, 15)}"])
        if rng.random() < 0.2:
            return f"({test} {rng.choice(['&&', '||'])} {self.condition()})"
        return test

    def loop(self, depth, trips):
        rng = self.rng
        own = trips if depth == 1 else max(2, int(trips ** rng.uniform(0.3, 1)))
        name = f"i{depth}"
        bounds = [own, f"n * {own} / 100", f"id * {own}ul / {self.threads}", f"lane % {own + 1}",
                  f"group % {own + 1}", f"data[id % 4096] * {own} / 16",
                  f"data[group % 4096] * {own} / 16"]
        if self.counters:
            outer, reach = self.counters[-1]
            bounds += [f"{outer} * {own} / {reach}"] * 3
        self.counters.append((name, own))
        body = self.block(depth - 1, trips // own)
        self.counters.pop()
        kind = rng.randrange(8)
        if kind == 0:
            return (f"{{ uint {name} = 0; for (float t = 1 + lane % 2; t < 1000; "
                    f"t *= {1000 ** (1 / own):.7f}f, {name}++) {body} }}")
        if kind == 1:
            return f"for (uint {name} = {rng.choice(bounds)}; {name} > 0; {name} /= 2) {body}"
        return (f"for (uint {name} = 0, end = {rng.choice(bounds)}; {name} < end; "
                f"{name} += {rng.choice([1, 1, 1, 3])}) {body}")

    def index(self):
        number, _ = self.position()
        return self.rng.choice([f"{number} % 1024", f"data[{number} % 4096]"])

    def statement(self, depth, trips):
        rng = self.rng
        kind = rng.randrange(10 if depth else 4)
        if kind == 0:
            return f"out[{self.index()}] = sum;"
        if kind == 1:
            return f"sum = sum * sum + in[{self.index()}];"
        if kind == 2:
            return "sum = sum * sum + 0.25f; " * rng.choice([1, 4, 12])
        if kind == 3:
            jump = rng.choice(["continue", "continue", "break"]) if self.counters else "return"
            return f"if ({self.condition()}) {jump};"
        if kind < 7 or trips < 2:
            other = f" else {self.block(depth - 1, trips)}" if kind == 6 else ""
            return f"if ({self.condition()}) {self.block(depth - 1, trips)}{other}"
        return self.loop(depth, trips)

    def block(self, depth, trips):
        statements = [self.statement(depth, trips) for _ in range(self.rng.randint(1, 2))]
        return "{\n" + "\n".join(statements) + "\nsum = sum * sum + 0.5f;\n}"

    def kernel(self):
        loop = self.loop(3, self.trips)
        if self.rng.random() < 0.4:
            loop = f"if ({self.condition()}) {{ {loop} }}"
        return f"""
            kernel void k(global float *out, global const float *in, global const uint *data,
                          uint n) {{
                uint x = get_global_id(0), id = get_global_id(1) * get_global_size(0) + x;
                uint lane = get_local_id(0), group = get_group_id(0);
                float sum = in[lane];
                {self.block(2, 1)}
                {loop}
                out[lane] = sum;
            }}"""


def bytes_moved(result, kind):
    return sum(access["bytes"] * access["frequency"] * access["lanes"]
               for access in result["accesses"] if access["kind"] == kind)


class Sampling(Workspace):
    def error_of(self, seed):
        """The greatest relative error among a kernel's counts."""
        drawn = Generator(seed)
        self.write("k.cl", drawn.kernel())
        launch = ("k.cl", "--gpu", "hd5870", "--global", "{}x{}".format(*drawn.size),
                  "--local", "{},{}".format(*drawn.local), "--arg", "n=100",
                  "--arg", "data=random:0..15:4096")
        result, = self.report(*launch)["results"]
        run, = self.report("emulate", *launch, "--arg", "out=zeros:4096", "--arg", "in=zeros:4096",
                           "--max-steps", 10 ** 9)["runs"]
        counters, counted = result["counters"], run["per_wavefront"]
        pairs = [(counters["ALUInsts"], counted["bundles"]),
                 (counters["VFetchInsts"], counted["fetches"]),
                 (counters["VWriteInsts"], counted["stores"]),
                 (bytes_moved(result, "read"), counted["fetched_bytes"]),
                 (bytes_moved(result, "write"), counted["stored_bytes"])]
        errors = [abs(ours - true) / true if true else ours for ours, true in pairs]
        if max(errors) > 0.05:
            print(f"seed {seed}: {pairs} {result['assumptions']}", flush=True)
        return max(errors)

    def test_nineteen_in_twenty_are_within_a_twentieth_and_all_within_a_quarter(self):
        errors = sorted(self.error_of(seed) for seed in range(FIRST_SEED, FIRST_SEED + KERNELS))
        print(f"{sum(error < 1e-6 for error in errors)} of {KERNELS} are exact; the median error "
              f"is {errors[KERNELS // 2]:.2%}, and {sum(error > 0.05 for error in errors)} are "
              f"out by more than 5%, the worst by {errors[-1]:.1%}")
        self.assertLessEqual(errors[KERNELS * 19 // 20], 0.05)
        self.assertLessEqual(errors[-1], 0.25)


if __name__ == "__main__":
    unittest.main()
