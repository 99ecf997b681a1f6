"""The output that the README and docs/vliw-packing.md show is what their commands print today.

After a change to the compilers, the model or the reports, bring the pages up to date with

    PYTHONPATH=tests/lib python3 tests/suites/shown_output.py --refresh

and read the difference: the text around a listing must still be true.
"""
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

import harness

LESSON = harness.ROOT / "docs" / "vliw-packing.md"
PAGES = (harness.ROOT / "README.md", LESSON)
EXAMPLE = re.compile(r"^```console\n\$ (.*?)\n.*?^```$", re.MULTILINE | re.DOTALL)


def rerun(example):
    path = f"{Path(harness.PROGRAM).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    output = subprocess.run(example[1].replace("./dev run", "kanalyze"), shell=True,
                            cwd=harness.ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            env={**os.environ, "PATH": path}, encoding="utf-8", check=False).stdout
    return f"```console\n$ {example[1]}\n{output}```"


class ShownOutput(unittest.TestCase):
    maxDiff = None

    def test_it_is_current(self):
        for path in PAGES:
            page = path.read_text(encoding="utf-8")
            self.assertTrue(EXAMPLE.search(page), path)
            self.assertEqual(page, EXAMPLE.sub(rerun, page), __doc__)

    def test_the_lesson_names_every_file_of_its_folder(self):
        lesson = LESSON.read_text(encoding="utf-8")
        for path in (harness.SAMPLES / "lessons").iterdir():
            self.assertIn(path.name, lesson)


if __name__ == "__main__":
    if sys.argv[1:] == ["--refresh"]:
        for each in PAGES:
            each.write_text(EXAMPLE.sub(rerun, each.read_text(encoding="utf-8")), encoding="utf-8")
    else:
        unittest.main()
