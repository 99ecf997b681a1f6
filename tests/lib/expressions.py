"""Seeded expressions for `kanalyze pack -e`, with every kind of operation. Each has a value."""
import random

FORMS = ["({} + {})", "({} - {})", "({} * {})", "({} * {} + {})"] * 4 + [
    "({} / (1 + abs({})))", "sqrt(abs({}))", "rsqrt(2 + abs({}))", "sin({})", "cos({})",
    "exp2(min({}, 3))", "log(1 + abs({}))", "pow(1 + saturate({}), clamp({}, -2, 2))",
    "max({}, {})", "floor({})", "fract(0.37 * saturate({}))", "mix({}, {}, {})", "step({}, {})",
    "(-{})", "({} < {} ? {} : {})", "({} >= {} && {})", "fma({}, {}, {})"]


def seeded(seed: int, operations: int) -> str:
    chance = random.Random(seed)
    leaves = list("abcdefghijklmn"[:chance.randint(3, 14)]) * 2 + ["2", "0.5", "3.5", "7", "1.25"]

    def tree(size: int) -> str:
        if size <= 0:
            return chance.choice(leaves)
        form = chance.choice(FORMS)
        count = form.count("{}")
        cuts = sorted([0, size - 1, *(chance.randrange(size) for _ in range(count - 1))])
        return form.format(*(tree(end - start) for start, end in zip(cuts, cuts[1:])))

    shared = f"s = {tree(operations // 4)}; "
    leaves += ["s"] * 4
    results = chance.randint(1, 4)
    return shared + ", ".join(tree((operations - operations // 4) // results)
                              for _ in range(results))
