"""The hook of .pre-commit-hooks.yaml, under pre-commit itself, in a project of a user's."""
import os
import shutil
import subprocess
import unittest
from pathlib import Path

import harness
from installation import call
from workspace import Workspace

KERNEL = '#include "gain.h"\nkernel void scale(global float *v) { v[get_global_id(0)] *= GAIN; }\n'


class Hook(Workspace):
    def setUp(self):
        super().setUp()
        self.environment = {
            **os.environ, "HOME": str(self.folder), "PRE_COMMIT_HOME": str(self.folder / "cache"),
            "PATH": f"{Path(harness.PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
        hooks, self.project = self.folder / "hooks", self.folder / "project"
        for folder in (hooks, self.project):
            call("git", "init", "--quiet", folder, cwd=self.folder)
        shutil.copy(harness.ROOT / ".pre-commit-hooks.yaml", hooks)
        self.commit(hooks)
        revision = call("git", "rev-parse", "HEAD", cwd=hooks).strip()
        self.write("project/.pre-commit-config.yaml",
                   f"repos: [{{repo: '{hooks}', rev: '{revision}', hooks: [{{id: kanalyze}}]}}]\n")
        call("/usr/bin/python3", "-m", "pre_commit", "install", cwd=self.project)

    def commit(self, folder):
        call("git", "add", "--all", cwd=folder)
        return subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.org",
                               "commit", "--message", "Change"], cwd=folder, env=self.environment,
                              capture_output=True, text=True, check=False)

    def test_a_header_that_breaks_a_kernel_stops_the_commit(self):
        self.write("project/my kernels/scale.cl", KERNEL)
        self.write("project/my kernels/helpers.cl", "float twice(float x) { return 2 * x; }\n")
        self.write("project/my kernels/gain.h", "#define GAIN 2\n")
        accepted = self.commit(self.project)
        self.assertRegex(accepted.stderr, r"kanalyze\.+Passed")
        self.assertEqual(accepted.returncode, 0)

        self.write("project/my kernels/gain.h", "#define GAIN missing\n")
        refused = self.commit(self.project)
        self.assertRegex(refused.stderr, r"my kernels/scale\.cl:2:\d+: error")
        self.assertEqual(refused.returncode, 1)


if __name__ == "__main__":
    unittest.main()
