"""`kanalyze pack`, on cases whose best packing can be worked out on paper."""
import re
import unittest

import expressions
import harness
from workspace import Workspace

LESSONS = harness.SAMPLES / "lessons"
REFERENCE = harness.SHARED / "reference" / "hsv_hd5870.isa"


def pack(*arguments):
    process = harness.run("pack", *arguments)
    assert process.returncode == 0, process.stderr
    return process.stdout


def tallies(text):
    """Each packing's bundles, filled slots, and slots in all."""
    return [tuple(map(int, each))
            for each in re.findall(r"(\d+) bundles?, (\d+) of (\d+) slots filled", text)]


def empty_slots(text):
    table = text[text.index("\nEmpty "):]
    rows = re.findall(r"\n(\w+(?: \w+)?) +(\d+)  [A-Z]", table)
    return {label: int(count) for label, count in rows}


class Expressions(unittest.TestCase):
    def test_there_is_no_address_arithmetic_and_operands_keep_their_names(self):
        text = pack("-e", "half * v.x + c")
        self.assertEqual(tallies(text), [(1, 1, 5)])
        self.assertRegex(text, r"\*MULADD_e.*\n.*(half, v\.x|v\.x, half), c")

    def test_a_sum_is_a_chain_as_written_and_else_a_tree(self):
        terms = "a+b+c+d+e+f+g+h"
        self.assertEqual(tallies(pack("-e", terms, "--as-written")), [(7, 7, 35)])
        self.assertEqual(tallies(pack("-e", terms)), [(3, 7, 15)])

    def test_named_values_are_shared_and_the_unread_ones_are_results(self):
        self.assertEqual(tallies(pack("-e", "s = max(a, b); p = s * c, floor(s)")), [(2, 3, 10)])

    def test_reciprocals_queue_for_t_and_take_three_slots_on_vliw4(self):
        text = pack("-e", "1/a, 1/b, 1/c", "--arch", "vliw5,vliw4")
        self.assertEqual(tallies(text), [(3, 3, 15), (3, 9, 12)])
        self.assertRegex(text, r"VLIW5 \(.* VLIW4 \(")
        self.assertRegex(text, r"needs t +8 +0 ")
        self.assertIn("set by the operations that only t can run", text)

    def test_a_fifth_literal_waits(self):
        text = pack("-e", "a*3.1, b*3.2, c*3.3, d*3.4, e*3.5", "--steps")
        self.assertIn("Bundle 0: 5 ready, 4 chosen", text)
        self.assertIn("left for bundle 1: the bundle has no room for its literals", text)
        self.assertEqual(empty_slots(text), {"literals": 1, "end": 4})

    def test_constants_are_joined_only_where_regrouping_is_allowed(self):
        self.assertRegex(pack("-e", "a*3*5 + 1 + 2"), r"a, 15.0, 3.0")
        self.assertEqual(tallies(pack("-e", "a*3*5 + 1 + 2", "--as-written")), [(3, 3, 15)])

    def test_the_listing_follows_on_request(self):
        self.assertRegex(pack("-e", "sqrtf(a)", "--isa"),
                         r"(?s)Lower bound.*Listing for VLIW5.* t: SQRT.*END_OF_PROGRAM")

    def test_a_mistake_is_shown_at_its_column(self):
        for expression, column, words in [
                ("a*+", 4, "the expression ends"), ("(a", 3, "expected ')'"),
                ("a^2", 2, "pow(x, y)"), ("1 + sinn(x)", 5, "no function 'sinn'"),
                ("pow(a)", 1, "takes 2 operands"), ("1e99", 1, "too large"),
                ("a; } kernel", 4, "expected a number"), ("(" * 99, 41, "nested too deeply")]:
            process = harness.run("pack", "-e", expression)
            self.assertEqual(process.returncode, 2, expression)
            self.assertRegex(process.stderr, f"^<expression>:1:{column}: .*{re.escape(words)}")


