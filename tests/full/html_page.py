"""The HTML report in Chromium and in Firefox: its address, its keys, hovering and printing.

The README's picture of it is taken afresh with

    PYTHONPATH=tests/lib python3 tests/full/html_page.py --picture
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import harness
from browser import Browser
from page_case import in_each_browser

MARKUP = "</script><img src=x onerror=console.error(1)><!--"
CURVE = f"""// {MARKUP}
kernel void curve(global float *values, float exponent) {{
    float value = values[get_global_id(0) * 64];
    value = powr(value, exponent);
    values[get_global_id(0) * 64] = value;
}}
kernel void idle() {{}}
"""
BOTH_LIMITS = "; .memory lds=8192\n0 x: MOV R59.x, R0.x\nEND_OF_PROGRAM\n"


class Report:
    def report(self, name, source, *options):
        page = self.folder / f"{name}.html"
        if not page.exists():
            (self.folder / name).write_text(source)
            harness.run(name, "-o", page, *options, cwd=self.folder)
        return page

    def open_curve(self, address="", **size):
        self.browser.open(self.report("<b>curve.cl", CURVE, "--gpu", "hd5870,hd6970,hd7970",
                                      "--global", "1048576"), address, **size)

    def top(self, selector):
        return self.browser.evaluate(
            f"Math.round(document.querySelector('{selector}').getBoundingClientRect().top)")

    def test_users_text_stays_text_and_each_card_is_drawn(self):
        self.open_curve()
        self.assertIn(f"// {MARKUP}", self.browser.texts("#source .text"))
        self.assertIn("curve (<b>curve.cl)", self.browser.texts("option"))
        self.assertEqual(self.count("img"), 0)
        self.assertEqual(self.browser.texts("#cards tbody th"), ["HD 5870", "HD 6970", "HD 7970"])
        self.assertEqual(self.browser.texts("td.limiting"), ["100% ◀"] * 3)
        self.assertEqual((self.count("#roofline .curve"), self.count("#roofline .point")), (3, 3))
        self.assertEqual(self.count("#architectures .pane"), 3)
        for card, slots in (("HD 6970", "xyzw"), ("HD 5870", "xyzwt")):
            self.browser.click("#card-choice button", card)
            self.assertEqual(self.text("#grid .head"), slots)
        self.browser.click("tbody th", "HD 7970")
        self.assertEqual((self.count("#packing[hidden]"), self.count("#occupancy .point")), (1, 4))

    def test_the_address_holds_the_kernel_the_card_and_the_line(self):
        def chosen():
            return (self.text("option:checked").split()[0], self.text("#title").split()[0],
                    self.text("[aria-pressed=true]")[:7],
                    self.browser.texts("#source .linked .number"))

        self.open_curve()
        self.browser.click("#card-choice button", "HD 6970")
        self.browser.click("#source .row", "powr")
        sent = self.browser.evaluate("location.hash")
        self.browser.click("#kernels tbody th", "idle")
        self.browser.click("thead .term", "Packed")
        self.browser.reload()
        self.assertEqual(chosen(), ("idle", "idle", "HD 6970", []))
        self.browser.evaluate("history.back()")
        self.browser.wait_for("document.title.startsWith('curve')")
        self.assertEqual(chosen(), ("curve", "curve", "HD 6970", ["4"]))
        self.open_curve(sent)
        self.assertEqual(chosen(), ("curve", "curve", "HD 6970", ["4"]))
        self.open_curve("#kernel=gone&gpu=none&line=x&row=-1")
        self.assertEqual(chosen()[2:], ("HD 5870", []))

    def test_of_many_kernels_it_opens_on_the_slowest_and_says_so(self):
        self.browser.open(self.report("many.cl", "".join(
            f"kernel void k{number}(global float *v) {{ v[get_global_id(0) * "
            f"{64 if number == 9 else 1}] *= 2; }}\n" for number in range(14)), "--gpu", "hd5870",
            "--global", "1048576"), height=768)
        self.assertEqual(self.text("#title"), "k9 in many.cl, on the HD 5870")
        self.assertEqual(self.browser.texts("#kernels tbody th")[0], "k9")
        self.assertLess(self.top("#title"), 700)
        self.browser.evaluate("document.querySelector('select').focus()")
        self.browser.press("End", "t", "h")
        self.assertEqual(self.text("#source .head .alu"), "Cycles")
        self.assertEqual(self.count("#keys[open]"), 1)
        self.assertEqual(self.text("#kernels .chosen th"), "k13")
        self.assertLess(self.top("#kernels .chosen"), self.top("#summary") - 20)

    def test_another_card_brings_its_findings_and_the_page_stays(self):
        source = """kernel void chain(global float *v) { float x = v[get_global_id(0)];
            #pragma unroll
            for (int i = 0; i < 200; i++) x = x * x + 0.25f;
            v[get_global_id(0)] = x; }"""
        self.browser.open(self.report("chain.cl", source, "--gpu", "hd5870,hd7970"))
        self.assertIn("poor-packing", self.text("#finding-list"))
        line = self.browser.texts("#finding-list a")[0].split(":")[1]
        self.browser.click("#finding-list a")
        self.assertEqual(self.text("#source .linked .number"), line)
        before = self.top("#code")
        self.browser.click("#card-choice button", "HD 7970")
        self.assertNotIn("poor-packing", self.text("#finding-list"))
        self.assertAlmostEqual(self.top("#code"), before, delta=1)

    def test_a_fix_is_shown_as_a_diff_with_its_saving(self):
        line = "size_t i = get_global_id(0); /* größe */ v[i] = {0}(v[i], e) + {0}(v[i], e + 1);"
        source = f"kernel void g(global float *v, float e) {{\n{line.format('pow')}\n}}"
        self.browser.open(self.report("pow.cl", source, "--gpu", "hd5870"))
        self.assertEqual(self.text(".fix del"), "- " + line.format("pow"))
        self.assertEqual(self.text(".fix ins"), "+ " + line.format("native_powr"))
        saving = re.fullmatch(r"−(\d+%) time", self.browser.texts(".saving")[0])[1]
        self.assertIn(f"saves {saving} of the time", self.text("#finding-list"))

    def test_the_time_its_range_and_its_timeline_are_the_terminal_s(self):
        options = ["--gpu", "hd7970", "--timeline"]
        self.browser.open(self.report("timed.cl", CURVE, *options))
        time, likely = self.browser.texts(".tile strong")[0], self.browser.texts(".tile .aside")[0]
        self.assertRegex(harness.run("timed.cl", *options, cwd=self.folder).stdout,
                         f"HD 7970 +{time} +{likely.split()[1]} ")
        shares = [float(each.strip("» %")) for each in self.browser.texts("#source .rows .cost")
                  if each]
        self.assertAlmostEqual(sum(shares), 100, delta=0.5)
        self.assertEqual(self.count("#timeline .lane-labels b"), 4)
        self.assertIn("waits for memory", self.text("#timeline .legend"))
        self.browser.evaluate("document.querySelector('#timeline .lane-window').focus()")
        self.browser.press("Down", "Right", "Right")
        self.assertIn("Group 0, wavefront 0: ", self.text("#tip"))
        instruction = self.text("#tip code")
        self.browser.press("Enter")
        self.assertIn(instruction, self.text("#listing .chosen"))

    def test_without_a_time_it_says_which_arguments_are_missing(self):
        source = """kernel void k(global float *v, int width, int height) {
            int x = get_global_id(0), y = get_global_id(1);
            if (x > 0 && y > 0 && x < width - 1 && y < height - 1) v[y * width + x] *= 3; }"""
        self.browser.open(self.report("untimed.cl", source, "--gpu", "hd5870", "--global", "4096",
                                      "--timeline"))
        self.assertEqual(self.browser.texts(".tile strong")[0], "-")
        self.assertIn("height", self.text("#card-notes"))
        self.assertEqual(self.count("#timeline[hidden]"), 1)
        self.assertNotIn("NaN", self.text("main"))

    def test_a_launch_in_a_profile_s_run_leads_to_its_kernel(self):
        page = self.folder / "run.html"
        harness.run("profile", "-o", page, "--", sys.executable,
                    harness.SAMPLES / "profile" / "pagerank.py",
                    env={**os.environ, "PYOPENCL_NO_CACHE": "1"})
        self.browser.open(page)
        self.assertEqual(self.browser.texts("#run .lane-labels span"),
                         ["write", "share_rank", "gather_rank", "count_ranks", "read"])
        self.assertIn("Calls", self.browser.texts("#kernels thead th"))
        self.browser.evaluate("document.querySelector('#run .lane-window').focus()")
        self.browser.press("Down", "Enter")
        self.assertEqual(self.text("#title").split()[0], "share_rank")

    def test_of_two_limits_on_occupancy_it_says_what_to_shed_of_both(self):
        self.browser.open(self.report("both.isa", BOTH_LIMITS, "--gpu", "hd5870", "--local", "64"))
        self.assertRegex(self.text("#occupancy-status"),
                         r"holds 4 of its 32 .* With 49 registers .* and 6,\d+ bytes .* hold 5")

    def test_a_line_shows_its_hottest_instructions(self):
        steps = "".join(f"x = native_sin(x) + {step};" for step in range(30))
        self.browser.open(self.report("late.cl", f"""kernel void k(global float *v, int n) {{
            float x = v[get_global_id(0)]; {steps} for (int i = 0; i < n; i++) x = x * x + 0.25f;
            v[get_global_id(0)] = x; }}""", "--gpu", "hd5870", "--arg", "n=5000"))
        scrollers = "[...document.querySelectorAll('#listing .scroller, #grid .scroller')]"
        for _ in ("as it opens", "after a click"):
            tops = self.browser.evaluate(f"{scrollers}.map(each => each.scrollTop)")
            self.assertGreater(min(tops), 1000)
            self.browser.evaluate(f"{scrollers}.forEach(each => each.scrollTop = 0)")
            self.browser.press("Escape")
            self.browser.click("#source .row", "float x")

    def test_the_keys_go_through_the_code(self):
        self.open_curve()
        self.browser.click("#listing .row", "VFETCH")
        self.assertIn("float value = values[", self.text("#source .linked"))
        self.browser.click("#source .row", "float value")
        self.browser.press("Down")
        self.assertEqual(set(self.browser.texts("#listing .linked .number")), {"4"})
        self.browser.press("Escape")
        shares = sorted((float(each.strip("» %"))
                         for each in self.browser.texts("#listing .rows .cost") if each),
                        reverse=True)
        visited = []
        for share in shares[:5]:
            self.browser.press("n")
            visited.append(self.text("#listing .chosen"))
            self.assertEqual(float(self.text("#listing .chosen .cost").strip("» %")), share)
        self.browser.press("p")
        self.assertEqual(self.text("#listing .chosen"), visited[-2])
        self.assertEqual(len(set(visited)), 5)
        self.browser.press("t")
        bundles = int(re.search(r"(\d+) bundles", self.text("#grid-status"))[1])
        cycles = [float(each) for each in self.browser.texts("#source .rows .alu") if each]
        self.assertAlmostEqual(sum(cycles), 4 * bundles, delta=0.5)  # four clocks a bundle

    def test_the_grid_explains_on_hover_and_step_by_step(self):
        self.browser.open(self.report("hand.isa",
                                      (harness.SAMPLES / "lessons" / "6-by-hand.isa").read_text()))
        self.browser.hover(".cell.empty", "needs t")
        self.assertIn("runs only in slot t", self.text("#tip"))
        self.browser.hover(".cell", "MULADD_e")
        self.assertEqual([self.count(each) for each in (".input", ".user", ".wires path")],
                         [2, 1, 3])
        self.browser.press("Right")
        self.assertIn("Bundle 0: 2 ready, 1 chosen", self.text("#grid-margin"))
        self.assertEqual((self.count(".future:not(.empty)"), self.count(".ready")), (3, 1))
        self.browser.click("#step-on")
        self.assertEqual(self.text(".bundle:has(.current) .number"), "1")
        self.browser.click("#step-off")
        self.assertEqual(self.count(".future"), 0)

    def test_each_tip_is_of_its_own_figure_and_each_term_is_in_the_glossary(self):
        self.open_curve()
        for gpu, heading, figure, tip in self.browser.evaluate(
                """[...document.querySelectorAll("#cards td")].flatMap(cell => {
                    document.getElementById("tip").replaceChildren();
                    cell.dispatchEvent(new MouseEvent("mouseenter"));
                    return cell.textContent === "-" ? [] : [[cell.parentNode.firstChild.textContent,
                        cell.dataset.heading, cell.textContent.replace(" ◀", ""),
                        document.querySelector("#tip strong").textContent]];
                })"""):
            self.assertEqual(tip, f"{heading} on the {gpu}: {figure}")
        self.assertEqual(self.browser.evaluate("""[...document.querySelectorAll(".term")]
            .map(term => term.dataset.name)
            .filter(name => !document.getElementById(`term-${name}`))"""), [])
        self.browser.hover("thead .term", "Packed")
        self.assertIn("slots that hold an operation", self.text("#tip"))

    def test_a_kernel_that_does_nothing_and_a_file_that_does_not_compile(self):
        self.open_curve("#kernel=idle")
        self.browser.press("n", "Right")
        self.assertIn("no place on a roofline", self.text("#roofline-plot"))
        self.assertIn("no-effect", self.text("#finding-list"))
        self.browser.open(self.report("bad.cl", "kernel void k() { oops; }"))
        self.assertIn("bad.cl:1:19 use of undeclared identifier 'oops'", self.text(".remark.error"))

    def test_nothing_overlaps_on_a_phone_or_a_projector_and_the_theme_switches(self):
        for width in (360, 1024):
            self.open_curve(width=width, height=768)
            self.assert_fits_the_window()
            self.assertEqual(self.browser.evaluate(
                "(pane => pane.scrollWidth - pane.clientWidth)(window['card-table'])"), 0)
            self.assertEqual(self.browser.evaluate("""[".pane", ".plot text"].flatMap(selector => {
                const boxes = [...document.querySelectorAll(selector)]
                    .map(each => [each.textContent, each.getBoundingClientRect()]);
                return boxes.filter(([, a], index) => boxes.slice(0, index).some(([, b]) =>
                    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1));
            })"""), [])
        paper = "getComputedStyle(document.body).backgroundColor"
        light = self.browser.evaluate(paper)
        self.browser.press("d")
        self.assertNotEqual(self.browser.evaluate(paper), light)

    def test_a_long_listing_has_few_elements_but_is_printed_whole(self):
        bundles = "".join(f"{number} x: ADD R0.x, R0.x, R1.y\n" for number in range(500))
        self.browser.open(self.report("long.isa", f"{bundles}END_OF_PROGRAM\n", "--gpu", "hd5870"))
        self.assertLess(self.count("#grid .number"), 500)
        self.browser.evaluate("document.querySelector('#grid .scroller').scrollTop = 1e9")
        self.browser.wait_for("document.querySelector('#grid .rows > :last-child .number')"
                              ".textContent === '499'")
        self.browser.print_to(self.folder / "long.pdf")
        printed = subprocess.run(["pdftotext", self.folder / "long.pdf", "-"], check=True,
                                 capture_output=True, text=True).stdout
        self.assertEqual(printed.count("R1.y"), 3 * 500)  # the source, the listing and the grid

    def test_the_browser_knows_every_declaration_of_the_style_sheets(self):
        """A browser drops a misspelt one in silence."""
        style = "".join(path.read_text() for folder in ("report", "lesson")
                        for path in (harness.ROOT / folder).rglob("*.css"))
        declarations = re.findall(r"(?m)^ +([\w-]+: [^;{}]+?)(?: !important)?;", style)
        self.assertGreater(len(declarations), 100)
        self.assertEqual(self.browser.evaluate(
            f"{json.dumps(declarations)}.filter(each => !CSS.supports(each))"), [])
        self.assertEqual(set(re.findall(r"var\((--[\w-]+)", style)) -
                         set(re.findall(r"(--[\w-]+):", style)),
                         {"--heat", "--lane", "--row", "--slots"})


in_each_browser(Report, globals())


def take_picture():
    with tempfile.TemporaryDirectory() as work:
        page = Path(work, "report.html")
        harness.run("samples/hsv.cl", "--gpu", "hd5870,hd6970,hd7970", "-o", page, cwd=harness.ROOT)
        browser = Browser("chromium")
        browser.open(page, width=1400, height=1150)
        # Cut down to what fits one screen.
        browser.evaluate("""document.head.append(Object.assign(document.createElement("style"), {
            textContent: `#card-notes, #findings, details, #packing { display: none }
                .scroller { max-height: 269px }`}))""")
        browser.click("#source .row", "float saturation")
        browser.evaluate("document.querySelector('#source .scroller').scrollTop = 13 * 20")
        browser.hover("h1")
        browser.evaluate("scrollTo(0, 0)")
        browser.screenshot(harness.ROOT / "docs" / "images" / "report.png")
        browser.close()


if __name__ == "__main__":
    if sys.argv[1:] == ["--picture"]:
        take_picture()
    else:
        unittest.main()
