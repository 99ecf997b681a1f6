"""A headless Chromium or Firefox that shows local files, driven over WebDriver BiDi on loopback."""
import base64
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import websocket  # type: ignore[import]

PATIENCE_SECONDS = 120
CHROMIUM_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-sync", "--disable-background-networking", "--hide-scrollbars",
                  "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
# Under remote control Firefox turns most of its own traffic off. These are for the rest.
FIREFOX_SETTINGS = {"network.dns.disabled": True, "network.trr.mode": 5,
                    "network.captive-portal-service.enabled": False,
                    "network.connectivity-service.enabled": False, "dom.push.enabled": False,
                    "browser.region.update.enabled": False, "browser.region.network.url": "",
                    "browser.newtabpage.enabled": False, "dom.ipc.processPrelaunch.enabled": False}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Escape": "\ue00c", "Backspace": "\ue003",
        "End": "\ue010", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015"}
REPORT_VIOLATIONS = """() => addEventListener("securitypolicyviolation",
    event => console.error("blocked:", event.violatedDirective, event.blockedURI))"""


class Browser:
    """`problems` gathers what the page logs or throws, and what its policy blocks."""

    def __init__(self, name: str) -> None:
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.problems: list[str] = []
        self.calls = 0
        try:
            {"chromium": self.start_chromium, "firefox": self.start_firefox}[name]()
            self.context = self.call("browsingContext.create", type="tab")["context"]
            self.call("session.subscribe", events=["log.entryAdded"], contexts=[self.context])
            self.call("script.addPreloadScript", functionDeclaration=REPORT_VIOLATIONS)
        except BaseException:
            self.close()
            raise

    def launch(self, command: list[str], announcement: str) -> str:
        """Gives the port that the program says it listens on."""
        log = Path(self.home.name, "log")
        with log.open("w") as stream:
            self.process = subprocess.Popen(
                command, stdout=stream, stderr=stream, start_new_session=True,
                env={**os.environ, "HOME": self.home.name, "TMPDIR": self.home.name})
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(announcement, log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise ConnectionError(f"{command[0]} did not start: {log.read_text()}")
            time.sleep(0.1)
        return found[1]

    def connect(self, address: str) -> None:
        self.socket = websocket.create_connection(
            address, PATIENCE_SECONDS, suppress_origin=True, skip_utf8_validation=True,
            http_no_proxy=["127.0.0.1"])

    def start_chromium(self) -> None:
        port = self.launch(["chromedriver", "--port=0"], r"successfully on port (\d+)\.")
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # it won't start otherwise
        wanted = {"webSocketUrl": True, "goog:chromeOptions": {"args": CHROMIUM_FLAGS + as_root}}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{port}/session",
                         json.dumps({"capabilities": {"alwaysMatch": wanted}}).encode()) as answer:
            self.connect(json.load(answer)["value"]["capabilities"]["webSocketUrl"])

    def start_firefox(self) -> None:
        Path(self.home.name, "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n'
            for name, value in FIREFOX_SETTINGS.items()))
        port = self.launch([shutil.which("firefox-esr") or "firefox", "--headless", "--no-remote",
                            "--profile", self.home.name, "--remote-debugging-port=0"],
                           r"listening on ws://127.0.0.1:(\d+)\n")
        self.connect(f"ws://127.0.0.1:{port}/session")
        self.call("session.new", capabilities={})

    def close(self) -> None:
        if hasattr(self, "process") and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        if hasattr(self, "socket"):
            self.socket.shutdown()
        self.home.cleanup()

    def call(self, method: str, **parameters: object) -> Any:
        self.calls += 1
        self.socket.send(json.dumps({"id": self.calls, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv())).get("id") != self.calls:
            if message.get("method") == "log.entryAdded":
                self.problems.append(message["params"]["text"])
        if "error" in message:
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]

    def open(self, path: Path, address: str = "", width: int = 1440, height: int = 900) -> None:
        """Loads the page afresh, even if only what follows its # differs."""
        self.call("browsingContext.setViewport", context=self.context,
                  viewport={"width": width, "height": height})
        for url in ("about:blank", path.resolve().as_uri() + address):
            self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def reload(self) -> None:
        self.call("browsingContext.reload", context=self.context, wait="complete")

    def evaluate(self, expression: str) -> Any:
        answer = self.call(
            "script.evaluate", target={"context": self.context}, awaitPromise=True,
            expression=f"(async () => JSON.stringify(await ({expression})) || 'null')()")
        if answer["type"] == "exception":
            raise RuntimeError(f"{expression}: {answer['exceptionDetails']['text']}")
        return json.loads(answer["result"]["value"])

    def wait_for(self, condition: str) -> None:
        self.evaluate(f"""new Promise((done, fail) => {{
            const end = Date.now() + {PATIENCE_SECONDS * 500};
            const look = () => ({condition}) ? done() : Date.now() > end ?
                fail(new Error("it never came true")) : setTimeout(look, 20);
            look();
        }})""")

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                                  ".map(each => each.textContent)"))

    def act(self, kind: str, actions: list[dict[str, object]]) -> None:
        self.call("input.performActions", context=self.context,
                  actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, *keys: str) -> None:
        """Each is a character, or a name in KEYS."""
        self.act("key", [{"type": kind, "value": KEYS.get(key, key)}
                         for key in keys for kind in ("keyDown", "keyUp")])

    def replace(self, selector: str, text: str) -> None:
        """As if the text were pasted over all that the field holds."""
        self.evaluate(f"""(field => {{
            field.focus();
            field.value = {json.dumps(text)};
            field.dispatchEvent(new Event("input", {{bubbles: true}}));
        }})(document.querySelector({json.dumps(selector)}))""")

    def move_to(self, selector: str, text: str = "") -> dict[str, object]:
        """The action that takes the mouse to the first element that matches and holds the text."""
        place = self.evaluate(f"""(async () => {{
            const element = [...document.querySelectorAll({json.dumps(selector)})]
                .find(each => each.textContent.includes({json.dumps(text)}));
            element.scrollIntoView({{block: "nearest"}});
            await new Promise(requestAnimationFrame);
            const box = element.getBoundingClientRect();
            return {{x: Math.round(box.left + Math.min(box.width / 2, 40)),
                     y: Math.round(box.top + box.height / 2)}};
        }})()""")
        return {"type": "pointerMove", **place}

    def hover(self, selector: str, text: str = "") -> None:
        self.act("pointer", [self.move_to(selector, text)])

    def click(self, selector: str, text: str = "") -> None:
        self.act("pointer", [self.move_to(selector, text), {"type": "pointerDown", "button": 0},
                             {"type": "pointerUp", "button": 0}])

    def drag(self, source: str, target: str) -> None:
        self.act("pointer", [self.move_to(source), {"type": "pointerDown", "button": 0}])
        self.act("pointer", [self.move_to(target), {"type": "pointerUp", "button": 0}])

    def screenshot(self, path: Path, whole: bool = False) -> None:
        answer = self.call("browsingContext.captureScreenshot", context=self.context,
                           origin="document" if whole else "viewport")
        path.write_bytes(base64.b64decode(answer["data"]))

    def print_to(self, path: Path) -> None:
        answer = self.call("browsingContext.print", context=self.context)
        path.write_bytes(base64.b64decode(answer["data"]))
