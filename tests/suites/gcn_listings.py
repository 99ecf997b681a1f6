"""Assembly, disassembly, code objects and bundles as input. Clang and LLVM's tools make them."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness

TOOLS = Path(os.environ.get("LLVM_TOOLS", "/usr/lib/llvm-19/bin"))
SEEDS = harness.ROOT / "tests" / "fuzz" / "machine_code"
STATIC = ("kernel", "alu", "salu", "gprs", "sgprs", "lds_bytes", "scratch_bytes")
OPENCL = """
kernel void copy(global float *y, global const float *x) {
    *y = x[__builtin_amdgcn_workitem_id_x()];
}
__attribute__((reqd_work_group_size(16, 4, 1))) kernel void sum(global float *y, int n) {
    local float shared[640];
    int id = __builtin_amdgcn_workitem_id_x();
    for (int i = 0; i < n; i++)
        shared[id] += y[id + 64 * i];
    __builtin_amdgcn_s_barrier();
    y[id] = shared[n];
}
"""
HIP = """
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((device, noinline)) float helper(float x) { return x * x; }
template <class T, int N> __attribute__((global)) void scale(T *p) { *p = helper(*p) * N; }
template __attribute__((global)) void scale<float, 4>(float *);
"""


class Listings(unittest.TestCase):

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def tool(self, name, *arguments, text=None):
        return subprocess.run([TOOLS / name, *arguments], input=text, cwd=self.folder, check=True,
                              capture_output=True, text=True).stdout

    def opencl(self, chip, output, *options):
        self.tool("clang", "-xcl", "-", "-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}",
                  "-nogpulib", "-O2", "-S" if output.endswith(".s") else "-c", "-o", output,
                  *options, text=OPENCL)
        return self.folder / output

    def hip(self, output, *options):
        self.tool("clang", self.write("k.hip", HIP), "--offload-arch=gfx90a,gfx1100", "-nogpulib",
                  "-nogpuinc", "-O2", "-c", "-o", output, *options)
        return self.folder / output

    def write(self, name, contents):
        (self.folder /
         name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def results(self, *arguments):
        return harness.report(*arguments, cwd=self.folder)["results"]

    def figures(self, *arguments, fields=STATIC):
        return [[row[field] for field in fields] for row in self.results(*arguments)]

    def refused(self, name, message, *options):
        process = harness.run(name, *options, cwd=self.folder)
        self.assertEqual(process.returncode, 2, process.stderr)
        self.assertRegex(process.stderr, f"^{name}(:[0-9]+)?: error: .*{message}")


class Reading(Listings):

    def test_assembly_has_the_figures_that_llvm_states(self):
        for chip, card in ("gfx600", "hd7970"), ("gfx90a", "mi250x"), ("gfx1201", "rx9070xt"):
            text = self.opencl(chip, "k.s").read_text()
            stated = zip(re.findall(r"\.vgpr_count: +(\d+)", text),
                         re.findall(r"\.sgpr_count: +(\d+)", text), (0, 2560),
                         (part.count("\n\tv_") for part in text.split("s_endpgm")))
            self.assertEqual(
                self.figures("k.s", fields=("gpu", "gprs", "sgprs", "lds_bytes", "alu")),
                [[card, *map(int, row)] for row in stated])

    def test_a_code_object_is_as_its_assembly(self):
        fields = (*STATIC, "gpu", "seconds", "occupancy")
        for chip, *options in ["gfx803"], ["gfx942"], ["gfx1030", "-mwavefrontsize64"], ["gfx1100"]:
            self.opencl(chip, "k.s", *options)
            self.opencl(chip, "k.o", *options)
            self.tool("ld.lld", "-shared", "-s", "k.o", "-o", "k.hsaco")
            self.assertCountEqual(self.figures("k.hsaco", fields=fields),
                                  self.figures("k.s", fields=fields))

    def test_the_file_gives_the_group_and_the_wavefront(self):
        self.opencl("gfx1030", "k.co", "-mwavefrontsize64")
        row, = self.results("k.co", "-k", "sum", "--global", "64,64")
        self.assertEqual((row["launch"]["local"][:2], row["counters"]["Wavefronts"]), ([16, 4], 64))

    def test_the_largest_group_holds(self):
        text = self.opencl("gfx900", "k.s").read_text()
        self.write("k.s", text.replace("workgroup_size: 256", "workgroup_size: 128"))
        self.assertEqual(self.results("k.s", "-k", "copy")[0]["launch"]["local"], [128, 1, 1])

    def test_a_disassembly_is_as_its_code_object(self):
        self.opencl("gfx1100", "k.o")
        self.write("k.txt", self.tool("llvm-objdump", "-d", "k.o"))
        fields = ("kernel", "gpu", "alu", "salu", "gprs")
        self.assertEqual(self.figures("k.txt", fields=fields), self.figures("k.o", fields=fields))
        self.assertRegex(
            harness.run("k.txt", cwd=self.folder).stderr, "doesn't say how much LDS 'sum' takes")
        self.refused("k.txt", "name it with --gpu", "--gpu", "vega64")

    def test_the_syntax_of_amds_disassembler(self):
        row, = self.results(SEEDS / "rga.isa", "--trips", "10=100")
        self.assertEqual((row["gpu"], row["gprs"], row["sgprs"], row["counters"]["VALUInsts"]),
                         ("rx7900xtx", 4, 22, 101))

    def test_bundles_give_a_card_for_each_chip(self):
        for name, *options in (["plain.co", "--cuda-device-only"], ["host.o"],
                               ["small.co", "--cuda-device-only", "--offload-compress"]):
            self.hip(name, *options)
            self.assertCountEqual(self.figures(name, fields=("kernel", "gpu")),
                                  [["scale<float, 4>", "mi250x"], ["scale<float, 4>", "rx7900xtx"]])
        process = harness.run("plain.co", "--gpu", "780m,vega64", cwd=self.folder)
        self.assertRegex(process.stdout, r"(?s)780M +RDNA +\d+ instr.*doesn't run on gfx900")
        self.assertIn("calls here is not counted", process.stderr)

    def test_our_own_listings_read_back(self):
        sources = (harness.SAMPLES / "hsv.cl", harness.SAMPLES / "saxpy.cl", "--gpu",
                   "hd7870,rx7900xtx")
        harness.run(*sources, "--format", "isa", "-o", "own.isa", cwd=self.folder)
        fields = (*STATIC, "gpu")
        self.assertCountEqual(self.figures("own.isa", fields=fields),
                              self.figures(*sources, fields=fields))

    def test_macros_are_expanded(self):
        self.assertEqual(self.figures(SEEDS / "macros.s", fields=("kernel", "gpu", "alu", "gprs")),
                         [["squares", "rx6800xt", 6, 8]])

    def test_a_descriptor_may_come_first_and_a_label_have_any_name(self):
        descriptor = (".amdhsa_kernel roots\n.amdhsa_group_segment_fixed_size 512\n"
                      ".end_amdhsa_kernel\n")
        text = (SEEDS / "loop.s").read_text().replace("next", "end").replace("done", "shader")
        self.write("k.s", descriptor + text.replace("v1, 0", "v1, 0 // 0: 7E020280"))
        self.assertEqual(self.figures("k.s", fields=("alu", "salu", "lds_bytes")), [[4, 3, 512]])

    def test_halves_of_registers_count_as_whole_ones(self):
        self.write("gfx1151.s", "v_mov_b16_e32 v0.h, v1.l\n"
                   "v_mul_f16_e64 v200.l, v0.h, v3.l op_sel:[1,0,0]\n")
        self.assertEqual(self.figures("gfx1151.s", fields=("gpu", "alu", "gprs")),
                         [["8060s", 2, 201]])

    def test_diff_and_annotate(self):
        text = (SEEDS / "loop.s").read_text()
        self.write("a.s", text)
        self.write("b.s",
                   text.replace("    s_endpgm", "    v_sqrt_f32 v0, v0\n" * 99 + "    s_endpgm"))
        self.assertRegex(
            harness.run("diff", "a.s", "b.s", cwd=self.folder).stdout, r"\b4\b.*\b103\b")
        self.assertRegex(
            harness.run("a.s", "--annotate", cwd=self.folder).stdout, r"» .* 11 .*v_sqrt_f32")


class Counting(Listings):

    def runs(self, *options):
        return self.results(SEEDS / "loop.s", *options)[0]["counters"]["VALUInsts"]

    def test_a_loop_goes_by_its_label_its_first_instruction_or_its_branch(self):
        self.assertEqual(self.runs(), 1 + 3 * 16)
        for line in 7, 8, 15:
            self.assertEqual(self.runs("--trips", f"{line}=100"), 1 + 3 * 100)

    def test_a_branch_is_taken_by_a_share_of_the_wavefronts(self):
        self.assertEqual(self.runs("--trips", "7=100", "--taken", "9=0.75"), 1 + 100 + 2 * 25)
        self.assertEqual(self.runs("--taken", "6=1"), 1)
        self.assertIn("no branch at line 4", harness.run(SEEDS / "loop.s", "--taken", "4=1").stderr)


class Refusing(Listings):

    def test_files_that_are_cut_short(self):
        whole = self.opencl("gfx900", "k.o").read_bytes()
        for size in 20, 100, len(whole) - 9:
            self.refused(self.write("cut.hsaco", whole[:size]), "cut short")
        for options in [], ["--offload-compress"]:
            bundle = self.hip("k.co", "--cuda-device-only", *options).read_bytes()
            self.refused(self.write("cut.co", bundle[:len(bundle) // 2]), "cut short")
        text = self.opencl("gfx900", "k.s").read_text()
        self.refused(self.write("cut.s", text[:text.index("s_endpgm")]), "cut short")

    def test_no_output_replaces_assembly(self):
        text = (SEEDS / "loop.s").read_text()
        process = harness.run("-o", self.write("a.s", text), self.write("b.s", text),
                              cwd=self.folder)
        self.assertEqual((process.returncode, (self.folder / "a.s").read_text()), (2, text))

    def test_other_vendors_code(self):
        for target, step, name, message in (("x86_64", "-c", "x86.o", "another processor"),
                                            ("x86_64", "-S", "x86.s", "none of GCN"),
                                            ("nvptx64", "-S", "k.ptx", "this is PTX")):
            self.tool("clang", "-xc", "-", "-target", target,
                      "-march=sm_70" if "ptx" in name else "-O1", step, "-o", name,
                      text="void f(void) {}")
            self.refused(name, message)
        cubin = bytearray((self.folder / "x86.o").read_bytes())
        cubin[18] = 190  # EM_CUDA
        self.refused(self.write("k.cubin", bytes(cubin)), "NVIDIA")

    def test_what_cannot_be_decoded(self):
        self.opencl("gfx600", "old.co")
        self.refused("old.co", "give the assembly")
        text = (SEEDS / "loop.s").read_text()
        for old, new, message in (("v_sqrt_f32", "v_root_f32",
                                   "invalid instruction"), ("gfx900", "gfx1250", "doesn't know"),
                                  ("s_cbranch_vccz next", "s_cbranch_vccz 2", "needs a label"),
                                  ("v_sqrt_f32 v1, v1", "#if 0", "preprocessor"),
                                  ("v1, v1\n", 'v1, "v1\n', "not closed"),
                                  ("again:", "", "no label 'again'"), ("v_sqrt_f32 v1, v1",
                                                                       ".long 0", "raw data"),
                                  ("v_sqrt_f32 v1, v1", '.include "k.s"', "can't include"),
                                  ("again:", 'again: .INCBIN "k.s"', "unknown directive")):
            self.refused(self.write("k.s", text.replace(old, new)), message)


if __name__ == "__main__":
    unittest.main()
