"""Each file under these folders is a test, bar those in a folder named Inputs.

%samples is the samples' folder. %shared is the folder of reference material beside the checkout,
for tests that say `REQUIRES: shared`.
"""
import os
from pathlib import Path

import lit.formats

settings = globals()["config"]
program = Path(os.environ["KANALYZE"])
root = Path(__file__).resolve().parents[2]
shared = root.parent / "shared"

settings.name = "kanalyze"
settings.test_format = lit.formats.ShTest(execute_external=True)
settings.suffixes = [".test", ".cl", ".hlsl", ".comp", ".frag", ".vert", ".isa"]
settings.excludes = ["Inputs"]
settings.test_source_root = str(root / "tests" / "lit")
settings.test_exec_root = str(program.parent / "tests" / "lit")
settings.environment["PATH"] = os.pathsep.join(
    [str(program.parent), os.environ["LLVM_TOOLS"], os.environ["PATH"]])
settings.substitutions += [("%samples", str(root / "samples")), ("%shared", str(shared))]
if (shared / "reference").is_dir():
    settings.available_features.add("shared")