class SameAs(Workspace):
    PLACES = "; .operands a=R0.x b=R0.y c=R1.x\n; .results R2.y\n"

    def mark(self, status, code, expression):
        self.write("try.isa", self.PLACES + code)
        return self.expect(status, "pack", "try.isa", "--same-as", expression).stdout

    def test_a_class_s_homework_makes_a_table(self):
        for name, code in [("ann", "y: MULADD_e R2.y, R0.x, R0.y, R1.x"),
                           ("bob", "0 x: MUL_e ____, R0.x, R0.y\n1 y: ADD R2.y, R1.x, PV.x"),
                           ("cyd", "y: MULADD_e R2.y, R0.x, R1.x, R0.y"),
                           ("dee", "x: MULADD_e R2.y, R0.x, R0.y, R1.x")]:
            self.write(f"{name}.isa", self.PLACES + code)
        arguments = ["pack", "ann.isa", "bob.isa", "cyd.isa", "--same-as", "c + b*a"]
        ann, bob, cyd = self.expect(1, *arguments).stdout.splitlines()
        self.assertEqual(ann, "ann.isa: legal and right: 1 bundle, at the expression's lower "
                              "bound of 1")
        self.assertIn("right: 2 bundles, 1 over", bob)
        c, b, a, found, wanted = map(float, re.search(
            r"wrong: for c = (.*), b = (.*), a = (.*), R2.y is (.*), where .* gives (.*)",
            cyd).groups())
        self.assertEqual((found, wanted), (a * c + b, c + b * a))
        process = self.expect(2, *arguments, "dee.isa")
        self.assertIn("dee.isa: not legal", process.stdout)
        self.assertRegex(process.stderr, r"dee.isa:3:.*\[channels\]")
        self.assertEqual([each["severity"] for each in self.report(*arguments, status=1)["findings"]
                          if each["rule"] == "same-as"], ["note", "note", "error"])

    def test_small_and_rare_differences_are_found(self):
        for code, right, wrong in [
                ("y: MUL_e R2.y, R0.x, 3.1f", "a*3.1", "a*3.1001"),
                ("y: SETGE R2.y, R0.x, 70.0f", "a >= 70", "a > 70"),
                ("y: MIN_DX10 R2.y, R0.x, 5000.0f", "min(a, 5000)", "a < 4000 ? a : 5000"),
                ("x: ADD ____, R0.x, R0.y\n\ny: SETGE R2.y, PV.x, R1.x", "b + a >= c", "a + b > c"),
                ("y: MOV R2.y, |R0.x|", "a < 0 ? -a : a", "a"),
                ("y: MOV R2.y, R0.y", "b", "d"),
                ("y: MOV R2.y, R0.y", "b", "b, b")]:
            self.assertIn("legal and right", self.mark(0, code, right))
            self.assertIn("legal, but wrong", self.mark(1, code, wrong))
        self.assertIn("R2.y is never given a value", self.mark(1, "x: MOV R2.x, R0.x", "a"))

    def test_what_can_t_be_compared_is_an_error(self):
        self.mark(2, "y: MOV R2.y, R0.x", "sqrt(-1 - a*a)")
        self.mark(2, "y: MOV R2.y, R0.x", "a +")
        self.expect(2, "pack", LESSONS / "6-by-hand.isa", "--same-as", "a")
        self.write("place.isa", "; .results R2\ny: MOV R2.y, R0.x")
        self.assertIn("place.isa:1:12: error: expected one channel",
                      self.expect(2, "pack", "place.isa", "--same-as", "a").stderr)

    def test_a_listing_is_found_among_the_grids(self):
        for options in (["--steps"], ["--arch", "vliw5,vliw4"], ["--arch", "vliw4"]):
            self.write("all.isa", pack("-e", "max(a, b), c*a", "--isa", *options))
            self.expect(0, "pack", "all.isa", "--same-as", "max(b, a), a*c")

    def test_pack_s_own_listings_pass_however_they_were_grouped_or_repacked(self):
        for seed in range(8):
            expression = expressions.seeded(seed, operations=12)
            arch, other = ("vliw5", "vliw4") if seed % 2 else ("vliw4", "vliw5")
            self.expect(0, "pack", "-e", expression, "--arch", arch, "-o", "own.isa",
                        *["--as-written"] * (seed % 3 == 0))
            self.expect(0, "pack", "own.isa", "--same-as", expression)
            self.expect(0, "pack", "own.isa", "--same-as", expression, "--repack", "--arch", other)


class Files(unittest.TestCase):
    def test_the_lessons_figures(self):
        for name, options, bundles in [
                ("1-chain.cl", [], [4]), ("2-float4.cl", [], [4]),
                ("3-sum.cl", ["--as-written"], [5]), ("3-sum.cl", ["-cl-fast-relaxed-math"], [3]),
                ("4-t-slot.cl", [], [5]), ("5-ports.cl", [], [2, 1]),
                ("6-by-hand.isa", [], [5]), ("6-by-hand.isa", ["--repack"], [4])]:
            found = tallies(pack("--bare", LESSONS / name, *options))
            self.assertEqual([each[0] for each in found], bundles, name)

    def test_every_empty_slot_has_a_reason_and_the_grid_fits_the_page(self):
        for name in ("hsv.cl", "reduce.cl"):
            for gpu in ("hd5870", "hd6970"):
                text = pack(harness.SAMPLES / name, "--gpu", gpu, "--steps")
                result, = harness.report(harness.SAMPLES / name, "--gpu", gpu)["results"]
                (bundles, filled, slots), = tallies(text)
                self.assertEqual((bundles, filled), (result["alu"], result["alu_ops"]))
                self.assertEqual(sum(empty_slots(text).values()), slots - filled)
                self.assertNotIn("unused", empty_slots(text))
                self.assertLessEqual(max(map(len, text.split("\n")[1:])), 100)

    def test_a_listing_s_own_waste_is_told_from_what_it_can_t_help(self):
        text = pack(LESSONS / "6-by-hand.isa")
        self.assertEqual(empty_slots(text), {"unused": 4, "waits": 8, "end": 4, "needs t": 4})

    def test_each_broken_rule_is_named_with_its_line(self):
        process = harness.run("pack", LESSONS / "6-mistakes.txt")
        self.assertEqual((process.returncode, process.stdout), (2, ""))
        self.assertEqual(re.findall(r"txt:(\d+):.*\[(.*)\]", process.stderr),
                         [("4", "slots"), ("6", "read-ports"), ("7", "forwarding")])

    @unittest.skipUnless(REFERENCE.exists(), "needs the reference listing")
    def test_amd_s_listing_is_as_long_as_its_critical_path(self):
        text = pack(REFERENCE)
        self.assertEqual(tallies(text), [(29, 79, 145)])
        self.assertEqual(len(re.findall(r"^ ?\d+│.*\*", text, re.MULTILINE)), 29)

    def test_wrong_usage(self):
        for arguments, words in [([], "needs a file"), (["-e", "a", "b.cl"], "not both"),
                                 (["-e", "a", "--arch", "gcn"], "only VLIW5 and VLIW4")]:
            process = harness.run("pack", *arguments)
            self.assertEqual(process.returncode, 2)
            self.assertIn(words, process.stderr)


if __name__ == "__main__":
    unittest.main()
