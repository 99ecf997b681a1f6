"""piglit's OpenCL program tests, from Debian's package, in the emulator on VLIW5 and VLIW4.

Each file is compiled once, and its cases run from the printed listings, so the printer and the
reader are under test too. `piglit.py PATTERN...` runs the files whose paths hold a pattern.
"""
import json
import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import harness
from piglit_cases import UNWRITTEN_BYTE, parse_number, read_test_file

GPUS = {"hd5870": "vliw5", "hd6970": "vliw4"}
MAX_GROUP_SIZE = 256
LACKING_EXTENSIONS = {"cl_khr_fp16", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}
IMAGE_TYPES = {"FLOAT": "32f", "SIGNED_INT8": "8i", "UNSIGNED_INT8": "8ui"}

# Why cases fail, by a pattern of "file: case: problem". Any other problem fails this test.
KNOWN_FAILURES = {
    r"^(bswap|clz-optimizations|constant-load|pyrit-wpa-psk|vload.* [a-z]+3:).*out of bounds":
        "the case's own buffers are too small for its kernel",
    r"^fdiv-modifiers-.*is inf, not nan": "the case expects NaN of 4 / 0",
    r"copysign.*is 4.0, not nan": "the case expects NaN of copysign(-4, NaN)",
    r"fmod.*is 3.0, not nan": "the case expects NaN of fmod(3, inf)",
    r"[lt]gamma.*is inf, not nan": "the case expects NaN of the gamma function of 0",
    r"pow.*is 0.0, not inf": "the case expects inf of pow(2147483647, -inf)",
}

# What becomes of the package's cases on each GPU, so that none drops out unnoticed.
EXPECTED_COUNTS = {
    "pass": 3729,
    "fail by a mistake of their own": 73,
    "need cl_khr_fp16": 137,
    "need cl_khr_int64_base_atomics": 72,
    "need cl_khr_int64_extended_atomics": 62,
    "are for GCN": 6,
    "need larger groups": 1,
}


def reason_to_skip(case):
    lacking = LACKING_EXTENSIONS & set(case.settings.get("require_device_extensions", "").split())
    if lacking:
        return f"need {min(lacking)}"
    if "device_regex" in case.settings:
        return "are for GCN"
    if max(case.sizes("local_size"), default=1) > MAX_GROUP_SIZE:
        return "need larger groups"
    return None


def compile_listings(test):
    """Each kernel's listings, one for each GPU, and the compiler's messages."""
    options = test.settings.get("build_options", "").split()
    if test.settings.get("clc_version_min") == "20":
        options.append("-cl-std=CL2.0")
    process = harness.run(test.source, "-x", "opencl", "--gpu", ",".join(GPUS), "--format", "isa",
                          "--no-config", "-j1", *options)
    listings = {}
    for listing in re.split(r"(?m)^(?=; -+ Disassembly)", process.stdout)[1:]:
        name = re.search(r"; \.kernel (\S+)", listing)[1]
        listings[name] = listings.get(name, "") + listing
    return listings, process.stderr


def spell(argument, declared_kind, data, file):
    if argument.kind == "sampler":
        settings = argument.settings
        return ",".join([settings["addressing_mode"].lower(), settings["filter_mode"].lower(),
                         "normalized" if settings["normalized_coords"] == "1" else "unnormalized"])
    if argument.kind == "local":
        return f"local:{argument.size}" if declared_kind == "local" else "null"
    file.write_bytes(data)
    if argument.kind != "image":
        return f"uchar:@{file}"
    settings = argument.settings
    return (f"image:{settings['image_width']}x{settings['image_height']}:"
            f"{settings['image_channel_order'].lower()}"
            f"{IMAGE_TYPES[settings['image_channel_data_type']]}:@{file}")


def mismatches(expected, values):
    if len(values) != len(expected.values):
        yield f"argument {expected.index} has {len(values)} values, not {len(expected.values)}"
    for index, (got, wanted) in enumerate(zip(values, expected.values)):
        if not expected.accepts(got, wanted):
            yield f"argument {expected.index}[{index}] is {got!r}, not {wanted!r}"


