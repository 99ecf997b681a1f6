"""The output that docs/vliw-packing.md shows is what its commands print today.

After a change to the packer or the reports, bring the page up to date with

    PYTHONPATH=tests/lib python3 tests/suites/lesson.py --refresh

and read the difference: the text around a listing must still be true.
"""
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

import harness

PAGE = harness.ROOT / "docs" / "vliw-packing.md"
SESSION = re.compile(r"^```console\n\$ (.*?)\n.*?^```$", re.MULTILINE | re.DOTALL)


def rerun(session):
    path = f"{Path(harness.PROGRAM).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    output = subprocess.run(session[1], shell=True, cwd=harness.ROOT, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, env={**os.environ, "PATH": path},
                            encoding="utf-8", check=False).stdout
    return f"```console\n$ {session[1]}\n{output}```"


class Lesson(unittest.TestCase):
    maxDiff = None

    def test_its_output_is_current(self):
        page = PAGE.read_text(encoding="utf-8")
        self.assertEqual(page, SESSION.sub(rerun, page), __doc__)

    def test_it_runs_every_file_of_the_lessons(self):
        commands = " ".join(SESSION.findall(PAGE.read_text(encoding="utf-8")))
        for path in (harness.SAMPLES / "lessons").iterdir():
            self.assertIn(f"samples/lessons/{path.name}", commands)


if __name__ == "__main__":
    if sys.argv[1:] == ["--refresh"]:
        PAGE.write_text(SESSION.sub(rerun, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    else:
        unittest.main()
