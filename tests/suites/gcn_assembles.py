"""LLVM prints some instructions for chips that lack them. Its assembler is the judge of that."""
import json
import os
import subprocess
import unittest
from pathlib import Path

import harness

FOLDER = harness.ROOT / "tests" / "lit" / "gcn"
SHADERS = ["pixel.frag", "vertex.vert", "wave.comp", "Inputs/textures.frag",
           "Inputs/textures.comp", "Inputs/silent.frag"]
ASSEMBLER = Path(os.environ.get("LLVM_TOOLS", "/usr/lib/llvm-19/bin"), "llvm-mc")


class Assembles(unittest.TestCase):
    def check(self, gpus, shaders, wave=()):
        report = harness.report(*shaders, "--gpu", ",".join(gpus), "--isa", *wave, cwd=FOLDER)
        self.assertEqual(len(report["results"]), len(gpus) * len(shaders), report["errors"])
        for row in report["results"]:
            with self.subTest(file=row["file"], gpu=row["gpu"]):
                assembler = subprocess.run(
                    [ASSEMBLER, "-triple=amdgcn", f"-mcpu={row['target']}", "-o", os.devnull,
                     *(["-mattr=+wavefrontsize64"] if "; .wave_size 64" in row["isa"] else [])],
                    input=row["isa"], capture_output=True, text=True, check=False)
                self.assertEqual((assembler.returncode, assembler.stderr), (0, ""))

    def test_every_generation_with_graphics(self):
        self.check(["hd7970", "r9-290", "rx480", "vega64", "rx5700xt", "rx6800xt", "rx7900xtx",
                    "rx9070xt"], SHADERS)

    def test_wavefronts_of_64_on_rdna(self):
        self.check(["rx6800xt", "rx9070xt"], ["pixel.frag", "wave.comp"], ["--wave", 64])

    def test_cdna(self):
        self.check(["mi100"], ["Inputs/textures.comp"])
        self.check(["mi250x", "mi300x"], ["wave.comp"])

    def test_what_cdna_lacks_is_its_reason(self):
        process = harness.run("Inputs/textures.comp", "--gpu", "mi100,mi250x,mi300x",
                              "--format", "json", cwd=FOLDER)
        self.assertEqual([row["gpu"] for row in json.loads(process.stdout)["results"]], ["mi100"])
        self.assertIn("CDNA 2 has no gathers", process.stdout)
        self.assertIn("no images", process.stdout)


if __name__ == "__main__":
    unittest.main()
