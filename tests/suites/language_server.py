"""`kanalyze lsp`, message by message."""
import os
import signal
import time
import unittest
from pathlib import Path

from lsp_client import Client
from workspace import Workspace, children

GOOD = "kernel void scale(global float *v) {\n    v[get_global_id(0)] *= 3.0f;\n}\n"
SLOW = ("kernel void bend(global float *v, float g) {\n"
        "/* 😀 */ v[get_global_id(0)] = pow(v[get_global_id(0)], g);\n}\n")
IDLE = "kernel void scale(global float *v) {\n}\n"
# Its preprocessing takes minutes, and little memory.
ENDLESS = ("#define A0 1\n" + "".join(f"#define A{i + 1} A{i}+A{i}\n" for i in range(22))
           + "#if A22\n#endif\n" * 2000 + GOOD)


def start(diagnostic):
    return diagnostic["range"]["start"]["line"], diagnostic["range"]["start"]["character"]


class Server(Workspace):
    def setUp(self):
        super().setUp()
        self.write("kanalyze.lua", 'return { gpus = { "hd7970" } }')
        self.path = self.folder / "mój kernel.cl"
        self.client = Client()
        self.addCleanup(self.client.close)

    def open(self, text):
        self.client.initialize()
        self.client.open(self.path, text)
        return self.client.diagnostics(self.path)

    def about(self, **more):
        return {"textDocument": {"uri": self.path.as_uri()}, **more}

    def worker(self):
        """The process that compiles, under the one that analyses."""
        for _ in range(3000):
            for analysis in children(self.client.process.pid):
                for worker in children(analysis):
                    return worker
            time.sleep(0.01)
        self.fail("no worker started")

    def test_a_finding_comes_and_goes_with_unsaved_text(self):
        self.assertEqual(self.open(GOOD), [])
        self.client.change(self.path, IDLE)
        [finding] = self.client.diagnostics(self.path)
        self.assertEqual((finding["code"], finding["severity"]), ("no-effect", 2))
        self.assertEqual(start(finding)[0], 0)
        self.client.change(self.path, GOOD)
        self.assertEqual(self.client.diagnostics(self.path), [])
        self.assertFalse(self.path.exists())

    def test_positions_count_utf16_units_both_ways(self):
        [error] = self.open("kernel void k(global int *v) {\r\n/* é😀 */ *v = nope;\r\n}\r\n")
        span = {"start": {"line": 1, "character": 15}, "end": {"line": 1, "character": 19}}
        self.assertEqual((error["range"], error["severity"]), (span, 1))
        self.client.change(self.path, "1", range=span)
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_lens_and_hover_wait_for_the_current_text(self):
        self.open(GOOD)
        self.client.change(self.path, "\n\n" + GOOD)
        [lens] = self.client.request("textDocument/codeLens", self.about())["result"]
        self.assertEqual(lens["range"]["start"]["line"], 2)
        self.assertRegex(lens["command"]["title"],
                         r"HD 7970: limited by bandwidth, \d+ M threads/s")
        hover = self.client.request("textDocument/hover",
                                    self.about(position={"line": 3, "character": 6}))["result"]
        self.assertRegex(hover["contents"]["value"], r"(?s)\d+% of the ALU cost.*v_mul_f32")
        self.assertIsNone(self.client.request(
            "textDocument/hover", self.about(position={"line": 0, "character": 0}))["result"])

    def actions(self, line):
        place = {"line": line, "character": 0}
        return self.client.request("textDocument/codeAction", self.about(
            range={"start": place, "end": place}, context={"diagnostics": []}))["result"]

    def test_savings_follow_and_an_action_mends_the_text(self):
        self.assertEqual(self.open(SLOW), [])
        [finding] = self.client.diagnostics(self.path)
        self.assertRegex(finding["message"], r"saves \d+% of the time")
        self.assertEqual(self.actions(0), [])
        [action] = self.actions(1)
        self.assertEqual((action["diagnostics"], action["isPreferred"]), ([finding], False))
        [edit] = action["edit"]["changes"][self.path.as_uri()]
        self.assertEqual(edit, {"newText": "native_powr", "range": {
            "start": {"line": 1, "character": 31}, "end": {"line": 1, "character": 34}}})
        self.client.change(self.path, edit["newText"], range=edit["range"])
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_known_advice_stays_while_it_is_tried_again(self):
        self.open(SLOW)
        self.client.diagnostics(self.path)
        self.client.change(self.path, "\n" + SLOW)
        self.assertEqual(len(self.actions(2)), 1)
        first, second = (self.client.diagnostics(self.path)[0]["message"] for _ in range(2))
        self.assertEqual(("saves" in first, "saves" in second), (False, True))

    def test_saving_a_header_checks_its_includer(self):
        header = self.write("gain.h", "#define GAIN 2.0f\n")
        self.assertEqual(self.open('\n#include "gain.h"\n' + GOOD.replace("3.0f", "GAIN")), [])
        header.write_text("#define GAIN 2.0f\nnonsense here;\n")
        self.client.save(header)
        self.assertEqual(start(self.client.diagnostics(header)[0]), (1, 0))
        self.assertEqual(start(self.client.diagnostics(self.path)[0]), (1, 0))
        header.write_text("#define GAIN 2.0f\n")
        self.client.save(header)
        self.assertEqual(self.client.diagnostics(header), [])
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_files_that_change_on_disk_are_watched(self):
        self.client.initialize({"workspace": {"didChangeWatchedFiles": {
            "dynamicRegistration": True}}})
        request = self.client.wait_for(lambda each: each["method"] == "client/registerCapability")
        [registration] = request["params"]["registrations"]
        self.assertEqual(registration["method"], "workspace/didChangeWatchedFiles")
        self.assertEqual(registration["registerOptions"]["watchers"], [{"globPattern": "**/*"}])
        header = self.write("gain.h", "")
        self.client.open(self.path, '#include "gain.h"\n' + GOOD.replace("3.0f", "GAIN"))
        self.assertEqual(len(self.client.diagnostics(self.path)), 1)
        header.write_text("#define GAIN 2.0f\n")
        self.client.notify(registration["method"], {"changes": [{"uri": header.as_uri()}]})
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_a_header_alone_is_no_error(self):
        self.client.initialize()
        for name in "part.h", "part.cl", "part.hlsl":
            self.client.open(self.folder / name, "// for the kernel\n"
                             "REAL blend(REAL kernel_size, REAL color, REAL main_light);\n")
            self.assertEqual(self.client.diagnostics(self.folder / name), [])

    def test_a_kernel_that_a_macro_makes_is_no_header(self):
        self.write("make.h", "#define MAKE(name) kernel void name(global float *v) {}\n")
        [finding] = self.open('#include "make.h"\nMAKE(idle)\n')
        self.assertEqual(finding["code"], "no-effect")

    def test_without_gpus_both_back_ends_are_asked(self):
        self.write("gpus.lua", "return { check = function(result, report)\n"
                   "report({ message = result.arch, cause = result.gpu }) end }")
        self.write("kanalyze.lua", 'return { rule_files = "gpus.lua" }')
        self.assertEqual([each["message"] for each in self.open(GOOD)],
                         ["vliw5 (on HD 5770)", "gcn (on HD 7970)"])
        [lens] = self.client.request("textDocument/codeLens", self.about())["result"]
        self.assertRegex(lens["command"]["title"], "^HD 5770")

    def test_saved_settings_take_effect_and_their_mistakes_show(self):
        self.assertEqual(len(self.open(IDLE)), 1)
        settings = self.write("kanalyze.lua", 'return {\n gpu = "hd7970" }')
        self.client.save(settings)
        self.assertEqual(start(self.client.diagnostics(settings)[0]), (1, 1))
        self.assertIn("kanalyze.lua:2", self.client.diagnostics(self.path)[0]["message"])
        settings.write_text('return { gpus = "hd7970", rules = { ["no-effect"] = "off" } }')
        self.client.save(settings)
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_stale_work_is_cancelled(self):
        self.client.initialize()
        self.client.open(self.path, ENDLESS)
        lenses = self.client.ask("textDocument/codeLens", self.about())
        worker = self.worker()
        self.client.notify("$/cancelRequest", {"id": lenses})
        self.assertEqual(self.client.response(lenses)["error"]["code"], -32800)
        self.client.change(self.path, GOOD)
        self.assertEqual(self.client.diagnostics(self.path), [])
        self.assertEqual(self.client.skipped, [])
        self.assertFalse(Path(f"/proc/{worker}").exists())

    def test_a_crash_in_the_compiler_is_a_diagnostic(self):
        self.client.initialize()
        self.client.open(self.path, ENDLESS)
        os.kill(self.worker(), signal.SIGKILL)
        self.assertEqual(self.client.diagnostics(self.path)[0]["severity"], 1)
        self.client.change(self.path, GOOD)
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_closing_clears_the_diagnostics(self):
        self.assertEqual(len(self.open(IDLE)), 1)
        self.client.notify("textDocument/didClose", self.about())
        del self.client.versions[self.path]
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_wrong_messages_get_the_protocols_errors(self):
        self.assertEqual(self.client.request("shutdown")["error"]["code"], -32002)
        self.client.initialize()
        self.client.send_bytes(b"{not json")
        self.assertEqual(self.client.response(None)["error"]["code"], -32700)
        self.assertEqual(self.client.request("textDocument/rename")["error"]["code"], -32601)
        self.assertEqual(self.client.request("textDocument/hover", [])["error"]["code"], -32602)
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.assertEqual(self.client.request("textDocument/hover")["error"]["code"], -32600)
        self.client.notify("exit")
        self.assertEqual(self.client.close(), 0)

    def test_exit_without_shutdown_fails(self):
        self.client.initialize()
        self.client.notify("exit")
        self.assertEqual(self.client.close(), 1)


if __name__ == "__main__":
    unittest.main()
