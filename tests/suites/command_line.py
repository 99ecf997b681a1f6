"""Usage, inputs, outputs and exit statuses."""
import json
import os
import re
import shlex
import signal
import subprocess
import time
import unittest
from pathlib import Path

import harness
from workspace import Workspace, children

SCALE = """kernel void scale(global float *p, float by) {
    p[get_global_id(0)] *= by;
}
"""
ONE = ("--gpu", "hd5870")


class Errors(Workspace):
    def test_a_syntax_error_shows_its_line_once(self):
        self.write("a.cl", "kernel void k(global int *p) {\n    p[0] = ;\n}\n")
        self.assertEqual(self.expect(2, "a.cl").stderr,
                         "a.cl:2:12: error: expected expression\n"
                         "    2 |     p[0] = ;\n"
                         "      |            ^\n")

    def test_inputs_that_cannot_be_analysed(self):
        self.write("helper.cl", "int twice(int x) { return 2 * x; }\n")
        self.write("call.cl", "int gone(int);\nkernel void k(global int *p) { *p = gone(1); }\n")
        self.write("empty/notes.txt", "")
        self.write("helpers/a.cl", "int x(void) { return 1; }\n")
        for name, message in [("missing.cl", r"missing\.cl: error: .*No such file"),
                              ("helper.cl", r"helper\.cl.*no kernel"),
                              ("call.cl", r"call\.cl:2:.*'gone'"),
                              ("empty", "holds no kernel"), ("helpers", "nothing was analysed")]:
            with self.subTest(name):
                self.assertRegex(self.expect(2, name, *ONE).stderr, message)

    def test_wrong_usage(self):
        self.write("a.cl", SCALE)
        for words, message in [
                ("a.cl --gpu hd5871", "unknown GPU 'hd5871'; did you mean 'hd5870'"),
                ("a.cl --gpu Cypres", "did you mean 'hd58"),
                ("a.cl --arch gnc", "did you mean 'gcn'"),
                ("a.cl --expalin", "did you mean '--explain'"),
                ("a.cl -output x", "did you mean '--output'"),
                ("a.cl -cl-mad-enabled", "did you mean '-cl-mad-enable'"),
                ("a.cl --format jsno", "did you mean 'json'"),
                ("chek a.cl", "did you mean 'check'"),
                ("a.cl --gpu ,", "names no GPU"),
                ("a.cl --global 1,000,000", "commas part the dimensions"),
                ("a.cl --global 1e99", "too large"),
                ("a.cl --gpu", "--gpu needs a value"),
                ("a.cl --isa=1", "takes no value"),
                ("a.cl --clock nan", "expected a number"),
                ("a.cl --taken 3=1.5", "from 0 to 1"),
                ("a.cl --arg by", "expected NAME=VALUE"),
                ("a.cl --save p=x", "only for 'kanalyze emulate'"),
                ("a.cl --global 64/N", "N has no value"),
                ("a.cl -o nowhere/a.json", "can't write nowhere/a.json"),
                ("a.cl -o ./a.cl", "won't write over"),
                ("", "no input file")]:
            with self.subTest(words):
                process = self.expect(2, *words.split())
                self.assertIn(message, process.stderr)
                self.assertEqual(process.stdout, "")

    def test_what_matches_nothing_is_reported(self):
        self.write("a.cl", SCALE)
        process = self.expect(2, "a.cl", *ONE, "--arg", "bye=2")
        self.assertIn("named 'bye'; did you mean 'by'", process.stderr)
        self.assertIn("HD 5870", process.stdout)
        self.assertIn("no loop at line 2", self.expect(0, "a.cl", *ONE, "--trips", "2=9").stderr)
        self.write("b.cl", "kernel void k(global int *p) {\n\nwhile (*p) p += *p;\n*p = 1; }\n")
        self.assertIn("it has one at 3", self.expect(0, "b.cl", *ONE, "--trips", "2=9").stderr)
        self.assertIn("scale", self.expect(2, "a.cl", *ONE, "-k", "scael").stderr)

    def test_a_failing_file_hides_no_other(self):
        self.write("bad.cl", "kernel void k( {\n")
        self.write("good.cl", SCALE)
        report = json.loads(self.expect(2, "bad.cl", "good.cl", *ONE, "--format", "json").stdout)
        self.assertEqual([result["file"] for result in report["results"]], ["good.cl"])
        self.assertEqual((report["errors"][0]["file"], report["errors"][0]["line"]), ("bad.cl", 1))

    def test_a_crash_and_a_hang_cost_only_their_own_results(self):
        self.write("crash.cl", "kernel void k(global int *p) { *p = " + "~" * 400000 + "1; }\n")
        os.mkfifo(self.folder / "hang.cl")
        self.write("good.cl", SCALE)
        process = self.expect(3, "hang.cl", "crash.cl", "good.cl", *ONE, "--timeout", 3, "-j2",
                              "--format", "json")
        report = json.loads(process.stdout)
        self.assertEqual([result["file"] for result in report["results"]], ["good.cl"])
        self.assertEqual([error["file"] for error in report["errors"]], ["hang.cl", "crash.cl"])
        self.assertIn("timed out after 3 s", report["errors"][0]["message"])

    def test_what_a_chip_lacks_fails_only_if_all_do(self):
        self.write("a.cl", SCALE.replace("float", "double"))
        process = self.expect(0, "a.cl", "--gpu", "hd5770,hd5870")
        self.assertRegex(process.stdout, r"HD 5770 +VLIW5 +.*double")
        self.assertEqual(process.stderr, "")
        self.assertRegex(self.expect(0, "check", "a.cl", "--gpu", "hd5770,hd5870").stderr,
                         r"note: .*double.*\(on HD 5770\)")
        errors = self.report("a.cl", "--gpu", "hd5770,hd5870")["errors"]
        self.assertEqual([(error["kernel"], error["gpus"]) for error in errors],
                         [("scale", ["hd5770"])])
        self.assertIn("double", self.expect(2, "a.cl", "--gpu", "hd5770").stderr)


