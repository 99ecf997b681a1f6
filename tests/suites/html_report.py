"""What the HTML report holds. tests/full/html_page.py tries it in a browser."""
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
            self.assertAlmostEqual(sum(each[4] for each in program["instructions"]), 1, places=4)
            rows = len(program["grid"]["rows"]) if program["grid"] else None
            self.assertEqual(rows, result["alu"] if "vliw" in result["arch"] else None)

    def test_source_text_can_t_end_its_script(self):
        text = harness.run("-", "-x", "opencl", "--gpu", "hd7970", "--format", "html",
                           input=HOSTILE).stdout
        self.assertNotIn("<script>alert", text)
        self.assertEqual(Page(text).analyses[0]["sources"][0]["text"], HOSTILE)


if __name__ == "__main__":
    unittest.main()
