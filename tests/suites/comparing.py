"""diff, --baseline and sweep."""
import copy
import csv
import io
import json
import re
import unittest
from pathlib import Path

from workspace import Workspace

# Written by release 0.1.0. Every later release must open it, so it is never made afresh.
SCHEMA_1 = Path(__file__).parent / "Inputs" / "schema1.json"
ONE = ("--gpu", "hd5870")


def chain(steps, name="k"):
    return (f"kernel void {name}(global float *p) {{\n"
            "    float x = get_global_id(0);\n"
            "    #pragma unroll\n"
            f"    for (int i = 0; i < {steps}; i++) x = native_sin(x);\n"
            "    p[get_global_id(0)] = x;\n}\n")


def result(file="a.cl", kernel="k", seconds=1.0, waves=20, **more):
    return {"file": file, "kernel": kernel, "gpu": "hd5870", "defines": {}, "alu": 10,
            "scratch_bytes": 0, "seconds": seconds, "occupancy": {"waves": waves}, **more}


class Comparing(Workspace):
    version = None

    def store(self, name, *results):
        self.write(name, json.dumps({"schema": 1, "version": self.version, "results": results}))

    def verdicts(self, *arguments):
        return [(change["file"], change["kernel"], change["verdict"])
                for change in self.report("diff", *arguments)["changes"]]


class Diff(Comparing):
    def test_verdicts_and_totals(self):
        self.store("old.json", result(kernel="up"), result(kernel="down"), result(kernel="same"),
                   result(kernel="tighter"), result(kernel="left"))
        self.store("new.json", result(kernel="up", seconds=1.5),
                   result(kernel="down", seconds=0.75), result(kernel="same"),
                   result(kernel="tighter", waves=16), result(kernel="came"))
        self.assertEqual([verdict for _, _, verdict in self.verdicts("old.json", "new.json")],
                         ["hurt", "helped", "unchanged", "hurt", "new", "gone"])
        text = self.expect(0, "diff", "old.json", "new.json").stdout
        self.assertRegex(text, r"HD 5870 +hurt +1.00 s +1.50 s +\+50.0%\n")
        self.assertIn("Waves 20→16", text)
        self.assertRegex(text, r"Time +4.00 s +4.25 s +\+6.2% +1 +1\n")
        self.assertIn("6 results: 1 helped, 2 hurt, 1 unchanged, 1 new, 1 gone", text)
        rows = csv.DictReader(io.StringIO(
            self.expect(0, "diff", "old.json", "new.json", "--format", "csv").stdout))
        self.assertEqual([row["new.occupancy.waves"] for row in rows],
                         ["20"] * 3 + ["16", "20", ""])
        self.expect(1, "diff", "old.json", "new.json", "-k", "up", "--tolerance", 49)
        self.expect(0, "diff", "old.json", "new.json", "-k", "up", "--tolerance", 51)

    def test_a_gate_with_nothing_in_common_fails(self):
        self.store("old.json", result(kernel="left"))
        self.store("new.json", result(kernel="came"))
        self.expect(0, "diff", "old.json", "new.json")
        self.assertIn("nothing was compared",
                      self.expect(2, "diff", "old.json", "new.json", "--tolerance", 5).stderr)

    def test_two_sources_and_a_report(self):
        self.write("old.cl", chain(20))
        self.write("new.cl", chain(40))
        self.assertEqual(self.verdicts("old.cl", "new.cl", *ONE), [("new.cl", "k", "hurt")])
        self.expect(0, "new.cl", *ONE, "-o", "new.json")
        self.assertEqual(self.verdicts("new.json", "old.cl"), [("old.cl", "k", "helped")])
        text = self.expect(0, "diff", "-", "new.cl", *ONE, input=chain(40)).stdout
        self.assertEqual(text, "1 result: 0 helped, 0 hurt, 1 unchanged, 0 new, 0 gone\n")

    def test_files_are_matched_by_the_end_of_their_paths(self):
        self.store("old/1.json", result("/ci/7/x/a.cl"), result("/ci/7/y/a.cl", seconds=2))
        self.store("old/more/2.json", result("C:\\work\\b.cl"))
        self.write("old/other.json", '{"name": "no report"}')
        self.store("new/all.json", result("z/a.cl"), result("./y/a.cl", seconds=2),
                   result("x/a.cl"), result("b.cl"), result("b.cl", defines={"N": "2"}))
        self.assertEqual([verdict for _, _, verdict in self.verdicts("old", "new")],
                         ["new", "unchanged", "unchanged", "unchanged", "new"])

    def test_the_first_schema_still_opens(self):
        stored = json.loads(SCHEMA_1.read_text())
        totals = self.report("diff", SCHEMA_1, SCHEMA_1)["totals"]
        self.assertEqual(totals["unchanged"], len(stored["results"]))
        self.assertEqual(totals["alu"]["old"], sum(row["alu"] for row in stored["results"]))
        self.write("a.cl", chain(4))
        now = self.report("a.cl", "--gpu", "hd5870,hd7970")["results"]
        for old, new in zip(stored["results"], now):
            for name, value in old.items():
                self.assertIn(name, new)
                if name in ("cycles", "occupancy", "launch", "counters"):
                    self.assertLessEqual(value.keys(), new[name].keys())

    def test_reports_as_windows_saves_them(self):
        self.store("plain.json", result())
        text = (self.folder / "plain.json").read_text().replace(", ", ",\r\n")
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "saved.txt").write_bytes(text.encode(encoding))
            self.assertEqual(self.verdicts("plain.json", "saved.txt"), [("a.cl", "k", "unchanged")])

    def test_damaged_reports(self):
        self.store("good.json", result())
        for text, message in [
                ('{"schema": 1,\n"results": [', r"bad\.json:2:\d+: error: this is not a JSON"),
                ("[]", "not one of kanalyze's reports"),
                ('{"schema": 2, "results": []}', "schema 2"),
                ('{"schema": 1, "results": []}', "no result"),
                (json.dumps({"schema": 1, "results": [result(seconds="1")]}), "1 is damaged")]:
            self.write("bad.json", text)
            self.assertRegex(self.expect(2, "diff", "good.json", "bad.json").stderr, message)


