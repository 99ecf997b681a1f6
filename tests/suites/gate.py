"""The gate never passes what it did not compare, and an upgrade neither fails nor blinds it."""
import json
import shutil
import unittest
from pathlib import Path

from workspace import Workspace

INPUTS = Path(__file__).parent / "Inputs" / "gate"
# Its baseline.json was written by release 0.1.0, and is never made afresh.
PROJECT = INPUTS / "project-0.1"
SAXPY, SLOWER = (PROJECT / "saxpy.cl").read_text(), (INPUTS / "saxpy_slower.cl").read_text()
OTHER = "kernel void other(global int *p) { p[get_global_id(0)] = 1; }\n"
SERIES = """kernel void series(global float *p, int n) {
    float x = p[get_global_id(0)];
    for (int i = 0; i < n; i++) x = x * x + 0.5f;
    p[get_global_id(0)] = x;
}
"""
ONE = ("--gpu", "hd7970")


class Gate(Workspace):
    def baseline(self, *arguments):
        self.expect(0, *arguments, *ONE, "-o", "base.json")

    def gate(self, status, *arguments):
        process = self.expect(status, "check", *arguments, *ONE, "--baseline", "base.json")
        return process.stdout + process.stderr

    def edit_baseline(self, version=None, **changes):
        report = json.loads((self.folder / "base.json").read_text())
        report["results"][0].update(changes)
        self.write("base.json", json.dumps({**report, "version": version or report["version"]}))


class Upgrades(Gate):
    def test_a_baseline_of_the_first_release(self):
        shutil.copytree(PROJECT, self.folder, dirs_exist_ok=True)
        gate = ("check", ".", "--baseline", "baseline.json")
        self.assertIn("renew it", self.expect(0, *gate).stderr)
        self.write("saxpy.cl", SLOWER)
        findings = self.report(*gate, status=1)["findings"]
        self.assertEqual({(each["kernel"], gpu) for each in findings for gpu in each["gpus"]
                          if each["rule"] == "regression"},
                         {("saxpy", "hd5870"), ("saxpy", "hd7970"), ("saxpy", "rx6800xt")})

    def test_the_first_release_flushed_denormals(self):
        # It wrote these figures for a kernel that has nearly twice the instructions with denormals.
        self.write("base.json", json.dumps({"schema": 1, "results": [
            {"file": "denorm.cl", "kernel": "div", "gpu": "vega64", "alu": 122}]}))
        self.expect(0, "check", PROJECT / "denorm.cl", "--gpu", "vega64", "--baseline", "base.json")

    def test_reports_carry_the_version(self):
        self.write("a.cl", SAXPY)
        version = self.expect(0, "--version").stdout.split()[1]
        for command in (["a.cl"], ["sweep", "a.cl", "--vary", "local=64"], ["diff", "a.cl", "a.cl"],
                        ["gpus"]):
            self.assertEqual(self.report(*command, *ONE)["version"], version)

    def test_unchanged_input_always_passes(self):
        self.write("old/a.cl", '#include "a.h"\n' + SLOWER)
        self.write("old/a.h", "\n")
        self.baseline("old/a.cl", "-I", "old")
        self.edit_baseline("0.99.0", alu=1, occupancy={"waves": 1000})
        (self.folder / "old").rename(self.folder / "new")
        self.write("new/a.h", "\r\n")
        self.gate(0, "new/a.cl", "-Inew")
        self.gate(1, "new/a.cl", "-cl-mad-enable")
        self.write("new/a.h", "// changed\n")
        self.gate(1, "new/a.cl")

    def test_the_times_of_another_model_are_not_compared(self):
        self.write("a.cl", SAXPY)
        self.baseline("a.cl")
        self.write("a.cl", SAXPY + "// changed\n")
        self.edit_baseline(seconds=1e-9)
        self.gate(1, "a.cl")
        self.edit_baseline("0.99.0")
        self.assertIn("0.99.0", self.gate(0, "a.cl"))

    def test_without_a_time_the_instructions_count(self):
        self.write("a.cl", SAXPY)
        self.baseline("a.cl")
        self.edit_baseline(seconds=None)
        self.write("a.cl", SAXPY.replace("a * x[i]", "a * x[i] * x[i] * x[i]"))
        self.assertIn("ALU instructions grew", self.gate(1, "a.cl"))


