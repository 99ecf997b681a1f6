"""What `kanalyze profile` adds to a program of many short launches, against the program alone."""
import os
import subprocess
import tempfile
import time
from pathlib import Path

import harness

COUNTS = (10_000, 100_000, 400_000)


def measure(*command: object) -> tuple[float, float, float]:
    """Seconds on the clock and on the CPU, and the MiB of the largest process."""
    started = time.monotonic()
    process = os.posix_spawn(str(command[0]), list(map(str, command)), os.environ,
                             file_actions=[(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
    _, status, usage = os.wait4(process, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        host = Path(work, "host")
        subprocess.run(["clang-19", "-O2", harness.ROOT / "bench" / "launches" / "host.c", "-o",
                        host, "-lOpenCL"], check=True)
        profile = (harness.PROGRAM, "profile", "-o", Path(work, "profile.json"), "--")
        measure(host, 3)  # fills PoCL's cache
        print("| Launches | Alone | Profiled | Ratio | Ratio of CPU time | Alone | Profiled |")
        print("|---:|---:|---:|---:|---:|---:|---:|")
        for count in COUNTS:
            alone, profiled = measure(host, count), measure(*profile, host, count)
            print(f"| {count:,} | {alone[0]:.1f} s | {profiled[0]:.1f} s | "
                  f"{profiled[0] / alone[0]:.1f} | {profiled[1] / alone[1]:.1f} | "
                  f"{alone[2]:.0f} MiB | {profiled[2]:.0f} MiB |", flush=True)


if __name__ == "__main__":
    main()
