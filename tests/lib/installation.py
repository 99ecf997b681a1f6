"""What an installed copy of the program must be able to do."""
import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness


def call(*command: object, cwd: Path) -> str:
    """The output of a command that must succeed."""
    process = subprocess.run(list(map(str, command)), cwd=cwd, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT, text=True, check=False)
    if process.returncode != 0:
        raise AssertionError(f"{command} gave {process.returncode}:\n{process.stdout[-4000:]}")
    return process.stdout


class InstallationTest(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check_installation(self, prefix: Path) -> None:
        program = prefix / "bin" / "kanalyze"
        samples = prefix / "share" / "doc" / "kanalyze" / "samples"
        shutil.copy(samples / "hsv.cl", self.work)
        (self.work / "idle.cl").write_text("kernel void idle(global int *p) { (void)p[0]; }\n")
        (self.work / "tint.hlsl").write_text(
            "float4 main(float4 c : COLOR) : SV_Target { return sin(c); }\n")

        call(program, "hsv.cl", "idle.cl", "tint.hlsl", "--gpu", "hd5870,hd7970", "-o", "r.json",
             cwd=self.work)
        report = json.loads((self.work / "r.json").read_text())
        self.assertEqual([(row["language"], row["alu"] > 3) for row in report["results"]
                          if row["file"] != "idle.cl"],
                         [("opencl", True)] * 2 + [("hlsl", True)] * 2)
        self.assertIn("no-effect", [finding["rule"] for finding in report["findings"]])

        call(program, "hsv.cl", "-o", "r.html", cwd=self.work)
        self.assertIn("HD 5870", (self.work / "r.html").read_text())

        call(program, "profile", "-o", "p.json", "--", samples / "profile" / "pagerank.py",
             cwd=self.work)
        launches = json.loads((self.work / "p.json").read_text())["results"]
        self.assertGreater(max(row["calls"] for row in launches), 1)
        self.assertNotIn(str(harness.ROOT), call("ldd", program, cwd=self.work))
