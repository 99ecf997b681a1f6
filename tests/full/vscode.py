"""The packed extension in VS Code, as conda-forge's code-server serves it to Chromium."""
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import harness
from installation import call
from workspace import Workspace

KERNEL = """kernel void wave(global float *v) {
    float x = v[get_global_id(0)];
    v[get_global_id(0)] = x * 3.0f;
}
"""
SETTINGS = 'return { gpus = { "hd5870" }, rules = { ["slow-math"] = "warning" } }'
PATIENCE_SECONDS = 120
CODE_SERVER = harness.PACKAGES / "code-server"
# The editor's own extensions call home whatever it is told, so it gets a network of loopback alone.
OFFLINE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


@unittest.skipUnless(shutil.which("micromamba"), "code-server is installed with micromamba")
class VsCode(Workspace):
    def setUp(self):
        # With no space in its name, at which code-server's launcher would split it.
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *command, **options):
        process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, text=True,
                                   start_new_session=True, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(os.killpg, process.pid, signal.SIGKILL)
        return process

    def install_editor(self):
        """Returns the command that starts it."""
        build = Path(harness.PROGRAM).parent
        if not CODE_SERVER.is_dir():
            call("micromamba", "create", "-yq", "-p", CODE_SERVER, "-c", "conda-forge",
                 "code-server", cwd=self.folder)
        call(harness.ROOT / "packaging" / "vsix.sh", build,
             harness.run("--version").stdout.split()[1], cwd=self.folder)
        extensions = self.folder / "extensions"
        shutil.copytree(harness.ROOT / "tests/full/Inputs/vscode_user", extensions / "test.user")
        self.write("data/Machine/settings.json", json.dumps({"kanalyze.path": harness.PROGRAM}))
        editor = [*OFFLINE, "env", f"HOME={self.folder}", "EXTENSIONS_GALLERY={}",
                  f"PATH={CODE_SERVER / 'bin'}:{os.environ['PATH']}", "code-server",
                  "--extensions-dir", extensions, "--user-data-dir", self.folder / "data"]
        call(*editor, "--install-extension", build / "kanalyze.vsix", cwd=self.folder)
        return editor

    def open_editor(self, project):
        server = self.start(*self.install_editor(), "--auth", "none", "--bind-addr", "127.0.0.1:0",
                            "--disable-telemetry", "--disable-update-check",
                            "--disable-workspace-trust", project, stdout=subprocess.PIPE)
        address = next(found[0] for line in server.stdout
                       if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        # In the server's namespace everyone is root, for whom Chromium has no sandbox.
        self.start("nsenter", "--target", server.pid, "--user", "--net", "--preserve-credentials",
                   "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
                   "--disable-background-networking", "--remote-debugging-port=0",
                   f"--user-data-dir={self.folder / 'chromium'}", address,
                   stderr=subprocess.DEVNULL)

    def test_a_finding_appears_on_save_and_its_action_mends_it(self):
        self.write("project/kanalyze.lua", SETTINGS)
        kernel = self.write("project/wave.cl", KERNEL)
        self.open_editor(kernel.parent)
        seen, deadline = kernel.with_name("seen.json"), time.monotonic() + PATIENCE_SECONDS
        while not seen.exists() and time.monotonic() < deadline:
            time.sleep(0.2)
        self.assertEqual(json.loads(seen.read_text()),
                         {"language": "opencl", "before": [], "line": 3})
        self.assertEqual(kernel.read_text().splitlines()[2], "    x = native_sin(x);")


if __name__ == "__main__":
    unittest.main()
