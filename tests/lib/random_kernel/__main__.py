"""Compares a range of random kernels with the host's C compiler, and keeps those that fail."""
import argparse
import sys
from pathlib import Path

import harness

from .generate import FEATURES, OUTPUT_WORDS, ROUNDS, generate
from .oracle import BATCH, GPUS, Failure, failures, host_outputs, input_bytes
from .shrink import shrink


def names(text: str) -> list[str]:
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="random_kernel", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, nargs="?", help="the last (default: the first)")
    parser.add_argument("--gpu", type=names, default=GPUS,
                        help=f"A:B repacks A's listing for B (default: {','.join(GPUS)})")
    parser.add_argument("--without", type=names, default=[], metavar="FEATURES",
                        help=f"leave out some of {','.join(FEATURES)}")
    parser.add_argument("--shrink", type=float, default=0, metavar="SECONDS",
                        help="spend up to this long on cutting each failing kernel down")
    parser.add_argument("--keep", type=Path, default=harness.ROOT / "build" / "random",
                        metavar="FOLDER", help="where failing kernels go (default: build/random)")
    parser.add_argument("--print", action="store_true", help="only print the first kernel")
    arguments = parser.parse_args()
    for name in set(arguments.without) - set(FEATURES):
        parser.error(f"there is no feature named {name}")
    return arguments


def keep(failure: Failure, folder: Path) -> str:
    """Saves the kernel, its input and the right output. Returns the command that runs it."""
    kernel = failure.kernel
    stem = folder / f"seed{kernel.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "in.bin").write_bytes(input_bytes())
    stem.with_suffix(".cl").write_text(kernel.opencl())
    stem.with_suffix(".expected").write_bytes(host_outputs([kernel])[0])
    return (f"{harness.PROGRAM} emulate {stem}.cl --gpu {failure.gpu} --global {kernel.threads} "
            f"--local {kernel.group_size} --arg out=zeros:{kernel.threads * OUTPUT_WORDS * 4} "
            f"--arg in=@{folder}/in.bin --arg rounds={ROUNDS} --save out={stem}.actual "
            f"&& cmp {stem}.actual {stem}.expected")


def main() -> int:
    arguments = parse_arguments()
    if arguments.print:
        print(generate(arguments.first, arguments.without).opencl(), end="")
        return 0
    seeds = range(arguments.first, (arguments.last or arguments.first) + 1)
    failed = 0
    for start in range(0, len(seeds), BATCH):
        kernels = [generate(seed, arguments.without) for seed in seeds[start:start + BATCH]]
        for failure in failures(kernels, arguments.gpu):
            failed += 1
            failure = shrink(failure, arguments.shrink)
            print(f"{failure}\n    {keep(failure, arguments.keep)}", flush=True)
    print(f"{len(seeds) - failed} of {len(seeds)} kernels agree with the host's compiler")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
