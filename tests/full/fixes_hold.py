"""Each fix that is offered for the corpus and the samples is applied in turn. It must compile, save
what it promised to within 2 points, and, if it claims to keep the results, do so in the emulator.

With `--all` that covers darktable and hashcat too.
"""
import json
import shutil
import struct
import sys
import tempfile
from collections import Counter
from pathlib import Path

import corpus
import fixes
import harness

GPUS = "hd5870,hd7970"
SIDE = 16  # of the emulated launch and its images
NUMBERS = struct.pack("65536f", *(i * 7 % 23 / 23 for i in range(65536)))
WHOLE_NUMBERS = struct.pack("65536i", *(i * 7 % 5 for i in range(65536)))
DESCRIBE = """return { check = function(result, report)
    for _, each in ipairs(result.arguments) do
        report({ message = table.concat({ each.name, each.kind, each.scalar or "" }, " "),
                 cause = each.name })
    end
end }"""


def analyse(folder, name, *options):
    return json.loads(harness.run(name, *options, "-j1", "--format", "json", cwd=folder).stdout)


def made_up_arguments(folder, name, options):
    (folder / "describe.lua").write_text(DESCRIBE)
    (folder / "floats.bin").write_bytes(NUMBERS)
    (folder / "whole.bin").write_bytes(WHOLE_NUMBERS)
    report = analyse(folder, name, *options, "--rules", "describe.lua")
    words = []
    for finding in report["findings"]:
        if finding["rule"] == "describe":
            argument, kind, scalar = finding["message"].split(" ")
            value = {"buffer": "@floats.bin" if scalar == "float" else "@whole.bin",
                     "value": 0.75 if scalar == "float" else SIDE - 3, "local": "local:4096",
                     "sampler": "nearest,clamp_to_edge,unnormalized",
                     "image": f"image:{SIDE}x{SIDE}:range:{4 * SIDE * SIDE}"}.get(kind)
            words += ["--arg", f"{argument}={value}"] if value else []
    local = report["results"][0]["launch"]["local"] if report["results"] else [1]
    return [*words, "--global", ",".join(map(str, local)), "--local", ",".join(map(str, local))]


def emulated(folder, name, options):
    process = harness.run("emulate", name, *options, cwd=folder)
    return process.stdout if process.returncode == 0 else None


def verdict(original, name, options, finding, seconds):
    options = [*options, "-k", finding["kernel"]]
    with tempfile.TemporaryDirectory() as work:
        folder = Path(shutil.copytree(original, Path(work, "copy")))
        if not finding["changes_results"]:
            launch = [*options, *made_up_arguments(folder, name, [*options, "--gpu", "hd5870"])]
            before = emulated(folder, name, launch)
        fixes.apply(finding["fix"], folder)
        gpu = finding["figures_for"] or finding["gpus"][0]
        report = analyse(folder, name, *options, "--gpu", gpu)
        if report["errors"] or not report["results"]:
            return "FAULT: it doesn't compile"
        saving = 1 - report["results"][0]["seconds"] / seconds[finding["kernel"], gpu]
        if abs(saving - finding["saving"]) > 0.02:
            return f"FAULT: it saves {saving:.0%}, not {finding['saving']:.0%}"
        if finding["changes_results"]:
            return "saves as promised, and says that results change"
        if before is None:
            return "saves as promised, but doesn't run on made-up arguments"
        return ("saves as promised, with the same results"
                if emulated(folder, name, launch) == before else "FAULT: the results change")


def main():
    files = corpus.files() if "--all" in sys.argv else corpus.ufo()
    files += [corpus.CorpusFile("", path, ()) for path in sorted(harness.SAMPLES.rglob("*.*l"))]
    verdicts = Counter()
    for file in files:
        options = [word for word in file.options if not word.startswith("-I")] + ["-I."]
        report = analyse(file.path.parent, file.path.name, *options, "--gpu", GPUS)
        seconds = {(each["kernel"], each["gpu"]): each["seconds"] for each in report["results"]}
        for finding in report["findings"]:
            if finding["fix"]:
                words = verdict(file.path.parent, file.path.name, options, finding, seconds)
                verdicts[words] += 1
                if words.startswith("FAULT"):
                    print(f"{file.path.name}:{finding['line']}: {finding['rule']}: {words}")
    print(*(f"{count:4} {words}" for words, count in verdicts.items()), sep="\n")
    return not verdicts or any(words.startswith("FAULT") for words in verdicts)


if __name__ == "__main__":
    sys.exit(main())
