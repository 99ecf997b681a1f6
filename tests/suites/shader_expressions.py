"""Random expressions must have the same value in HLSL, constant or not, as in the host's C.

Both languages read the very same text, so precedence and the implicit conversions are under test
too. The text keeps clear of what C leaves undefined, and its floats are small enough to be exact.
"""
import random
import subprocess
import unittest

from shader_case import ShaderCase

SEED, EXPRESSIONS, DEPTH = 17, 120, 4
TYPES = {"i": "int", "u": "uint", "l": "int64_t", "m": "uint64_t", "f": "float", "b": "bool"}
VARIABLES = [f"{letter}{index}" for letter in TYPES for index in range(3)]

C_PROGRAM = """#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
typedef unsigned uint;
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
int main(void) {{
    {declarations}
    uint64_t values[] = {{{values}}};
    for (int i = 0; i < {count}; i++) printf("%u %u ", (uint)values[i], (uint)(values[i] >> 32));
}}"""

SHADER = """StructuredBuffer<uint> given;
RWStructuredBuffer<uint2> results;
void put(int index, uint64_t value) {{ results[index] = uint2(value, value >> 32); }}
[numthreads(1, 1, 1)] void main() {{
    {declarations}
    {statements}
}}"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def variable(self, letters):
        return self.random.choice(letters) + str(self.random.randrange(3))

    def real(self, depth):
        """A multiple of 1/16 that is below 2^16 in size."""
        if depth <= 0:
            return self.random.choice([self.variable("f"), f"({self.variable('il')} & 63) * 0.25f"])
        a, b = self.real(depth - 1), self.real(depth - 1)
        return self.random.choice([
            f"({a} + {b})", f"({a} - {self.variable('b')})", f"-({a})", f"min({a}, {b})",
            f"{self.real(0)} * {self.variable('f')}",
            f"(({self.integer(depth - 1)}) ? {a} : {b})"])

    def integer(self, depth):
        if depth <= 0:
            return self.variable("iiuulmb")
        choose, a = self.random.choice, self.integer(depth - 1)
        kind = self.random.randrange(12)
        if kind < 4:  # without brackets, so that the parser's precedence decides
            operator = choose("+ - * & | ^ < <= > >= == != && ||".split())
            return f"{a} {operator} {self.integer(depth - 1)}"
        if kind == 4:
            return f"(({a}) {choose(['<<', '>>'])} (({self.integer(depth - 1)}) & 31))"
        if kind == 5:
            return f"(({a}) {choose('/%')} ((({self.integer(depth - 1)}) & 1023) + 1))"
        if kind == 6:
            return f"{choose('-~!')}({a})"
        if kind == 7:
            return f"({TYPES[choose('iulmb')]})({a})"
        if kind == 8:
            return f"(({a}) ? {self.integer(depth - 1)} : {self.integer(depth - 1)})"
        if kind == 9:
            return f"{choose(['min', 'max'])}(({a}), ({self.integer(depth - 1)}))"
        if kind == 10:
            return choose([f"(int)({self.real(2)})", f"({self.real(1)} < {self.real(1)})"])
        literal = choose([str(self.random.randrange(100)), f"{self.random.getrandbits(32):#x}u"])
        return f"(({a}) {choose('+-*&^')} {literal})"

    def value(self, name):
        """As text of the variable's own type."""
        if name[0] == "f":
            return f"{self.random.randrange(-64, 64) / 4}f"
        bits = self.random.choice([0, 1, 2**31, 2**64 - 1, self.random.getrandbits(64),
                                   self.random.getrandbits(64), self.random.getrandbits(5)])
        return f"({TYPES[name[0]]}){bits:#x}ull"


class Expressions(ShaderCase):
    def in_c(self, declarations, expressions):
        self.write("oracle.c", C_PROGRAM.format(declarations=declarations, count=len(expressions),
                                                values=",\n".join(expressions)))
        subprocess.run(["cc", "-w", "-fwrapv", "oracle.c"], cwd=self.folder, check=True)
        return [int(word) for word in subprocess.check_output([self.folder / "a.out"]).split()]

    def test_against_c(self):
        generator = Generator(SEED)
        values = {name: generator.value(name) for name in VARIABLES}
        expressions = [generator.integer(1 + i % DEPTH) for i in range(EXPRESSIONS)]
        constants = "".join(f"const {TYPES[name[0]]} {name} = {value};\n"
                            for name, value in values.items())
        # given[0] is 0, which the compiler can't know.
        unknowns = "".join(f"{TYPES[name[0]]} {name} = {value} + ({TYPES[name[0]]})given[0];\n"
                           for name, value in values.items())
        expected = self.in_c(constants, expressions)
        statements = "\n".join(f"put({i}, {text});" for i, text in enumerate(expressions))
        for name, declarations in (("constant", constants), ("unknown", unknowns)):
            with self.subTest(name):
                shader = self.write("t.hlsl", SHADER.format(declarations=declarations,
                                                            statements=statements))
                given = {"given": "0"} if name == "unknown" else {}
                self.check(shader, "1", {"results": f"zeros:{4 * len(expected)}", **given},
                           {"results": expected})


if __name__ == "__main__":
    unittest.main()
