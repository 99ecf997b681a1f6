"""What clpeak prints under `kanalyze profile`, against what it printed on the cards themselves.

Give the cards' ids to run only those. The rows are among those that the model was fitted to, so
this shows that the program's launches and timers come through, and not how good the model is.
"""
import csv
import json
import re
import sys
from collections import defaultdict

import harness

Card = tuple[str, str]  # its id, and the clock if that is not its own
WIDTHS = (1, 2, 4, 8, 16)
# clpeak prints the better of two kernels for bandwidth. Its early releases had only the first.
OLD = ", by the first kernel"


def published() -> dict[Card, dict[str, float]]:
    """For each card, GFLOPS as "compute 4" and GB/s as "bandwidth 4"."""
    cards: dict[Card, dict[str, float]] = defaultdict(dict)
    with open(harness.ROOT / "bench" / "accuracy" / "times.csv", encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["suite"] == "clpeak"]
    for row in rows:
        figures = cards[row["gpu"], row["clock_mhz"]]
        rate = float(row["threads_per_second"]) / 1e9
        macros = dict(word.split("=") for word in row["defines"].split())
        if macros.get("SCALAR") != "float":
            continue
        width = int(macros["WIDTH"])
        if row["kernel"] == "chain":
            figures[f"compute {width}"] = rate * float(row["operations"])
        else:
            figures[f"bandwidth {width}{'' if '|' in row['kernel'] else OLD}"] = rate * 64 * width
    return cards


def profiled(card: Card) -> dict[str, float]:
    gpu, clock = card
    process = harness.run("profile", "--no-execute", "--gpu", gpu, "--format", "json",
                          *(["--clock", clock] if clock else []), "--", "clpeak",
                          "--use-event-timer", "--global-bandwidth", "--compute-sp")
    names = [f"{test} {width}" for test in ("bandwidth", "compute") for width in WIDTHS]
    printed = map(float, re.findall(r"float\d* *: ([\d.]+)", process.stdout))
    figures = dict(zip(names, printed, strict=True))
    for result in json.loads(process.stderr)["results"]:
        if name := re.fullmatch(r"global_bandwidth_v(\d+)_local_offset", result["kernel"]):
            rate = result["launch"]["global"][0] / result["seconds"] / 1e9
            figures[f"bandwidth {name[1]}{OLD}"] = rate * 64 * int(name[1])
    return figures


def main() -> None:
    print("| Card | Compute: float to float16 | Bandwidth: float to float16 |\n|---|---|---|")
    errors: list[float] = []
    for card, measured in published().items():
        if sys.argv[1:] and card[0] not in sys.argv[1:]:
            continue
        ours = profiled(card)
        error = {name: ours[name] / value - 1 for name, value in measured.items()}
        errors += [abs(share) for share in error.values()]
        cells = [" ".join(f"{share:+.0%}" for name, share in error.items() if name.startswith(test))
                 for test in ("compute", "bandwidth")]
        print(f"| {' at '.join(filter(None, card))} | {' | '.join(cells)} |", flush=True)
    print(f"\n{sum(each <= 0.1 for each in errors)} of {len(errors)} are within 10%.")


if __name__ == "__main__":
    main()
