"""The CMake function kanalyze_check(), driven by Ninja."""
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import harness

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(game NONE)
find_package(kanalyze REQUIRED)
kanalyze_check(kernels ALL SOURCES gain.cl "my kernels/plain.cl" OPTIONS --gpu hd7970
               BASELINE baseline)
"""
KERNEL = "kernel void k(global float *p) { float x = p[get_global_id(0)]; " \
         "p[get_global_id(0)] = %s; }\n"


class KanalyzeCheck(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("CMakeLists.txt", PROJECT)
        self.write("gain.h", "#define GAIN(x) (2 * x)\n")
        self.write("gain.cl", '#include "gain.h"\n' + KERNEL % "GAIN(x)")
        self.write("my kernels/plain.cl", KERNEL % "x + 1")
        subprocess.run(["cmake", "-G", "Ninja", "-B", "build",
                        f"-Dkanalyze_DIR={harness.ROOT / 'packaging'}",
                        f"-DKANALYZE_EXECUTABLE={harness.PROGRAM}"],
                       cwd=self.root, check=True, stdout=subprocess.DEVNULL)

    def write(self, name, text):
        time.sleep(0.02)  # the file system's clock must move on
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text)

    def build(self, analysed, passes=True):
        ninja = subprocess.run(["ninja", "-C", self.root / "build"], capture_output=True,
                               text=True, check=False)
        self.assertEqual(sorted(re.findall(r"\] Analysing (.*)", ninja.stdout)), analysed,
                         ninja.stdout)
        self.assertEqual(ninja.returncode == 0, passes, ninja.stdout)
        return ninja.stdout

    def test_only_what_changed_is_analysed_again(self):
        self.build(["gain.cl", "my kernels/plain.cl"])
        self.build([])
        self.write("gain.h", "#define GAIN(x) (3 * x)\n")
        self.build(["gain.cl"])
        self.write("my kernels/plain.cl", KERNEL % "y")
        for _ in range(2):
            self.assertIn("undeclared identifier 'y'", self.build(["my kernels/plain.cl"], False))

    def test_a_regression_fails_the_build_until_it_is_mended(self):
        self.build(["gain.cl", "my kernels/plain.cl"])
        shutil.copytree(self.root / "build" / "kernels", self.root / "baseline")
        self.build(["gain.cl", "my kernels/plain.cl"])
        self.write("gain.h", "#define GAIN(x) pow(sin(tan(x)), cos(exp(x)))\n")
        for _ in range(2):
            self.assertIn("gain.cl:", self.build(["gain.cl"], False))
        self.write("gain.h", "#define GAIN(x) (4 * x)\n")
        self.build(["gain.cl"])


if __name__ == "__main__":
    unittest.main()
