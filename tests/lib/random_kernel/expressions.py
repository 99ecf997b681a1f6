"""Random expressions whose value OpenCL defines to the last bit.

Every guard (a divisor that can't be 0, an index that stays in bounds) is part of its operation's
template, so any child may be replaced by another of its type.

Floats stay clear of denormals, infinities and NaN: variables and factors are "tame", which is
between 2^-12 and 2^12 in size, and sums of their products can't leave the normal range.
"""
import random
from dataclasses import dataclass, field, replace
from typing import Callable, Optional

from .tree import TRUTH, UINT, Node, Swizzle, Type, Vector

COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]

# OpenCL's form and host.h's, which works in 128 bits and is told the type's width or range.
INTEGER_BUILTINS = [
    ("min($0, $1)", "wide_min($0, $1)"),
    ("max($0, $1)", "wide_max($0, $1)"),
    ("abs($0)", "wide_abs($0)"),
    ("hadd($0, $1)", "((Wide)$0 + $1) >> 1"),
    ("add_sat($0, $1)", "wide_clamp((Wide)$0 + $1, {bits}, {signed})"),
    ("sub_sat($0, $1)", "wide_clamp((Wide)$0 - $1, {bits}, {signed})"),
    ("mul_hi($0, $1)", "(unsigned __int128)$0 * $1 >> {bits}"),
    ("rotate($0, $1)", "bits_rotated($0, $1, {bits})"),
    ("popcount($0)", "bits_set($0, {bits})"),
    ("clz($0)", "bits_leading_zeros($0, {bits})"),
]


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = True

    def read(self) -> Node:
        lane = "[#]" if self.type.lanes > 1 else ""
        return Node(self.name, [], self.type, self.name + lane)


@dataclass(frozen=True)
class Array:
    name: str
    type: Type
    length: int
    start: str = ""  # where this thread's own elements begin, with a plus sign after it
    writable: bool = True

    @property
    def element(self) -> str:
        return f"{self.name}[{self.start}$0 % {self.length}u]"


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: list[Type]


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)

    def nested(self, *variables: Variable) -> "Scope":
        return replace(self, variables=[*self.variables, *variables])


def tame(value: Node, mark: str) -> str:
    """The text that gives a child's value in the range that floats are kept in."""
    assert value.type
    if not value.type.is_float or not value.children:
        return mark
    return f"tame_{value.type}({mark})"


def tame_all(values: list[Node]) -> str:
    return ", ".join(tame(each, f"${index}") for index, each in enumerate(values))


