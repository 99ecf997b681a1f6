"""kanalyze profile on programs whose kernels are executed, by PoCL."""
import json
import os
import pty
import re
import signal
import subprocess
import sys
import unittest

import harness
from profiling import ProfileCase

# Each thread makes as many stores as its element says, so VWriteInsts shows which data was seen.
REPEAT = '''
    REPEAT = """kernel void repeat(global const int *times, global volatile int *out) {
        int n = times[get_global_id(0)];
        _Pragma("nounroll") for (int i = 0; i < n; i++) out[get_global_id(0)] = i + 1; }"""
    out = put(np.zeros(256, np.int32))
    def same(value, count=256): return np.full(count, value, np.int32)
'''
LAUNCH = REPEAT + """
    program = build(REPEAT)
    def launch(times, on=queue, **more):
        return program.repeat(on, (256,), (64,), times, out, **more)
"""


def stores(report):
    return sorted((round(each["counters"]["VWriteInsts"]), each["calls"])
                  for each in report["results"] if each["kernel"] == "repeat")


class TheCard(ProfileCase):
    def test_it_has_the_card_s_limits(self):
        report = self.profiled('''
            print(device.name, device.vendor_id, device.max_compute_units, device.local_mem_size,
                  device.max_work_group_size, device.global_mem_size >> 20,
                  "fp64" in device.extensions)
            program = build("""
                kernel void k(global int *p, local int *more) {
                    local int own[1000]; int i = get_local_id(0);
                    own[i] = more[i] = p[i]; barrier(CLK_LOCAL_MEM_FENCE);
                    p[i] = own[i ^ 1] + more[i ^ 2]; }
                kernel void wide(global double *p) { *p *= 3; }""")
            k, data = program.k, put(np.zeros(1024, np.int32))
            print(*(k.get_work_group_info(name, device) for name in (
                cl.kernel_work_group_info.LOCAL_MEM_SIZE,
                cl.kernel_work_group_info.PREFERRED_WORK_GROUP_SIZE_MULTIPLE)))
            for group, size in (512, 4096), (256, 30000), (256, 4096):
                print(refusal(lambda: k(queue, (512,), (group,), data, cl.LocalMemory(size))))
            print(refusal(lambda: program.wide(queue, (1,), None, data)))
            print(refusal(lambda: cl.Buffer(context, 0, 1 << 30)))
        ''', "--gpu", "hd5770")
        self.assertEqual(report["stdout"].splitlines(), [
            "Juniper 4098 10 32768 256 1024 False", "4000 64", "INVALID_WORK_GROUP_SIZE",
            "OUT_OF_RESOURCES", "None", "INVALID_PROGRAM_EXECUTABLE", "INVALID_BUFFER_SIZE"])
        self.assertEqual([each["lds_bytes"] for each in report["results"]], [8096])

    def test_amd_s_operations_and_assembly(self):
        report = self.profiled('''
            program = build("""
                #pragma OPENCL EXTENSION cl_amd_media_ops : enable
                kernel void media(global uint *p) {
                    uint a = p[0], b = p[1];
                    p[0] = amd_bitalign(a, b, 8u); p[1] = amd_bfe(b, 4u, 8u);
                    p[2] = amd_bfe((int)b, 24u, 8u); p[3] = amd_sad((uint2)a, (uint2)b, 1u).y;
                    p[4] = amd_pack((float4)(1, 2, 300, -4)); }
                kernel void assembly(global uint *p) {
                    __asm__ volatile("v_not_b32 %0, %1" : "=v"(p[0]) : "v"(p[1])); }""")
            data = put(np.array([0x01020304, 0xf0020a01, 0, 0, 0], np.uint32))
            program.media(queue, (1,), None, data)
            program.assembly(queue, (1,), None, data)
            print(*map(hex, get(data, np.uint32)))
            build("kernel void own(global uint *p) { *p = __builtin_amdgcn_readfirstlane(*p); }"
                  ).own(queue, (64,), None, data)
            print(refusal(lambda: build('kernel void k() { __asm__("v_nonsense v0"); }')))
            print(refusal(lambda: build("kernel void k() { nonsense; }")))
        ''')
        self.assertEqual(report["stdout"].split(), [
            "0x4f0020a", "0xa0", "0xfffffff0", hex(1 + 0xef + 0 + 7 + 3), "0xff0201",
            "BUILD_PROGRAM_FAILURE", "BUILD_PROGRAM_FAILURE"])
        self.assertEqual({each["kernel"]: each["unexecuted_calls"] for each in report["kernels"]},
                         {"media": 0, "assembly": 1, "own": 1})
        self.assertEqual(len(report["results"]), 3)
        self.assertIn("estimated but not executed: 'assembly' and 'own'", report["stderr"])


