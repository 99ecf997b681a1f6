"""Runs a kernel in `kanalyze emulate`, with its buffers as bytes."""
import tempfile
from pathlib import Path
from typing import Mapping

import harness


class EmulationError(Exception):
    """kanalyze refused the kernel, or stopped while running it."""


def emulate(source: Path, gpu: str, global_size: str, local_size: str,
            arguments: Mapping[str, object], *options: str) -> dict[str, bytes]:
    """The final bytes of each buffer. A buffer is an argument that is given as bytes."""
    with tempfile.TemporaryDirectory() as work:
        words = ["--gpu", gpu, "--global", global_size, "--local", local_size, *options]
        saved = {}
        for name, value in arguments.items():
            if isinstance(value, bytes):
                Path(work, name).write_bytes(value)
                saved[name] = Path(work, f"{name}.final")
                words += ["--arg", f"{name}=@{work}/{name}", "--save", f"{name}={saved[name]}"]
            else:
                words += ["--arg", f"{name}={value}"]
        process = harness.run("emulate", source, *words)
        if process.returncode != 0:
            raise EmulationError(f"exit status {process.returncode}: {process.stderr.strip()}")
        return {name: path.read_bytes() for name, path in saved.items()}
