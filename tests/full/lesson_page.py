"""The lesson in Chromium and in Firefox, and its WebAssembly against the command.

The README's picture of it is taken afresh with

    PYTHONPATH=tests/lib python3 tests/full/lesson_page.py --picture
"""
import functools
import json
import random
import re
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import urlencode

import expressions
import harness
from browser import Browser
from page_case import in_each_browser

FIELD = "#playground textarea"
BOARD = "#playground .board:first-child"
# What a student might type, by exercise.
SOLUTIONS = {
    3: "((a + b) + (c + d)) + ((e + f) + (g + h))",
    4: "(a*x + b)*(x*x) + (c*x + d)",
    6: "; .operands a=R0.x b=R1.x c=R2.x d=R3.x\n; .results R4.x\n"
       "0 x: MUL_e ____, R0.x, R1.x\n1 x: MULADD_e R4.x, R2.x, R3.x, PV.x",
    8: "; .operands a=R0.x b=R0.y c=R0.z\n; .results R1.x\n0 x: ADD R2.x, R0.x, R0.y\n"
       "1 x: MUL_e ____, PV.x, PV.x\n2 x: MULADD_e R1.x, PV.x, R0.z, R2.x",
    10: "a*b, a*c, a*d, b*c, b*d",
}
# For each operation in the order of the expression, the bundle and the slot that solve it.
PACKINGS = {2: "0x 1x 0y 1y 0z 1z 0w 1w", 5: "2t 1t 2x 0t 1x 2y", 7: "0x 0y 1x 1y 0z 1z",
            9: "0x 1w 1x 2x 0w 2y 2z"}


def cell(board, bundle, slot):
    return f"{board} .rows > :nth-child({bundle + 1}) > :nth-child({'xyzwt'.index(slot) + 2})"


def open_lesson(browser, folder, width=1440, height=900, **address):
    page = folder / "lesson.html"
    if not page.exists():
        harness.run("lesson", "-o", page)
    browser.open(page, f"#{urlencode(address)}", width, height)
    browser.wait_for("document.body.classList.contains('live')")


@functools.cache
def listings_of(expression, as_written=False):
    text = harness.run("pack", "-e", expression, "--gpu", "hd5870,hd6970", "--isa",
                       *["--as-written"] * as_written).stdout
    listings = re.findall(r"^Listing for .*\n((?:.+\n)+)", text, re.MULTILINE)
    assert len(listings) == 2, text
    return listings


def damaged(listing, chance):
    """With one slot, register, channel or forwarded value changed, or one line lost."""
    pattern, choices = chance.choice([
        (r"\b[xyzwt](?=:)", "xyzwt"), (r"(?<=,  )R\d+", ["R0", "R1", "R5", "T0"]),
        (r"(?<=\d\.)[xyzw](?=[, ])", "xyzw"), (r"P[VS]\d+(\.\w)?", ["PV.x", "PV.w", "PS", "7.5f"]),
        (r"(?m)^ +[yzwt]:.*\n", [""])])
    found = chance.choice(list(re.finditer(pattern, listing[:listing.index("END_OF")])))
    return listing[:found.start()] + chance.choice(choices) + listing[found.end():]


