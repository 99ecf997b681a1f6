"""Cuts a failing kernel down, keeping each change after which it still fails in the same way."""
import re
import subprocess
import time
from typing import Callable, Iterator

from .oracle import Failure, compare, host_outputs
from .tree import Block, Node


def symptom(failure: Failure) -> str:
    """What tells one bug from another, without the numbers that shrinking changes."""
    return re.sub(r"\d+", "", failure.problem)[:80] if failure.refused else "wrong values"


def simpler_nodes(node: Node) -> Iterator[Node]:
    """What could stand in a node's place."""
    if node.type is None:
        if not node.declares and not isinstance(node, Block):
            yield from (Node("{\n$0\n}", [child]) for child in node.children
                        if isinstance(child, Block) and node.template != "{\n$0\n}")
    elif node.children:
        yield Node(node.type.literal(1), [], node.type)
        yield from (child for child in node.children if child.type == node.type)


class Shrinker:
    def __init__(self, failure: Failure, seconds: float) -> None:
        self.failure = failure
        self.kernel = failure.kernel
        self.deadline = time.monotonic() + seconds

    def still_fails(self) -> bool:
        try:
            expected = host_outputs([self.kernel])[0]
        except subprocess.CalledProcessError:  # a `break` has lost its loop, say
            return False
        failure = compare(self.kernel, self.failure.gpu, expected)
        if not failure or symptom(failure) != symptom(self.failure):
            return False
        self.failure = failure
        return True

    def attempt(self, parent: Node, start: int, end: int, replacement: list[Node]) -> bool:
        """Replaces some of a node's children, and puts them back unless the kernel still fails."""
        if time.monotonic() > self.deadline:
            return False
        before = list(parent.children)
        parent.children[start:end] = replacement
        code = self.kernel.opencl()
        missed = any(each.declares and re.search(rf"\b{each.declares}\b", code)
                     for each in before[start:end])
        if not missed and self.still_fails():
            return True
        parent.children[:] = before
        return False

    def drop_statements(self, node: Node) -> None:
        """Halves first, then ever smaller runs, from the end."""
        run = len(node.children) if isinstance(node, Block) else 0
        while run > 0:
            for end in range(len(node.children), 0, -run):
                self.attempt(node, max(end - run, 0), end, [])
            run //= 2

    def simplify_children(self, node: Node) -> None:
        for index in range(len(node.children)):
            while any(self.attempt(node, index, index + 1, [simpler])
                      for simpler in simpler_nodes(node.children[index])):
                pass

    def visit(self, node: Node, step: Callable[[Node], None]) -> None:
        step(node)
        for child in node.children:
            self.visit(child, step)


def shrink(failure: Failure, seconds: float) -> Failure:
    """Changes the failure's kernel in place, for at most about this long."""
    shrinker, kernel = Shrinker(failure, seconds), failure.kernel
    before = ""
    while kernel.opencl() != before:
        before = kernel.opencl()
        for step in (shrinker.drop_statements, shrinker.simplify_children):
            shrinker.visit(kernel.body, step)
            shrinker.visit(kernel.functions, step)
    return shrinker.failure