def judge(case, names, initial, outputs):
    """Every problem, since a known one must not hide another."""
    problems = [] if case.outputs else ["the case expects nothing"]
    for expected in case.outputs:
        written = outputs.get(names[expected.index])
        if written is None:
            values = expected.from_bytes(initial[expected.index])
        elif expected.kind == "image":
            values = [parse_number(str(value), expected.scalar) for value in written]
        else:
            values = expected.from_bytes(bytes(written))
        problems += mismatches(expected, values)
    return problems


def run_case(case, listing, work):
    """What went wrong on each GPU."""
    declared = dict(re.findall(r"; \.argument (\S+) (\S+)", listing))
    names = list(declared)
    arguments = {each.index: each for each in case.outputs + case.inputs}
    initial = {each.index: UNWRITTEN_BYTE * each.size for each in case.outputs}
    initial.update({each.index: each.to_bytes() for each in case.inputs})
    words = ["--global", ",".join(map(str, case.sizes("global_size") or [1]))]
    for key, option in (("local_size", "--local"), ("global_offset", "--global-offset")):
        if any(case.sizes(key)):
            words += [option, ",".join(map(str, case.sizes(key)))]
    # These leave the group's size open, yet all their threads write one local variable.
    if "--local" not in words and "_local float" in case.settings.get("name", ""):
        words += ["--local", "1"]
    for index, argument in arguments.items():
        spelling = spell(argument, declared[names[index]], initial[index], work / f"{index}.bin")
        words += ["--arg", f"{names[index]}={spelling}"]
    (work / "kernel.isa").write_text(listing)
    process = harness.run("emulate", work / "kernel.isa", "--gpu", ",".join(GPUS), "--format",
                          "json", "--no-config", "-j1", *words)
    problems = dict.fromkeys(GPUS, [process.stderr.replace(f"{work}/", "").partition("\n")[0] or
                                    f"exit status {process.returncode}"])
    for run in json.loads(process.stdout)["runs"] if process.returncode >= 0 else []:
        problems[run["gpu"]] = judge(case, names, initial, run["outputs"])
    return problems


def first_error(messages, kernel):
    errors = [line for line in messages.splitlines() if "error" in line]
    own = [line for line in errors if kernel in line]
    return (own + errors + [f"no kernel {kernel}"])[0].rpartition("/")[2]


def is_known(problem):
    return any(re.search(pattern, problem) for pattern in KNOWN_FAILURES)


def verdict(title, problems):
    unknown = [each for each in problems if not is_known(f"{title}: {each}")]
    if unknown:
        return f"FAIL: {title}: {unknown[0]}"
    return "fail by a mistake of their own" if problems else "pass"


def run_file(path):
    """How many of the file's cases come to each end, by GPU and verdict."""
    test = read_test_file(path)
    is_wanted = any(not reason_to_skip(case) for case in test.cases)
    listings, messages = compile_listings(test) if is_wanted else ({}, "")
    counts = Counter()
    with tempfile.TemporaryDirectory() as work:
        for case in test.cases:
            kernel, skipped = case.settings.get("kernel_name", ""), reason_to_skip(case)
            problems = dict.fromkeys(GPUS, [first_error(messages, kernel)])
            if not skipped and kernel in listings:
                ran = run_case(case, listings[kernel], Path(work))
                problems.update({gpu: ran[gpu] for gpu, arch in GPUS.items()
                                 if f".target {arch}" in listings[kernel]})
            title = f"{path.name}: {case.settings.get('name', '')}"
            counts.update((gpu, skipped or verdict(title, problems[gpu])) for gpu in GPUS)
    return counts


def main(patterns):
    package = harness.debian_package("piglit", "*/tests/cl/program/execute/*",
                                     "*/generated_tests/cl/*")
    paths = sorted(path for path in package.rglob("*") if path.suffix in (".cl", ".program_test")
                   and (not patterns or any(pattern in str(path) for pattern in patterns)))
    with ProcessPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        counts = sum(pool.map(run_file, paths), Counter())
    for (gpu, end), count in sorted(counts.items()):
        print(f"{gpu}: {count} {end}")
    if patterns:
        return not counts or any(end.startswith("FAIL") for _, end in counts)
    return counts != {(gpu, end): n for gpu in GPUS for end, n in EXPECTED_COUNTS.items()}


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
