"""A dozen random kernels give in the emulator what their C versions give on the host."""
import unittest

from random_kernel.generate import generate
from random_kernel.oracle import compare, failures, host_outputs


class RandomKernels(unittest.TestCase):
    def test_they_agree_with_the_host(self):
        kernels = [generate(seed, without=["pressure"]) for seed in range(1, 13)]
        self.assertEqual([str(each) for each in failures(kernels, ["hd5870", "hd6970"])], [])

    def test_one_wrong_bit_is_noticed(self):
        kernel = generate(1, without=["pressure"])
        expected = bytearray(host_outputs([kernel])[0])
        expected[-1] ^= 1
        self.assertIn("1 words differ", str(compare(kernel, "hd5870", bytes(expected))))


if __name__ == "__main__":
    unittest.main()
