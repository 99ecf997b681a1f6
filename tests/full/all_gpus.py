"""Every sample runs on every GPU, and its text fits the page."""
import unittest

import harness


class AllGpus(unittest.TestCase):
    def test_every_sample(self):
        gpus = {gpu["id"]: gpu["arch"] for gpu in harness.report("gpus")["gpus"]}
        hosts = [path for path in harness.SAMPLES.iterdir() if path.suffix in (".c", ".cpp")]
        report = harness.report(harness.SAMPLES, *hosts, "--gpu", "all")
        covered = {}
        for result in report["results"]:
            covered.setdefault((result["file"], result["kernel"]), set()).add(result["gpu"])
            self.assertGreater(result["seconds"], 0)
        self.assertIn((str(harness.SAMPLES / "hsv.cl"), "hsv"), covered)
        for (file, kernel), found in covered.items():
            if file.endswith(".isa"):
                continue
            # Only the compute cards, which have no graphics units, may refuse a sample.
            self.assertLessEqual({gpus[gpu] for gpu in gpus.keys() - found}, {"cdna"}, kernel)

    def test_the_text_fits(self):
        process = harness.run("matmul.cl", "--gpu", "all", "--explain", cwd=harness.SAMPLES)
        self.assertEqual(process.returncode, 0, process.stderr)
        self.assertLessEqual(max(map(len, process.stdout.splitlines())), 100)


if __name__ == "__main__":
    unittest.main()