class Inputs(Workspace):
    def test_a_folder_stands_for_its_kernel_files_in_order(self):
        for name in ("k/b.cl", "k/a/z.cl", "k/.hidden.cl", "k/notes.txt"):
            self.write(name, SCALE)
        self.write("k/helper.cl", "int twice(int x) { return 2 * x; }\n")
        (self.folder / "k/loop").symlink_to(".")
        self.assertEqual([result["file"] for result in self.report("k", *ONE)["results"]],
                         ["k/a/z.cl", "k/b.cl"])

    def test_a_broken_link_in_a_folder_is_an_error(self):
        self.write("k/a.cl", SCALE)
        (self.folder / "k/b.cl").symlink_to("gone.cl")
        report = self.report("k", *ONE, status=2)
        self.assertEqual([each["file"] for each in report["results"] + report["errors"]],
                         ["k/a.cl", "k/b.cl"])

    def test_a_kernel_is_picked_from_many_files(self):
        self.write("a.cl", SCALE)
        self.write("b.cl", SCALE.replace("scale", "other"))
        results = self.report("a.cl", "b.cl", *ONE, "-k", "other")["results"]
        self.assertEqual([result["file"] for result in results], ["b.cl"])
        self.assertIn("named 'third'", self.expect(2, "a.cl", "b.cl", *ONE, "-kthird").stderr)

    def test_a_listing_is_told_by_its_text(self):
        self.write("a.cl", SCALE)
        listing = self.expect(0, "a.cl", *ONE, "--format", "isa").stdout
        self.write("saved.txt", listing)
        results = self.report("saved.txt", "-", *ONE, input=listing)["results"]
        self.assertEqual([result["language"] for result in results], ["isa"] * 2)

    def test_the_folder_of_samples_passes_the_strictest_gate(self):
        self.expect(0, "check", harness.SAMPLES, "--fail-on", "warning")

    def test_stdin_reaches_every_worker(self):
        results = self.report("-", "--gpu", "hd5870,hd7970", input=SCALE)["results"]
        self.assertEqual([result["file"] for result in results], ["<stdin>"] * 2)

    def test_sizes_are_arithmetic_on_macros(self):
        self.write("a.cl", "#define SIDE 8 // a group's\n" + SCALE)
        result = self.report("a.cl", *ONE, "-D", "TILE=4", "-DGONE", "-UGONE", "-DFLAG",
                             "--global=4096/TILE,64", "--local", "SIDE,SIDE")["results"][0]
        self.assertEqual(result["launch"], {"global": [1024, 64, 1], "local": [8, 8, 1]})
        self.assertEqual(result["defines"], {"TILE": "4", "FLAG": "1"})
        launch = self.report("a.cl", *ONE, "--global", "2e6/2")["results"][0]["launch"]
        self.assertEqual(launch["global"], [1000000, 1, 1])

    def test_gpus_as_people_type_them(self):
        self.write("a.cl", SCALE)
        results = self.report("a.cl", "--gpu", "Radeon HD 7970, 5870,hd5870", "--arch",
                              "VLIW4")["results"]
        self.assertEqual([result["gpu"] for result in results], ["hd7970", "hd5870", "hd6970"])

    def test_clock_and_wave(self):
        self.write("a.cl", SCALE)
        usual, halved = (self.report("a.cl", *ONE, *more)["results"][0]["limits"]
                         for more in ((), ("--clock", 425)))
        self.assertAlmostEqual(halved["alu"] / usual["alu"], 0.5)
        self.assertEqual(halved["bandwidth"], usual["bandwidth"])
        self.write("b.cl", "kernel void k(global int *p) { if (p[get_local_id(0)]) *p = 0; }\n")
        for size, mask in ((32, "saveexec_b32"), (64, "saveexec_b64")):
            result = self.report("b.cl", "--gpu", "rx6800xt", "--wave", size, "--isa")["results"][0]
            self.assertRegex(result["isa"], mask[-3:] + r" .*exec|" + mask)


