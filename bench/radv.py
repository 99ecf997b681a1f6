"""Our vector instructions and registers against those of Mesa's RADV driver, which needs no GPU.

It takes GLSL compute shaders as arguments, or else those in bench/radv/. Both get the same
SPIR-V, and on RDNA wavefronts of 32 threads. The registers are the highest that the code names.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import harness

FOLDER = harness.ROOT / "bench" / "radv"
FAMILIES = {"rx480": "polaris10", "vega64": "vega10", "rx6800xt": "navi21"}
# Vulkan's numbers for the kinds of descriptor, by SPIRV-Cross's names.
DESCRIPTORS = {
    "separate_samplers": 0,
    "textures": 1,
    "separate_images": 2,
    "images": 3,
    "ubos": 6,
    "ssbos": 7
}


def output_of(*command: object, **environment: str) -> str:
    return subprocess.run([str(word) for word in command], env={
        **os.environ,
        **environment
    }, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True).stdout


def radv_counts(tool: Path, spirv: Path, family: str) -> tuple[int, int]:
    reflection = json.loads(output_of("spirv-cross", spirv, "--reflect"))
    resources = [
        f"{each['set']}:{each['binding']}:{number}:{max(each.get('array', [1])[0], 1)}"
        for kind, number in DESCRIPTORS.items() for each in reflection.get(kind, [])
    ]
    driver = next(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json"))
    code = output_of(tool, spirv, *resources, VK_ICD_FILENAMES=str(driver),
                     RADV_FORCE_FAMILY=family, RADV_PERFTEST="cswave32",
                     MESA_SHADER_CACHE_DISABLE="true")
    registers = [int(number) for number in re.findall(r"\bv(?:\[\d+:)?(\d+)", code)]
    return len(re.findall(r"^\s*v_", code, re.MULTILINE)), max(registers) + 1


def compare(tool: Path, shaders: dict[str, Path], gpu: str) -> None:
    print(f"{gpu:24}  instructions: ours  RADV   registers: ours  RADV")
    instructions, registers = [], []
    for name, spirv in shaders.items():
        ours = harness.report(spirv, "--gpu", gpu, "--no-config")["results"][0]
        alu, gprs = radv_counts(tool, spirv, FAMILIES[gpu])
        print(f"  {name:22}{ours['alu']:20}{alu:6}{ours['gprs']:18}{gprs:6}")
        instructions.append(ours["alu"] / alu)
        registers.append(ours["gprs"] / gprs)
    print(f"  {'ours / RADV':22}{geometric_mean(instructions):26.2f}"
          f"{geometric_mean(registers):24.2f}\n")


def main() -> None:
    sources = [Path(name) for name in sys.argv[1:]] or sorted(FOLDER.glob("*.comp"))
    with tempfile.TemporaryDirectory() as work:
        tool = Path(work, "disassemble")
        output_of("clang-19", FOLDER / "disassemble.c", "-lvulkan", "-o", tool)
        shaders = {source.stem: Path(work, f"{source.stem}.spv") for source in sources}
        for source in sources:
            output_of("glslangValidator", "--target-env", "vulkan1.1", source, "-o",
                      shaders[source.stem])
        for gpu in FAMILIES:
            compare(tool, shaders, gpu)


if __name__ == "__main__":
    main()
