"""An editor's side of the Language Server Protocol, for the tests and the benchmark."""
import json
import os
import select
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness

PATIENCE_SECONDS = 60


class Client:
    def __init__(self, *options: str) -> None:
        self.process = subprocess.Popen([harness.PROGRAM, "lsp", *options], bufsize=0,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.writer, self.reader = self.process.stdin, self.process.stdout
        self.unread = b""
        self.skipped: list[Any] = []  # messages that arrived while another was awaited
        self.last_id = 0
        self.versions: dict[Path, int] = {}

    def send_bytes(self, body: bytes) -> None:
        self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Any = None, **more: Any) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send_bytes(json.dumps(message).encode())

    def receive(self) -> Any:
        while True:
            header, separator, rest = self.unread.partition(b"\r\n\r\n")
            length = int(header.split(b":")[1]) if separator else None
            if length is not None and len(rest) >= length:
                self.unread = rest[length:]
                return json.loads(rest[:length])
            if not select.select([self.reader], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError("the server says nothing")
            more = os.read(self.reader.fileno(), 65536)
            if not more:
                raise EOFError("the server has ended")
            self.unread += more

    def wait_for(self, wanted: Callable[[Any], bool]) -> Any:
        for message in self.skipped:
            if wanted(message):
                self.skipped.remove(message)
                return message
        while not wanted(message := self.receive()):
            self.skipped.append(message)
        return message

    def ask(self, method: str, params: Any = None) -> int:
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        return self.last_id

    def response(self, identifier: int | None) -> Any:
        return self.wait_for(lambda each: "method" not in each and each["id"] == identifier)

    def request(self, method: str, params: Any = None) -> Any:
        return self.response(self.ask(method, params))

    def initialize(self, capabilities: Any = None) -> Any:
        result = self.request("initialize", {"capabilities": capabilities or {}})["result"]
        self.notify("initialized", {})
        return result

    def open(self, path: Path, text: str) -> None:
        self.versions[path] = 1
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": path.as_uri(), "languageId": "opencl", "version": 1, "text": text}})

    def change(self, path: Path, text: str, **where: Any) -> None:
        self.versions[path] += 1
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": path.as_uri(), "version": self.versions[path]},
            "contentChanges": [{"text": text, **where}]})

    def save(self, path: Path) -> None:
        self.notify("textDocument/didSave", {"textDocument": {"uri": path.as_uri()}})

    def diagnostics(self, path: Path) -> Any:
        """The next that are published for the file's current text."""
        def is_wanted(message: Any) -> bool:
            return bool(message.get("method") == "textDocument/publishDiagnostics"
                        and message["params"]["uri"] == path.as_uri()
                        and message["params"].get("version") == self.versions.get(path))
        return self.wait_for(is_wanted)["params"]["diagnostics"]

    def close(self) -> int:
        """Closes the server's input, and gives its exit status."""
        self.writer.close()
        status = self.process.wait(PATIENCE_SECONDS)
        self.reader.close()
        return status
