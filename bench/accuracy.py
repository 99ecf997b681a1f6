"""The error of the expected time against rates that were measured on real cards.

accuracy/times.csv holds the rates with their origins, and the kernels beside it do the same work as
those that were timed. `./dev bench accuracy` prints the table. With `--write` it also replaces the
one in docs/model.md, and with `--rows` it lists every row.
"""
import csv
import os
import re
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import prod
from statistics import correlation, mean, median
from typing import Any

import harness

FOLDER = harness.ROOT / "bench" / "accuracy"
PAGE = harness.ROOT / "docs" / "model.md"
LOADS_BYTES = 1 << 29  # clpeak logged no launch for its loads, so take one far beyond the caches
INTEGER_MULTIPLY_RATE = 1 / 4

Row = dict[str, str]


@dataclass(frozen=True)
class Times:
    """Seconds for the row's launch."""
    row: Row
    arch: str
    measured: float
    expected: float
    roofline: float


def roofline_seconds(row: Row, gpu: Any) -> float:
    """For one thread: its operations at the published peak, or its bytes at the peak bandwidth."""
    clock = float(row["clock_mhz"] or gpu["core_mhz"]) / gpu["core_mhz"]
    rate = {"double": gpu["fp64_ratio"], "int": INTEGER_MULTIPLY_RATE}.get(row["type"], 1)
    return float(max(int(row["operations"]) / (gpu["peak_gflops"] * 1e9 * clock * rate),
                     int(row["bytes"]) / (gpu["memory_gbps"] * 1e9)))


def analyse(row: Row, kernel: str) -> Any:
    threads = row["global"] or 1 << (LOADS_BYTES // int(row["bytes"])).bit_length()
    options = ["--global", threads, *(f"-D{define}" for define in row["defines"].split())]
    for option, value in (("--local", row["local"]), ("--clock", row["clock_mhz"])):
        options += [option, value] if value else []
    return harness.report(FOLDER / f"{row['suite'].split('-')[0]}.cl", "-k", kernel, "--gpu",
                          row["gpu"], "-cl-mad-enable", *options)["results"][0]


def predict(row: Row, gpu: Any) -> Times:
    """A row that names two kernels has the rate of the faster."""
    result = min((analyse(row, kernel) for kernel in row["kernel"].split("|")),
                 key=lambda result: float(result["seconds"]))
    threads = prod(result["launch"]["global"])
    return Times(row, gpu["arch"], threads / float(row["threads_per_second"]), result["seconds"],
                 threads * roofline_seconds(row, gpu))


def table_line(name: str, rows: Sequence[Times]) -> str:
    errors = ([abs(times.expected / times.measured - 1) for times in rows],
              [abs(times.roofline / times.measured - 1) for times in rows])
    cells = [f"{average(each):.1%}" for each in errors for average in (median, mean)]
    return f"| {name} | {len(rows)} | {' | '.join(cells)} |"


def table_lines(rows: Sequence[Times], name_of: Callable[[Times], str]) -> list[str]:
    return [table_line(name, [times for times in rows if name_of(times) == name])
            for name in dict.fromkeys(map(name_of, rows))]


def ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their places."""
    order = sorted(values)
    return [order.index(value) + (order.count(value) - 1) / 2 for value in values]


def report(rows: Sequence[Times]) -> str:
    sound = [times for times in rows if times.row["grade"] == "A"]
    doubtful = [times for times in rows if times.row["grade"] != "A"]
    tilings = [times for times in rows if times.row["suite"] == "kerneltuner"]
    measured = ranks([times.measured for times in tilings])
    ours = correlation(measured, ranks([times.expected for times in tilings]))
    roofline = correlation(measured, ranks([times.roofline for times in tilings]))
    return "\n".join([
        "| Rows | Count | Median | Mean | Roofline's median | Roofline's mean |",
        "|---|---:|---:|---:|---:|---:|",
        table_line("All of grade A", sound),
        *table_lines(sound, lambda times: times.row["suite"]),
        *table_lines(sound, lambda times: times.arch.upper()),
        *table_lines(doubtful, lambda times: f"Grade B: {times.row['suite']}"),
        "",
        f"Rank correlation on the {len(tilings)} convolution tilings: {ours:.2f}, and "
        f"{roofline:.2f} for the roofline.\n"])


def read_rows() -> list[Row]:
    with (FOLDER / "times.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def predict_all(rows: Sequence[Row]) -> list[Times]:
    gpus = {gpu["id"]: gpu for gpu in harness.report("gpus")["gpus"]}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(lambda row: predict(row, gpus[row["gpu"]]), rows))


def main() -> None:
    rows = predict_all(read_rows())
    for times in rows if "--rows" in sys.argv[1:] else []:
        print(f"{times.expected / times.measured - 1:+5.0%}",
              *(times.row[column] for column in ("gpu", "kernel", "defines")))
    text = report(rows)
    print(text, end="")
    if "--write" in sys.argv[1:]:
        PAGE.write_text(re.sub(r"\| Rows \| Count \|.*?Rank correlation on [^\n]*\n",
                               lambda _: text, PAGE.read_text(), count=1, flags=re.DOTALL))


if __name__ == "__main__":
    main()
