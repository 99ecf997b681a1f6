"""The tarball, unpacked in a bare Debian root that has no compiler and no LLVM."""
import json
import os
import shutil
import unittest
from pathlib import Path

import harness
from installation import InstallationTest, call


def debian_mirror():
    listed = call("apt-get", "indextargets", "--format", "$(CODENAME) $(REPO_URI)",
                  "Label: Debian", "Identifier: Packages", cwd=harness.ROOT)
    return listed.splitlines()[0].split()


@unittest.skipUnless(os.geteuid() == 0, "debootstrap and chroot need root")
class Tarball(InstallationTest):
    def test_every_sample_is_analysed_as_on_this_machine(self):
        root, (suite, mirror) = self.work / "root", debian_mirror()
        # Unpacked only: the second stage would configure packages that nothing here runs.
        call("debootstrap", "--variant=minbase", "--foreign", suite, root, mirror, cwd=self.work)
        self.assertEqual(list(root.glob("usr/lib/**/*LLVM*")), [])
        call("cpack", "--config", Path(harness.PROGRAM).parent / "CPackConfig.cmake", "-G", "TGZ",
             cwd=self.work)
        shutil.unpack_archive(next(self.work.glob("kanalyze-*.tar.gz")), root / "opt")
        prefix = Path("/") / next((root / "opt").iterdir()).relative_to(root)

        arguments = ["samples", "--arch", "vliw5,gcn", "-o"]
        call("chroot", root, "env", "-i", "-C", prefix / "share" / "doc" / "kanalyze",
             prefix / "bin" / "kanalyze", *arguments, "/inside.json", cwd=self.work)
        call(harness.PROGRAM, *arguments, self.work / "outside.json", cwd=harness.ROOT)
        inside, outside = (json.loads(path.read_text())
                           for path in (root / "inside.json", self.work / "outside.json"))
        self.assertIn("hsv", [result["kernel"] for result in inside["results"]])
        self.assertEqual(inside, outside)


if __name__ == "__main__":
    unittest.main()
