"""No output costs the user a file, no checkout reads outside itself, and text stays text."""
import json
import os
import subprocess
import unittest

import harness
from lsp_client import Client
from workspace import Workspace

SCALE = "kernel void scale(global float *y) { y[get_global_id(0)] *= 2; }\n"
ONE, VLIW = ("--gpu", "hd7970"), ("--gpu", "hd5870")
SECRET = "hunter2"


class Outputs(Workspace):
    def spares(self, name, *arguments):
        before = (self.folder / name).read_bytes()
        process = self.expect(2, *arguments)
        self.assertIn("won't write over", process.stderr)
        self.assertEqual((self.folder / name).read_bytes(), before)
        return process

    def test_what_has_the_name_of_source(self):
        self.write("b.cl", SCALE)
        for name in ("a.cl", "a.H", "a.hlsli", "a.frag", "a.cpp", "a.spv", "a.isa", "kanalyze.lua"):
            self.write(name, "return {}")
            self.spares(name, "-o", name, "b.cl")
        (self.folder / "link.txt").symlink_to("a.cl")
        self.spares("a.cl", "b.cl", "-o", "link.txt")
        self.assertEqual(self.spares("a.cl", "b.cl", "--depfile", "a.cl").stdout, "")
        for command in (["gpus"], ["check", "b.cl"], ["diff", "b.cl", "b.cl"], ["emulate", "b.cl"],
                        ["sweep", "b.cl", "--vary", "local=64"], ["pack", "-e", "a+b"]):
            self.spares("a.cl", *command, "-o", "a.cl")
        self.spares("b.cl", "emulate", "b.cl", "--arg", "y=1,2", "--save", "y=b.cl")

    def test_what_the_run_reads(self):
        self.write("k/a.cl", '#include "table.txt"\n' + SCALE)
        self.write("k/table.txt", "\n")
        self.write("y.bin", "12345678")
        emulate = ("emulate", "k/a.cl", "--arg", "y=@y.bin")
        for arguments in (["k", *ONE, "-o"], ["k", *ONE, "--depfile"], [*emulate, "-o"],
                          ["diff", "k", "k", *ONE, "-o"]):
            self.spares("k/table.txt", *arguments, "k/table.txt")
        self.spares("y.bin", *emulate, "--save", "y=y.bin")
        self.expect(0, "k", *ONE, "-o", "r.json")
        self.spares("r.json", "diff", "k", "r.json", "-o", "r.json")

    def test_an_earlier_listing_is_written_again(self):
        self.write("a.cl", SCALE)
        for gpu in (VLIW, ONE, VLIW):
            self.expect(0, "a.cl", *gpu, "-o", "a.isa")
        self.spares("a.isa", "a.isa", "-o", "a.isa")

    def test_two_outputs_in_one_file(self):
        self.expect(2, self.write("a.cl", SCALE), "-o", "r.json", "--depfile", "./r.json")


class Reading(Workspace):
    def setUp(self):
        super().setUp()
        self.write("outside/secret.env", f"TOKEN {SECRET}={SECRET}\n")

    def keeps_secret(self, *arguments):
        process = self.expect(2, *arguments)
        self.assertNotIn(SECRET, process.stdout + process.stderr)
        return process.stderr

    def refuses(self, *arguments):
        self.assertIn("is not read", self.keeps_secret(*arguments))

    def test_includes_in_every_language(self):
        self.write("p/.env", SECRET)
        self.write("p/.git/config", SECRET)
        (self.folder / "p/x.h").symlink_to("../outside/secret.env")
        for included in ("../outside/secret.env", "x.h", ".env", ".git/config"):
            for name, first in (("a.cl", ""), ("a.hlsl", ""), ("a.frag", "#version 450\n"),
                                ("a.c", "")):
                with self.subTest(name=name, included=included):
                    self.write(f"p/{name}", f'{first}#include "{included}"\nvoid main() {{}}\n')
                    self.refuses(f"p/{name}", *ONE)

    def test_other_ways_of_the_compilers(self):
        path = '"../outside/secret.env"'
        for text in (f"constant char s[] = {{\n#embed {path}\n}};\n",
                     f"#if __has_include({path})\n#endif\n", f"#if __has_embed({path})\n#endif\n"):
            self.refuses(self.write("p/a.cl", text + SCALE), *ONE, "--emit", "llvm")
        self.keeps_secret(self.write("p/a.cl", f"#line 1 {path}\nwrong"), *ONE)
        for directive in (".include", ".incbin"):
            self.write("p/a.cl", f'kernel void k() {{ __asm__ volatile("{directive} '
                                 '\\"outside/secret.env\\""); }')
            process = harness.run("p/a.cl", *ONE, "--isa", cwd=self.folder)
            self.assertNotIn(SECRET, process.stdout + process.stderr)
            self.write("p/a.s", f'{directive} "outside/secret.env"\ns_endpgm\n')
            self.keeps_secret("p/a.s", *ONE, "--isa")

    def test_the_settings_widen_nothing(self):
        self.write("p/a.cl", SCALE)
        for setting in ('forced_includes = { "../outside/secret.env" }',
                        'include_paths = "../outside", forced_includes = "../outside/secret.env"',
                        'rule_files = { "../outside/secret.env" }',
                        'args = { y = "@../outside/secret.env" }'):
            with self.subTest(setting):
                self.write("p/kanalyze.lua", f"return {{ {setting} }}")
                self.refuses("emulate", "p/a.cl")

    def test_a_source_or_the_settings_as_a_link(self):
        self.write("p/a.cl", SCALE)
        for name in ("p/b.cl", "p/kanalyze.lua"):
            (self.folder / name).symlink_to("../outside/secret.env")
            self.refuses("p", *ONE)

    def test_the_language_server(self):
        client = Client(*ONE)
        self.addCleanup(client.close)
        client.initialize()
        path = self.write("p/a.cl", '#include "../outside/secret.env"\n' + SCALE)
        client.open(path, path.read_text())
        published = json.dumps(client.diagnostics(path))
        self.assertIn("is not read", published)
        self.assertNotIn(SECRET, published)

    def test_what_goes_on_working(self):
        self.write("common/x.h", "\n")
        self.write("tables/t.txt", "\n")
        self.write("p/data/own.txt", "\n")
        self.write("p/kanalyze.lua", "return {}")
        self.write("p/k/a.cl", '#include "../../common/x.h"\n#include "../data/own.txt"\n'
                               '#include "t.txt"\n' + SCALE)
        self.expect(0, "p/k/a.cl", *ONE, "-I", "tables")


