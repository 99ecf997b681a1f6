"""Reads piglit's OpenCL program tests, and judges a kernel's output against what they expect."""
import math
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path

CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I",
         "long": "q", "ulong": "Q", "half": "e", "float": "f", "double": "d"}
# The bits after the point, and the exponent of the smallest normal number.
FLOAT_SHAPES = {"half": (10, -14), "float": (23, -126), "double": (52, -1022)}
UNWRITTEN_BYTE = b"\xa5"


@dataclass
class Argument:
    index: int
    kind: str  # value, buffer, local, image or sampler
    scalar: str = "uchar"
    components: int = 1
    length: int = 1
    values: list[float] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    tolerance: float = 0
    in_ulps: bool = False

    @property
    def stride(self) -> int:
        return 4 if self.components == 3 and self.kind != "value" else self.components

    @property
    def size(self) -> int:
        return struct.calcsize(CODES[self.scalar]) * self.stride * self.length

    def to_bytes(self) -> bytes:
        padded: list[float] = []
        for start in range(0, len(self.values), self.components):
            padded += self.values[start:start + self.components]
            padded += [0] * (self.stride - self.components)
        return struct.pack(f"<{len(padded)}{CODES[self.scalar]}", *padded)

    def from_bytes(self, data: bytes) -> list[float]:
        count = self.stride * self.length
        numbers = struct.unpack_from(f"<{count}{CODES[self.scalar]}", data)
        return [each for i, each in enumerate(numbers) if i % self.stride < self.components]

    def accepts(self, got: float, expected: float) -> bool:
        """A tolerance in ulps counts in units of the expected value's last place."""
        if not (math.isfinite(got) and math.isfinite(expected)):
            return got == expected or (math.isnan(got) and math.isnan(expected))
        tolerance = self.tolerance
        if self.in_ulps and self.scalar in FLOAT_SHAPES:
            fraction_bits, least_exponent = FLOAT_SHAPES[self.scalar]
            exponent = math.frexp(expected)[1] - 1 if expected else least_exponent
            tolerance *= math.ldexp(1, max(exponent, least_exponent) - fraction_bits)
        return abs(got - expected) <= tolerance


@dataclass
class Case:
    settings: dict[str, str]  # the file's, and the case's own over them
    inputs: list[Argument] = field(default_factory=list)
    outputs: list[Argument] = field(default_factory=list)

    def sizes(self, key: str) -> list[int]:
        dimensions = int(self.settings.get("dimensions", "1"))
        return [int(word) for word in self.settings.get(key, "").split()[:dimensions]]


@dataclass
class TestFile:
    source: Path
    settings: dict[str, str]
    cases: list[Case]


def parse_number(word: str, scalar: str) -> float:
    """The value that the type holds once the number is stored in it."""
    code = CODES[scalar]
    is_hexadecimal = "0x" in word.lower()
    if scalar in FLOAT_SHAPES:
        value = float.fromhex(word) if is_hexadecimal else float(word)
        try:
            return float(struct.unpack(f"<{code}", struct.pack(f"<{code}", value))[0])
        except OverflowError:
            return math.copysign(math.inf, value)
    size = struct.calcsize(code)
    bits = int(word, 16 if is_hexadecimal else 10) % (1 << 8 * size)
    return int.from_bytes(bits.to_bytes(size, "little"), "little", signed=code.islower())


def parse_argument(text: str, is_output: bool) -> Argument:
    words = text.split()
    index = int(words.pop(0))
    kind = words.pop(0) if words[0] in ("buffer", "image", "sampler") else "value"
    if kind == "sampler":
        return Argument(index, kind, settings=dict(zip(words[::2], words[1::2])))
    spelt = re.fullmatch(r"([a-z]+)(\d*)(?:\[(\d+)\])?", words.pop(0))
    if not spelt:
        raise ValueError(f"no type in: {text}")
    argument = Argument(index, kind, spelt[1], int(spelt[2] or 1), int(spelt[3] or 1))
    if "tolerance" in words:
        at = words.index("tolerance")
        argument.tolerance = float(words[at + 1])
        argument.in_ulps = "ulp" in words[at:]
        words = words[:at]
    if kind == "image":
        at = next(i for i, word in enumerate(words) if word.startswith("image_"))
        words, argument.settings = words[:at], dict(zip(words[at::2], words[at + 1::2]))
        argument.length = len(words) // argument.components
    if words == ["NULL"] and not is_output:
        argument.kind = "local"  # or a null pointer, as the kernel has it
        return argument
    values = [parse_number(word, argument.scalar) for word in words if word != "repeat"]
    count = argument.length * argument.components
    argument.values = [values[i % len(values)] for i in range(count)]
    return argument


def read_test_file(path: Path) -> TestFile:
    text = path.read_text(errors="replace")
    if path.suffix == ".cl":
        text = text[text.index("/*!") + 3:text.index("!*/")]
    text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text))
    settings: dict[str, str] = {}
    cases: list[Case] = []
    for line in map(str.strip, text.splitlines()):
        key, _, value = (part.strip() for part in line.partition(":"))
        if line == "[test]":
            cases.append(Case(dict(settings)))
        elif key == "arg_in":
            cases[-1].inputs.append(parse_argument(value, False))
        elif key == "arg_out":
            cases[-1].outputs.append(parse_argument(value, True))
        elif value:
            (cases[-1].settings if cases else settings)[key] = value
    return TestFile(path.parent / settings.get("program_source_file", path.name), settings, cases)