class Lesson:
    def open(self, **address):
        open_lesson(self.browser, self.folder, **address)

    def test_its_listings_are_the_command_s_on_200_expressions(self):
        cases = [(expressions.seeded(seed, 4 + seed % 47), seed % 4 == 0) for seed in range(200)]
        self.open(view="playground")
        self.browser.evaluate("document.body.hidden = true")  # laying out takes most of the time
        shown = self.browser.evaluate(f"""{json.dumps(cases)}.map(([expression, asWritten]) => {{
            const field = document.querySelector("{FIELD}");
            document.querySelector("#playground input").checked = asWritten;
            field.value = expression;
            field.dispatchEvent(new Event("input"));
            return [...document.querySelectorAll("#playground details pre")]
                .map(listing => listing.textContent);
        }})""")
        for case, listings in zip(cases, shown, strict=True):
            self.assertEqual(listings, listings_of(*case), case)

    def test_its_verdict_on_damaged_schedules_is_the_command_s(self):
        kinds = set()
        for seed, (arch, gpu) in enumerate([("vliw5", "hd5870"), ("vliw4", "hd6970")]):
            expression, chance = expressions.seeded(seed + 5, 24), random.Random(seed)
            listings = [damaged(listings_of(expression)[seed], chance) for _ in range(50)]
            for number, listing in enumerate(listings):
                (self.folder / f"{number}.isa").write_text(listing)
            process = harness.run("pack", *(f"{number}.isa" for number in range(len(listings))),
                                  "--gpu", gpu, "--same-as", expression, cwd=self.folder)
            self.open(view="exercise", task="mend", expression=expression, arch=arch, bundles=99)
            self.browser.evaluate("document.body.hidden = true")
            shown = self.browser.evaluate(f"""{json.dumps(listings)}.map(listing => {{
                const field = document.querySelector("#exercise textarea");
                field.value = listing;
                field.dispatchEvent(new Event("input"));
                return [...document.querySelectorAll("#exercise .remark")].map(remark =>
                    [...remark.childNodes].slice(0, 3).map(part => part.textContent).join("|"));
            }})""")
            for number, remarks in enumerate(shown):
                errors = re.findall(rf"^{number}\.isa:(\d+):\d+: error: (.*?)(?: \[([a-z-]+)\])?$",
                                    process.stderr, re.MULTILINE)
                mark = re.search(rf"^{number}\.isa: (.*)", process.stdout, re.MULTILINE)[1]
                if errors:
                    expected = [f"{rule or 'mistake'}|Line {line}: |{words}."
                                for line, words, rule in errors]
                elif "wrong" in mark:
                    expected = [f"wrong|It is {mark}."]
                else:
                    expected = [f"solved|Legal and right, in {re.search(r'[0-9]+ .*?s', mark)[0]}."]
                self.assertEqual(remarks, expected, listings[number])
                kinds |= {remark.split("|")[0] for remark in remarks}
        self.assertLessEqual({"slots", "channels", "forwarding", "wide-operation", "wrong"}, kinds)

    def test_a_move_is_judged_at_once_and_lives_in_the_address(self):
        self.open(view="playground", e="sqrt(a) * b")
        self.assertEqual(self.browser.texts(f"{BOARD} .node .name"), ["SQRT_e", "MUL_e"])
        self.assertIn("Lower bound: 2 bundles", self.text(f"{BOARD} .bound"))
        self.browser.hover(cell(BOARD, 0, "x"))
        self.assertIn("Nothing else is ready", self.text("#tip"))
        self.browser.drag(cell(BOARD, 0, "t"), cell(BOARD, 0, "y"))
        self.assertRegex(self.text(f"{BOARD} .remark"), "^slotsBundle 0, slot y: SQRT_e runs only")
        self.browser.click(f"{BOARD} button", "Undo")
        self.browser.click(f"{BOARD} .cell", "MUL_e")
        self.browser.click(cell(BOARD, 0, "w"))
        for _ in range(2):
            self.assertIn("dependence", self.text(f"{BOARD} .remark"))
            self.assertIn("MUL_e", self.text(f"{BOARD} .broken"))
            self.browser.wait_for("location.hash.includes('vliw5=4.3')")
            self.browser.reload()
            self.browser.wait_for("document.body.classList.contains('live')")

    def test_it_works_by_keyboard_alone(self):
        self.open(view="playground", e="a + b")
        self.browser.evaluate(f"document.querySelector('{FIELD}').focus()")
        self.browser.press("End", *", d*h")  # d and h are the page's keys, outside a field
        self.assertEqual(self.count("#keys[open], [data-theme]"), 0)
        while not self.count(".slot-grid:focus"):
            self.browser.press("Tab")
        while not self.count(f"{BOARD} .cursor:not(.empty)"):
            self.browser.press("Right")
        self.browser.press("Enter", "Down", "Enter")
        self.assertIn("2 bundles, 2 of 10", self.text(f"{BOARD} .tally"))
        self.assertIn("gave the right results", self.text(f"{BOARD} .remark"))
        self.browser.press("h")
        self.assertEqual(self.count("#keys[open]"), 1)

    def test_a_mistake_is_shown_at_its_place_and_the_work_is_kept(self):
        self.open(view="playground", e="a*b, c*d")
        self.browser.click(f"{BOARD} button", "One to a bundle")
        self.browser.replace(FIELD, "a*b, c*d ) <b>x</b>")
        self.assertIn("Column 10: expected an operator", self.text("#playground .mistakes"))
        self.assertEqual(self.text("#playground mark"), ")")
        self.browser.wait_for("location.hash.includes('typed')")
        self.browser.reload()
        self.browser.wait_for("document.body.classList.contains('live')")
        self.assertEqual(self.text("#playground .excerpt"), "a*b, c*d ) <b>x</b> ")
        for text, tally in [("a*b, c*d +", "2 bundles"), ("a*b", "1 bundle"),
                            ("a*b, c*d", "2 bundles")]:
            self.browser.replace(FIELD, text)
            self.assertIn(tally, self.text(f"{BOARD} .tally"))

    def pack_by_hand(self, card, places):
        """At first the operations have a bundle each, in the order of the expression."""
        ids = self.browser.evaluate(f"""[...new Set(
            [...document.querySelectorAll("{card} [data-id]")].map(each => each.dataset.id))]""")
        for place, identity in sorted(zip(places.split(), ids, strict=True)):
            for target in (f"{card} [data-id='{identity}']", cell(card, int(place[0]), place[1])):
                self.browser.evaluate(f'document.querySelector("{target}").click()')

    def test_every_exercise_can_be_solved_and_none_is_at_first(self):
        self.open()
        self.browser.evaluate("localStorage.clear()")
        self.open()
        self.assertEqual(self.text("#progress"), "0 of 10 exercises solved")
        card = "article .exercise:nth-of-type({})".format
        for guess, words in (("4", "It takes fewer"), ("3", "solved")):
            self.browser.replace(f"{card(1)} input", guess)
            self.browser.press("Enter")
            self.assertIn(words, self.text(f"{card(1)} .outcome"))
        self.browser.replace(f"{card(3)} textarea", "(a + b) + (c + d)")
        self.assertIn("where the expression gives", self.text(f"{card(3)} .outcome"))
        for number, text in SOLUTIONS.items():
            self.browser.replace(f"{card(number)} textarea", text)
        for number, places in PACKINGS.items():
            self.pack_by_hand(card(number), places)
        self.assertEqual(self.browser.texts("article .exercise:not(.solved) :is(h3, .remark)"), [])
        self.open()
        self.assertEqual(self.text("#progress"), "10 of 10 exercises solved")

    def test_a_teacher_s_exercise_travels_in_its_address(self):
        self.open(view="teacher")
        title = "<img src=x onerror=console.error(1)> & 100% #1"
        self.browser.replace("[name=title]", title)
        self.browser.replace("[name=expression]", "rcp(a), rcp(b)")
        self.browser.replace("[name=bundles]", "1")
        self.assertIn("The packer takes 2 bundles", self.text("#caution"))
        address = self.text("#share").partition("#")[2]
        self.open(view="teacher")
        self.browser.replace("#pasted", f"file:///elsewhere/lesson.html#{address}")
        self.browser.wait_for("document.querySelector('#exercise h3')")
        self.assertEqual(self.text("#exercise h3"), title)
        self.assertIn("The goal is 1", self.text("#exercise .outcome"))
        for address, words in [({"task": "pack", "expression": "a +"}, "has a mistake"),
                               ({"task": "constructor"}, "no task called")]:
            self.open(view="exercise", **address)
            self.assertIn(words, self.text("#exercise .remark"))
        self.open(view="playground", e="a + b, a - b", vliw5="3.3", vliw4="-1.99999999999")
        self.assertEqual(self.count("#playground .remark"), 0)

    def test_every_view_fits_a_phone_and_a_projector(self):
        for width in (360, 1024):
            self.open(width=width, height=768)
            for view in ("article", "playground", "teacher"):
                self.browser.click(f"#{view}-tab")
                self.browser.wait_for(f"!document.getElementById('{view}').hidden")
                self.assert_fits_the_window()


in_each_browser(Lesson, globals())


def take_picture():
    browser = Browser("chromium")
    with tempfile.TemporaryDirectory() as work:
        open_lesson(browser, Path(work), 1280, 790, view="playground")
        browser.drag(cell(BOARD, 1, "t"), cell(BOARD, 1, "w"))
        browser.hover("h1")
        browser.screenshot(harness.ROOT / "docs" / "images" / "lesson.png")
    browser.close()


if __name__ == "__main__":
    if sys.argv[1:] == ["--picture"]:
        take_picture()
    else:
        unittest.main()