class Data(ProfileCase):
    def test_every_way_in_which_a_buffer_gets_its_contents(self):
        report = self.profiled(LAUNCH + """
    times = put(same(2))
    launch(times); launch(times); launch(put(same(2)))
    cl.enqueue_copy(queue, times, same(3)); launch(times)
    cl.enqueue_fill_buffer(queue, times, np.int32(4), 0, 1024); launch(times)
    cl.enqueue_copy(queue, times, put(same(5))); launch(times)
    mapped, _ = cl.enqueue_map_buffer(queue, times, cl.map_flags.WRITE, 0, 256, np.int32)
    mapped[:] = 6; mapped.base.release(queue); launch(times)
    whole = put(np.concatenate([same(1), same(7)])); part = whole.get_sub_region(1024, 1024)
    launch(part)
    cl.enqueue_copy(queue, whole, np.concatenate([same(1), same(8)])); launch(part)
    shared = cl.svm_empty(context, cl.svm_mem_flags.READ_WRITE |
                          cl.svm_mem_flags.SVM_FINE_GRAIN_BUFFER, 256, np.int32)
    for value in 9, 10:
        shared[:] = value; launch(cl.SVM(shared)).wait()
    written = program.repeat(queue, (256,), (64,), put(same(11)), times)
    launch(times, cl.CommandQueue(context), wait_for=[written]).wait()
    print(get(out, np.int32)[0])
""")
        self.assertEqual(stores(report), [(2, 3), *((n, 1) for n in range(3, 11)), (11, 2)])
        self.assertEqual(report["stdout"], "11\n")
        self.assertEqual({each["kind"] for each in report["transfers"]},
                         {"write", "read", "copy", "map"})

    def test_what_a_skipped_kernel_would_write_is_a_guess(self):
        report = self.profiled(LAUNCH + """
    launch(put(same(5)))
    program.repeat(queue, (128,), (64,), out, put(same(0)))
    print(get(out, np.int32)[0])
""", "--no-execute")
        self.assertEqual({each["launch"]["global"][0]: each["loops"][0]["assumed"]
                          for each in report["results"]}, {256: False, 128: True})
        self.assertEqual(report["stdout"], "0\n")

    def test_a_sparse_product_and_a_histogram_follow_the_data(self):
        self.write("k.cl", (harness.SAMPLES / "profile" / "pagerank.cl").read_text())
        results = self.profiled("""
            program, n = build(open("k.cl").read(), "-DDAMPING=0.5f -DBINS=4096"), 1 << 14
            ones = put(np.ones(n, np.float32))
            for row in 8, 64:
                program.gather_rank(queue, (n,), (64,), put(np.arange(n + 1, dtype=np.int32) * row),
                                    put(np.zeros(n * row, np.int32)), ones, ones, np.int32(n))
            for bins in 1, 4096:
                ranks = (np.arange(n * 16) % bins).astype(np.float32)
                program.count_ranks(queue, (n * 16,), (64,), put(ranks), put(np.zeros(4096, "i")))
        """)["results"]
        long, short = (each for each in results if each["kernel"] == "gather_rank")
        read = [sum(access["frequency"] * access["bytes"] for access in each["accesses"]
                    if access["line"] == 18) for each in (long, short)]
        self.assertEqual(read, [64 * 8, 8 * 8])
        crowded, spread = (each for each in results if each["kernel"] == "count_ranks")
        self.assertEqual([each["accesses"][-1]["stride"] for each in (crowded, spread)], [0, 4])
        self.assertGreater(crowded["seconds"], 4 * spread["seconds"])

    def test_an_image_s_format(self):
        results = self.profiled('''
            program = build("""kernel void k(read_only image2d_t in, global float4 *out) {
                int2 at = (int2)(get_global_id(0), get_global_id(1));
                out[at.y * 1024 + at.x] = read_imagef(in, at); }""")
            out = cl.Buffer(context, 0, 16 << 20)
            for kind in cl.channel_type.FLOAT, cl.channel_type.UNORM_INT8:
                image = cl.Image(context, cl.mem_flags.READ_ONLY,
                                 cl.ImageFormat(cl.channel_order.RGBA, kind), (1024, 1024))
                program.k(queue, (1024, 1024), (16, 16), image, out)
        ''', "--no-execute")["results"]
        for result, kib in zip(results, (16384, 4096), strict=True):
            self.assertAlmostEqual(result["counters"]["FetchSize"] / kib, 1, delta=0.1)

    def test_a_kernel_that_keeps_changing_is_sampled(self):
        report = self.profiled(LAUNCH + """
    times = put(same(0))
    for value in range(1, 1001):
        cl.enqueue_copy(queue, times, same(value)); launch(times)
""", "--no-execute")
        self.assertLess(len(report["results"]), 150)
        self.assertEqual(sum(calls for _, calls in stores(report)), 1000)
        self.assertAlmostEqual(sum(n * calls for n, calls in stores(report)) / 500500, 1,
                               delta=0.07)
        self.assertIn("a sample of them", report["stderr"])

    def test_a_user_event_does_not_hang_it(self):
        report = self.profiled(LAUNCH + """
    gate = cl.UserEvent(context)
    done = launch(put(same(3)), wait_for=[gate])
    gate.set_status(cl.command_execution_status.COMPLETE); done.wait()
""")
        self.assertEqual([each["calls"] for each in report["results"]], [1])


