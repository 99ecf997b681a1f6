"""`kanalyze check`, SARIF, comments that turn rules off, and the project's own rules."""
import json
import re
import unittest

import harness
from workspace import Workspace

IDLE = "kernel void idle(global float *v) {}\n"
BUSY = "kernel void busy(global float *v) {\n    v[get_global_id(0)] *= 3.0f;\n}\n"


def rule(body):
    return f"return {{ check = function(result, report)\n{body}\nend }}\n"


class Check(Workspace):
    def check(self, *arguments, status=0):
        return self.expect(status, "check", "--gpu", "hd7970", *arguments)

    def test_each_finding_is_a_line_in_a_compilers_format(self):
        self.write("a b.cl", BUSY + IDLE)
        process = self.check("a b.cl")
        self.assertEqual(process.stderr, "")
        self.assertRegex(process.stdout, r"\Aa b\.cl:4:13: warning: .+ \[no-effect\]\n\Z")
        self.check("a b.cl", "--fail-on", "warning", status=1)

    def test_one_cause_is_one_finding(self):
        self.write("a.cl", IDLE)
        self.write("kanalyze.lua", 'return { gpus = { "hd6970", "hd7970" }, '
                   "permutations = { N = { 1, 2 } } }")
        self.assertEqual(self.report("a.cl")["findings"][0]["gpus"], ["hd6970", "hd7970"])
        [line] = self.expect(0, "check", "a.cl").stdout.splitlines()
        self.assertIn("seen with N=1", line)

    def test_a_finding_names_its_gpus_and_whose_figures_it_gives(self):
        self.write("a.cl", BUSY)
        self.write("own.lua", rule('if result.packing then report({ message = result.gpu }) end'))
        self.assertEqual(self.expect(0, "check", "a.cl", "--rules", "own.lua").stdout,
                         "a.cl:1:13: warning: hd5770 (on VLIW5 and VLIW4; figures for the HD 5770) "
                         "[own]\n")
        [finding] = self.report("a.cl", "--rules", "own.lua")["findings"]
        self.assertEqual((finding["message"], finding["figures_for"]), ("hd5770", "hd5770"))

    def test_a_rule_can_ask_for_one_finding_whatever_the_line(self):
        self.write("a.cl", BUSY)
        text = rule('report({ message = "m", at = { line = result.packing and 1 or 2 } })')
        for once, count in ("false", 2), ("true", 1):
            self.write("own.lua", text.replace("{ check", f"{{ once = {once}, check"))
            self.assertEqual(len(self.report("a.cl", "--rules", "own.lua")["findings"]), count)

    def test_a_helper_is_blamed_once_for_all_its_callers(self):
        self.write("a.cl", "float bend(float x) { return pow(x, 2.2f); }\n" + "".join(
            f"kernel void {name}(global float *v) {{ v[get_global_id(0)] = bend(*v); }}\n"
            for name in "ab"))
        self.assertEqual(self.check("a.cl").stdout.count("[slow-math]"), 1)

    def test_levels_but_a_guess_stays_a_note(self):
        self.write("a.cl", IDLE)
        self.write("guess.lua", rule('report({ message = "m", guessed = true })'))
        self.write("kanalyze.lua",
                   'return { rules = { ["no-effect"] = "error", guess = "error" } }')
        findings = self.report("a.cl", "--gpu", "hd7970", "--rules", "guess.lua", status=1)
        self.assertEqual({each["rule"]: each["severity"] for each in findings["findings"]},
                         {"no-effect": "error", "guess": "note"})

    def test_comments_turn_rules_off(self):
        self.write("stores.lua", rule("""for _, access in ipairs(result.accesses) do
            report({ at = access, message = "m" }) end"""))
        self.write("a.cl", """kernel void first(volatile global int *v) {
            v[1] = 1; // kanalyze: ignore stores -- a reason
            v[3] = 1;
            /* kanalyze: ignore scratch, stores */
            v[5] = 1;
            v[7] = 1; // kanalyze: ignore scratch
            v[9] = 1; // kanalyze: ignore store
            }
            // kanalyze: ignore
            __attribute__((reqd_work_group_size(64, 1, 1)))
            kernel void second(global int *v) {
            v[0] = 1; }
            kernel void third() {} // kanalyze: ignore-file no-effect
            kernel void fourth() {}
            """)
        process = self.check("a.cl", "--rules", "stores.lua")
        self.assertEqual(re.findall(r"a.cl:(\d+)", process.stdout), ["3", "6", "7"])
        self.assertRegex(process.stderr, "a.cl:7:.*no rule is named 'store'; did you mean 'stores'")

    def test_a_failing_rule_costs_only_its_own_findings(self):
        self.write("a.cl", IDLE)
        failures = {"throws": "error('no')", "loops": "while true do end",
                    "eats": "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) end",
                    "writes": "io.open('made', 'w')", "starts": "os.execute('touch made')",
                    "misspells": "report({ mesage = 'm' })"}
        options = []
        spoils = "kanalyze.count = nil result.kernel = nil"
        for name, body in {"spoils": spoils, **failures}.items():
            options += ["--rules", self.write(f"{name}.lua", rule(body)).name]
        report = self.report("a.cl", "--arch", "gcn", *options, status=3)
        self.assertEqual([(each["file"], each["line"]) for each in report["errors"]],
                         [(f"{name}.lua", 2) for name in failures])
        self.assertEqual([each["rule"] for each in report["findings"]], ["no-effect"])
        self.assertEqual(len(report["results"]), 2)
        self.assertFalse((self.folder / "made").exists())

    def test_the_example_of_the_manual_works(self):
        manual = (harness.ROOT / "docs" / "writing-rules.md").read_text()
        self.write("hot-atomic.lua", re.search(r"```lua\n(.*?)```", manual, re.S)[1])
        self.write("a.cl", "kernel void count(global int *n) {\n"
                   "for (int i = 0; i < 100; i++)\natomic_inc(n + get_global_id(0)); }")
        self.assertRegex(self.check("a.cl", "--rules", "hot-atomic.lua").stdout,
                         r"a.cl:3:1: warning: .* 100 times.*\[hot-atomic\]")

    def test_sarif(self):
        self.write("my kernels/é.cl", "/* 😀 */ " + IDLE)
        self.write("my kernels/wrong.cl", "\nkernel void k() { nope; }\n")
        self.check("my kernels", "-o", "out.sarif", status=2)
        log = json.loads((self.folder / "out.sarif").read_text())
        self.assertEqual(log["version"], "2.1.0")
        [run] = log["runs"]
        [result] = run["results"]
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], "no-effect")
        self.assertEqual((result["ruleId"], result["level"]), ("no-effect", "warning"))
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "my%20kernels/%C3%A9.cl"},
            "region": {"startLine": 1, "startColumn": 22, "endColumn": 26}})
        [invocation] = run["invocations"]
        self.assertTrue(invocation["executionSuccessful"])
        [place] = invocation["toolExecutionNotifications"][0]["locations"]
        self.assertEqual(place["physicalLocation"]["region"]["startLine"], 2)


if __name__ == "__main__":
    unittest.main()