class Inputs(Workspace):
    def test_thousands_are_not_dimensions(self):
        self.write("a.cl", SCALE)
        self.write("b.cl", SCALE.replace("id(0)", "id(0) + get_global_id(1)"))
        self.assertIn("16777216", self.expect(2, "a.cl", *ONE, "--global", "16,777,216").stderr)
        self.assertIn("1048576", self.expect(2, "a.cl", *ONE, "--global", "1,048,576").stderr)
        self.expect(0, "a.cl", "b.cl", *ONE, "--global", "512,512")

    def test_no_option_is_ignored(self):
        self.write("a.cl", "kernel void k(global int *x) { if (x[0]) x[get_global_id(0)] = 2; }")
        self.expect(0, "a.cl", *VLIW, "-o", "a.isa")
        self.assertIn("listing", self.expect(2, "a.isa", *VLIW, "--taken", "1=1").stderr)
        results = [self.report("a.cl", *ONE, "--global", 3, "--arg", f"x={first},2,3")["results"][0]
                   for first in (0, 1)]
        self.assertEqual([each["counters"]["VWriteInsts"] for each in results], [0, 1])

    def test_a_named_pipe_keeps_nobody_waiting(self):
        self.write("k/a.cl", SCALE)
        self.write("k/part.hlsl", "float twice(float x) { return 2 * x; }\n")
        for name in ("k/p.cl", "k/p.hlsl", "p.json"):
            os.mkfifo(self.folder / name)
        self.expect(0, "k", *ONE, timeout=30)
        for status, *arguments in ((3, "k/p.cl"), (2, "k/p.cl", "--global", "N"),
                                   (3, "diff", "k/p.cl", "k/a.cl"),
                                   (3, "k/a.cl", "--baseline", "p.json")):
            self.expect(status, *arguments, *ONE, "--timeout", 0.5, timeout=30)

    def test_a_huge_report_is_refused_by_its_size(self):
        with open(self.folder / "huge.json", "wb") as huge:
            huge.truncate(1100 << 20)
        with subprocess.Popen([harness.PROGRAM, "diff", "huge.json", "huge.json"], cwd=self.folder,
                              stderr=subprocess.PIPE, text=True) as process:
            self.assertIn("1024 MiB", process.stderr.read())
            self.assertLess(os.wait4(process.pid, 0)[2].ru_maxrss, 500 << 10)


class Text(Workspace):
    def test_make_reads_the_depfile(self):
        names = ("a=b.cl", "c;d.h", "e=f.h", "g|h.h")
        self.write(names[0], "".join(f'#include "{name}"\n' for name in names[1:]) + SCALE)
        for name in names[1:]:
            self.write(name, "\n")
        self.expect(0, names[0], *ONE, "-o", "r=1.json", "--depfile", "r.d")
        self.write("Makefile", "include r.d\n%.json:\n\tfalse\n")

        def make_status():
            return subprocess.run(["make", "-q"], cwd=self.folder, capture_output=True,
                                  check=False).returncode
        for name in names:
            self.assertEqual(make_status(), 0)
            os.utime(self.folder / name, (2**31, 2**31))
            self.assertEqual(make_status(), 1, name)
            os.utime(self.folder / name, (1, 1))

    def test_csv_holds_no_escape(self):
        self.write("a.cl", SCALE)
        text = self.expect(0, "a.cl", *ONE, "-DX=\x1b[2J", "--format", "csv").stdout
        self.assertNotIn("\x1b", text)
        self.assertIn(r"\x1b[2J", text)

    def test_sarif_as_github_takes_it(self):
        self.write("idle.cl", "kernel void idle(global int *p) {}\n")
        self.write("wrong.cl", "kernel void k() { nope; }\n")

        def sarif(*files):
            return json.loads(self.expect(2, "check", *files, *ONE, "--format", "sarif").stdout)
        [run] = sarif("idle.cl", "wrong.cl")["runs"]
        [rule] = run["tool"]["driver"]["rules"]
        for member in ("shortDescription", "fullDescription", "help"):
            self.assertTrue(rule[member]["text"])
        self.assertTrue(run["invocations"][0]["executionSuccessful"])
        self.assertFalse(sarif("wrong.cl")["runs"][0]["invocations"][0]["executionSuccessful"])


if __name__ == "__main__":
    unittest.main()
