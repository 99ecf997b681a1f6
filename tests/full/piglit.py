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
REQUIRED_SHARE = 0.97
MAX_GROUP_SIZE = 256
LACKING_EXTENSIONS = {"cl_khr_fp16", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}
IMAGE_TYPES = {"FLOAT": "32f", "SIGNED_INT8": "8i", "UNSIGNED_INT8": "8ui"}

# Why cases fail, by a pattern of "file: case: problem". Any other failure fails this test.
KNOWN_FAILURES = {
    r"^(bswap|clz-optimizations|constant-load|pyrit-wpa-psk|vload.* [a-z]+3:).*out of bounds":
        "the case's own buffers are too small for its kernel",
    r"^fdiv-modifiers-.*is inf, not nan": "the case expects NaN of 4 / 0",
    r"copysign.*is 4.0, not nan": "the case expects NaN of copysign(-4, NaN)",
    r"fmod.*is 3.0, not nan": "the case expects NaN of fmod(3, inf)",
    r"[lt]gamma.*is inf, not nan": "the case expects NaN of the gamma function of 0",
    r"pow.*is 0.0, not inf": "the case expects inf of pow(2147483647, -inf)",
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


def mismatch(expected, values):
    for index, (got, wanted) in enumerate(zip(values, expected.values)):
        if not expected.accepts(got, wanted):
            return f"argument {expected.index}[{index}] is {got!r}, not {wanted!r}"
    return None


def judge(case, names, initial, outputs):
    for expected in case.outputs:
        written = outputs.get(names[expected.index])
        if written is None:
            values = expected.from_bytes(initial[expected.index])
        elif expected.kind == "image":
            values = [parse_number(str(value), expected.scalar) for value in written]
        else:
            values = expected.from_bytes(bytes(written))
        if problem := mismatch(expected, values):
            return problem
    return None


def run_case(case, listing, work):
    """What went wrong on each GPU, or None."""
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
    problems = dict.fromkeys(GPUS, process.stderr.replace(f"{work}/", "").partition("\n")[0] or
                             f"exit status {process.returncode}")
    for run in json.loads(process.stdout)["runs"] if process.returncode >= 0 else []:
        problems[run["gpu"]] = judge(case, names, initial, run["outputs"])
    return problems


def first_error(messages, kernel):
    errors = [line for line in messages.splitlines() if "error" in line]
    own = [line for line in errors if kernel in line]
    return (own + errors + [f"no kernel {kernel}"])[0].rpartition("/")[2]


def run_file(path):
    """For each case and GPU: the file's and the case's names, the GPU, a status and a reason."""
    test = read_test_file(path)
    is_wanted = any(not reason_to_skip(case) for case in test.cases)
    listings, messages = compile_listings(test) if is_wanted else ({}, "")
    rows = []
    with tempfile.TemporaryDirectory() as work:
        for case in test.cases:
            kernel, skipped = case.settings.get("kernel_name", ""), reason_to_skip(case)
            problems = dict.fromkeys(GPUS, skipped or first_error(messages, kernel))
            if not skipped and kernel in listings:
                ran = run_case(case, listings[kernel], Path(work))
                problems.update({gpu: ran[gpu] for gpu, arch in GPUS.items()
                                 if f".target {arch}" in listings[kernel]})
            rows += [(path.name, case.settings.get("name", ""), gpu,
                      "skipped" if skipped else "failed" if problem else "passed", problem)
                     for gpu, problem in problems.items()]
    return rows


def known_reason(text):
    return next((why for pattern, why in KNOWN_FAILURES.items() if re.search(pattern, text)), None)


def summarize(rows):
    """Prints the failures and the totals. Returns whether they are good enough."""
    is_good = True
    for file, name, gpu, status, problem in rows:
        if status == "failed":
            reason = known_reason(f"{file}: {name}: {problem}")
            print(f"{gpu} {file}: {name}: {problem} ({reason or 'UNEXPECTED'})")
            is_good &= reason is not None
    for gpu in GPUS:
        counts = Counter(row[3] for row in rows if row[2] == gpu)
        skips = Counter(row[4] for row in rows if row[2] == gpu and row[3] == "skipped")
        allowed = counts["passed"] + counts["failed"]
        print(f"{gpu}: {counts['passed']} of {allowed} cases pass "
              f"({counts['passed'] / max(allowed, 1):.2%}); skipped: "
              + (", ".join(f"{n} that {why}" for why, n in sorted(skips.items())) or "none"))
        is_good &= allowed > 0 and counts["passed"] >= REQUIRED_SHARE * allowed
    return is_good


def main(patterns):
    package = harness.debian_package("piglit", "*/tests/cl/program/execute/*",
                                     "*/generated_tests/cl/*")
    paths = sorted(path for path in package.rglob("*") if path.suffix in (".cl", ".program_test")
                   and (not patterns or any(pattern in str(path) for pattern in patterns)))
    with ProcessPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        rows = [row for rows in pool.map(run_file, paths) for row in rows]
    return 0 if summarize(rows) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
