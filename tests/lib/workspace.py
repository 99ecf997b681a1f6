"""A test case that runs the program in a folder of its own."""
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import harness


def children(process: int) -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(status.read_text().rpartition(")")[2].split()[1]) == process:
                found.append(int(status.parent.name))
        except OSError:  # it has ended since
            continue
    return found


class Workspace(unittest.TestCase):
    def setUp(self) -> None:
        # With a space in its name, as users' folders have.
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(" a project"))).resolve()

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def expect(self, status: int, *arguments: object,
               **options: Any) -> "subprocess.CompletedProcess[str]":
        """Runs kanalyze, which must end with this status."""
        process = harness.run(*arguments, **{"cwd": self.folder, **options})
        self.assertEqual(process.returncode, status, process.stderr or process.stdout)
        return process

    def report(self, *arguments: object, status: int = 0, **options: Any) -> Any:
        return json.loads(self.expect(status, *arguments, "--format", "json", **options).stdout)
