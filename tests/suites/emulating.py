"""`kanalyze emulate` from the outside: its spellings, its output, its errors, and listings."""
import json
import struct
import tempfile
import unittest
from pathlib import Path

import harness

REFERENCE = harness.SHARED / "reference" / "hsv_hd5870.isa"


class Emulating(unittest.TestCase):
    def setUp(self):
        work = tempfile.TemporaryDirectory()
        self.addCleanup(work.cleanup)
        self.work = Path(work.name)

    def source(self, text, name="k.cl"):
        (self.work / name).write_text(text)
        return self.work / name

    def emulate(self, path, *options, **arguments):
        words = [f"--arg={name}={value}" for name, value in arguments.items()]
        return harness.run("emulate", path, *options, *words)

    def outputs(self, path, *options, **arguments):
        process = self.emulate(path, "--format", "json", *options, **arguments)
        self.assertEqual(process.returncode, 0, process.stderr)
        runs = json.loads(process.stdout)["runs"]
        for run in runs:
            self.assertEqual(run["outputs"], runs[0]["outputs"])
        return runs[0]["outputs"]

    def test_values_of_every_kind(self):
        path = self.source("""
            typedef struct { char tag; float weight; short count; } Item;
            kernel void k(global float3 *out, global const float3 *in, global ulong *wide,
                          float3 shift, Item item, global const Item *items, long big) {
                out[get_global_id(0) - 5] = in[1] + shift * item.weight + item.count;
                wide[0] = big + items[1].tag + get_work_dim();
            }""")
        outputs = self.outputs(
            path, "--global", "1,1", "--global-offset", "6", "--arch", "vliw5,vliw4",
            out="repeat:2:-inf,nan,-0.0", wide="0", shift="4", big="-10", **{"in": "range:6"},
            item="char:1,float:0.25,short:100", items="repeat:2:char:7,float:0,int:0")
        self.assertEqual(outputs, {"out": ["-inf", "nan", -0.0, 104, 105, 106],
                                   "wide": [2**64 - 1]})

    def test_saving_replaces_printing(self):
        path = self.source("kernel void k(global short *a, global int *b) { *a += 1; *b = -2; }")
        (self.work / "a.bin").write_bytes(struct.pack("<3h", 4, 5, 6))
        process = self.emulate(path, "--global", "1", "--save", f"a={self.work}/new.bin",
                               a=f"@{self.work}/a.bin", b="zeros:8")
        self.assertEqual(process.stdout, "b = -2, 0\n")
        self.assertEqual((self.work / "new.bin").read_bytes(), struct.pack("<3h", 5, 5, 6))

    def test_a_fault_names_its_line_and_saves_nothing(self):
        path = self.source("kernel void k(global int *out, global int *in) {\n"
                           "    int next = in[get_global_id(0) + 1];\n"
                           "    out[get_global_id(0)] = next;\n}")
        process = self.emulate(path, "--global", "4", "--save", f"out={self.work}/out.bin",
                               out="zeros:16", **{"in": "1,2,3,4"})
        self.assertEqual(process.returncode, 2)
        self.assertRegex(process.stderr, r"k\.cl:2:\d+: error: thread 3 reads out of bounds: "
                                         r"4 bytes at offset 16 of 'in', which has 16")
        self.assertFalse((self.work / "out.bin").exists())

    def test_an_endless_loop_names_its_line(self):
        path = self.source("kernel void k(global volatile int *flag) {\n\n"
                           "    while (*flag == 0) {}\n}")
        process = self.emulate(path, "--global", "1", "--max-steps", "5000", flag="0")
        self.assertEqual(process.returncode, 3)
        self.assertRegex(process.stderr, r"k\.cl:3:\d+: error: .*endless loop")

    def test_a_wavefront_may_wait_for_another(self):
        path = self.source("""kernel void k(global volatile int *flag, global int *out) {
            if (get_local_id(0) == 0) { while (*flag == 0) {} *out = *flag; }
            if (get_local_id(0) == 64) *flag = 7; }""")
        self.assertEqual(self.outputs(path, "--global", "128", flag="0", out="0")["out"], [7])

    def test_wrong_usage_is_explained(self):
        path = self.source("kernel void k(global int *out, uchar2 v) { *out = v.y; }\n"
                           "kernel void other(global int *out) { *out = 1; }")
        for options, arguments, message in [
                ([], {}, "choose one with -k: k, other"),
                (["-k", "k"], {"out": "0"}, "k needs a value for 'v'"),
                (["-k", "k"], {"out": "1.5", "v": "1"}, "'1.5' is no int"),
                (["-k", "k"], {"out": "0", "v": "1,256"}, "'256' is no uchar"),
                (["-k", "k"], {"out": "0", "v": "1,2,3"}, "expected 2 numbers, not 3"),
                (["-k", "other"], {"out": "0", "otu": "1"}, "did you mean 'out'"),
                (["-k", "other", "--save", "x=y"], {"out": "0"}, "--save x"),
                (["-k", "other", "--global", "5", "--local", "2"], {"out": "0"}, "don't divide"),
                (["--arch", "gcn"], {}, "the emulator runs VLIW5 and VLIW4")]:
            with self.subTest(message=message):
                process = self.emulate(path, *options, **arguments)
                self.assertEqual((process.returncode, process.stdout), (2, ""))
                self.assertIn(message, process.stderr)

    def test_images_convert_their_texels(self):
        path = self.source("""
            constant sampler_t edge = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
            kernel void k(read_only image2d_array_t in, write_only image2d_t out) {
                float4 mixed = read_imagef(in, edge, (float4)(1.0f, 0.5f, 1.0f, 0.0f));
                mixed.z += get_image_array_size(in);
                write_imagef(out, (int2)(1, 0), mixed);
            }""")
        self.emulate(path, "--global", "1", "--save", f"out={self.work}/out.bin",
                     out="image:2x1:bgra8", **{"in": "image:2x1x2:rg16f:9,9,9,9,0,-1,0.4,-3"})
        self.assertEqual(list((self.work / "out.bin").read_bytes()), [0, 0, 0, 0, 255, 0, 51, 255])

    def test_a_printed_report_reads_back_and_runs(self):
        path = self.source("""
            constant int primes[] = {2, 3, 5, 7, 11};
            kernel void first(global int *out) { *out = 1; }
            kernel void second(global int *out, int step) {
                local int shared[4];
                int own[40], id = get_local_id(0);
                for (int i = 0; i < 40; i++) own[i] = i * step;
                shared[id] = primes[id + 1] + own[id * step];
                barrier(CLK_LOCAL_MEM_FENCE);
                out[id] = shared[3 - id];
            }""")
        gpus = ["--gpu", "hd5770,hd5870,hd6970"]
        text = harness.run(path, *gpus, "--gpu", "hd7970", "--isa", "--explain").stdout
        report = self.source(text, "report.isa")
        fields = ["kernel", "gpu", "alu", "alu_ops", "gprs", "fetch", "write", "lds_ops",
                  "lds_bytes", "scratch_bytes", "isa"]
        compiled, read = ([[row[field] for field in fields]
                           for row in harness.report(each, *gpus, "--isa")["results"]]
                          for each in (path, report))
        self.assertEqual(read, compiled)
        self.assertEqual(self.outputs(report, "-k", "second", "--global", "4", *gpus,
                                      out="zeros:16", step="10"), {"out": [311, 207, 105, 3]})

    @unittest.skipUnless(REFERENCE.exists(), "needs AMD's listing")
    def test_the_reference_listing_turns_each_colour_into_itself(self):
        size = (256, 24, 24)
        for options in ([], ["--repack", "--gpu", "hd6970"], ["--repack", "--gpu", "hd5870"]):
            with self.subTest(options=options):
                process = self.emulate(REFERENCE, "--global", "64,96,24", "--local", "16,4",
                                       *options, "--save", f"rat0={self.work}/cube.bin",
                                       rat0="image:%dx%dx%d:rgba8" % size)
                self.assertEqual(process.returncode, 0, process.stderr)
                expected = bytes(value for z in range(size[2]) for y in range(size[1])
                                 for x in range(size[0]) for value in (x, y, z, 255))
                self.assertTrue((self.work / "cube.bin").read_bytes() == expected)


if __name__ == "__main__":
    unittest.main()
