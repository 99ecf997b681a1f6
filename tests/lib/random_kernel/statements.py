"""Random statements: assignments, branches, loops, and exchanges through local memory.

Every loop ends, and a barrier stands only where all the threads of a group are sure to come.
"""
import itertools
import random
from dataclasses import dataclass, replace
from typing import Callable, Optional

from .expressions import Array, Expressions, Scope, Variable, tame
from .tree import UINT, Block, Node, Type

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


@dataclass(frozen=True)
class Place:
    """What is allowed where a statement goes."""
    scope: Scope
    depth: int  # how much deeper statements may nest
    in_loop: bool = False
    shared: Optional[Array] = None  # local memory to exchange through, if all threads come here
    early_return: Optional[tuple[str, Type]] = None  # its template, and the type of its value

    def divergent(self) -> "Place":
        return replace(self, depth=self.depth - 1, shared=None)


def host_store(variable: Variable) -> Optional[str]:
    """C's way to assign a vector: all its lanes are worked out before any is stored."""
    if variable.type.lanes == 1:
        return None
    store = "STORE_TAME" if variable.type.is_float else "STORE"
    return f"{store}({variable.name}, $0);"


def assignment(variable: Variable, value: Node) -> Node:
    return Node(f"{variable.name} = {tame(value, '$0')};", [value], None, host_store(variable))


def declaration(variable: Variable, value: Node) -> Node:
    kind, store = variable.type, host_store(variable)
    host = store and f"{kind.scalar} {variable.name}[{kind.lanes}]; {store}"
    return Node(f"{kind} {variable.name} = {tame(value, '$0')};", [value], None, host,
                variable.name)


class Statements:
    def __init__(self, rng: random.Random, features: set[str]) -> None:
        self.rng = rng
        self.features = features
        self.expressions = Expressions(rng, features)
        self.numbers = itertools.count()

    def name(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def value(self, kind: Type, place: Place) -> Node:
        return self.expressions.value(kind, place.scope, self.rng.choice([1, 2, 2, 3]))

    def condition(self, place: Place) -> Node:
        return self.expressions.condition(place.scope, self.rng.choice([0, 1, 1, 2]))

    def block(self, place: Place, count: Optional[int] = None) -> Block:
        return Block([self.statement(place) for _ in range(count or self.rng.randint(1, 3))])

    def statement(self, place: Place) -> Node:
        makers: list[Callable[[Place], Optional[Node]]] = [self.assignment] * 3 + [self.store] * 2
        makers += [self.exchange] * 2
        if "branches" in self.features:
            makers += [self.jump] * 2
        if place.depth > 0 and "branches" in self.features:
            makers += [self.branch] * 2
        if place.depth > 0 and "switch" in self.features:
            makers += [self.switch]
        if place.depth > 0 and "loops" in self.features:
            makers += [self.loop, self.loop, self.uniform_loop]
        while True:
            node = self.rng.choice(makers)(place)
            if node:
                return node

    def assignment(self, place: Place) -> Node:
        variable = self.rng.choice([each for each in place.scope.variables if each.writable])
        name, kind = variable.name, variable.type
        if kind.lanes > 1 and self.rng.random() < 0.3:
            lane, value = self.rng.randrange(kind.lanes), self.value(Type(kind.scalar), place)
            text = tame(value, "$0")
            return Node(f"{name}.s{lane} = {text};", [value], None, f"{name}[{lane}] = {text};")
        value = self.value(kind, place)
        if self.rng.random() < 0.6:  # keeps what went before from being dead code
            text = "($0 + $1)" if kind.is_float else kind.cast("$0 ^ $1")
            value = Node(text, [variable.read(), value], kind)
        return assignment(variable, value)

    def store(self, place: Place) -> Optional[Node]:
        arrays = [each for each in place.scope.arrays if each.writable]
        if not arrays:
            return None
        array = self.rng.choice(arrays)
        value = self.value(array.type, place)
        return Node(f"{array.element} = {tame(value, '$1')};", [self.value(UINT, place), value])

    def exchange(self, place: Place) -> Optional[Node]:
        if not place.shared:
            return None
        shared, value = place.shared, self.value(place.shared.type, place)
        # A prime that divides no group size sends each thread to an element of its own.
        step, start = self.rng.choice([1, 5, 7]), self.rng.randrange(9)
        own = f"(thread * {step}u + {start}u) % {shared.length}u"
        return Node(f"{{\n{shared.type} passed = {tame(value, '$0')};\n{BARRIER}\n"
                    f"{shared.name}[{own}] = passed;\n{BARRIER}\n}}", [value])

    def jump(self, place: Place) -> Optional[Node]:
        if place.in_loop and self.rng.random() < 0.8:
            jump = Node(self.rng.choice(["break;", "continue;"]))
        elif place.early_return and self.rng.random() < 0.4:
            template, kind = place.early_return
            jump = Node(template, [self.value(kind, place)])
        else:
            return None
        before = [self.assignment(place) for _ in range(self.rng.randrange(2))]
        return Node("if ($0) {\n$1\n}", [self.condition(place), Block([*before, jump])])

    def branch(self, place: Place) -> Node:
        template = self.rng.choice(["if ($0) {\n$1\n}", "if ($0) {\n$1\n} else {\n$2\n}"])
        arms = [self.block(place.divergent()) for _ in range(template.count("{"))]
        return Node(template, [self.condition(place), *arms])

    def switch(self, place: Place) -> Node:
        labels = [f"case {each}" for each in self.rng.sample(range(6), self.rng.randint(2, 4))]
        if self.rng.random() < 0.6:
            labels.insert(self.rng.randint(0, len(labels)), "default")
        cases = "".join(f"{label}: {{\n${index + 1}\n}}{self.rng.choice([' break;'] * 3 + [''])}\n"
                        for index, label in enumerate(labels))
        inside = replace(place.divergent(), depth=min(place.depth - 1, 1))
        arms = [self.block(inside, self.rng.randint(1, 2)) for _ in labels]
        return Node(f"switch ($0 % 6u) {{\n{cases}}}", [self.value(UINT, place), *arms])

    def loop(self, place: Place) -> Node:
        i = self.name("i")
        template = self.rng.choice([
            f"for (uint {i} = 0; {i} < $0 % 5u; {i}++) {{\n$1\n}}",
            f"for (uint {i} = $0 % 4u; {i} > 0; {i}--) {{\n$1\n}}",
            f"for (uint {i} = 0; {i} < {self.rng.randint(2, 4)}u; {i}++) {{\n$1\n}}",
            f"for (uint {i} = 0;; {i}++) {{\nif ({i} > $0 % 3u) break;\n$1\n}}",
            f"{{\nuint {i} = 0;\ndo {{\n$1\n}} while (++{i} < 4u && $0 % 4u != 0);\n}}",
            f"{{\nuint {i} = 0;\nwhile ({i}++ < 4u && $0 % 4u != 0) {{\n$1\n}}\n}}"])
        scope = place.scope.nested(Variable(i, UINT, writable=False))
        body = self.block(replace(place.divergent(), scope=scope, in_loop=True))
        return Node(template, [self.value(UINT, place), body])

    def uniform_loop(self, place: Place) -> Node:
        """A loop that every thread runs equally often, and that may therefore hold barriers."""
        i = self.name("i")
        scope = place.scope.nested(Variable(i, UINT, writable=False))
        body = self.block(replace(place, scope=scope, depth=place.depth - 1,
                                  in_loop=not place.shared))
        return Node(f"for (uint {i} = 0; {i} < rounds; {i}++) {{\n$0\n}}", [body])
