"""The time from saving a file to its diagnostics, against one `clang -O3` with libclc on hsv.cl.

Each save brings a text that the server has not seen, with no pause between the change and the save.
"""
import itertools
import tempfile
from pathlib import Path

import harness
import speed
from lsp_client import Client

ROUNDS = 31
CASES = (("hsv.cl", None), ("hsv.cl", "hd5870"), ("hsv.cl", "hd7970"),
         ("hsv.cl", "vliw5,vliw4,gcn"), ("hsv.hlsl", None), ("gamma.frag", None))
GLSL = """#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;
void main() { colour = pow(texture(image, place), vec4(1 / 2.2)); }
"""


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

    peer = speed.clang(harness.SAMPLES / "hsv.cl", *speed.CLANG_TARGETS[1])
    ours, theirs = speed.median_seconds(ROUNDS, save, lambda: speed.run(peer))
    client.close()
    return ours, theirs


def main() -> None:
    print("| File | GPUs | Save to diagnostics | Clang, for Tahiti | Ratio |")
    print("|---|---|---:|---:|---|")
    with tempfile.TemporaryDirectory() as work:
        for name, gpus in CASES:
            path = Path(work, name)
            path.write_text(GLSL if name == "gamma.frag" else (harness.SAMPLES / name).read_text())
            ours, theirs = compare(path, gpus)
            print(f"| {name} | {gpus or 'the default two'} | {speed.milliseconds(ours)} | "
                  f"{speed.milliseconds(theirs)} | {theirs / ours:.1f} times as soon |")


if __name__ == "__main__":
    main()
