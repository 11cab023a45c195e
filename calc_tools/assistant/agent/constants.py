"""Which constants a formula or a query may hold of its own, so that a model cannot pass its arithmetic through one."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from calc_tools.analyses.formula.tree import Call, ColumnName, Node, Number, walk
from calc_tools.analyses.query.syntax import Tree, nodes
from calc_tools.model.numbers import read_number

IsGiven = Callable[[Decimal], bool]


def _numbers(text: str) -> frozenset[Decimal]:
    return frozenset(map(Decimal, text.split()))


_FACTORS = _numbers("1 2 3 4 6 10 24 60 100 180 360 1000 3600 1000000")  # of σ, per cent, units and angles
_DIGITS, _SWITCHES = _numbers("0 1 2 3 4 5 6"), _numbers("0 1")
# Each may stand only in its own place, beside something that came from the user or the data.
_OWN = {
    "*": _FACTORS, "/": _FACTORS, "+": _numbers("1"), "-": _numbers("1 100"),
    **dict.fromkeys(("^", "**", "pow", "power", "root"), _numbers("2 3 0.5")),
    **dict.fromkeys(("round", "roundup", "rounddown"), _DIGITS), "log": _numbers("2 10"),
    **dict.fromkeys(("quantile", "quantile_cont", "quantile_disc"), _numbers("0.25 0.5 0.75")),
    **dict.fromkeys(("substr", "substring", "left", "right", "split_part"), _numbers("1 2 3 4 5 6 7 8 9 10")),
    **dict.fromkeys(("comparison", "case", "operator", "nullif", "if", "lag", "lead", "max", "greatest"), _SWITCHES),
}  # fmt: skip
_MOST_OWN = 6


def made_up(formula: Node, is_given: IsGiven) -> list[Decimal]:
    """The numbers that are neither given nor the formula's own."""
    own: list[Decimal] = []

    def is_rooted(node: Node) -> bool:
        return any(
            isinstance(each, ColumnName) or (is_given(each.value) if isinstance(each, Number) else not each.arguments)
            for each in walk(node)
        )

    def strays(node: Node, place: str) -> Iterator[Decimal]:
        if isinstance(node, Number) and not is_given(node.value):
            own.append(node.value)
            if node.value not in _OWN.get(place, ()):
                yield node.value
        elif isinstance(node, Call) and not (place in ("*", "^") and _is_common_fraction(node)):
            inner = place if node.name in ("neg", "cast") else node.name if is_rooted(node) else ""
            for argument in node.arguments:
                yield from strays(argument, inner)

    return list(strays(formula, "")) or (own if len(set(own)) > _MOST_OWN else [])


def _is_common_fraction(node: Call) -> bool:
    terms = [str(each.value) if isinstance(each, Number) else "" for each in node.arguments]
    return node.name == "/" and "/".join(terms) in ("1/2", "1/3", "4/3")


def _constant(part: Tree) -> Decimal | str | None:
    kind, value = part["value"]["type"], part["value"].get("value")
    if isinstance(value, dict):  # a 128-bit number comes in two halves
        value = (value["upper"] << 64) + value["lower"]
    if value is None or isinstance(value, str):
        return value
    return Decimal(str(value)).scaleb(-kind["type_info"]["scale"] if kind["id"] == "DECIMAL" else 0)


def texts_in(query: Tree) -> list[str]:
    found = (_constant(each) for each in nodes(query) if each.get("class") == "CONSTANT")
    return [each for each in found if isinstance(each, str) and read_number(each) is None]


def names_in(query: Tree) -> list[str]:
    """That a query gives to columns."""
    listed = (name for each in nodes(query) for key in ("aliases", "column_name_alias") for name in each.get(key, ()))
    return [*(each["alias"] for each in nodes(query) if "class" in each and each["alias"]), *listed]


def formulas_in(part: object) -> list[Node]:
    """A query's expressions as formulas, for `made_up`."""
    if isinstance(part, list):
        return [formula for each in part for formula in formulas_in(each)]
    if not isinstance(part, dict):
        return []
    kind = part.get("class")
    if kind == "CONSTANT":
        value = _constant(part)
        value = read_number(value) if isinstance(value, str) else value
        return [] if value is None else [Number(value)]
    if kind in ("COLUMN_REF", "POSITIONAL_REFERENCE") or part.get("function_name") == "count":
        inside = [each for each in formulas_in(list(part.values())) if not isinstance(each, Number)]
        return [Call("column", (ColumnName(""), *inside))]
    inner = [each for key, each in part.items() if key != "select_list" or not part.get("only_tested")]
    if part.get("subquery_type") == "EXISTS":
        inner = [part["subquery"]["node"] | {"only_tested": True}]
    if "group_expressions" in part or "null_order" in part:  # GROUP BY 1 and ORDER BY 2 name columns
        places = [part["expression"]] if "null_order" in part else part["group_expressions"]
        inner = [each for each in inner if each is not places and each not in places]
        inner += [each for each in places if each["class"] != "CONSTANT"]
    found = formulas_in(inner)
    if "limit" in part:
        return [Call("comparison", (ColumnName(""), *found))]
    if kind == "SUBQUERY":  # its select list is no place for a constant
        return [Call("column", (ColumnName(""), *found))]
    if kind == "CAST":
        return [Call("cast", tuple(found))] if found else []
    return [Call(part.get("function_name") or kind.lower(), tuple(found))] if kind else found
