"""A test case with a browser and a folder. No test may leave a word on the browser's console."""
import tempfile
import unittest
from pathlib import Path

from browser import Browser


class PageCase(unittest.TestCase):
    browser_name = ""
    browser: Browser
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(" a page")))
        cls.browser = Browser(cls.browser_name)
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self) -> None:
        self.browser.evaluate("0")  # so that what was logged has arrived
        problems, self.browser.problems = self.browser.problems, []
        self.assertEqual(problems, [])

    def count(self, selector: str) -> int:
        return len(self.browser.texts(selector))

    def text(self, selector: str) -> str:
        text, = self.browser.texts(selector)
        return text

    def assert_fits_the_window(self) -> None:
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"),
                             self.browser.evaluate("innerWidth"))


def in_each_browser(tests: type, scope: dict[str, object]) -> None:
    """Adds a class of these tests to the module for each browser. They run one after the other."""
    for name in ("chromium", "firefox"):
        title = f"{tests.__name__}In{name.title()}"
        scope[title] = type(title, (tests, PageCase),
                            {"browser_name": name, "__module__": scope["__name__"]})
