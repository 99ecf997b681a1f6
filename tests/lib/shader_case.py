"""A test case that runs shaders in the emulator, on VLIW5 and on VLIW4."""
import json
import subprocess
from pathlib import Path
from typing import Any, Mapping, Sequence

import harness
from workspace import Workspace


def listed(values: Sequence[float]) -> str:
    return ",".join(map(str, values))


class ShaderCase(Workspace):
    def validate(self, shader: Path, *options: str) -> None:
        """spirv-val must accept what the HLSL compiler makes of each entry point."""
        compiler = Path(harness.PROGRAM).parent / "tests" / "hlsl_to_spirv"
        words = ["-E" if word == "-k" else word for word in options]
        subprocess.run([compiler, "entry", shader, *words], cwd=self.folder, check=True)
        modules = list(self.folder.glob("entry*.spv"))
        self.assertTrue(modules)
        for module in modules:
            # Direct3D's packing is within Vulkan's rules only with the scalar layout.
            judged = subprocess.run(["spirv-val", "--scalar-block-layout", module], check=False,
                                    capture_output=True, text=True)
            self.assertEqual(judged.returncode, 0, judged.stderr)
            module.unlink()

    def check(self, shader: Path, launch: str, arguments: Mapping[str, object],
              expected: Mapping[str, Sequence[float | None]], *options: str,
              tolerance: float = 0) -> None:
        """The outputs must be as expected, to within a share of their size or of 1."""
        if shader.suffix in (".hlsl", ".fx"):
            self.validate(shader, *options)
        words = [word for name, value in arguments.items() for word in ("--arg", f"{name}={value}")]
        process = self.expect(0, "emulate", shader, "--gpu", "hd5870,hd6970", "--global", launch,
                              "--format", "json", *words, *options)
        runs: list[Any] = json.loads(process.stdout)["runs"]
        self.assertEqual([run["gpu"] for run in runs], ["hd5870", "hd6970"])
        for run in runs:
            for name, values in expected.items():
                actual = run["outputs"][name]
                self.assertEqual(len(actual), len(values), name)
                for index, (got, wanted) in enumerate(zip(actual, values)):
                    place = f"{name}[{index}] on {run['gpu']}"
                    if wanted is None or not isinstance(got, (int, float)):
                        self.assertEqual(got, wanted, place)
                    else:
                        self.assertAlmostEqual(got, wanted, msg=place,
                                               delta=tolerance * max(1, abs(wanted)))
