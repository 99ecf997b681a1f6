"""Checks the shape of the source tree that docs/architecture.md describes.

Usage: structure.py [ROOT]. Prints each breach, and exits with 1 if there is one.
"""
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

LAST_LAYER_WITH_LLVM = "isa"
LAYERS_WITHOUT_CIRCLES = ("probe", "estimators", "pipeline")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
LLVM_HEADER = re.compile(r"(llvm|clang)(-c)?/")
TYPE_DEFINITION = re.compile(r"^(?:typedef [^(;\n]*(?:\([^*;\n]*\*?\))?[ *]|\} )([A-Z]\w+);",
                             re.MULTILINE)

Includes = dict[str, list[str]]  # by each source file's path from the root


def layers_of(root: Path) -> list[str]:
    listed = re.search(r"^set\(layers ([^)]*)\)", (root / "CMakeLists.txt").read_text(), re.M)
    if not listed:
        sys.exit("CMakeLists.txt lists no layers")
    return listed[1].split()


def layer_of(path: str) -> str:
    return path.partition("/")[0]


def backward_includes(layers: list[str], includes: Includes) -> Iterator[str]:
    for path, headers in includes.items():
        forbidden = ["..", "tests", *layers[layers.index(layer_of(path)) + 1:]]
        for header in headers:
            if layer_of(header) in forbidden:
                yield f"{path}: includes {header}, of a folder that comes after it"


def way_to_llvm(includes: Includes, path: str, seen: set[str]) -> list[str]:
    """A chain of includes from the file to a header of LLVM's, or an empty list."""
    if LLVM_HEADER.match(path):
        return [path]
    seen.add(path)
    for header in includes.get(path, []):
        if header not in seen and (way := way_to_llvm(includes, header, seen)):
            return [path, *way]
    return []


def llvm_out_of_place(layers: list[str], includes: Includes) -> Iterator[str]:
    plain = layers[layers.index(LAST_LAYER_WITH_LLVM) + 1:]
    for path in includes:
        if layer_of(path) in plain and (way := way_to_llvm(includes, path, set())):
            yield f"{path}: reaches LLVM: {' -> '.join(way[1:])}"


def circles(includes: Includes) -> Iterator[str]:
    """A source file and its header count as one module."""
    needs: dict[str, set[str]] = defaultdict(set)
    for path, headers in includes.items():
        if layer_of(path) in LAYERS_WITHOUT_CIRCLES:
            module = path.rpartition(".")[0]
            needs[module] |= {header.rpartition(".")[0] for header in headers} - {module}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as circle:
        yield f"a circle of includes: {' <- '.join(circle.args[1])}"


def twin_types(texts: dict[str, str]) -> Iterator[str]:
    """A type that a header declares has its name to itself."""
    homes: dict[str, set[str]] = defaultdict(set)
    for path, text in texts.items():
        for name in TYPE_DEFINITION.findall(text):
            homes[name].add(path)
    for name, paths in sorted(homes.items()):
        folders = {Path(path).parent for path in paths}
        if len(folders) > 1 and any(path.endswith(".h") for path in paths):
            yield f"{name} names a type in several folders: {', '.join(sorted(paths))}"


def breaches(root: Path) -> list[str]:
    layers = layers_of(root)
    texts = {str(path.relative_to(root)): path.read_text(encoding="utf-8")
             for layer in layers for path in sorted((root / layer).rglob("*"))
             if path.suffix in (".c", ".cpp", ".h")}
    includes = {path: INCLUDE.findall(text) for path, text in texts.items()}
    return [*backward_includes(layers, includes), *llvm_out_of_place(layers, includes),
            *circles(includes), *twin_types(texts)]


if __name__ == "__main__":
    found = breaches(Path(sys.argv[1] if len(sys.argv) > 1 else "."))
    print(*found, sep="\n", end="\n" if found else "")
    sys.exit(bool(found))
