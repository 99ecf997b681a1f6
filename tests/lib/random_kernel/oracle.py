"""Runs random kernels on the host and in the emulator, and compares what they write."""
import random
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional, Sequence

import harness
from emulation import EmulationError, emulate

from .generate import INPUT_WORDS, OUTPUT_WORDS, ROUNDS, Kernel

GPUS = ("hd5870", "hd6970", "hd5770", "hd5870:hd6970", "hd6970:hd5870")
WITHOUT_DOUBLES = {"hd5770"}
BATCH = 25  # kernels for one run of the host's compiler
# Undefined behaviour would be the generator's bug, and must not pass for the compiler's.
HOST_COMPILER = ["cc", "-w", "-O0", "-fsigned-char", "-ffp-contract=off", "-fno-builtin",
                 "-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error",
                 "-I", str(Path(__file__).parent)]


@dataclass
class Failure:
    kernel: Kernel
    gpu: str
    problem: str
    refused: bool  # there was an error in place of a result

    def __str__(self) -> str:
        return f"seed {self.kernel.seed} on {self.gpu}: {self.problem}"


def input_words() -> list[int]:
    """Words of every size, with the awkward ones often."""
    rng = random.Random(0)
    awkward = [0, 1, 0x7f, 0x80, 0xffff, 0x8000, 0x7fffffff, 0x80000000, 0xffffffff]
    return [rng.choice([rng.getrandbits(32)] * 5 + [rng.getrandbits(rng.randint(1, 31)),
                                                    rng.choice(awkward)])
            for _ in range(INPUT_WORDS)]


def input_bytes() -> bytes:
    return struct.pack(f"<{INPUT_WORDS}I", *input_words())


def host_outputs(kernels: Sequence[Kernel]) -> list[bytes]:
    """What each kernel's C version writes. Raises CalledProcessError if one is not valid C."""
    words = ", ".join(f"{word}u" for word in input_words())
    runs = [f"run(kernel{each.seed}, {each.group_size}, {each.groups}, {ROUNDS}, in, "
            f"{each.threads * OUTPUT_WORDS});" for each in kernels]
    code = "\n".join(['#include "host.h"', *(each.host() for each in kernels),
                      f"int main(void) {{ static const uint in[] = {{{words}}};", *runs, "}"])
    with tempfile.TemporaryDirectory() as work:
        subprocess.run([*HOST_COMPILER, "-x", "c", "-", "-o", f"{work}/host", "-lm"],
                       input=code.encode(), capture_output=True, check=True)
        written = subprocess.run(f"{work}/host", capture_output=True, check=True).stdout
    outputs = []
    for kernel in kernels:
        size = kernel.threads * OUTPUT_WORDS * 4
        outputs.append(written[:size])
        written = written[size:]
    return outputs


def difference(actual: bytes, expected: bytes) -> str:
    pairs = zip(struct.iter_unpack("<I", actual), struct.iter_unpack("<I", expected))
    wrong = [(index, got, wanted) for index, ((got,), (wanted,)) in enumerate(pairs)
             if got != wanted]
    index, got, wanted = wrong[0]
    return (f"thread {index // OUTPUT_WORDS} has {got:#010x} in results[{index % OUTPUT_WORDS}], "
            f"not {wanted:#010x} ({len(wrong)} words differ)")


def listing_of(source: Path, gpu: str, group_size: int) -> Path:
    listing = source.with_suffix(".isa")
    process = harness.run(source, "--gpu", gpu, "--local", group_size, "--format", "isa")
    if process.returncode != 0:
        raise EmulationError(process.stderr.strip())
    listing.write_text(process.stdout)
    return listing


def compare(kernel: Kernel, gpu: str, expected: bytes) -> Optional[Failure]:
    """A GPU spelt FIRST:SECOND runs the first one's listing, repacked for the second."""
    first, _, second = gpu.partition(":")
    arguments = {"out": bytes(len(expected)), "in": input_bytes(), "rounds": ROUNDS}
    with tempfile.TemporaryDirectory() as work:
        source = Path(work, f"seed{kernel.seed}.cl")
        source.write_text(kernel.opencl())
        try:
            program = listing_of(source, first, kernel.group_size) if second else source
            actual = emulate(program, second or first, str(kernel.threads), str(kernel.group_size),
                             arguments, *["--repack"] * bool(second))
        except EmulationError as error:
            return Failure(kernel, gpu, str(error).replace(f"{work}/", ""), refused=True)
    if actual["out"] == expected:
        return None
    return Failure(kernel, gpu, difference(actual["out"], expected), refused=False)


def failures(kernels: Sequence[Kernel], gpus: Sequence[str] = GPUS) -> Iterator[Failure]:
    """Each failing kernel's first failure."""
    for start in range(0, len(kernels), BATCH):
        batch = kernels[start:start + BATCH]
        for kernel, expected in zip(batch, host_outputs(batch)):
            for gpu in gpus:
                if gpu in WITHOUT_DOUBLES and "doubles" in kernel.features:
                    continue
                failure = compare(kernel, gpu, expected)
                if failure:
                    yield failure
                    break
