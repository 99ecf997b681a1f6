"""Plain CMake and GCC build the last commit, and what they install outlives the checkout."""
import os
import shutil
import unittest

import harness
from installation import InstallationTest, call


@unittest.skipUnless((harness.ROOT / ".git").exists(), "this is no git checkout")
class Clone(InstallationTest):
    def test_the_installed_program_needs_no_checkout(self):
        checkout, prefix = self.work / "a checkout", self.work / "prefix"
        call("git", "clone", "--quiet", harness.ROOT.as_uri(), checkout, cwd=self.work)
        # Unoptimised, because this test's time goes into compiling.
        call("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_COMPILER=gcc",
             "-DCMAKE_CXX_COMPILER=g++", "-DKANALYZE_TESTS=OFF", cwd=checkout)
        call("cmake", "--build", "build", "--parallel", os.cpu_count(), cwd=checkout)
        call("cmake", "--install", "build", "--prefix", prefix, cwd=checkout)
        shutil.rmtree(checkout)
        self.check_installation(prefix)


if __name__ == "__main__":
    unittest.main()