class Outputs(Workspace):
    def test_the_format_follows_the_extension(self):
        self.write("a.cl", SCALE)
        for name, start in (("r.json", "{"), ("r.CSV", "file,kernel"), ("r.out", "a.cl: kernel")):
            self.assertEqual(self.expect(0, "a.cl", *ONE, "-o", name).stdout, "")
            self.assertTrue((self.folder / name).read_text().startswith(start))

    def test_a_kernel_s_code_does_not_depend_on_those_before_it(self):
        steps = ["b[t + i] = x;", "{ x += b[t + i]; a[i] = x; }", "b[t + i] = x * a[i + t];"]
        self.write("k.cl", "".join(
            f"kernel void k{k}(global float *a, global float *b, int n) {{"
            "int t = get_global_id(0); float x = a[t];"
            f"for (int i = 0; i < n; i += 64) {steps[k % 3]} }}\n" for k in range(60)))
        options = ("k.cl", "--gpu", "hd5870,hd7970", "--isa")
        alone = self.report(*options, "-j1")
        listings = {re.sub(r"k\d+", "", result["isa"]) for result in alone["results"]}
        self.assertEqual(len(listings), 2 * len(steps))
        self.assertEqual(self.report(*options, "-j5"), alone)

    def test_a_link_and_its_mode_survive(self):
        self.write("a.cl", SCALE)
        self.write("real.txt", "old").chmod(0o640)
        (self.folder / "link.txt").symlink_to("real.txt")
        self.expect(0, "a.cl", *ONE, "-o", "link.txt")
        self.assertIn("kernel scale", (self.folder / "real.txt").read_text())
        self.assertEqual((self.folder / "link.txt").stat().st_mode & 0o777, 0o640)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.cl", "link.txt", "real.txt"])

    def test_devices_and_pipes(self):
        self.write("a.cl", SCALE)
        self.assertIn("kernel scale", self.expect(0, "a.cl", *ONE, "-o", "/dev/stdout").stdout)
        self.assertIn("can't write", self.expect(2, "a.cl", *ONE, "-o", "/dev/full").stderr)
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen(["cat", self.folder / "pipe"], stdout=subprocess.PIPE) as reader:
            self.expect(0, "a.cl", *ONE, "-o", "pipe")
            self.assertIn(b"kernel scale", reader.communicate()[0])

    def test_a_closed_pipe_ends_the_run_in_silence(self):
        self.write("a.cl", SCALE)
        reader, writer = os.pipe()
        os.close(reader)
        process = subprocess.run([harness.PROGRAM, "a.cl", "a.cl", *ONE], cwd=self.folder,
                                 stdout=writer, stderr=subprocess.PIPE, check=False)
        os.close(writer)
        self.assertEqual((process.returncode, process.stderr), (-signal.SIGPIPE, b""))

    def test_analysing_nothing_keeps_the_old_report(self):
        report = self.write("r.json", "old")
        self.expect(2, "missing.cl", "-o", "r.json")
        self.assertEqual(report.read_text(), "old")

    def test_an_interrupt_leaves_no_worker_and_no_file(self):
        self.write("a.cl", SCALE)
        os.mkfifo(self.folder / "hang.cl")
        report = self.write("r.json", "old")
        with subprocess.Popen([harness.PROGRAM, "a.cl", "hang.cl", "-o", "r.json"], cwd=self.folder,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as process:
            while not (workers := children(process.pid)):
                self.assertIsNone(process.poll())
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertFalse([worker for worker in workers if Path(f"/proc/{worker}").exists()])
        self.assertEqual(report.read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.cl", "hang.cl", "r.json"])

    def test_the_depfile_lists_what_was_read(self):
        self.write("my code/a#$.h", "#define BY 2\n")
        self.write("a.cl", '#include "my code/a#$.h"\n' + SCALE)
        self.write("kanalyze.lua", "return {}\n")
        self.expect(0, "a.cl", *ONE, "-o", "r.json", "--depfile", "r.d")
        self.assertEqual((self.folder / "r.d").read_text(),
                         "r.json: \\\n  a.cl \\\n  my\\ code/a\\#$$.h \\\n  kanalyze.lua\n")

    def test_the_examples_of_the_help_run_on_the_samples(self):
        pages = [self.expect(0, *command, "--help").stdout for command in ([], ["sweep"], ["pack"])]
        examples = re.findall(r"^  kanalyze ((?:\w+ )?(?:-e '|\w+\.\w+).*)", "".join(pages), re.M)
        self.assertGreater(len(examples), 7)
        for example in examples:
            with self.subTest(example):
                self.expect(0, *shlex.split(example), cwd=harness.SAMPLES)

    def test_help_and_version(self):
        overview = self.expect(0, "--help").stdout
        self.assertIn("kanalyze hsv.cl --arch vliw5,gcn", overview)
        self.assertLessEqual(max(map(len, overview.splitlines())), 100)
        own = self.expect(0, "sweep", "--help").stdout
        self.assertIn("--vary", own)
        self.assertNotIn("--save", own)
        self.assertRegex(self.expect(0, "--version").stdout,
                         r"kanalyze [\d.]+\nLLVM 19[\d.]+\nlibclc 19[\d.]+\nglslang [\d.]+\n")


if __name__ == "__main__":
    unittest.main()