class Baseline(Comparing):
    def setUp(self):
        super().setUp()
        self.write("a.cl", chain(20))
        report = self.report("a.cl", *ONE)
        self.version, self.now = report["version"], {**report["results"][0], "digest": None}

    def against(self, status, *options, **changes):
        self.store("base.json", {**copy.deepcopy(self.now), **changes})
        return self.expect(status, "a.cl", *ONE, "--baseline", "base.json", *options)

    def test_only_what_matters_fails(self):
        self.against(0, "--tolerance", 0)
        self.against(0, alu=1, gprs=1, seconds=self.now["seconds"] / 1.01)
        waves = self.now["occupancy"]["waves"]
        self.assertIn(f"from {waves + 1} to {waves}",
                      self.against(1, occupancy={"waves": waves + 1}).stdout)

    def test_the_tolerance(self):
        faster = self.now["seconds"] / 1.1
        self.against(0, "--tolerance", "11%", seconds=faster)
        process = self.against(1, "--tolerance", 9, "--format", "json", seconds=faster)
        finding, = (finding for finding in json.loads(process.stdout)["findings"]
                    if finding["rule"] == "regression")
        self.assertEqual((finding["line"], finding["gpus"]), (1, ["hd5870"]))
        self.assertIn("+10.0%", process.stderr)

    def test_new_scratch(self):
        self.write("a.cl", "kernel void k(global int *p) {\n    int a[999];\n"
                           "    for (int i = 0; i < 999; i++) a[i] = p[i];\n    *p = a[*p];\n}\n")
        self.assertIn("scratch grew from 0", self.against(1, "--tolerance", 1e9).stdout)

    def test_a_gpu_that_can_no_longer_run_the_kernel(self):
        both = ("--gpu", "hd5770,hd5870")
        self.expect(0, "a.cl", *both, "-o", "base.json")
        self.write("a.cl", "kernel void k(global double *p) { p[get_global_id(0)] *= 3.0; }\n")
        gate = ("--baseline", "base.json", "--tolerance", 1e9)
        findings = self.report("a.cl", *both, *gate, status=1)["findings"]
        self.assertEqual([each["gpus"] for each in findings if each["rule"] == "regression"],
                         [["hd5770"]])
        self.expect(0, "a.cl", *both, "-o", "base.json")
        self.expect(0, "a.cl", *both, *gate)

    def test_comparing_nothing_never_passes(self):
        self.assertIn("nothing was compared", self.against(2, gpu="hd7970").stderr)
        (self.folder / "empty").mkdir()
        for baseline in ("empty", "missing.json"):
            process = self.expect(2, "a.cl", *ONE, "--baseline", baseline)
            self.assertIn("HD 5870", process.stdout)

    def test_a_folder_of_reports(self):
        self.store("base/a.json", {**self.now, "seconds": self.now["seconds"] / 2})
        self.store("base/b.json", result("b.cl"))
        self.expect(1, "check", "a.cl", *ONE, "--baseline", "base")
        self.write("new.cl", chain(20))
        self.assertIn("warning", self.expect(0, "new.cl", *ONE, "--baseline", "base").stderr)

    def test_fail_on(self):
        self.write("idle.cl", "kernel void idle(global int *p) {}\n")
        self.expect(0, "idle.cl", *ONE, "--fail-on", "error")
        self.expect(1, "idle.cl", *ONE, "--fail-on", "warning")


