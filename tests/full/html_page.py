"""The HTML report in Chromium: links, keys, hovering, and not a word on the console.

The README's picture of it is taken afresh with

    PYTHONPATH=tests/lib python3 tests/full/html_page.py --picture
"""
import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

import harness
from browser import SHIFT, Browser

PAGE_SOURCES = harness.ROOT / "report" / "html" / "page"
MARKUP = "</script><img src=x onerror=console.error(1)><!--"
CURVE = f"""// {MARKUP}
kernel void curve(global float *values, float exponent) {{
    float value = values[get_global_id(0) * 64];
    value = powr(value, exponent);
    values[get_global_id(0) * 64] = value;
}}
kernel void idle() {{}}
"""


class HtmlPage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        work = tempfile.TemporaryDirectory()
        cls.addClassCleanup(work.cleanup)
        cls.folder = Path(work.name)
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        cls.curve = cls.report("<b>curve.cl", CURVE, "--gpu", "hd5870,hd6970,hd7970",
                               "--global", "1048576")

    @classmethod
    def report(cls, name, source, *options):
        (cls.folder / name).write_text(source)
        harness.run(name, "-o", f"{name}.html", *options, cwd=cls.folder)
        return cls.folder / f"{name}.html"

    def setUp(self):
        self.browser.open(self.curve)

    def tearDown(self):
        problems, self.browser.problems = self.browser.problems, []
        self.assertEqual(problems, [])
        self.assertEqual([url for url in self.browser.requests
                          if not re.match(r"file:.*\.html$|data:", url)], [])

    def count(self, selector):
        return len(self.browser.texts(selector))

    def text(self, selector):
        text, = self.browser.texts(selector)
        return text

    def test_source_and_file_names_stay_text(self):
        self.assertIn(f"// {MARKUP}", self.browser.texts("#source .text"))
        self.assertIn("curve (<b>curve.cl)", self.browser.texts("option"))
        self.assertEqual(self.count("img"), 0)

    def test_each_card_has_one_bottleneck_a_roof_and_occupancy_curves(self):
        self.assertEqual(self.browser.texts("#cards tbody th"), ["HD 5870", "HD 6970", "HD 7970"])
        self.assertEqual(self.browser.texts("td.limiting"), ["100% ◀"] * 3)
        self.assertEqual((self.count("#roofline .curve"), self.count("#roofline .point")), (3, 3))
        self.assertEqual(self.count("#architectures .pane"), 3)
        for card, slots, plots in (("HD 6970", "xyzw", 3), ("HD 5870", "xyzwt", 3)):
            self.browser.click("#card-choice button", card)
            self.assertEqual(self.text("#grid .head"), slots)
            self.assertEqual(self.count("#occupancy .point"), plots)
        self.browser.click("tbody th", "HD 7970")
        self.assertEqual((self.count("#packing[hidden]"), self.count("#occupancy .point")), (1, 4))

    def test_the_table_of_kernels_has_the_slowest_first_and_chooses_one(self):
        self.assertEqual(self.browser.texts("#kernels tbody th"), ["curve", "idle"])
        self.browser.click("#kernels tbody th", "idle")
        self.assertEqual(self.text("option:checked"), "idle (<b>curve.cl)")
        self.assertIn("no-effect", self.text("#finding-list"))

    def test_a_listing_opens_at_its_busiest_loop(self):
        steps = "".join(f"x = native_sin(x) + {step};" for step in range(30))
        self.browser.open(self.report("late.cl", f"""kernel void k(global float *v, int n) {{
            float x = v[get_global_id(0)]; {steps}
            for (int i = 0; i < n; i++) x = x * x + 0.25f;
            v[get_global_id(0)] = x; }}""", "--gpu", "hd5870"))
        for pane in ("#listing", "#grid"):
            self.assertGreater(self.browser.evaluate(
                f"document.querySelector('{pane} .scroller').scrollTop"), 1000)

    def test_source_and_listing_are_linked_both_ways(self):
        self.browser.click("#source .row", "powr")
        self.assertEqual(set(self.browser.texts("#listing .linked .number")), {"4"})
        self.browser.click("#listing .row", "VFETCH")
        self.assertIn("float value = values[", self.text("#source .linked"))

    def test_a_finding_leads_to_its_line(self):
        line = self.browser.texts("#finding-list a")[0].split(":")[1]
        self.browser.click("#finding-list a")
        self.assertEqual(self.text("#source .linked .number"), line)

    def test_tab_goes_down_the_hottest_instructions_until_escape(self):
        shares = sorted((float(each.strip("» %"))
                         for each in self.browser.texts("#listing .rows .cost") if each),
                        reverse=True)
        visited = []
        for _ in range(12):
            self.browser.press("Tab")
            visited.append(self.text("#listing .chosen"))
            self.assertEqual(float(self.text("#listing .chosen .cost").strip("» %")), shares.pop(0))
        self.browser.press("Tab", SHIFT)
        self.assertEqual(self.text("#listing .chosen"), visited[-2])
        self.assertEqual(len(set(visited)), 12)
        self.browser.press("Escape")
        self.browser.press("Tab")
        self.assertEqual(self.count("#listing .chosen"), 0)

    def test_t_switches_to_cycles_and_h_shows_the_keys(self):
        bundles = int(re.search(r"(\d+) bundles", self.text("#grid-status"))[1])
        self.browser.press("t")
        self.assertEqual(self.text("#source .head .cost"), "Cycles")
        cycles = [float(each.strip("» ")) for each in self.browser.texts("#source .rows .cost")
                  if each]
        self.assertAlmostEqual(sum(cycles), 4 * bundles, delta=0.5)  # four clocks a bundle
        self.browser.press("t")
        self.assertEqual(self.text("#source .head .cost"), "Share")
        for opened in (1, 0):
            self.browser.press("h")
            self.assertEqual(self.count("#keys[open]"), opened)

    def test_the_grid_explains_on_hover_and_step_by_step(self):
        self.browser.open(self.report("hand.isa",
                                      (harness.SAMPLES / "lessons" / "6-by-hand.isa").read_text()))
        self.browser.hover(".cell.empty", "needs t")
        self.assertIn("runs only in slot t", self.text("#tip"))
        self.browser.hover(".cell", "MULADD_e")
        self.assertEqual([self.count(each) for each in (".input", ".user", ".wires path")],
                         [2, 1, 3])
        self.browser.press("ArrowRight")
        self.assertIn("Bundle 0: 2 ready, 1 chosen", self.text("#grid-margin"))
        self.assertEqual((self.count(".future"), self.count(".ready")), (4, 1))
        self.browser.click("#step-on")
        self.assertEqual(self.text(".current .number"), "1")
        self.browser.click("#step-off")
        self.assertEqual(self.count(".future"), 0)

    def test_every_heading_leads_to_the_glossary_and_no_link_is_dead(self):
        self.assertEqual(self.browser.texts(":is(h2, h3, thead th, figcaption):not(:has(.term))"),
                         [])
        self.assertEqual(self.browser.evaluate("""[...document.links].map(link => link.hash)
            .filter(hash => !document.getElementById(hash.slice(1)))"""), [])
        self.browser.hover("thead .term", "Packed")
        self.assertIn("slots that hold an operation", self.text("#tip"))

    def test_a_kernel_that_does_nothing_and_a_file_that_does_not_compile(self):
        self.browser.evaluate("""{ const choice = document.querySelector("select");
            choice.selectedIndex = 1; choice.dispatchEvent(new Event("change")); }""")
        self.browser.press("Tab")
        self.browser.press("ArrowRight")
        self.assertIn("no place on a roofline", self.text("#roofline-plot"))
        self.browser.open(self.report("bad.cl", "kernel void k() { oops; }"))
        self.assertIn("bad.cl:1:19 use of undeclared identifier 'oops'",
                      self.text(".remarks .error"))

    def test_light_dark_and_narrow(self):
        paper = "getComputedStyle(document.body).backgroundColor"
        light = self.browser.evaluate(paper)
        self.browser.open(self.curve, width=390, dark=True)
        self.assertNotEqual(self.browser.evaluate(paper), light)
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 390)
        self.browser.press("d")
        self.assertEqual(self.browser.evaluate(paper), light)

    def test_thousands_of_bundles_make_few_elements(self):
        bundles = "".join(f"{number} x: ADD R0.x, R0.x, R1.x\n" for number in range(5000))
        self.browser.open(self.report("long.isa", f"{bundles}END_OF_PROGRAM\n", "--gpu", "hd5870"))
        self.assertIn("5000 bundles", self.text("#grid-status"))
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), 12000)
        self.browser.evaluate("""new Promise(done => {
            const grid = document.querySelector("#grid .scroller");
            grid.addEventListener("scroll", done); grid.scrollTop = 1e9; })""")
        self.assertEqual(self.browser.texts("#grid .number")[-1], "4999")

    def test_the_browser_knows_every_declaration_of_the_style_sheets(self):
        """A browser drops a misspelt one in silence."""
        style = "".join(path.read_text() for path in sorted(PAGE_SOURCES.glob("*.css")))
        declarations = re.findall(r"[{;]\s*([\w-]+: [^;{}]+)(?=;)", style)
        self.assertGreater(len(declarations), 100)
        self.assertEqual(self.browser.evaluate(
            f"{json.dumps(declarations)}.filter(each => !CSS.supports(each))"), [])
        self.assertEqual(set(re.findall(r"var\((--[\w-]+)", style)) -
                         set(re.findall(r"(--[\w-]+):", style)), {"--heat", "--row", "--slots"})


def take_picture():
    with tempfile.TemporaryDirectory() as work:
        page = Path(work, "report.html")
        harness.run("samples/hsv.cl", "--gpu", "hd5870,hd6970,hd7970", "-o", page, cwd=harness.ROOT)
        browser = Browser()
        browser.open(page, width=1400, height=1130)
        # Cut down to what fits one screen.
        browser.evaluate("""document.head.append(Object.assign(document.createElement("style"), {
            textContent: `#card-notes, #findings { display: none }
                .scroller { max-height: 351px } #grid .scroller { max-height: 390px }`}))""")
        browser.click("#source .row", "float saturation")
        browser.hover("h1")
        browser.evaluate("""scrollTo(0, 0); {
            const pane = document.querySelector("#source .scroller");
            pane.scrollTop -= pane.scrollTop % CODE_ROW_PIXELS; }""")
        browser.screenshot(harness.ROOT / "docs" / "images" / "report.png")
        browser.close()


if __name__ == "__main__":
    if sys.argv[1:] == ["--picture"]:
        take_picture()
    else:
        unittest.main()
