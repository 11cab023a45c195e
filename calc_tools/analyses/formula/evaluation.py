"""Work out a formula. Plain numbers stay exact fractions as long as they can; columns are arrays."""

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from calc_tools.analyses.formula.functions import ON_ARRAYS, counted, rounder
from calc_tools.analyses.formula.tree import Call, ColumnName, Node, Number, columns_in, spelled, walk
from calc_tools.model.decimals import Floats, scaled, to_significant
from calc_tools.model.display import Rounding
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.stats.exact import moments, root
from calc_tools.stats.summary import typed

type Value = Fraction | Floats  # an array has one value for each row, or just one; NaN is undefined
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SUMMARIES = ("sum", "mean", "min", "max", "stdev")
_MOST_BITS = 20_000  # of an exact fraction; past this it goes on as a float
_NOISE = 2.0**-50  # of the larger operand: what √2² − 2 leaves


def summarises_column(node: Node) -> bool:
    """mean(外径) is one number for the column; mean(a, b) is one for each row."""
    return isinstance(node, Call) and node.name in _SUMMARIES and len(node.arguments) == 1 and bool(columns_in(node))


def goes_by_row(node: Node) -> bool:
    if isinstance(node, Call):
        return not summarises_column(node) and any(map(goes_by_row, node.arguments))
    return isinstance(node, ColumnName)


def has_column_summary(node: Node) -> bool:
    return any(map(summarises_column, walk(node)))


@dataclass(frozen=True)
class Evaluator:
    columns: Mapping[str, Floats]
    rounding: Rounding = "half_up"

    def value_of(self, node: Node) -> Value:
        """A part that is the same for every row must be defined. A part that goes by row gives NaN where it is not."""
        if isinstance(node, Number):
            return Fraction(node.value)
        if isinstance(node, ColumnName):
            return self.columns[node.name]
        arguments = [self.value_of(each) for each in node.arguments]
        try:
            with np.errstate(all="ignore"):
                value = self._apply(node, arguments)
                if goes_by_row(node):
                    return np.where(np.isfinite(floats(value)), floats(value), np.nan)
                number = floats(value)[0]
        except ZeroDivisionError:
            value, number = np.array([math.nan]), math.nan
        except OverflowError:
            raise _out_of_range(node) from None
        scales = node.name in ("*", "^", "power", "exp") and all(floats(each)[0] for each in arguments)
        vanished = number == 0 and (scales or (isinstance(value, Fraction) and value != 0))
        if vanished or (scales and math.isinf(number)):
            raise _out_of_range(node)
        if not math.isfinite(number):
            raise Problem(msg("{formula} is not defined. Check the values in it.", formula=spelled(node)))
        return value

    def _apply(self, node: Call, arguments: list[Value]) -> Value:
        name = node.name
        if name in _OPERATORS:
            return _arithmetic(name, *arguments)
        if name in ("^", "power"):
            return _power(*arguments)
        if name in ("neg", "%", "°"):
            return _arithmetic("*", arguments[0], {"neg": Fraction(-1), "%": Fraction(1, 100), "°": Fraction(1)}[name])
        if name in ("fact", "combin", "permut"):
            return _counting(name, arguments)
        if name in _SUMMARIES:
            return _of_column(name, floats(arguments[0])) if summarises_column(node) else _across(name, arguments)
        function = rounder(np.rint) if (name, self.rounding) == ("round", "half_even") else ON_ARRAYS[name]
        return _tidied(function(*map(floats, arguments)))


def floats(value: Value) -> Floats:
    return np.array([float(value)]) if isinstance(value, Fraction) else value


def _out_of_range(node: Node) -> Problem:
    return Problem(msg("The number {text} is too large or too small to calculate with.", text=spelled(node)[:60]))


def _tidied(values: Floats) -> Floats:
    """asin(0.5) is 30, not 30.000000000000004: a result within a few last bits of a short decimal is that decimal."""
    short = to_significant(values, 11)
    return np.where(np.abs(short - values) <= np.abs(values) * _NOISE, short, values)


def _places(values: Floats) -> int | None:
    found = scaled(values[np.isfinite(values)])
    return found[1] if found else None


def _arithmetic(sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        exact: Fraction = _OPERATORS[sign](left, right)
        return exact if exact.denominator.bit_length() < _MOST_BITS else floats(exact)
    a, b = floats(left), floats(right)
    result: Floats = _OPERATORS[sign](a, b)
    if sign == "/":
        return _tidied(result)
    size = np.abs(result) if sign == "*" else np.maximum(np.abs(a), np.abs(b))
    first, second = _places(a), _places(b)
    if (
        first is not None
        and second is not None
        and (places := first + second if sign == "*" else max(first, second)) < 23
    ):
        # The exact result has this many decimals, so rounding to them takes off the binary noise.
        return np.where(size * 10.0**places < 1e15, np.rint(result * 10.0**places) / 10.0**places, result)
    return result if sign == "*" else np.where(np.abs(result) <= size * _NOISE, 0.0, result)


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and (base or exponent):
        bits = max(base.numerator.bit_length(), base.denominator.bit_length())
        if exponent.denominator == 1 and bits * abs(exponent) < _MOST_BITS:
            return base ** int(exponent)
    a, b = floats(base), floats(exponent)
    return _tidied(np.where(np.isnan(a + b) | ((a == 0) & (b <= 0)), np.nan, a**b))


def _counting(name: str, arguments: list[Value]) -> Value:
    distinct, inverse = np.unique(
        np.column_stack(np.broadcast_arrays(*map(floats, arguments))), axis=0, return_inverse=True
    )
    counts = [counted(name, *row) for row in distinct.tolist()]
    if len(inverse) == 1 and counts[0] is not None:
        return Fraction(counts[0])
    return np.array(counts, float)[inverse.ravel()]


def _of_column(name: str, values: Floats) -> Value:
    if np.isnan(values).any():
        return np.array([np.nan])
    if name in ("min", "max"):
        return typed(getattr(values, name)())
    summary = moments(values)
    return {"sum": summary.total, "mean": summary.exact_mean}[name] if name != "stdev" else np.array([summary.sd()])


def _across(name: str, arguments: list[Value]) -> Value:
    if name in ("min", "max"):
        pick: Any = np.minimum if name == "min" else np.maximum
        chosen: Floats = reduce(pick, map(floats, arguments))
        return chosen
    total = reduce(lambda left, right: _arithmetic("+", left, right), arguments)
    mean = _arithmetic("/", total, Fraction(len(arguments)))
    if name != "stdev":
        return total if name == "sum" else mean
    squares = _across("sum", [_power(_arithmetic("-", each, mean), Fraction(2)) for each in arguments])
    variance = _arithmetic("/", squares, Fraction(len(arguments) - 1))
    return np.array([root(variance)]) if isinstance(variance, Fraction) else np.sqrt(variance)
