"""What the two HTML pages hold. tests/full/html_page.py tries them in browsers."""
import json
import unittest
from html.parser import HTMLParser

import harness

HOSTILE = "kernel void k(global int *p) { p[0] = 1; } // </script><script>alert(1)</script><!--\n"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links, self.analyses, self.kind = [], [], None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.kind = dict(attributes).get("class")
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        if self.kind == "analysis":
            self.analyses.append(json.loads(data))
        self.kind = None


class HtmlReport(unittest.TestCase):
    def test_it_is_one_file_with_the_json_report_s_figures(self):
        arguments = [harness.SAMPLES / "reduce.cl", "--gpu", "hd5870,hd6970,hd7970"]
        page = Page(harness.run(*arguments, "--format", "html").stdout)
        self.assertEqual(page.links, ["data:,"])
        kernel, = page.analyses[0]["kernels"]
        for card, result in zip(kernel["cards"], harness.report(*arguments)["results"],
                                strict=True):
            self.assertEqual((card["gpu"], card["alu"]), (result["gpu"], result["alu"]))
            program = kernel["programs"][card["program"]]
            self.assertAlmostEqual(sum(each[1] for each in card["weights"]), 1, places=4)
            rows = len(program["grid"]["rows"]) if program["grid"] else None
            self.assertEqual(rows, result["alu"] if "vliw" in result["arch"] else None)

    def test_cards_that_share_a_program_have_their_own_weights(self):
        source = """kernel void k(global double *d, global float *f) {
            d[get_global_id(0)] *= 3.0; f[get_global_id(0)] = native_sin(f[get_global_id(0)]); }"""

        def cards(gpus):
            text = harness.run("-", "-x", "opencl", "--gpu", gpus, "--format", "html", input=source)
            return Page(text.stdout).analyses[0]["kernels"][0]["cards"]

        first, second = cards("hd6970,hd7660d")
        self.assertNotEqual(first["weights"], second["weights"])
        self.assertEqual(second["weights"], cards("hd7660d")[0]["weights"])

    def test_a_card_s_findings_are_those_of_a_run_on_it_alone(self):
        sample, gpus = harness.SAMPLES / "reduce.cl", ["hd5870", "hd7970"]
        page = Page(harness.run(sample, "--gpu", ",".join(gpus), "--format", "html").stdout)
        for card, gpu in zip(page.analyses[0]["kernels"][0]["cards"], gpus, strict=True):
            self.assertEqual(card["findings"], harness.report(sample, "--gpu", gpu)["findings"])

    def test_an_expression_s_operands_keep_their_names(self):
        page = Page(harness.run("pack", "-e", "a*b+c", "--format", "html").stdout)
        (_, _, cells, _), = page.analyses[0]["kernels"][0]["programs"][0]["grid"]["rows"]
        self.assertEqual([cell[1] for cell in cells if isinstance(cell, list)], ["a, b, c"])
        self.assertEqual(page.analyses[0]["sources"][0]["text"], "a*b+c")

    def test_the_lesson_is_one_small_file_with_the_manual_s_text(self):
        text = harness.run("lesson").stdout
        self.assertLess(len(text.encode()), 2_000_000)
        self.assertEqual([link for link in Page(text).links if not link.startswith("#")],
                         ["data:,", "views.md"])  # which the script unlinks
        for line in (harness.ROOT / "docs" / "vliw-packing.md").read_text().splitlines():
            if line.startswith("##"):
                self.assertIn(line.lstrip("# "), text)

    def test_source_text_can_t_end_its_script(self):
        text = harness.run("-", "-x", "opencl", "--gpu", "hd7970", "--format", "html",
                           input=HOSTILE).stdout
        self.assertNotIn("<script>alert", text)
        self.assertEqual(Page(text).analyses[0]["sources"][0]["text"], HOSTILE)


if __name__ == "__main__":
    unittest.main()
