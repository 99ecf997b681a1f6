"""What the test scripts and the benchmarks share: running the program, and fetching test input."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
SHARED = ROOT.parent / "shared"  # reference material that may be absent
PROGRAM = os.environ.get("KANALYZE", str(ROOT / "build" / "kanalyze"))
PACKAGES = Path(os.environ.get("KANALYZE_PACKAGES", ROOT / "build" / "packages"))


def run(*arguments: object, **options: Any) -> "subprocess.CompletedProcess[str]":
    """Runs kanalyze and captures its output. The options are those of subprocess.run."""
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True,
                          check=False, **options)


def report(*arguments: object, **options: Any) -> Any:
    """The JSON report of a run that must succeed."""
    process = run(*arguments, "--format", "json", **options)
    if process.returncode != 0:
        raise AssertionError(f"exit status {process.returncode}: {process.stderr}")
    return json.loads(process.stdout)


def debian_package(name: str, *patterns: str) -> Path:
    """The folder that holds those of a Debian package's files that match, without installing it."""
    folder = PACKAGES / name
    if not folder.is_dir():
        PACKAGES.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=PACKAGES) as work:
            subprocess.run(["apt-get", "download", "-qq", "-o", "APT::Sandbox::User=root", name],
                           cwd=work, check=True)
            files = Path(work, "files")
            files.mkdir()
            unpack = ["dpkg-deb", "--fsys-tarfile", str(next(Path(work).glob("*.deb")))]
            with subprocess.Popen(unpack, stdout=subprocess.PIPE) as archive:
                subprocess.run(["tar", "-x", "--wildcards", *patterns], stdin=archive.stdout,
                               cwd=files, check=True)
            if not folder.is_dir():  # another test may have been quicker
                shutil.move(files, folder)
    return folder
