"""Real OpenCL kernels from Debian's darktable, ufo-filters-data and hashcat-data packages."""
from dataclasses import dataclass
from pathlib import Path

import harness

# What each program passes when it builds its kernels; the sizes are plausible choices.
UFO_OPTIONS = {
    "bin-voxels.cl": ("-DEDGE=2",),
    "med-mad-reject-2d.cl": ("-DBOXSIZE=3",),
    "median.cl": ("-DMEDIAN_BOX_SIZE=3",),
}
UFO_TEMPLATE = "ocl-1liner-skel.cl"  # a format string for the host to fill in
HASHCAT_MACROS = (
    "KERNEL_STATIC", "INCLUDE_PATH=.", "XM2S(x)=#x", "M2S(x)=XM2S(x)", "LOCAL_MEM_TYPE=1",
    "VENDOR_ID=2147483648", "CUDA_ARCH=0", "VECT_SIZE=1", "DEVICE_TYPE=4", "DGST_R0=0",
    "DGST_R1=3", "DGST_R2=2", "DGST_R3=1", "DGST_ELEM=4", "KERN_TYPE=0", "ATTACK_EXEC=11",
    "ATTACK_KERN=3", "ATTACK_MODE=3", "FIXED_LOCAL_SIZE=8")
HASHCAT_FILES = (
    "m00000_a3-optimized.cl", "m00100_a3-optimized.cl", "m01400_a1-optimized.cl",
    "m01700_a1-optimized.cl", "m03200-pure.cl", "markov_le.cl")


@dataclass(frozen=True)
class CorpusFile:
    package: str
    path: Path
    options: tuple[str, ...]  # for kanalyze and for clang alike


def kernel_folder(package: str, folder: str) -> Path:
    return harness.debian_package(package, f"./{folder}/*") / folder


def darktable() -> list[CorpusFile]:
    folder = kernel_folder("darktable", "usr/share/darktable/kernels")
    return [CorpusFile("darktable", path, (f"-I{folder}",)) for path in with_kernels(folder)]


def ufo() -> list[CorpusFile]:
    folder = kernel_folder("ufo-filters-data", "usr/share/ufo")
    return [CorpusFile("ufo-filters-data", path, UFO_OPTIONS.get(path.name, ()))
            for path in with_kernels(folder) if path.name != UFO_TEMPLATE]


def hashcat() -> list[CorpusFile]:
    folder = kernel_folder("hashcat-data", "usr/share/hashcat/OpenCL")
    options = (f"-I{folder}", *(f"-D{macro}" for macro in HASHCAT_MACROS))
    return [CorpusFile("hashcat-data", folder / name, options) for name in HASHCAT_FILES]


def with_kernels(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.cl")) if b"kernel" in path.read_bytes()]


def files() -> list[CorpusFile]:
    """All of them. A package is downloaded when it is first needed."""
    return darktable() + ufo() + hashcat()