class Expressions:
    def __init__(self, rng: random.Random, features: set[str]) -> None:
        self.rng = rng
        self.features = features
        self.scalars = ["int", "uint"]
        for feature, scalars in (("narrow", ["char", "uchar", "short", "ushort"]),
                                 ("longs", ["long", "ulong"]), ("floats", ["float", "float"]),
                                 ("doubles", ["double"])):
            if feature in features:
                self.scalars += scalars

    def scalar_type(self) -> Type:
        return Type(self.rng.choice(self.scalars))

    def any_type(self) -> Type:
        lanes = self.rng.choice([1, 1, 1, 1, 1, 2, 3, 4, 4, 8]) if "vectors" in self.features else 1
        return Type(self.rng.choice(self.scalars), lanes)

    def value(self, kind: Type, scope: Scope, depth: int) -> Node:
        if depth <= 0 or self.rng.random() < 0.1:
            return self.leaf(kind, scope)
        makers: list[Callable[[Type, Scope, int], Optional[Node]]] = [
            self.conversion, self.choice, self.lanes, self.element, self.call]
        if kind.is_float:
            makers += [self.float_arithmetic] * 4 + [self.float_builtin]
        else:
            makers += [self.arithmetic] * 3 + [self.bitwise, self.shift, self.division,
                                               self.integer_builtin]
        while True:
            node = self.rng.choice(makers)(kind, scope, depth - 1)
            if node:
                return node

    def values(self, count: int, kind: Type, scope: Scope, depth: int) -> list[Node]:
        return [self.value(kind, scope, depth) for _ in range(count)]

    def condition(self, scope: Scope, depth: int) -> Node:
        roll = self.rng.random()
        if depth > 0 and roll < 0.35:
            template = self.rng.choice(["($0 && $1)", "($0 || $1)", "(!$0 && $1)", "!($0 || $1)"])
            return Node(template, [self.condition(scope, depth - 1) for _ in range(2)], TRUTH)
        if roll < 0.55:
            test = f"(($0 & {self.rng.choice([1, 3, 6, 64])}u) {self.rng.choice(['==', '!='])} 0)"
            return Node(test, [self.value(UINT, scope, depth - 1)], TRUTH)
        operands = self.values(2, self.scalar_type(), scope, depth)
        return Node(f"($0 {self.rng.choice(COMPARISONS)} $1)", operands, TRUTH)

    def constant(self, kind: Type) -> Node:
        if kind.is_float:
            size = self.rng.choice([0.5, 1, 2, 4, self.rng.randrange(1, 2 ** 20) / 2 ** 12])
            return Node(kind.literal(self.rng.choice([size, -size])), [], kind)
        power = 1 << self.rng.randrange(kind.bits)
        value = self.rng.choice([self.rng.randrange(-2, 10), power, power - 1,
                                 self.rng.getrandbits(kind.bits)])
        return Node(kind.literal(value), [], kind)

    def leaf(self, kind: Type, scope: Scope) -> Node:
        if self.rng.random() < 0.15:
            return self.constant(kind)
        same = [each for each in scope.variables if each.type == kind]
        if same and self.rng.random() < 0.85:
            return self.rng.choice(same).read()
        if kind.lanes > 1:
            return Vector([self.leaf(Type(kind.scalar), scope) for _ in range(kind.lanes)], kind)
        return self.converted(self.one_lane(self.rng.choice(scope.variables).read()), kind)

    def one_lane(self, value: Node) -> Node:
        assert value.type
        if value.type.lanes == 1:
            return value
        return Swizzle(value, [self.rng.randrange(value.type.lanes)], Type(value.type.scalar))

    def converted(self, value: Node, kind: Type) -> Node:
        source = value.type
        assert source
        text = tame(value, "$0")
        if source.is_float and not kind.is_float:  # scaled to fill the integer's range
            text = f"{text} * {source.literal(2.0 ** (kind.bits - 14))}"
            text = text if kind.is_signed else f"fabs({text})"
        elif kind.is_float and not source.is_float and self.rng.random() < 0.7:
            text = f"{text} >> {max(source.bits - 12, 1)}"
        return Node(kind.cast(text), [value], kind)

    def conversion(self, kind: Type, scope: Scope, depth: int) -> Node:
        if kind == TRUTH and self.rng.random() < 0.3:
            return self.condition(scope, depth)
        source = Type(self.rng.choice(self.scalars), kind.lanes)
        return self.converted(self.value(source, scope, depth), kind)

    def choice(self, kind: Type, scope: Scope, depth: int) -> Node:
        if kind.lanes > 1 and self.rng.random() < 0.6:
            template = f"($0 {self.rng.choice(COMPARISONS)} $1 ? $2 : $3)"
            return Node(template, self.values(4, kind, scope, depth - 1), kind)
        operands = [self.condition(scope, depth - 1), *self.values(2, kind, scope, depth)]
        return Node(kind.cast("$0 ? $1 : $2"), operands, kind)

    def lanes(self, kind: Type, scope: Scope, depth: int) -> Optional[Node]:
        if "vectors" not in self.features:
            return None
        width = self.rng.choice([2, 3, 4])
        picks = [self.rng.randrange(width) for _ in range(kind.lanes)]
        return Swizzle(self.value(Type(kind.scalar, width), scope, depth), picks, kind)

    def element(self, kind: Type, scope: Scope, depth: int) -> Optional[Node]:
        if kind.lanes > 1 or not scope.arrays:
            return None
        array = self.rng.choice(scope.arrays)
        read = Node(array.element, [self.value(UINT, scope, depth)], array.type)
        return read if array.type == kind else self.converted(read, kind)

    def call(self, kind: Type, scope: Scope, depth: int) -> Optional[Node]:
        if kind.lanes > 1 or not scope.functions or self.rng.random() < 0.7:
            return None
        function = self.rng.choice(scope.functions)
        arguments = [self.value(each, scope, depth - 1) for each in function.parameters]
        call = Node(f"{function.name}({tame_all(arguments)}, rounds)", arguments, function.result)
        return self.converted(call, kind)

    def wrapping(self, kind: Type) -> Type:
        """The unsigned type in which arithmetic on this one can't overflow."""
        if kind.lanes == 1 and kind.bits < 32:
            return UINT
        return Type("u" + kind.scalar.removeprefix("u"), kind.lanes)

    def arithmetic(self, kind: Type, scope: Scope, depth: int) -> Node:
        operator = self.rng.choice("++--*")
        if kind.is_signed and self.rng.random() < 0.3:  # too small to overflow
            shift = kind.bits // 2 + 1 if operator == "*" else 2
            text = f"($0 >> {shift}) {operator} ($1 >> {shift})"
        else:
            unsigned = self.wrapping(kind)
            text = f"{unsigned.cast('$0')} {operator} {unsigned.cast('$1')}"
        return Node(kind.cast(text), self.values(2, kind, scope, depth), kind,
                    kind.cast(f"(ulong)$0 {operator} (ulong)$1") if ">>" not in text else None)

    def bitwise(self, kind: Type, scope: Scope, depth: int) -> Node:
        text = self.rng.choice(["$0 & $1", "$0 | $1", "$0 ^ $1", "$0 ^ $1", "$0 & ~$1", "~$0 ^ $1"])
        return Node(kind.cast(text), self.values(2, kind, scope, depth), kind)

    def shift(self, kind: Type, scope: Scope, depth: int) -> Node:
        unsigned = self.wrapping(kind)
        count = self.rng.choice([self.constant(kind), self.value(kind, scope, depth)])
        wrapped = f"($1 & {unsigned.bits - 1})"  # as OpenCL takes every count
        text, host = self.rng.choice([
            (f"{unsigned.cast('$0')} << {unsigned.cast('$1')}", f"(ulong)$0 << {wrapped}"),
            ("$0 >> $1", f"$0 >> {wrapped}")])
        return Node(kind.cast(text), [self.value(kind, scope, depth), count], kind, kind.cast(host))

    def division(self, kind: Type, scope: Scope, depth: int) -> Optional[Node]:
        if "division" not in self.features:
            return None
        # One bit is set and another is clear, so the divisor is neither 0 nor -1.
        set_bit, clear_bit = self.rng.sample(range(6), 2)
        kept = self.rng.choice([-1, (1 << self.rng.randrange(3, kind.bits)) - 1])
        mask = kind.literal(kept & ~(1 << clear_bit))
        divisor = f"(($1 & {mask}) | {kind.literal(1 << set_bit)})"
        operands = [self.value(kind, scope, depth),
                    self.rng.choice([self.constant(kind), *self.values(2, kind, scope, depth)])]
        return Node(kind.cast(f"$0 {self.rng.choice('/%')} {divisor}"), operands, kind)

    def integer_builtin(self, kind: Type, scope: Scope, depth: int) -> Optional[Node]:
        if "builtins" not in self.features:
            return None
        text, host = self.rng.choice(INTEGER_BUILTINS)
        host = host.format(bits=kind.bits, signed=int(kind.is_signed))
        return Node(kind.cast(text), self.values(text.count("$"), kind, scope, depth), kind,
                    kind.cast(host))

    def float_arithmetic(self, kind: Type, scope: Scope, depth: int) -> Node:
        text = self.rng.choice(["($0 + $1)", "($0 - $1)", "({0} * {1})", "({0} * {1} + $2)",
                                "($2 - {0} * {1})", "(-$0 + $1)", "(-{0} * {1})"])
        operands = self.values(3 if "$2" in text else 2, kind, scope, depth)
        return Node(text.format(tame(operands[0], "$0"), tame(operands[1], "$1")), operands, kind)

    def float_builtin(self, kind: Type, scope: Scope, depth: int) -> Optional[Node]:
        if "builtins" not in self.features:
            return None
        name, count = self.rng.choice([("fabs", 1), ("floor", 1), ("ceil", 1), ("trunc", 1),
                                       ("rint", 1), ("fmin", 2), ("fmax", 2), ("copysign", 2),
                                       ("fma", 3)])
        operands = self.values(count, kind, scope, depth)
        marks = tame_all(operands)
        return Node(f"{name}({marks})", operands, kind,
                    f"{name}{'f' if kind.bits == 32 else ''}({marks})")
