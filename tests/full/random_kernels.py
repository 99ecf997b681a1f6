"""Some dozens of random kernels, on three chips and repacked from each architecture for the other.
`python3 -m random_kernel` runs any range."""
import unittest

from random_kernel.generate import FEATURES, generate
from random_kernel.oracle import failures


class RandomKernels(unittest.TestCase):
    def test_they_agree_with_the_host(self):
        kernels = [generate(seed) for seed in range(13, 61)]
        self.assertEqual(set().union(*(each.features for each in kernels)), set(FEATURES))
        self.assertEqual([str(each) for each in failures(kernels)], [])


if __name__ == "__main__":
    unittest.main()
