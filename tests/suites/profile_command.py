"""kanalyze profile: what needs no kernel to be compiled for the CPU. tests/full/ has the rest."""
import csv
import json
import unittest

from profiling import ProfileCase

SERIES = """kernel void series(global float *p, int n, float unused) {
    float x = p[get_global_id(0)];
    for (int i = 0; i < n * STEP; i++) x = x * x + unused;
    p[get_global_id(0)] = x;
}
"""
# Five calls of two launches: `unused` decides nothing.
HOST = """
    series = build(open("series.cl").read(), "-D STEP=2").series
    data = put(np.ones(1 << 16, np.float32))
    for call, n in enumerate([100, 100, 100, 100, 1000]):
        event = series(queue, (1 << 16,), (64,), data, np.int32(n), np.float32(call))
    get(data, np.float32)
    print(event.profile.end - event.profile.start)
"""


class Reports(ProfileCase):
    def setUp(self):
        super().setUp()
        self.write("series.cl", SERIES)

    def test_launches_timers_settings_and_the_gate(self):
        self.write("real.csv", "#ProfileFileVersion=3.1\n"
                   "Method ; ExecutionOrder ; GlobalWorkSize ; WorkGroupSize ; Time\n" + "".join(
                       f"series__k1_Tahiti1 ; 1 ; {{ 65536 1 1}} ; {{ 64 1 1}} ; {time}\n"
                       for time in ("1,0", "2,0", "2,0", "3,0", "40,5")))
        report = self.profiled(HOST, "--no-execute", "--save-settings", "kanalyze.lua",
                               "--measured", "real.csv")
        self.assertEqual([(each["file"], each["given"]["args"], each["calls"],
                           each["measured_seconds"]) for each in report["results"]],
                         [("series.cl", {"n": "1000"}, 1, 0.0405),
                          ("series.cl", {"n": "100"}, 4, 0.002)])
        long, short = report["results"]
        self.assertAlmostEqual(short["total_seconds"], 4 * short["seconds"])
        self.assertAlmostEqual(int(report["stdout"]), long["seconds"] * 1e9, delta=1)
        self.assertEqual([(each["kind"], each["bytes"], each["calls"])
                          for each in report["transfers"]],
                         [("write", 4 << 16, 1), ("read", 4 << 16, 1)])

        # The settings give the same figures without the program.
        [again] = self.report("series.cl")["results"]
        self.assertEqual([again[name] for name in ("gpu", "launch", "seconds", "assumptions")],
                         ["hd7970", long["launch"], long["seconds"], []])

        gate = ("--no-execute", "--baseline", "profile.json")
        self.profile(HOST, *gate, "--save-settings", "kanalyze.lua", "--format", "rcprof", "-o",
                     "calls.csv")
        with open(self.folder / "calls.csv", encoding="utf-8") as table:
            rows = list(csv.DictReader(table))
        self.assertEqual([(row["Method"], row["ExecutionOrder"], row["Wavefronts"])
                          for row in rows],
                         [("series", str(order), "1024.00") for order in range(1, 6)])
        self.assertAlmostEqual(float(rows[-1]["Time"]), long["seconds"] * 1e3, places=5)
        process = self.profile(HOST.replace("100, ", "100, 100, "), *gate, "-o", "profile.json",
                               status=1)
        self.assertIn("'series' has regressed", process.stderr)
        self.assertEqual(json.loads((self.folder / "profile.json").read_text())["results"],
                         report["results"])

    def test_any_macro_is_saved_and_two_profiles_differ_by_their_totals(self):
        self.write("series.cl", SERIES.replace("STEP", "TWICE(STEP)"))
        host = HOST.replace('open("series.cl").read(), "-D STEP=2"', """'#define STEP 1 + 1\\n'
            '#define EMPTY\\n' + open("series.cl").read(), '-DTWICE(x)=2*(x) -DWORD="a b"'""")
        long, short = self.profiled(host, "--no-execute", "--save-settings",
                                    "kanalyze.lua")["results"]
        self.assertEqual(self.report("series.cl")["results"][0]["seconds"], long["seconds"])
        [change] = self.report("diff", "profile.json", "profile.json")["changes"]
        self.assertAlmostEqual(change["new"]["seconds"], long["seconds"] + 4 * short["seconds"])

    def test_a_crash_keeps_what_was_seen(self):
        process = self.profile(HOST + "    import os; os.kill(os.getpid(), 9)\n", "--no-execute",
                               status=137)
        self.assertRegex(process.stderr, r"series +5 .* 100% ")
        self.assertRegex(process.stderr, r"launches +5 +- +100 µs")


class Usage(ProfileCase):
    def test_mistakes_are_found_before_the_program_runs(self):
        self.write("kanalyze.lua", "return {}")
        self.write("a.cl", "\n")
        self.write("bad.csv", "Name,Calls,AverageNs\nk,1,12\nk,1,soon\n")
        for options, words in ((["--gpu", "hd5870,hd7970"], "one card"),
                               (["-o", "a.cl"], "won't write over"),
                               (["--save-settings", "kanalyze.lua"], "won't write over"),
                               (["--save-settings", "no/such.lua"], "can't write"),
                               (["--measured", "bad.csv"], "bad.csv:3"),
                               (["--baseline", "missing.json"], "missing.json")):
            process = self.expect(2, "profile", *options, "--", "echo", "ran")
            self.assertIn(words, process.stderr)
            self.assertEqual(process.stdout, "")
        self.assertIn("no program", self.expect(2, "profile").stderr)
        self.assertIn("can't run", self.expect(2, "profile", "--", "./missing").stderr)

    def test_the_program_keeps_its_streams_and_its_status(self):
        process = self.expect(7, "profile", "--", "sh", "-c", "cat; exit 7", input="text")
        self.assertEqual(process.stdout, "text")
        self.assertIn("launched no kernel", process.stderr)
        self.expect(2, "profile", "--", "true")

    def test_no_opencl_is_installed(self):
        (self.folder / "vendors").mkdir()
        process = self.profile("", status=1, OCL_ICD_VENDORS="vendors")
        self.assertIn("pocl-opencl-icd", process.stderr)


if __name__ == "__main__":
    unittest.main()
