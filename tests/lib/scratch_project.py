"""A test case with a folder of its own, in which it writes files and runs the program."""
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import harness


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(" a project"))).resolve()

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def kanalyze(self, *arguments: object) -> "subprocess.CompletedProcess[str]":
        return harness.run(*arguments, cwd=self.folder)

    def report(self, *arguments: object, status: int = 0) -> Any:
        process = self.kanalyze(*arguments, "--format", "json")
        self.assertEqual(process.returncode, status, process.stderr)
        return json.loads(process.stdout)