class Launches(Gate):
    def test_other_threads_are_no_comparison(self):
        self.write("a.cl", SAXPY)
        self.baseline("a.cl")
        self.assertRegex(self.gate(2, "a.cl", "--global", 1024), "1,?024 threads.*16,777,216")
        self.expect(2, "diff", "base.json", "a.cl", "--global", 1024, "--tolerance", 2)

    def test_an_assumed_launch_is_the_baseline_s(self):
        self.write("a.cl", SERIES)
        self.baseline("a.cl", "--global", 65536, "--local", 64, "--arg", "n=777")
        self.write("a.cl", SERIES + "// changed\n")
        [result] = self.report("a.cl", *ONE, "--baseline", "base.json", "--tolerance", 0)["results"]
        self.assertEqual(result["launch"], {"global": [65536, 1, 1], "local": [64, 1, 1]})
        self.assertEqual(result["given"]["args"], {"n": "777"})

    def test_a_lighter_argument_or_a_faster_clock_hides_nothing(self):
        self.write("a.cl", SERIES)
        self.baseline("a.cl", "--arg", "n=1000")
        self.write("a.cl", SERIES.replace("x * x", "x * x * x"))
        self.assertIn("n=10, and had n=1000", self.gate(2, "a.cl", "--arg", "n=10"))
        self.assertIn("clock", self.gate(2, "a.cl", "--arg", "n=1000", "--clock", 4000))


class Guesses(Gate):
    def test_a_path_that_the_guess_avoids(self):
        rare = (INPUTS / "rare_path.cl").read_text()
        self.write("a.cl", rare)
        self.baseline("a.cl")
        self.write("a.cl", "#define ADDED\n" + rare.replace("500", "2"))
        self.gate(0, "a.cl")
        self.write("a.cl", "#define ADDED\n" + rare)
        self.gate(1, "a.cl")
        self.baseline("a.cl")
        self.write("a.cl", "#define ADDED\n" + rare.replace("500", "1000"))
        self.gate(1, "a.cl")

    def test_a_loop_whose_trips_become_a_guess(self):
        self.write("a.cl", SERIES.replace("i < n", "i < 100000"))
        self.baseline("a.cl")
        self.write("a.cl", SERIES.replace("i < n", "i < p[0]").replace("x * x", "sin(x) + tan(x)"))
        self.gate(1, "a.cl")

    def test_no_figure_depends_on_a_name(self):
        radius = (PROJECT / "radius.cl").read_text()
        self.write("a.cl", radius)
        self.baseline("a.cl")
        self.write("a.cl", radius.replace("radius", "extent"))
        self.assertEqual(self.report("diff", "base.json", "a.cl")["totals"]["unchanged"], 1)


class DroppingOut(Gate):
    def setUp(self):
        super().setUp()
        self.write("k/a.cl", SAXPY)
        self.write("k/b.cl", OTHER)
        self.baseline("k")

    def test_a_kernel_that_gains_a_macro(self):
        self.write("k/a.cl", SLOWER)
        self.write("kanalyze.lua",
                   'return { files = { ["k/a.cl"] = { permutations = { N = {1, 2} } } } }')
        self.assertIn("'saxpy' has no result to compare", self.gate(2, "k"))
        self.expect(2, "diff", "base.json", "k", "--tolerance", 2)

    def test_a_kernel_that_changes_its_gpu(self):
        self.write("kanalyze.lua", 'return { gpus = "hd7970", '
                                   'files = { ["k/a.cl"] = { gpus = "hd5870" } } }')
        self.assertIn("'saxpy' has no result",
                      self.expect(2, "check", "k", "--baseline", "base.json").stderr)

    def test_a_kernel_that_moves(self):
        (self.folder / "k/a.cl").rename(self.folder / "k/c.cl")
        self.assertEqual(self.gate(0, "k"), "")
        self.write("k/c.cl", SLOWER)
        self.assertRegex(self.gate(1, "k"), r"k/c.cl:5:.*'saxpy' has regressed")
        (self.folder / "k/c.cl").unlink()
        self.write("k/b.cl", OTHER + SLOWER)
        self.gate(1, "k")

    def test_a_new_kernel_passes_and_is_named(self):
        self.write("k/c.cl", SERIES)
        self.assertRegex(self.gate(0, "k"), "not compared.*'series'")

    def test_a_folder_of_another_project_s_reports(self):
        self.expect(0, self.write("x/c.cl", SERIES), *ONE, "-o", "x/c.json")
        self.expect(2, "check", "k", *ONE, "--baseline", "x")

    def test_a_report_that_is_kept_beside_the_sources(self):
        (self.folder / "base.json").rename(self.folder / "k/base.json")
        self.write("k/a.cl", SLOWER)
        self.assertEqual(self.report("diff", "k/base.json", "k/")["totals"]["hurt"], 1)

    def test_only_a_run_that_passes_renews_its_baseline(self):
        before = (self.folder / "base.json").read_text()
        self.write("k/a.cl", SLOWER)
        self.gate(1, "k", "-o", "base.json")
        self.write("k/a.cl", "nonsense")
        self.gate(2, "k", "-o", "./base.json")
        self.write("k/a.cl", SAXPY + SERIES)
        self.gate(2, "k", "-o", "base.json", "--format", "csv")
        self.gate(2, "k", "--depfile", "base.json")
        self.assertEqual((self.folder / "base.json").read_text(), before)
        self.gate(0, "k", "-o", "base.json")
        self.assertIn("series", (self.folder / "base.json").read_text())


if __name__ == "__main__":
    unittest.main()
