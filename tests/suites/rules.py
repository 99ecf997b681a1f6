"""Runs the examples of docs/rules.md: each rule fires at the marked line, and is quiet once the
kernel is mended. What the page prints must be what the program prints, but for the figures."""
import re
import shlex
import unittest

import harness
from workspace import Workspace

MANUAL = (harness.ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
EXAMPLES = {name: re.findall(r"```(\w+)\n(.*?)```", text, re.S)
            for name, text in re.findall(r"^### (\S+)\n(.*?)(?=^##|\Z)", MANUAL, re.S | re.M)}


def wording(text):
    return re.sub(r"\d[\d.,]*", "N", text).split()


class Rules(Workspace):
    def run_example(self, rule, blocks):
        """A block of code replaces the kernel or the settings, and a console block is run."""
        findings = []
        for kind, text in blocks:
            if kind != "console":
                path = self.write("kanalyze.lua" if kind == "lua" else "example.cl", text)
                continue
            command, _, printed = text.partition("\n")
            process = harness.run(*shlex.split(command)[2:], cwd=self.folder)
            self.assertEqual(process.stderr, "")
            found = [line for line in process.stdout.splitlines() if line.endswith(f"[{rule}]")]
            self.assertEqual(wording(" ".join(found)), wording(printed))
            marked = [number for number, line in enumerate(path.read_text().splitlines(), 1)
                      if line.endswith("// <-")]
            findings.append(([int(line.split(":")[1]) for line in found], marked))
        (before, marked), (after, _) = findings
        self.assertEqual(len(marked), 1)
        self.assertEqual((before, after), (marked, []))

    def test_examples(self):
        for rule, blocks in EXAMPLES.items():
            with self.subTest(rule):
                (self.folder / "kanalyze.lua").unlink(missing_ok=True)
                self.run_example(rule, blocks)

    def test_every_rule_has_an_example(self):
        rules = (harness.ROOT / "rules" / "builtin").glob("*.lua")
        self.assertEqual(set(EXAMPLES), {path.stem for path in rules})

    def test_the_samples_are_quiet(self):
        samples = [path for path in sorted(harness.SAMPLES.iterdir()) if path.suffix == ".cl"]
        process = harness.run("check", *samples, "--gpu", "hd5870,hd7970")
        self.assertEqual((process.returncode, process.stdout), (0, ""))


class Causes(Workspace):
    """A rule names the right one of its causes, and is quiet where its cure would not help."""

    def findings(self, rule, body, *options, gpu="hd7970"):
        self.write("a.cl", "kernel void k(global float *v, int n) {\n"
                   f"size_t i = get_global_id(0), j = get_global_id(1);\n{body}\n}}\n")
        return "".join(f"{each['severity']}: {each['message']}; {each['hint']}"
                       for each in self.report("a.cl", "--gpu", gpu, *options)["findings"]
                       if each["rule"] == rule)

    def test_a_volatile_variable_is_no_array(self):
        self.assertRegex(self.findings("scratch", "volatile float x = v[i];\nv[i] = x * x;"),
                         "note: volatile variables take . bytes")

    def test_too_few_groups(self):
        launch = ("--global", 2048, "--local", 256, "--arg", "n=100000")
        steps = "float x = v[i];\nfor (int k = 0; k < n; k++) x = sin(x);\nv[i] = x;"
        self.assertIn("warning: 8 groups can keep only 8 of the 20 SIMDs",
                      self.findings("small-launch", steps, *launch, gpu="hd5870"))

    def test_larger_groups_are_no_cure_for_a_small_launch(self):
        self.assertEqual(self.findings("group-size", "v[i] *= 3;", "--global", 1024, "--local", 64,
                                       gpu="hd5870"), "")

    def test_a_guessed_pitch_makes_no_channel_conflict(self):
        transpose = ("channel-conflict", "v[i * n + j] = 1;", "--global", "2048,2048")
        self.assertEqual(self.findings(*transpose, gpu="hd7870"), "")
        self.assertRegex(self.findings(*transpose, "--arg", "n=2048", gpu="hd7870"), "^note")
        self.assertRegex(self.findings(*transpose, "--arg", "n=2048", "--local", "16,16",
                                       gpu="hd7870"), "^warning")

    def test_vectors_are_no_cure_for_a_busy_t_slot(self):
        roots = "float x = v[i];\n" + "x = native_sqrt(native_log2(x));\n" * 30 + "v[i] = x;"
        self.assertEqual(self.findings("poor-packing", roots, gpu="hd5870"), "")

    def test_a_constant_divisor_is_not_slow_math(self):
        steps = "int x = v[i];\n#pragma unroll\nfor (int k = 0; k < 30; k++) x += x / %s;\n*v = x;"
        self.assertEqual(self.findings("slow-math", steps % 127773), "")
        self.assertIn("integer division", self.findings("slow-math", steps % "(n + k)"))

    def test_slow_math_counts_every_function_on_a_line(self):
        both = "v[i] = exp(v[i]) + pow(v[i], 2.2f);"
        self.assertIn("in 1 other place", self.findings("slow-math", both, gpu="hd5870"))


if __name__ == "__main__":
    unittest.main()
