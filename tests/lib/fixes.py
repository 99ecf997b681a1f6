"""Applies a finding's fix by the JSON report's own description, as another tool would."""
from pathlib import Path
from typing import Any


def apply(edits: list[dict[str, Any]], folder: Path) -> None:
    """`folder` is the one that the edits' relative paths start from."""
    for edit in sorted(edits, key=lambda each: (each["line"], each["column"], each["end_line"],
                                                each["end_column"]), reverse=True):
        path = folder / edit["file"]
        lines = path.read_bytes().splitlines(keepends=True)
        start = sum(map(len, lines[:edit["line"] - 1])) + edit["column"] - 1
        end = sum(map(len, lines[:edit["end_line"] - 1])) + edit["end_column"] - 1
        text = b"".join(lines)
        path.write_bytes(text[:start] + edit["text"].encode() + text[end:])
