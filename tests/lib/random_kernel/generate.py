"""A whole kernel from a seed.

Each kernel uses its own random choice of the features, as bugs hide better in a mix of everything.
Its arguments are `out`, where each thread leaves OUTPUT_WORDS words; `in`, which is random; and
`rounds`, a trip count that the compiler can't know.
"""
import random
import re
from dataclasses import dataclass
from typing import Iterable

from .expressions import Array, Function, Scope, Variable
from .statements import BARRIER, Place, Statements, assignment, declaration
from .tree import TAME_CALL, UINT, Block, Node, Swizzle, Type, Vector, indented

# How likely a kernel is to have each.
FEATURES = {"branches": 0.85, "loops": 0.75, "switch": 0.35, "functions": 0.3, "division": 0.4,
            "builtins": 0.4, "narrow": 0.4, "longs": 0.35, "floats": 0.55, "doubles": 0.2,
            "vectors": 0.35, "arrays": 0.45, "global": 0.35, "local": 0.35, "pressure": 0.05}
INPUT_WORDS = 1024
OUTPUT_WORDS = 32
OWN_WORDS = 8  # the last of a thread's output words, which it uses as an array
ROUNDS = 3
HELD_VECTORS = 68  # a group of 256 threads leaves each of them 62 registers


@dataclass
class Kernel:
    seed: int
    features: set[str]
    group_size: int
    groups: int
    functions: Block
    body: Block

    @property
    def threads(self) -> int:
        return self.group_size * self.groups

    def opencl(self) -> str:
        code = (f"{self.functions.opencl()}\n__kernel void fuzz(__global uint *out, "
                f"__global const uint *in, uint rounds) {{\n{self.body.opencl()}\n}}")
        lines = ["#pragma OPENCL FP_CONTRACT OFF"]
        if "double" in code:
            lines.append("#pragma OPENCL EXTENSION cl_khr_fp64 : enable")
        for name in sorted({call[0] for call in TAME_CALL.finditer(code)}):
            kind = name.removeprefix("tame_")
            lines.append(f"{kind} {name}({kind} x) {{\nreturn fabs(x) >= 0x1p-12f && "
                         f"fabs(x) <= 0x1p12f ? x : ({kind})(1.375f);\n}}")
        return indented("\n".join([*lines, code]))

    def host(self) -> str:
        """The C version, whose names no other seed's has."""
        code = (f"{self.functions.host()}\nvoid kernel{self.seed}(uint *out, const uint *in, "
                f"uint rounds) {{\n{self.body.host()}\n}}\n")
        return re.sub(r"\bhelper", f"seed{self.seed}_helper", code)


def digest(value: Node) -> Node:
    """A uint that depends on every bit of a value."""
    kind = value.type
    assert kind
    if kind.lanes > 1:
        lanes = [digest(Swizzle(value, [lane], Type(kind.scalar))) for lane in range(kind.lanes)]
        terms = " + ".join(f"${lane} * {2 * lane + 1}u" for lane in range(kind.lanes))
        return Node(f"({terms})", lanes, UINT)
    bits = {"float": "as_uint($0)", "double": "as_ulong($0)"}.get(kind.scalar, "$0")
    if kind.bits == 64:
        return Node(f"((uint){bits} + (uint)({bits} >> 32) * 31u)", [value], UINT)
    return Node(f"(uint){bits}", [value], UINT)


