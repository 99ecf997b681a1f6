"""The time from saving samples/hsv.cl to its diagnostics, against one `clang -O3` with libclc.

Each save brings a text that the server has not seen, with no pause between the change and the save.
"""
import itertools
import tempfile
from pathlib import Path

import harness
import speed
from lsp_client import Client

ROUNDS = 31
SETTINGS = (None, "hd5870", "hd7970", "vliw5,vliw4,gcn")


def compare(path: Path, gpus: str | None) -> tuple[float, float]:
    text = path.read_text()
    edits = itertools.count()
    client = Client(*(["--gpu", gpus] if gpus else []))
    client.initialize()
    client.open(path, text)
    client.diagnostics(path)

    def save() -> None:
        edited = f"{text}// edit {next(edits)}\n"
        client.change(path, edited)
        path.write_text(edited)
        client.save(path)
        if any(diagnostic["severity"] == 1 for diagnostic in client.diagnostics(path)):
            raise RuntimeError("the sample was not analysed")

    peer = speed.clang(path, *speed.CLANG_TARGETS[1])
    ours, theirs = speed.median_seconds(ROUNDS, save, lambda: speed.run(peer))
    client.close()
    return ours, theirs


def main() -> None:
    print("| GPUs | Save to diagnostics | Clang, for Tahiti | Ratio (aim: 5) |")
    print("|---|---:|---:|---|")
    with tempfile.TemporaryDirectory() as work:
        path = Path(work, "hsv.cl")
        for gpus in SETTINGS:
            path.write_text((harness.SAMPLES / "hsv.cl").read_text())
            ours, theirs = compare(path, gpus)
            print(f"| {gpus or 'the default two'} | {speed.milliseconds(ours)} | "
                  f"{speed.milliseconds(theirs)} | {theirs / ours:.1f} times as soon |")


if __name__ == "__main__":
    main()
