"""Text to tree, by recursive descent."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from calc_tools.analyses.formula.functions import ALIASES, ARGUMENT_COUNTS
from calc_tools.analyses.formula.tree import TRIGONOMETRY, Call, ColumnName, Node, Number, calls_in, columns_in, walk
from calc_tools.model.conventions import SavedFormula
from calc_tools.model.message import msg
from calc_tools.model.numbers import read_number
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.table import Table

MOST_CHARACTERS = 2000
MOST_NODES = 400  # with saved formulas written out; this also bounds the depth of every walk over the tree
MOST_NESTING = 40

# NFKC would turn 10² into 102, so only full-width letters and the signs of arithmetic are narrowed.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("×✕÷−–▲、　º’”'\"", "**/---, °′″′″")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_PLAIN_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_GROUPED_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?"
_NAME = r"[^\W\d](?:(?![⁰¹²³⁴-⁹])[\w.])*"
_TOO_LONG = msg("The formula is too long or too deeply nested. Split it into steps.")


def parse(expression: str, table: Table, formulas: Sequence[SavedFormula] = ()) -> Node:
    return _Parser(expression, table, {each.name.casefold(): each for each in formulas}, {}, 0).whole()


def constants_in(expression: str, table: Table, formulas: Sequence[SavedFormula] = ()) -> list[Decimal]:
    """The numbers that are written in the formula itself."""
    parser = _Parser(expression, table, {each.name.casefold(): each for each in formulas}, {}, 0)
    parser.whole()
    return parser.written


class _Parser:
    def __init__(
        self, text: str, table: Table, formulas: Mapping[str, SavedFormula], bound: Mapping[str, Node], depth: int
    ) -> None:
        if len(text) > MOST_CHARACTERS:
            raise Problem(_TOO_LONG)
        self.text = text.translate(_NARROW).strip().strip("=")
        self.table, self.formulas, self.depth = table, formulas, depth
        self.at, self.open_calls, self.budget = 0, 0, MOST_NODES
        self.written: list[Decimal] = []
        columns: dict[str, Node] = {column.name: ColumnName(column.name) for column in table.columns}
        self.names = {name.translate(_NARROW): node for name, node in {**columns, **bound}.items()}

    def whole(self) -> Node:
        node = self.sum()
        if self.text[self.at :].strip():
            raise self.unexpected()
        return node

    def take(self, pattern: str) -> str | None:
        found = re.compile(rf"\s*({pattern})", re.IGNORECASE).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found[1] if found else None

    def unexpected(self) -> Problem:
        if rest := self.text[self.at :].strip():
            return Problem(msg("The formula cannot be read from “{text}” on. Check the signs there.", text=rest[:20]))
        return Problem(msg("The formula ends too early. A number or a closing bracket is missing."))

    def call(self, name: str, *arguments: Node) -> Node:
        self.spend(1)
        return Call(name, arguments)

    def spend(self, nodes: int) -> None:
        self.budget -= nodes
        if self.budget < 0 or self.depth > MOST_NESTING:
            raise Problem(_TOO_LONG)

    def sum(self) -> Node:
        node = self.product()
        while sign := self.take("[+-]"):
            node = self.call(sign, node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        while True:
            if sign := self.take("[*/]"):
                node = self.call(sign, node, self.signed())
            elif self.take(r"rad(?:ians?)?\b"):
                node = self.call("rad", node)
            elif not (isinstance(node, Call) and node.name == "/") and self.take(r"(?=[(√π]|pi\b)") is not None:
                # 2π and 3(1+2). After a division (1/2π) people disagree on the meaning, so that is refused.
                node = self.call("*", node, self.signed())
            else:
                return node

    def signed(self) -> Node:
        self.depth += 1
        self.spend(0)
        if sign := self.take("[+-]"):
            node = self.signed() if sign == "+" else self.call("neg", self.signed())
        else:
            node = self.suffixed()
            if self.take(r"\^|\*\*"):
                node = self.call("^", node, self.signed())
        self.depth -= 1
        return node

    def suffixed(self) -> Node:
        node = self.atom()
        while sign := self.take(r"[%°]|!(?!!)|deg(?:rees?)?\b|⁻?[⁰¹²³⁴-⁹]+"):
            if sign in "%!":
                node = self.call("%" if sign == "%" else "fact", node)
            elif sign[0] in "°dD":
                node = self.call("°", self.with_minutes(node))
            else:
                node = self.call("^", node, self.number(sign.translate(_RAISED)))
        return node

    def with_minutes(self, degrees: Node) -> Node:
        for sign, parts in (("′", 60), ("″", 3600)):
            if text := self.take(_PLAIN_NUMBER + sign):
                degrees = self.call("+", degrees, self.call("/", self.number(text[:-1]), Number(Decimal(parts))))
        return degrees

    def number(self, text: str) -> Node:
        value = read_number(text)
        if value is None or abs(value.adjusted()) > 308:
            raise Problem(msg("The number {text} is too large or too small to calculate with.", text=text[:20]))
        self.written.append(value)
        return Number(value)

    def atom(self) -> Node:
        if self.take(r"\("):
            return self.closed(self.sum())
        if self.take("√"):
            self.depth += 1
            self.spend(0)
            node = self.call("sqrt", self.atom())
            self.depth -= 1
            return node
        if known := self.known_name():
            return known
        if bracketed := self.take(r"\[[^\]]+\]"):
            return ColumnName(self.table.column(bracketed[1:-1]).name)
        if grouped := None if self.open_calls else self.take(_GROUPED_NUMBER):
            return self.number(grouped)
        if self.open_calls and ", " in self.text and self.take(f"(?={_GROUPED_NUMBER})") is not None:
            raise Problem(msg("Inside a function, commas separate values. Write numbers without thousands marks."))
        if text := self.take(_PLAIN_NUMBER):
            return self.number(text)
        if name := self.take(_NAME):
            return self.named(name)
        raise self.unexpected()

    def closed(self, node: Node) -> Node:
        if not self.take(r"\)"):
            raise self.unexpected()
        return node

    def known_name(self) -> Node | None:
        """Headers hold spaces, digits and signs, so the longest column name that stands here is taken whole."""
        rest = self.text[self.at :].lstrip()
        for name in sorted((name for name in self.names if name in rest), key=len, reverse=True):
            if rest.startswith(f"[{name}]"):
                length = len(name) + 2
            elif rest.startswith(name) and read_number(name) is None and name:
                length = len(name)
                if re.match(r"[^\W⁰¹²³⁴-⁹]|\s*\(", rest[length:]):
                    continue
            else:
                continue
            self.at = len(self.text) - len(rest) + length
            node = self.names[name]
            self.spend(sum(1 for _ in walk(node)))
            return node
        return None

    def named(self, typed: str) -> Node:
        name = ALIASES.get(typed.casefold(), typed.casefold())
        saved = self.formulas.get(typed.casefold())
        if saved is None and name not in ARGUMENT_COUNTS:
            return self.column(typed)
        arguments = self.arguments()
        least, most = (len(saved.parameters),) * 2 if saved else ARGUMENT_COUNTS[name]
        if not least <= len(arguments) <= most:
            text = msg("{function} does not take {count} values. Write it as {example}.", function=typed)
            example = f"{typed}({', '.join(saved.parameters if saved else 'xyz'[:least])})"
            raise Problem(text.fill(count=len(arguments), example=example))
        if saved:
            bound = dict(zip(saved.parameters, arguments, strict=True))
            node = _Parser(saved.expression, self.table, self.formulas, bound, self.depth + 4).whole()
            self.spend(sum(1 for _ in walk(node)))
            return node
        if name in TRIGONOMETRY and self.is_in_radians(arguments[0]):
            arguments = [self.call("rad", arguments[0])]
        return self.call(name, *arguments)

    def column(self, typed: str) -> Node:
        if self.table.columns and self.take(r"(?=\()") is None:
            return ColumnName(self.table.column(typed).name)
        text = msg("“{name}” is neither a column nor a function. The functions are: {names}.")
        raise NeedsInput(text.fill(name=typed, names=(*ARGUMENT_COUNTS, *self.formulas)), "expression")

    def arguments(self) -> list[Node]:
        if not self.take(r"\(") or self.take(r"\)"):
            return []
        self.open_calls += 1
        found = [self.sum()]
        while self.take("[,;]"):
            found.append(self.sum())
        self.open_calls -= 1
        self.closed(found[-1])
        return found

    def is_in_radians(self, angle: Node) -> bool:
        """Nobody means degrees by sin(π/6), or by a column whose unit is rad. Dividing by π converts to degrees."""
        calls = calls_in(angle)
        divisors = [each.arguments[1] for each in walk(angle) if isinstance(each, Call) and each.name == "/"]
        if calls & {"rad", "°"} or any("pi" in calls_in(divisor) for divisor in divisors):
            return False
        return "pi" in calls or any(self.table.column(name).unit.casefold() == "rad" for name in columns_in(angle))
