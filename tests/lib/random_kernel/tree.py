"""A kernel as a tree that prints as OpenCL and as C.

A node is a template in which $0, $1, ... stand for its children. C has no vectors, so there a
vector variable is an array, a vector expression is printed once for each lane with `#` as the
lane's number, and a statement gets all the lanes of its expression with commas between them.
"""
import re
from dataclasses import dataclass, field
from typing import Iterator, Optional

BITS = {"char": 8, "short": 16, "int": 32, "long": 64, "float": 32, "double": 64}
VECTOR_CAST = re.compile(r"convert_([a-z]+)\d+(?=\()|\(([a-z]+)\d+\)(?=\()")
TAME_CALL = re.compile(r"tame_([a-z]+)\d*")
CHILD = re.compile(r"\$(\d+)")


@dataclass(frozen=True)
class Type:
    scalar: str
    lanes: int = 1

    def __str__(self) -> str:
        return self.scalar if self.lanes == 1 else f"{self.scalar}{self.lanes}"

    @property
    def bits(self) -> int:
        return BITS[self.scalar.removeprefix("u")]

    @property
    def is_float(self) -> bool:
        return self.scalar in ("float", "double")

    @property
    def is_signed(self) -> bool:
        return not self.scalar.startswith("u")

    def cast(self, text: str) -> str:
        return f"({self})({text})" if self.lanes == 1 else f"convert_{self}({text})"

    def literal(self, value: float) -> str:
        if self.is_float:
            return f"({self})({float(value).hex()}{'f' if self.bits == 32 else ''})"
        digits = f"{int(value) % 2 ** self.bits:#x}{'ul' if self.bits == 64 else 'u'}"
        return f"({self})({digits})" if self.lanes == 1 else f"({self})(({self.scalar}){digits})"


UINT = Type("uint")
TRUTH = Type("int")


@dataclass(eq=False)
class Node:
    """An expression if it has a type, else a statement."""
    template: str
    children: list["Node"] = field(default_factory=list)
    type: Optional[Type] = None
    host_template: Optional[str] = None  # where C needs more than plain casts
    declares: Optional[str] = None

    def opencl(self) -> str:
        return CHILD.sub(lambda mark: self.children[int(mark[1])].opencl(), self.template)

    def host(self, lane: int = 0) -> str:
        template = VECTOR_CAST.sub(lambda cast: f"({cast[1] or cast[2]})",
                                   TAME_CALL.sub(r"tame_\1", self.host_template or self.template))
        return CHILD.sub(lambda mark: self.host_child(self.children[int(mark[1])], lane),
                         template.replace("#", str(lane)))

    def host_child(self, child: "Node", lane: int) -> str:
        if self.type is None and child.type is not None:
            return ", ".join(child.host(each) for each in range(child.type.lanes))
        return child.host(lane)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Block(Node):
    def __init__(self, statements: list[Node]) -> None:
        super().__init__("", statements)

    def opencl(self) -> str:
        return "\n".join(child.opencl() for child in self.children)

    def host(self, lane: int = 0) -> str:
        return "\n".join(child.host() for child in self.children)


class Swizzle(Node):
    def __init__(self, vector: Node, picks: list[int], result: Type) -> None:
        super().__init__(f"($0).s{''.join(f'{pick:x}' for pick in picks)}", [vector], result)
        self.picks = picks

    def host(self, lane: int = 0) -> str:
        return self.children[0].host(self.picks[lane % len(self.picks)])


class Vector(Node):
    def __init__(self, scalars: list[Node], result: Type) -> None:
        marks = ", ".join(f"${index}" for index in range(len(scalars)))
        super().__init__(f"({result})({marks})", scalars, result)

    def host(self, lane: int = 0) -> str:
        return self.children[lane].host()


def indented(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, text.split("\n")):
        depth -= line.startswith("}")
        lines.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
