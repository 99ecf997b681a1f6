"""Speed and memory, each as a ratio to a peer measured in the same run.

`./dev bench speed` prints the table. With `--write` it also replaces the one in
docs/performance.md.
"""
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import corpus
import harness

PAGE = harness.ROOT / "docs" / "performance.md"
CORES = len(os.sched_getaffinity(0))
CLANG_TARGETS = (("r600--", "cypress"), ("amdgcn-mesa-mesa3d", "tahiti"))

Command = Sequence[object]


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    peer: str
    ratio: str


def kanalyze(*arguments: object) -> Command:
    return [harness.PROGRAM, *arguments, "--arch", "vliw5,gcn"]


def clang(path: Path, triple: str, chip: str, options: Sequence[str] = ()) -> Command:
    return ["clang-19", "-x", "cl", "-cl-std=CL1.2", "-O3", "-S", "-o", os.devnull,
            "-fno-crash-diagnostics", "-target", triple, f"-mcpu={chip}", "-nogpulib",
            "-Xclang", "-mlink-builtin-bitcode", "-Xclang", f"/usr/lib/clc/{chip}-{triple}.bc",
            *options, path]


def run(command: Command, check: bool = True) -> None:
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                   check=check)


def run_all(commands: Sequence[Command], at_once: int, check: bool = True) -> None:
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda command: run(command, check), commands))


def median_seconds(rounds: int, *tasks: Callable[[], None]) -> list[float]:
    """Takes the tasks in turn, so that a change in the machine's load falls on all of them."""
    times: list[list[float]] = [[] for _ in tasks]
    for _ in range(rounds):
        for task, taken in zip(tasks, times):
            start = time.perf_counter()
            task()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def peak_mib(command: Command) -> float:
    """The most that any one of the command's processes held."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        return float(os.wait4(process.pid, 0)[2].ru_maxrss) / 1024


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def speed_row(what: str, ours: float, peer: float) -> Row:
    return Row(what, milliseconds(ours), milliseconds(peer), f"{peer / ours:.1f} times as fast")


def growth_row(what: str, rounds: int, small: Command, large: Command) -> Row:
    before, after = median_seconds(rounds, lambda: run(small), lambda: run(large))
    return Row(what, milliseconds(after), milliseconds(before),
               f"{after / before:.1f} times as long")


def one_sample() -> list[Row]:
    path = harness.SAMPLES / "hsv.cl"
    peers = [clang(path, *target) for target in CLANG_TARGETS]
    ours, peer = median_seconds(21, lambda: run(kanalyze(path)), lambda: run_all(peers, 1))
    our_memory, peer_memory = peak_mib(kanalyze(path)), min(map(peak_mib, peers))
    return [speed_row("hsv.cl, against both Clang runs", ours, peer),
            Row("Its memory, against the smaller run", f"{our_memory:.0f} MiB",
                f"{peer_memory:.0f} MiB", f"{our_memory / peer_memory:.2f}")]


def ufo_filters() -> Row:
    """Clang fails on some of the files, which only saves it time."""
    files = corpus.ufo()
    options = sorted({option for file in files for option in file.options})
    command = kanalyze(*(file.path for file in files), *options, "-j", CORES)
    peers = [clang(file.path, *target, file.options) for file in files for target in CLANG_TARGETS]
    ours, peer = median_seconds(3, lambda: run(command), lambda: run_all(peers, CORES, False))
    return speed_row(f"ufo-filters' {len(files)} files, against Clang", ours, peer)


def more_files(work: Path) -> Row:
    for count in (20, 200):
        (work / str(count)).mkdir()
        for i in range(count):
            shutil.copy(harness.SAMPLES / "hsv.cl", work / str(count) / f"{i}.cl")
    return growth_row("200 files, against 20", 3, kanalyze(work / "20"), kanalyze(work / "200"))


def arithmetic(i: int) -> str:
    """Four interleaved chains with a load in every tenth step, none of which folds away."""
    other = f"in[id + {64 * i}]" if i % 10 == 0 else f"v{(i + 2) % 4}"
    return f"v{i % 4} = fmax(v{i % 4} * v{(i + 1) % 4} + {i}.5f, {other});"


def access(i: int) -> str:
    return f"out[id + {64 * i}] = v0 = v0 * in[id + {64 * i + 7}] + v1;"


def branch(i: int) -> str:
    return f"if (v0 > {i}.5f) {{ out[id + {64 * i}] = v1; v0 = v0 * v1 + 1; }} v1 += v0;"


def exchange(i: int) -> str:
    barrier = "barrier(CLK_LOCAL_MEM_FENCE);"
    return f"tile[own] = v0; {barrier} v0 = v0 * tile[(own + {i}) & 255] + v1; {barrier}"


def loop(i: int) -> str:
    return f"for (int i = 0; i < n; i++) v0 = v0 * v1 + {i}.5f;"


def long_kernel(step: Callable[[int], str], steps: int) -> str:
    return "\n".join([
        "kernel void k(global float *out, global const float *in, int n) {",
        "local float tile[256];",
        "size_t id = get_global_id(0), own = get_local_id(0);",
        "float v0 = in[id], v1 = v0 + 1, v2 = v0 + 2, v3 = v0 + 3;",
        *map(step, range(steps)),
        "out[id] = v0 + v1 + v2 + v3;", "}", ""])


def longer_kernels(work: Path) -> list[Row]:
    rows = []
    for what, step, steps in (("statements", arithmetic, 200), ("loads and stores", access, 100),
                              ("branches", branch, 100), ("exchanges in LDS", exchange, 100),
                              ("loops", loop, 100)):
        (work / "short.cl").write_text(long_kernel(step, steps))
        (work / "long.cl").write_text(long_kernel(step, 10 * steps))
        rows.append(growth_row(f"{10 * steps:,} {what}, against {steps}", 5,
                               kanalyze(work / "short.cl"), kanalyze(work / "long.cl")))
    return rows


def processor() -> str:
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else platform.machine()


def table(rows: Sequence[Row]) -> str:
    lines = ["| Case | kanalyze | Against | Ratio |", "|---|---:|---:|---|"]
    lines += [f"| {row.what} | {row.ours} | {row.peer} | {row.ratio} |" for row in rows]
    return "\n".join([*lines, "", f"Measured on {CORES} cores of: {processor()}.", ""])


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        text = table([*one_sample(), ufo_filters(), more_files(Path(work)),
                      *longer_kernels(Path(work))])
    print(text, end="")
    if "--write" in sys.argv[1:]:
        PAGE.write_text(re.sub(r"\| Case \|.*?Measured on [^\n]*\n", lambda _: text,
                               PAGE.read_text(), count=1, flags=re.DOTALL))


if __name__ == "__main__":
    main()