class Generator:
    def __init__(self, seed: int, without: Iterable[str]) -> None:
        self.rng = random.Random(seed)
        self.features = {name for name, share in FEATURES.items() if self.rng.random() < share}
        self.features -= set(without)
        # 96 threads leave half a wavefront empty.
        size, groups = (256, 1) if "pressure" in self.features else (96, 2)
        self.kernel = Kernel(seed, self.features, size, groups, Block([]), Block([]))
        self.statements = Statements(self.rng, self.features)
        self.expressions = self.statements.expressions
        self.scope = Scope()
        self.body = self.kernel.body.children
        self.results: list[Node] = []  # statements that write out all the state at the end

    def generate(self) -> Kernel:
        if "functions" in self.features:
            for _ in range(self.rng.randint(1, 2)):
                self.add_function()
        self.add_variables()
        self.add_arrays()
        place = Place(self.scope, depth=self.rng.choice([2, 2, 3]))
        if "pressure" in self.features:
            self.add_pressure(place)
        if "local" in self.features:
            shared = self.add_shared_array()
            self.body += self.statements.block(Place(self.scope, 2, shared=shared), 4).children
        leave = ("{\nresults[0] = $0;\nreturn;\n}", UINT)
        self.body += self.statements.block(Place(self.scope, place.depth, early_return=leave),
                                           self.rng.randint(3, 7)).children
        self.body += self.results
        return self.kernel

    def save(self, template: str, value: Node) -> None:
        """Leaves a value in the next output word, for which `word` stands in the template."""
        word = f"results[{1 + len(self.results) % (OUTPUT_WORDS - OWN_WORDS - 1)}]"
        self.results.append(Node(template.replace("word", word), [digest(value)]))

    def add_function(self) -> None:
        name, result = self.statements.name("helper"), self.expressions.scalar_type()
        parameters = [Variable(self.statements.name("p"), self.expressions.scalar_type())
                      for _ in range(self.rng.randint(2, 3))]
        place = Place(Scope(parameters), depth=2, early_return=("return $0;", result))
        listed = ", ".join(f"{each.type} {each.name}" for each in parameters)
        self.kernel.functions.children.append(Node(
            f"{result} {name}({listed}, uint rounds) {{\n$0\nreturn $1;\n}}",
            [self.statements.block(place), self.statements.value(result, place)], declares=name))
        self.scope.functions.append(Function(name, result, [each.type for each in parameters]))

    def input_word(self) -> Node:
        index = f"id * {self.rng.choice([1, 1, 3, 4])}u + {self.rng.randrange(INPUT_WORDS)}u"
        return Node(f"in[({index}) % {INPUT_WORDS}u]", [], UINT)

    def input_value(self, kind: Type) -> Node:
        words = [self.input_word(), self.input_word()]
        if kind.is_float:  # with all its digits in use
            scale = Type(kind.scalar).literal(0.1 / 2 ** 22)
            text = f"({kind.scalar})(int)$0 * {scale}"
        else:
            text = f"({kind.scalar})((ulong)$1 << 32 | $0)" if kind.bits == 64 else \
                f"({kind.scalar})$0"
        return Node(f"({text})", words[:text.count("$")], Type(kind.scalar))

    def add_variables(self) -> None:
        for name, call in (("id", "get_global_id(0)"), ("thread", "get_local_id(0)")):
            self.body.append(Node(f"uint {name} = {call};", declares=name))
            self.scope.variables.append(Variable(name, UINT, writable=False))
        self.body.append(Node(f"__global uint *results = out + id * {OUTPUT_WORDS}u;",
                              declares="results"))
        self.scope.variables.append(Variable("rounds", UINT, writable=False))
        self.scope.arrays.append(Array("in", UINT, INPUT_WORDS, writable=False))
        for _ in range(self.rng.randint(4, 10)):
            variable = Variable(self.statements.name("v"), self.expressions.any_type())
            lanes = [self.input_value(variable.type) for _ in range(variable.type.lanes)]
            value = Vector(lanes, variable.type) if len(lanes) > 1 else lanes[0]
            self.body.append(declaration(variable, value))
            self.scope.variables.append(variable)
            self.save("word ^= $0;", variable.read())

    def add_array(self, array: Array, declared: str) -> None:
        """Declares an array that only this thread uses, fills it, and saves it at the end."""
        kind, element = array.type, f"{array.name}[{array.start}i]"
        word = f"in[(id + i * 7u) % {INPUT_WORDS}u]"
        first = f"({kind})(({word} >> 20) + 1u)" if kind.is_float else f"({kind}){word}"
        loop = f"for (uint i = 0; i < {array.length}u; i++)"
        self.body.append(Node(f"{declared}\n{loop} {element} = {first};", declares=array.name))
        self.scope.arrays.append(array)
        self.save(f"{loop} word += $0 * (2u * i + 1u);", Node(element, [], kind))

    def add_arrays(self) -> None:
        for _ in range(self.rng.randint(1, 2) if "arrays" in self.features else 0):
            array = Array(self.statements.name("a"), self.expressions.scalar_type(),
                          self.rng.choice([2, 3, 4, 8, 13, 40, 150]))
            self.add_array(array, f"{array.type} {array.name}[{array.length}];")
        if "global" in self.features:
            kind = self.expressions.scalar_type()
            start = f"results + {OUTPUT_WORDS - OWN_WORDS}"
            self.add_array(Array("own", kind, OWN_WORDS * 32 // kind.bits),
                           f"__global {kind} *own = (__global {kind} *)({start});")
        if "local" in self.features and self.rng.random() < 0.5:
            kind = self.expressions.scalar_type()
            self.add_array(Array("rows", kind, 3, "thread * 3u + "),
                           f"__local {kind} rows[{3 * self.kernel.group_size}];")

    def add_shared_array(self) -> Array:
        kind, length = self.expressions.scalar_type(), self.kernel.group_size
        self.body.append(Node(f"__local {kind} shared[{length}];\n"
                              f"shared[thread] = ({kind})(id + 1u);\n{BARRIER}", declares="shared"))
        shared = Array("shared", kind, length, writable=False)
        self.scope.arrays.append(shared)
        self.save("word ^= $0;", Node(f"shared[{length - 1}u - thread]", [], kind))
        return shared

    def add_pressure(self, place: Place) -> None:
        """More values than there are registers, all of them live around a loop."""
        kind = Type("uint", 4)
        held = [Variable(self.statements.name("h"), kind) for _ in range(HELD_VECTORS)]
        for number, variable in enumerate(held):
            load = Node(f"vload4((id + {number}u) % {INPUT_WORDS // 4}u, in)", [], kind,
                        f"in[(id + {number}u) % {INPUT_WORDS // 4}u * 4u + #]")
            self.body.append(declaration(variable, load))
            self.save("word ^= $0;", variable.read())
        steps = [assignment(each, Node("($0 + $1)", [each.read(), self.rng.choice(held).read()],
                                       kind)) for each in held]
        steps.insert(len(steps) // 2, self.statements.statement(place.divergent()))
        self.body.append(Node("for (uint round = 0; round < rounds; round++) {\n$0\n}",
                              [Block(steps)]))


def generate(seed: int, without: Iterable[str] = ()) -> Kernel:
    return Generator(seed, without).generate()
