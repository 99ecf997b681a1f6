"""The expected time stays close to what real cards took, on a quarter of the benchmark's rows."""
import sys
import unittest
from statistics import mean, median

import harness

sys.path.append(str(harness.ROOT / "bench"))
import accuracy  # noqa: E402


class MeasuredTimes(unittest.TestCase):
    def test_the_error_is_within_the_aim(self):
        rows = [row for row in accuracy.read_rows() if row["grade"] == "A"][::4]
        errors = [abs(times.expected / times.measured - 1) for times in accuracy.predict_all(rows)]
        self.assertLessEqual(median(errors), 0.08)
        self.assertLessEqual(mean(errors), 0.15)


if __name__ == "__main__":
    unittest.main()
