"""Every file of the corpus is analysed on a GPU of each kind, within 30 s and 1 GiB."""
import concurrent.futures
import json
import os
import subprocess
import sys
import tempfile

import corpus
import harness

GPUS = ["hd5870", "hd6970", "hd7970", "rx6800xt"]
MAX_SECONDS = 30
MAX_KIB = 1 << 20


def faults_of(file):
    with tempfile.NamedTemporaryFile(suffix=".json") as output:
        command = [harness.PROGRAM, file.path, *file.options, "--gpu", ",".join(GPUS), "-j1",
                   "--timeout", "300", "-o", output.name]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        with open(output.name, encoding="utf-8") as text:
            report = json.load(text)
    faults = [f"{error['kernel']} on {error['gpus']}: {error['message']}"
              for error in report["errors"]]
    kernels = {result["kernel"] for result in report["results"]}
    if not kernels or len(report["results"]) != len(kernels) * len(GPUS):
        faults.append("some results are missing")
    # Processor time, which other work on the machine doesn't change, for one GPU.
    seconds = (usage.ru_utime + usage.ru_stime) / len(GPUS)
    if process.returncode != 0 or seconds > MAX_SECONDS or usage.ru_maxrss > MAX_KIB:
        faults.append(f"status {process.returncode}, {seconds:.1f} s, {usage.ru_maxrss} KiB")
    return [f"{file.path.name}: {fault}" for fault in faults]


def main():
    files = corpus.files()
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = list(pool.map(faults_of, reversed(files)))  # the slowest are last
    print(*sum(faults, []), f"{faults.count([])} of {len(files)} files analysed", sep="\n")
    return any(faults)


if __name__ == "__main__":
    sys.exit(main())
