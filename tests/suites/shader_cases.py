"""Small shaders that compilers are known to get wrong, each against a value worked out by hand."""
import math
import struct
import unittest
from pathlib import Path

from shader_case import ShaderCase

CASES = Path(__file__).parent / "Inputs" / "shaders" / "cases"

# The options, the output to look at, the struct module's letter for its numbers, and their values.
EMULATED = {
    "static_local.hlsl": ("--arg result=zeros:8", "result", "f", [100, 106]),
    "constant_remainder.hlsl": ("--arg result=zeros:16", "result", "f", [-1.5, 1.5, 1.5, -1.5]),
    "constant_any.hlsl": ("--arg result=zeros:16", "result", "i", [1, 1, 2, 1]),
    "constant_comparison.hlsl": ("--arg result=zeros:24", "result", "i", [1, 0, 1, 1, 0, 1]),
    "constant_dot.hlsl": ("--arg result=zeros:8", "result", "i", [32, 17]),
    "constant_matrix.hlsl": ("--arg result=zeros:32", "result", "f", [3, 5, 7, 8, 3, 15, 21, 16]),
    "scalar_to_matrix.hlsl": ("--arg result=zeros:16", "result", "f", [1, 1, 1, 5]),
    "row_major_member.hlsl": (
        "--arg camera=float:range:16 --arg result=zeros:12",
        "result", "f", [1, 4, 11]),
    "texel_inout.hlsl": ("--arg result=image:2:r32f:3,4", "result", "f", [3, 8]),
    "signed_raw_min.hlsl": ("--arg depth=-6 --arg result=3,3", "result", "i", [-6, 3]),
    "index_twice.hlsl": (
        "--arg strip=image:4x1:r32f:10,11,12,13 --arg result=zeros:12",
        "result", "f", [10, 11, 2]),
    "cast_twice.hlsl": ("--arg result=zeros:12", "result", "f", [5, 5, 6]),
    "integer_length.hlsl": (
        "--arg across=3 --arg down=-4 --arg result=zeros:4",
        "result", "f", [5]),
    "large_literal.hlsl": (
        "--arg hash=0x40000000 --arg result=zeros:8",
        "result", "f", [3000000000.0, 0.25]),
    "shadowed_name.hlsl": ("--arg result=zeros:8", "result", "f", [23, 10]),
    "float3_stride.hlsl": (
        "--arg points=float:range:24 --arg result=zeros:8",
        "result", "I", [4, 24]),
    "unclamped_level.hlsl": (
        "--global 2,2 --arg ground=image:4x4:r32f:levels=2 --arg uv=plane:0,0:4,0:0,4",
        "output", "f", [1, 3]),
    "guarded_division.hlsl": (
        "--arg total=12 --arg count=0 --arg result=zeros:4",
        "result", "I", [77]),
    "argument_order.comp": ("--arg result=zeros:4", "result", "i", [12]),
    "large_ldexp.comp": (
        "--arg fraction=0.25 --arg exponent=128 --arg result=zeros:4",
        "result", "f", [8.507059173023462e+37]),
    "technique_argument.fx": (
        "--global 1,1 --arg colour=0.1,0.2,0.25,0.3",
        "output", "f", [0.3, 0.6, 0.75, 0.9]),
    "uniform_default.comp": ("--arg result=zeros:8", "result", "f", [2.5, -4]),
    "kernel_macros.compute": ("--arg result=zeros:4", "result", "i", [42]),
    "vk_offset.hlsl": ("--arg items=float:range:8 --arg result=zeros:4", "result", "f", [7]),
    "function_template.hlsl": ("--arg result=zeros:8", "result", "f", [9, 6.25]),
    "operator_overload.hlsl": ("--arg result=zeros:8", "result", "f", [-5, 10]),
    "select_matrix.hlsl": ("--arg first=1 --arg result=zeros:16", "result", "f", [1, 6, 7, 4]),
    "short_circuit.hlsl": ("-HV 2021 --arg enabled=0 --arg result=zeros:8", "result", "i", [0, 2]),
    "bit_fields.hlsl": (
        "--arg keys=int:0x12345678 --arg result=zeros:12",
        "result", "I", [8, 1383, 4660]),
    "nested_enum.hlsl": ("--arg result=zeros:8", "result", "i", [3, 1]),
    "using_declaration.hlsl": ("--arg result=zeros:4", "result", "f", [4.5]),
    "load_struct.hlsl": ("--arg scene=float:range:8 --arg result=zeros:8", "result", "f", [3, 4]),
    "vk_attribute_list.hlsl": ("--arg weights=5,7 --arg result=zeros:4", "result", "f", [14]),
    "dxc_flags.hlsl": (
        "-T cs_6_6 -E Pick -HV 2021 -Zpr --arg Scene=float:range:16 --arg result=zeros:8",
        "result", "f", [1, 4]),
    "integer_dot.comp": (
        "--arg a=0xC8020304 --arg b=0x05060708 --arg result=zeros:4",
        "result", "I", [1065]),
}


class Cases(ShaderCase):
    def results(self, name, *options):
        return self.report(CASES / name, "--gpu", "rx6800xt", *options)["results"]

    def test_values(self):
        for name, (options, output, letter, expected) in EMULATED.items():
            with self.subTest(name):
                self.expect(0, "emulate", CASES / name, "--global", "1", *options.split(),
                            "--save", f"{output}=saved.bin")
                saved = (self.folder / "saved.bin").read_bytes()
                values = struct.unpack_from(f"<{len(expected)}{letter}", saved)
                self.assertTrue(all(math.isclose(value, wanted, rel_tol=1e-6)
                                    for value, wanted in zip(values, expected)), values)

    def test_wave_size(self):
        result, = self.results("wave_size.hlsl", "--global", "4096")
        self.assertEqual(result["counters"]["Wavefronts"], 4096 // 64)

    def test_a_specialised_group(self):
        result, = self.results("specialised_group.comp", "--spec", "0=128")
        self.assertEqual(result["launch"]["local"], [128, 1, 1])

    def test_an_argument_is_evaluated_once(self):
        result, = self.results("load_counted_twice.hlsl")
        self.assertEqual(sorted(access["kind"] for access in result["accesses"]),
                         ["atomic", "read", "write"])

    def test_a_heap_as_an_argument(self):
        result, = self.results("heap_argument.hlsl")
        self.assertEqual((result["fetch"], result["write"]), (1, 1))

    def test_16_bits_are_read_as_such(self):
        result, = self.results("half_bits.hlsl")
        self.assertEqual([(access["bytes"], access["stride"]) for access in result["accesses"]
                          if access["kind"] == "read"], [(2, 2)])

    def test_both_stages_in_one_file(self):
        for name in ("two_stages.slang", "two_stages.glsl"):
            results = self.results(name)
            self.assertEqual([(result["kernel"], result["stage"]) for result in results],
                             [("vertex", "vertex"), ("fragment", "pixel")])
            self.assertEqual(results[1]["fetch"], 1)

    def test_their_spirv_is_valid(self):
        for path in sorted(CASES.iterdir()):
            if path.suffix in (".hlsl", ".fx", ".compute"):
                with self.subTest(path.name):
                    self.validate(path)


if __name__ == "__main__":
    unittest.main()
