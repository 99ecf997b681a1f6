"""Runs the examples of docs/rules.md: each rule fires at the marked line, and is quiet once the
kernel is mended. What the page prints must be what the program prints, but for the figures."""
import re
import shlex
import unittest

import harness
from scratch_project import ProjectTest

MANUAL = (harness.ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
EXAMPLES = {name: re.findall(r"```(\w+)\n(.*?)```", text, re.S)
            for name, text in re.findall(r"^### (\S+)\n(.*?)(?=^##|\Z)", MANUAL, re.S | re.M)}


def wording(text):
    return re.sub(r"\d[\d.,]*", "N", text).split()


class Rules(ProjectTest):
    def run_example(self, rule, blocks):
        """A block of code replaces the kernel or the settings, and a console block is run."""
        findings = []
        for kind, text in blocks:
            if kind != "console":
                path = self.write("kanalyze.lua" if kind == "lua" else "example.cl", text)
                continue
            command, _, printed = text.partition("\n")
            process = self.kanalyze(*shlex.split(command)[2:])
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


if __name__ == "__main__":
    unittest.main()
