"""The lint of the tree's shape finds each kind of breach, in small trees made for it."""
import subprocess
import sys
import unittest

import harness
from workspace import Workspace


class Structure(Workspace):
    def setUp(self):
        super().setUp()
        self.write("CMakeLists.txt", "set(layers frontend isa probe estimators report)\n")
        self.write("frontend/module.h", "#include <llvm-c/Types.h>\n")
        self.write("isa/compile.h", '#include "frontend/module.h"\n')
        self.write("isa/program.h", "typedef struct {\n    int gprs;\n} Program;\n")
        self.write("probe/run.h", '#include "isa/program.h"\n')
        self.write("probe/run.c", '#include "probe/run.h"\n#include "probe/loops.h"\n')
        self.write("probe/loops.h", "")

    def breaches(self):
        process = subprocess.run([sys.executable, harness.ROOT / ".ci" / "structure.py",
                                  self.folder], capture_output=True, text=True, check=False)
        self.assertEqual((process.returncode, process.stderr), (int(bool(process.stdout)), ""))
        return process.stdout

    def test_a_tree_in_shape_passes(self):
        self.assertEqual(self.breaches(), "")

    def test_an_include_against_the_flow(self):
        self.write("isa/gcn.c", '#include "probe/run.h"\n')
        self.assertIn("isa/gcn.c: includes probe/run.h", self.breaches())

    def test_llvm_after_isa(self):
        self.write("estimators/ceiling.c", "#include <llvm-c/Core.h>\n")
        self.write("report/text.c", '#include "isa/compile.h"\n')
        self.assertEqual(self.breaches().splitlines(), [
            "estimators/ceiling.c: reaches LLVM: llvm-c/Core.h",
            "report/text.c: reaches LLVM: isa/compile.h -> frontend/module.h -> llvm-c/Types.h"])

    def test_a_circle_through_source_files(self):
        self.write("probe/loops.c", '#include "probe/run.h"\n')
        self.assertRegex(self.breaches(), r"circle.*probe/loops <- probe/run")

    def test_one_name_for_two_types(self):
        self.write("report/text.c", "typedef ARRAY(char *) Program;\n")
        self.assertIn("Program names a type in several folders", self.breaches())


if __name__ == "__main__":
    unittest.main()
