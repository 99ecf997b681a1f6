"""Real editors, with the set-ups of editors/: Neovim on the language server, Vim on `check`."""
import os
import subprocess
import unittest
from pathlib import Path

import harness
from workspace import Workspace

KERNEL = """kernel void scale(global float *v) {
    float x = v[get_global_id(0)] * 3.0f;
    v[get_global_id(0)] = x;
}
"""


class Editors(Workspace):
    def edit(self, *command):
        environment = {**os.environ, "HOME": str(self.folder), "LC_ALL": "C.UTF-8",
                       "PATH": f"{Path(harness.PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
        process = subprocess.run(list(map(str, command)), cwd=self.folder, env=environment,
                                 stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                 timeout=120, check=False)
        self.assertEqual(process.returncode, 0, process.stderr)

    def test_neovim_sees_a_finding_come_and_go(self):
        self.write("kanalyze.lua", 'return { gpus = { "hd5870", "hd7970" } }')
        kernel = self.write("my kernels/żółw.cl", KERNEL)
        self.edit("nvim", "--headless", "-n", "-u", harness.ROOT / "editors" / "neovim.lua", kernel,
                  "-S", harness.ROOT / "tests" / "full" / "Inputs" / "neovim_session.lua")
        self.assertEqual((self.folder / "finished").read_text(), "yes\n")
        self.assertEqual(kernel.read_text(), KERNEL)

    def test_vim_fills_its_quickfix_list_on_save(self):
        kernel = self.write("my kernels/a.cl", "\nkernel void idle() {}\n")
        entry = "{_, e -> join([bufname(e.bufnr), e.lnum, e.col, e.type], '|')}"
        self.edit("vim", "-N", "-n", "-es", "-u", harness.ROOT / "editors" / "kanalyze.vim", kernel,
                  "-c", "write", "-c", f"call writefile(map(getqflist(), {entry}), 'list')",
                  "-c", "qall")
        self.assertRegex((self.folder / "list").read_text(), r"my kernels/a.cl\|2\|13\|w\n$")


if __name__ == "__main__":
    unittest.main()