class Sweep(Workspace):
    def test_every_combination_is_ranked_by_time(self):
        self.write("a.cl", chain("STEPS"))
        results = self.report("sweep", "a.cl", *ONE, "--vary", "STEPS=40,10,20", "--vary",
                              "local=16,8x8", "--global", "1024,1024")["results"]
        # Groups of 16 fill a quarter of each wavefront.
        order = [(int(row["defines"]["STEPS"]), row["launch"]["local"]) for row in results]
        self.assertEqual(order[:2], [(10, [8, 8, 1]), (20, [8, 8, 1])])
        self.assertEqual(order[-1], (40, [16, 1, 1]))
        times = [row["seconds"] for row in results]
        self.assertEqual((times, len(times)), (sorted(times), 6))

    def test_sizes_follow_the_macro(self):
        results = self.report("sweep", "-", *ONE, "--vary", "N=2,4", "--global", "4096/N",
                              input=chain("N"))["results"]
        self.assertEqual({row["defines"]["N"]: row["launch"]["global"][0] for row in results},
                         {"2": 2048, "4": 1024})

    def test_a_combination_that_cannot_run_comes_last(self):
        self.write("a.cl", chain(4))
        process = self.expect(0, "sweep", "a.cl", *ONE, "--vary", "local=2048,64", "--vary", "X=1")
        self.assertRegex(process.stdout, r"1 +64 +1 +.*best.*\n +- +2048 +1 +\w+")
        self.assertIn("--vary X has no effect", process.stderr)
        self.expect(2, "sweep", "a.cl", *ONE, "--vary", "local=2048")

    def test_a_combination_that_does_not_compile_is_listed_and_named(self):
        self.write("a.cl", chain("N") + chain("N", "second"))
        process = self.expect(2, "sweep", "a.cl", *ONE, "--vary", "N=oops,4")
        self.assertEqual(len(re.findall(r"1 +4 .*best.*\n +- +oops +use of", process.stdout)), 2)
        self.assertIn("'oops' (with N=oops)", process.stderr)

    def test_values_add_up_and_override_a_define(self):
        self.write("a.cl", chain("N"))
        process = self.expect(0, "sweep", "a.cl", *ONE, "-DN=9", "--vary", "N=40", "--vary", "N=20",
                              "--isa")
        self.assertEqual(process.stderr, "")
        self.assertRegex(process.stdout, r"1 +20 .*\n +2 +40 ")
        self.assertEqual(process.stdout.count(" SIN "), 20)

    def test_wrong_usage(self):
        self.write("a.cl", chain(4))
        self.assertIn("--vary", self.expect(2, "sweep", "a.cl").stderr)
        self.assertIn("--local big", self.expect(2, "sweep", "a.cl", "--vary", "local=big").stderr)
        many = ",".join(map(str, range(101)))
        self.expect(3, "sweep", "a.cl", "--vary", f"A={many}", "--vary", f"B={many}")


if __name__ == "__main__":
    unittest.main()
