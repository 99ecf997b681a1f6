"""The Debian package, and what it holds beside the program."""
import re
import unittest
from pathlib import Path

import harness
from installation import InstallationTest, call

COMPLETE = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _kanalyze; ' \
           'echo "${COMPREPLY[@]}"'


class Package(InstallationTest):
    def test_the_unpacked_package_works(self):
        call("cpack", "--config", Path(harness.PROGRAM).parent / "CPackConfig.cmake", "-G", "DEB",
             "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd", cwd=self.work)
        package = next(self.work.glob("kanalyze_*.deb"))
        needs = call("dpkg-deb", "--field", package, "Depends", cwd=self.work)
        self.assertIn("libc6", needs)
        self.assertNotRegex(needs, "llvm|clang")
        call("dpkg-deb", "--extract", package, "root", cwd=self.work)
        prefix = self.work / "root" / "usr"
        self.check_installation(prefix)
        self.check_notices(prefix / "share" / "doc" / "kanalyze")
        self.check_manual(prefix / "share" / "man" / "man1" / "kanalyze.1")
        self.check_completion(prefix / "share" / "bash-completion" / "completions" / "kanalyze")

    def check_notices(self, folder):
        named = set(re.findall(r"`(licences/\S+)`", (folder / "NOTICES.md").read_text()))
        self.assertEqual(named, {f"licences/{path.name}" for path in folder.glob("licences/*")})
        self.assertIn("LLVM Exceptions", (folder / "licences" / "llvm.txt").read_text())

    def check_manual(self, page):
        self.assertEqual(call("groff", "-man", "-ww", "-z", page, cwd=self.work), "")
        text = call("groff", "-man", "-Tascii", "-P-cbou", page, cwd=self.work)
        for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", harness.run("--help").stdout, re.M):
            self.assertIn(option, text)

    def check_completion(self, script):
        def complete(*words):
            return call("bash", "-c", COMPLETE, "bash", script, "kanalyze", *words,
                        cwd=self.work).split()

        self.assertEqual(complete("sw"), ["sweep"])
        self.assertEqual(complete("hs"), ["hsv.cl"])
        self.assertEqual(complete("sweep", "--va"), ["--vary"])
        self.assertEqual(complete("hsv.cl", "--va"), [])
        self.assertEqual(complete("hsv.cl", "--stage", "p"), ["pixel"])
        self.assertEqual(complete("hsv.cl", "--gpu", "hd5870,rx7900x"),
                         ["hd5870,rx7900xt", "hd5870,rx7900xtx"])


if __name__ == "__main__":
    unittest.main()
