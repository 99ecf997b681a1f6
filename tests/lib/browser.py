"""A headless Chromium that shows local files, driven by its DevTools protocol over two pipes."""
import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
ANSWER_SECONDS = 60
SHIFT = 8


class Browser:
    """`problems` gathers what the page logs or throws, and `requests` the addresses it asks for."""

    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.problems: list[str] = []
        self.requests: list[str] = []
        self.received = b""
        self.calls = 0
        self.loaded = False
        self.session: dict[str, str] = {}
        self.start()
        page = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **page)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def start(self) -> None:
        assert CHROMIUM, "chromium is not on the PATH"
        commands, self.command_pipe = os.pipe()
        self.answer_pipe, answers = os.pipe()

        def connect() -> None:  # Chromium reads descriptor 3 and writes 4
            for number, end in enumerate([fcntl.fcntl(each, fcntl.F_DUPFD, 5)
                                          for each in (commands, answers)], 3):
                os.dup2(end, number)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # it won't start otherwise
        self.process = subprocess.Popen(
            [CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={self.profile.name}"],
            preexec_fn=connect, close_fds=False, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(answers)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()
        os.close(self.command_pipe)
        os.close(self.answer_pipe)
        self.profile.cleanup()

    def receive(self) -> Any:
        while b"\0" not in self.received:
            ready = select.select([self.answer_pipe], [], [], ANSWER_SECONDS)[0]
            more = os.read(self.answer_pipe, 1 << 20) if ready else b""
            if not more:
                raise ConnectionError("Chromium does not answer")
            self.received += more
        text, self.received = self.received.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method")
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(json.dumps(message["params"]))
        elif event == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        self.loaded |= event == "Page.loadEventFired"
        return message

    def call(self, method: str, **parameters: object) -> Any:
        self.calls += 1
        command = {"id": self.calls, "method": method, "params": parameters, **self.session}
        os.write(self.command_pipe, json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def open(self, path: Path, width: int = 1440, height: int = 900, dark: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self.loaded = False
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.loaded:
            self.receive()

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                                  ".map(each => each.textContent)"))

    def press(self, key: str, modifiers: int = 0) -> None:
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=modifiers)

    def hover(self, selector: str, text: str = "") -> dict[str, float]:
        """Moves the mouse onto the first element that matches and holds the text."""
        place: dict[str, float] = self.evaluate(f"""(async () => {{
            const element = [...document.querySelectorAll({json.dumps(selector)})]
                .find(each => each.textContent.includes({json.dumps(text)}));
            element.scrollIntoView({{block: "center"}});
            await new Promise(requestAnimationFrame);
            const box = element.getBoundingClientRect();
            return {{x: box.left + Math.min(box.width / 2, 40), y: box.top + box.height / 2}};
        }})()""")
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector: str, text: str = "") -> None:
        place = self.hover(selector, text)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
