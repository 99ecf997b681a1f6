"""The model still fits the small benchmarks.

Two efficiencies were fitted to these rows, so this finds a broken model, and doesn't measure a good
one.
"""
import sys
import unittest
from statistics import median

import harness

sys.path.append(str(harness.ROOT / "bench"))
import accuracy  # noqa: E402


class MeasuredTimes(unittest.TestCase):
    def test_each_family_of_cards_fits_and_beats_the_roofline(self):
        rows = [row for row in accuracy.read_rows() if row["grade"] == "A"]
        predicted = accuracy.predict_all(rows)
        self.assertLess(median(abs(times.expected / times.measured - 1) for times in predicted),
                        0.05)
        for arch in sorted({times.arch for times in predicted}):
            with self.subTest(arch):
                family = [times for times in predicted if times.arch == arch]
                ours = median(abs(times.expected / times.measured - 1) for times in family)
                roofline = median(abs(times.roofline / times.measured - 1) for times in family)
                self.assertLess(ours, roofline)


if __name__ == "__main__":
    unittest.main()
