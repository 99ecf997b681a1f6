"""The worker processes, seen from outside."""
import resource
import unittest

import harness
from workspace import Workspace


class Workers(Workspace):
    def test_a_limit_on_address_space_leaves_room_to_work(self):
        if harness.run("--version", env={"ASAN_OPTIONS": "help=1"}).stderr:
            self.skipTest("AddressSanitizer reserves terabytes")
        limit = (1000000 * 1024,) * 2
        for name in "abcdefghijklmnopqrst":
            self.write(f"wrong/{name}.cl", "kernel void k( {")
        report = self.report("wrong", harness.SAMPLES / "saxpy.cl", "-j64", status=2,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))
        self.assertEqual(len(report["results"]), 6)
        self.assertEqual({error["kind"] for error in report["errors"]}, {"error"})

    def test_a_users_rule_keeps_its_variables_for_a_file(self):
        self.write("count.lua", """local calls = 0
            return { check = function(result, report)
                calls = calls + 1
                if calls == 12 then report({ message = "the last" }) end
            end }""")
        for name in "a.cl", "b.cl":
            self.write(name, "".join(f"kernel void {k}(global int *p) {{ *p = 1; }}\n"
                                     for k in "xy"))
        findings = self.report("a.cl", "b.cl", "--rules", "count.lua", "-j8")["findings"]
        self.assertEqual([each["file"] for each in findings if each["rule"] == "count"],
                         ["a.cl", "b.cl"])


if __name__ == "__main__":
    unittest.main()
