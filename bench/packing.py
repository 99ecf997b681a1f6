"""Our VLIW bundles and registers against those of LLVM's R600 target, on the Debian corpus.

Only the files that LLVM compiles count. Bundles are summed over a file's kernels, and registers are
the most that any of them takes.
"""
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from statistics import geometric_mean
from typing import Optional

import corpus
import harness

CHIPS = {"hd5870": "cypress", "hd6970": "cayman"}
LLVM_SECONDS = 20
# Each function follows its register settings, the first of which holds the GPRs in its low byte.
FUNCTION = re.compile(
    r"\.AMDGPU\.config.*?\.long\s+\d+\s+\.long\s+(\d+).*?^(\w+):(.*?)^\.Lfunc_end",
    re.DOTALL | re.MULTILINE)
LAST_OF_BUNDLE = re.compile(
    r"^\s+[A-Z][A-Z0-9_a-z]+(?:_SAT)? +\* |^\s+(?:GROUP_BARRIER|LDS_\w+ \*)", re.MULTILINE)


@dataclass(frozen=True)
class Counts:
    bundles: int
    gprs: int
    lower_bound: int = 0


def llvm_listing(file: corpus.CorpusFile, chip: str) -> Optional[str]:
    command = ["clang-19", "-x", "cl", "-cl-std=CL1.2", "-O3", "-S", "-o", "-", "-target", "r600--",
               f"-mcpu={chip}", "-fno-crash-diagnostics", "-Xclang", "-mlink-builtin-bitcode",
               "-Xclang", f"/usr/lib/clc/{chip}-r600--.bc", *file.options, str(file.path)]
    try:
        process = subprocess.run(command, capture_output=True, text=True, errors="replace",
                                 timeout=LLVM_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return None
    return process.stdout if process.returncode == 0 else None


def compare(file: corpus.CorpusFile, gpu: str) -> Optional[tuple[Counts, Counts]]:
    """Ours and LLVM's."""
    listing = llvm_listing(file, CHIPS[gpu])
    if listing is None:
        return None
    results = harness.report(file.path, *file.options, "--gpu", gpu)["results"]
    kernels = {result["kernel"] for result in results}
    theirs = [Counts(len(LAST_OF_BUNDLE.findall(code)), int(settings) & 0xFF)
              for settings, name, code in FUNCTION.findall(listing) if name in kernels]
    if len(theirs) != len(kernels):
        return None
    ours = [Counts(result["alu"], result["gprs"], result["alu_lower_bound"]) for result in results]
    return total(ours), total(theirs)


def total(kernels: list[Counts]) -> Counts:
    return Counts(sum(kernel.bundles for kernel in kernels), max(kernel.gprs for kernel in kernels),
                  sum(kernel.lower_bound for kernel in kernels))


def main() -> None:
    print("VLIW packing: ours over LLVM's R600 target, geometric mean of the files it compiles")
    print("GPU      Files  Bundles  GPRs  More bundles  Over own bound")
    files = corpus.files()
    for gpu in CHIPS:
        with ThreadPoolExecutor(cpu_count()) as pool:
            pairs = [pair for pair in pool.map(compare, files, [gpu] * len(files)) if pair]
        bundles = geometric_mean(ours.bundles / theirs.bundles for ours, theirs in pairs)
        gprs = geometric_mean(ours.gprs / theirs.gprs for ours, theirs in pairs)
        worse = sum(ours.bundles > theirs.bundles for ours, theirs in pairs)
        over_bound = geometric_mean(ours.bundles / ours.lower_bound for ours, _ in pairs)
        print(f"{gpu:8}{len(pairs):6}{bundles:9.2f}{gprs:6.2f}{worse:8} files{over_bound:16.2f}")


if __name__ == "__main__":
    main()