class Programs(ProfileCase):
    def test_separate_compiling_and_linking(self):
        report = self.profiled(REPEAT + '''
    header = cl.Program(context, "typedef struct { int n; } Pair;\\nint scale(int);\\n")
    def unit(source, options):
        return cl.Program(context, '#include "lib/pair.h"\\nstatic int own(void) { return OWN; }\\n'
                          + source).compile(options, headers=[("lib/pair.h", header)])
    program = cl.link_program(context, [
        unit("int scale(int n) { return n * own(); }", "-DOWN=5"),
        unit(REPEAT.replace("i < n", "i < scale(n) + own()"), "-DOWN=1")])
    program.repeat(queue, (256,), (64,), put(same(3)), out)
    print(get(out, np.int32)[0])
''')
        self.assertEqual((stores(report), report["stdout"]), ([(16, 1)], "16\n"))

    def test_a_cached_binary(self):
        host = REPEAT + """
    try:
        program = cl.Program(context, [device], [open("cache", "rb").read()]).build()
    except (OSError, cl.Error):
        program = build(REPEAT.replace("i < n", "i < n + MORE"), "-DMORE=2")
        open("cache", "wb").write(program.binaries[0])
        print("built")
    program.repeat(queue, (256,), (64,), put(same(3)), out)
    print(get(out, np.int32)[0])
"""
        self.write("cache", "another device's")
        for printed in ("built\n5\n", "5\n"):
            report = self.profiled(host)
            self.assertEqual((stores(report), report["stdout"]), ([(5, 1)], printed))

    def test_threads_and_child_processes(self):
        report = self.profiled(LAUNCH + """
    import subprocess, sys, threading
    def work(times):
        own = cl.CommandQueue(context)
        for _ in range(50): launch(times, own)
        own.finish()
    threads = [threading.Thread(target=work, args=[put(same(n))]) for n in (2, 3)]
    for each in threads: each.start()
    if len(sys.argv) == 1: subprocess.run([sys.executable, "host.py", "child"], check=True)
    for each in threads: each.join()
""")
        self.assertEqual(stores(report), [(2, 100), (3, 100)])

    def test_an_interrupt_on_a_terminal(self):
        command = self.command(LAUNCH + """
    import time
    launch(put(same(2))).wait(); time.sleep(60)
""")
        (self.folder / "tmp").mkdir()
        terminal, line = pty.openpty()
        variables = {**os.environ, "TERM": "xterm", "TMPDIR": str(self.folder / "tmp")}
        with subprocess.Popen([harness.PROGRAM, *command], cwd=self.folder, stderr=line,
                              env=variables,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as process:
            os.close(line)
            shown = b""
            while b"1 launch," not in shown:
                shown += os.read(terminal, 4096)
            process.send_signal(signal.SIGINT)
            while b"The whole run" not in shown:
                shown += os.read(terminal, 4096)
        os.close(terminal)
        self.assertEqual((process.returncode, os.listdir(self.folder / "tmp")), (130, []))

    def test_the_sample_s_html_report(self):
        self.expect(0, "profile", "-o", "run.html", "--", sys.executable,
                    harness.SAMPLES / "profile" / "pagerank.py")
        page = (self.folder / "run.html").read_text()
        run = json.loads(re.search(r'class="run">(.*?)</script>', page)[1])
        self.assertEqual([each["name"] for each in run["events"] if each["kind"] == "kernel"],
                         ["share_rank", "gather_rank"] * 20 + ["count_ranks"])
        self.assertIn("row_starts[page + 1]", page)


if __name__ == "__main__":
    unittest.main()
