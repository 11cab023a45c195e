"""A parsed formula, and its spellings for the reader and for Excel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Number:
    value: Decimal


@dataclass(frozen=True)
class ColumnName:
    name: str


@dataclass(frozen=True)
class Call:
    """A function, or an operator under its sign. "neg", "%", "°" and "rad" take one argument."""

    name: str
    arguments: tuple[Node, ...] = ()


type Node = Number | ColumnName | Call

TRIGONOMETRY = ("sin", "cos", "tan")
INVERSE_TRIGONOMETRY = ("asin", "acos", "atan")
_BINDING = {"+": 1, "-": 1, "rad": 2, "*": 2, "/": 2, "neg": 3, "^": 4}
_IN_EXCEL = {
    "log10": "LOG10({})", "cbrt": "(SIGN({0})*ABS({0})^(1/3))", "root": "(SIGN({0})*ABS({0})^(1/({1})))",
    "mean": "AVERAGE({all})", "stdev": "STDEV.S({all})", "e": "EXP(1)", "rad": "DEGREES({})", "°": "({})",
    "%": "(({})/100)", "neg": "(-({}))",
    **{name: name.upper() + "(RADIANS({}))" for name in TRIGONOMETRY},
    **{name: "DEGREES(" + name.upper() + "({}))" for name in INVERSE_TRIGONOMETRY},
}  # fmt: skip


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from walk(argument)


def columns_in(node: Node) -> list[str]:
    return list(dict.fromkeys(each.name for each in walk(node) if isinstance(each, ColumnName)))


def calls_in(node: Node) -> set[str]:
    return {each.name for each in walk(node) if isinstance(each, Call)}


def _operand(node: Node, spell: Callable[[Node], str], least: int) -> str:
    binding = _BINDING.get(node.name, 9) if isinstance(node, Call) else 9
    return spell(node) if binding >= least else f"({spell(node)})"


def _operation(node: Call, spell: Callable[[Node], str], sign: str) -> str:
    # Powers bracket both sides: Excel and textbooks disagree on -2^2 and 2^3^2.
    binding, (left, right) = _BINDING[node.name], node.arguments
    return _operand(left, spell, binding + (node.name == "^")) + sign + _operand(right, spell, binding + 1)


def spelled(node: Node) -> str:
    """The formula as it was understood."""
    match node:
        case Number(value):
            return f"{value:f}" if abs(value.adjusted()) < 20 else str(value)
        case ColumnName(name):
            return name if name.isidentifier() else f"[{name}]"
        case Call("neg", (inner,)):
            return "−" + _operand(inner, spelled, 5)
        case Call("%" | "°" as sign, (inner,)):
            return _operand(inner, spelled, 5) + sign
        case Call("rad", (inner,)):
            return _operand(inner, spelled, 2) + " rad"
        case Call(name, (Number() as angle,)) if name in TRIGONOMETRY:
            return f"{name}({spelled(angle)}°)"
    if node.name in _BINDING:
        return _operation(node, spelled, {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ ", "^": "^"}[node.name])
    if not node.arguments:
        return "π" if node.name == "pi" else node.name
    return f"{node.name}({', '.join(map(spelled, node.arguments))})"


def in_excel(node: Node, cell_of: Callable[[str], str]) -> str:
    def spell(part: Node) -> str:
        if isinstance(part, Number):
            return str(part.value)
        if isinstance(part, ColumnName):
            return cell_of(part.name)
        if part.name in _BINDING and len(part.arguments) == 2:
            return _operation(part, spell, part.name)
        arguments = [spell(each) for each in part.arguments]
        if part.name.startswith("round") and len(arguments) == 1:
            arguments.append("0")
        return _IN_EXCEL.get(part.name, part.name.upper() + "({all})").format(*arguments, all=",".join(arguments))

    return spell(node)
