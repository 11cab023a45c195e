"""The functions that a formula may use, on whole arrays. What is undefined comes back as NaN."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from calc_tools.model.decimals import Floats, to_significant
from calc_tools.stats.angles import cosine, sine, tangent

_ANY = 200
ARGUMENT_COUNTS = {
    **dict.fromkeys(("sqrt", "cbrt", "abs", "exp", "ln", "log10", "fact"), (1, 1)),
    **dict.fromkeys(("sin", "cos", "tan", "asin", "acos", "atan"), (1, 1)),
    **dict.fromkeys(("log", "round", "roundup", "rounddown"), (1, 2)),
    **dict.fromkeys(("root", "power", "combin", "permut"), (2, 2)),
    **dict.fromkeys(("sum", "mean", "min", "max", "stdev"), (1, _ANY)),
    **dict.fromkeys(("pi", "e"), (0, 0)),
}
ALIASES = {
    "π": "pi", "average": "mean", "avg": "mean", "stdev.s": "stdev", "factorial": "fact", "pow": "power",
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "comb": "combin", "perm": "permut",
}  # fmt: skip


def _root(values: Floats, degree: Floats) -> Floats:
    odd = degree % 2 == 1
    return np.where(odd, np.sign(values) * np.abs(values) ** (1 / degree), values ** (1 / degree))


def _logarithm(values: Floats, base: Any = 10.0) -> Floats:
    result: Floats = np.where(base > 0, np.log10(values) / np.log10(base), np.nan)
    return result


def rounder(to_whole: Callable[[Floats], Floats]) -> Callable[..., Floats]:
    """Rounds the decimal that a float stands for: 2.675 is stored a little under 2.675."""

    def rounded(values: Floats, places: Any = 0.0) -> Floats:
        factor = 10.0 ** np.where(places % 1 == 0, np.abs(places), np.nan)
        shifted = np.where(places < 0, values / factor, values * factor)
        whole = np.sign(values) * to_whole(to_significant(np.abs(shifted), 15))
        return np.where(np.abs(shifted) >= 1e15, values, np.where(places < 0, whole * factor, whole / factor))

    return rounded


ON_ARRAYS: dict[str, Callable[..., Floats]] = {
    "sqrt": np.sqrt, "cbrt": np.cbrt, "root": _root, "abs": np.abs, "exp": np.exp,
    "ln": np.log, "log10": np.log10, "log": _logarithm,
    "sin": sine, "cos": cosine, "tan": tangent, "rad": np.degrees,
    "asin": lambda x: np.degrees(np.arcsin(x)),
    "acos": lambda x: np.degrees(np.arccos(x)),
    "atan": lambda x: np.degrees(np.arctan(x)),
    "round": rounder(lambda x: np.floor(x + 0.5)), "roundup": rounder(np.ceil), "rounddown": rounder(np.floor),
    "pi": lambda: np.array([math.pi]), "e": lambda: np.array([math.e]),
}  # fmt: skip


def counted(name: str, n: float, k: float | None = None) -> int | None:
    """n!, nCk or nPk exactly; None unless the arguments are whole and 0 ≤ k ≤ n."""
    k = n if k is None else k
    if not 0 <= k <= n or n % 1 or k % 1:
        return None
    if n > 2**53 or (min(k, n - k) > 520 if name == "combin" else k > 170):
        raise OverflowError
    return math.comb(int(n), int(k)) if name == "combin" else math.perm(int(n), int(k))
