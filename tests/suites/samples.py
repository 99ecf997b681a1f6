"""Every OpenCL sample, emulated on VLIW5 and VLIW4, gives the values of its plain C version."""
import ctypes
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness
from emulation import emulate


def floats(count, seed):
    """Small multiples of 1/8, whose sums and products are exact in any order."""
    rng = random.Random(seed)
    return struct.pack(f"<{count}f", *(rng.randint(-64, 64) / 8 for _ in range(count)))


class Samples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as work:
            subprocess.run(["cc", "-shared", "-fPIC", "-ffp-contract=off", "-o", f"{work}/plain.so",
                            Path(__file__).parent / "Inputs" / "samples.c", "-lm"], check=True)
            cls.plain = ctypes.CDLL(f"{work}/plain.so")

    def check(self, name, global_size, local_size, arguments, plain_arguments, *options):
        """The first argument is the one that both versions write."""
        output, initial = next(iter(arguments.items()))
        expected = ctypes.create_string_buffer(initial, len(initial))
        getattr(self.plain, name)(expected, *plain_arguments)
        self.assertNotEqual(expected.raw, initial)
        for gpu in ("hd5870", "hd6970"):
            with self.subTest(gpu=gpu):
                buffers = emulate(harness.SAMPLES / f"{name}.cl", gpu, global_size, local_size,
                                  arguments, *options)
                self.assertTrue(buffers[output] == expected.raw, f"{output} differs")

    def test_hsv(self):
        count = 3 * 65536  # every red and green with three blues, which reaches all six sectors
        self.check("hsv", str(count), "256", {"pixels": bytes(4 * count)}, [count])

    def test_saxpy_leaves_the_elements_past_the_count(self):
        x = floats(256, 1)
        self.check("saxpy", "256", "64", {"y": floats(256, 2), "x": x, "a": 2.5, "count": 201},
                   [x, ctypes.c_float(2.5), 201])

    def test_matmul(self):
        a, b = floats(48 * 48, 3), floats(48 * 48, 4)
        arguments = {"c": bytes(len(a)), "a": a, "b": b, "size": 48}
        self.check("matmul", "48,48", "16,16", arguments, [a, b, 48])
        self.check("matmul", "48,48", "4,4", arguments, [a, b, 48], "-DTILE=4")

    def test_reduce_with_a_last_group_that_is_part_full(self):
        values = floats(900, 5)
        self.check("reduce", "1024", "256", {"sums": bytes(16), "values": values, "count": 900},
                   [values, 900, 256])

    def test_mandelbrot(self):
        self.check("mandelbrot", "64,32", "16,8", {"steps": bytes(4 * 64 * 32), "limit": 40},
                   [64, 32, 40])


if __name__ == "__main__":
    unittest.main()
