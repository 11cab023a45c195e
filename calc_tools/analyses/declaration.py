"""How an analysis is declared. Its form, flags, tool schema, help and vocabulary all come from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator, JsonValue

from calc_tools.analyses.data import Data
from calc_tools.model.conventions import Record
from calc_tools.model.decimals import Ints
from calc_tools.model.display import as_decimal
from calc_tools.model.message import Language, Message, Text, msg
from calc_tools.model.numbers import read_number
from calc_tools.model.report import Report
from calc_tools.model.request import Condition
from calc_tools.model.table import Column, Kind, Table

NUMBER: tuple[Kind, ...] = ("number",)
ANY_KIND: tuple[Kind, ...] = ("text", "mark", "date", "number")


def _typed_number(given: object) -> object:
    if isinstance(given, str):
        return read_number(given)
    return as_decimal(given) if isinstance(given, float) else given


# Parameters that users type go through the same reader as cells, so full-width digits and 1,250 work.
Exact = Annotated[Decimal, BeforeValidator(_typed_number)]
Real = Annotated[float, BeforeValidator(_typed_number)]
Whole = Annotated[int, BeforeValidator(_typed_number)]


@dataclass(frozen=True)
class Words:
    """What people say for something, as comma-separated words and phrases."""

    ja: str = ""
    en: str = ""
    ko: str = ""

    def of(self, language: Language) -> tuple[str, ...]:
        return tuple(word.strip() for word in getattr(self, language).split(",") if word.strip())


@dataclass(frozen=True)
class Choice:
    label: Text
    words: Words = Words()
    names_analysis: bool = False  # saying it asks for the analysis too, as 平均 asks for `describe`


@dataclass(frozen=True, eq=False)
class Param:
    """Describes a field of a Params class: `value: Annotated[str, Param(msg("Measurement"), NUMBER)]`."""

    label: Text
    kinds: tuple[Kind, ...] = ()  # the field names a column, of one of these kinds
    each: bool = False  # several columns may be given, and the engine repeats the analysis for each
    choices: Mapping[str, Choice] = field(default_factory=dict)
    levels_of: str = ""  # the field names categories of the column in that other field
    words: Words = Words()
    advanced: bool = False
    or_marks: bool = False  # a column of pass and fail marks may stand in for one of numbers


class Params(Record):
    """The base of each analysis's parameters."""


ParameterType = Literal["column", "choice", "number", "integer", "flag", "text", "condition"]
_TYPES: dict[Any, ParameterType] = {
    Decimal: "number", float: "number", int: "integer", bool: "flag", str: "text", Condition: "condition",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Parameter:
    """A field of a Params class, as the front ends see it."""

    name: str
    type: ParameterType
    many: bool  # takes a list
    required: bool
    default: Any
    about: Param

    def fits(self, column: Column) -> bool:
        """Whether to offer a column. Lot and serial numbers are not offered as measurements."""
        if self.about.or_marks and column.kind == "mark":
            return True
        if self.about.kinds == NUMBER:
            return column.kind == "number" and column.role in ("value", "derived")
        return column.kind in self.about.kinds


@dataclass(frozen=True)
class Example:
    """A small case with values known from elsewhere. The tests and the self-test run it."""

    columns: Mapping[str, Sequence[Any]]
    params: Mapping[str, JsonValue]
    expected: Mapping[str, float]  # by figure key, good to six significant digits


@dataclass(frozen=True, eq=False)
class Defects:
    """What a request for a rate counts. Choosing or grouping by a kind must leave the number inspected whole."""

    kinds: frozenset[str]  # the columns that name kinds of defect
    row_ids: Ints  # of the rows that hold any defect


Family = Literal["basics", "control", "explore", "causes", "gauges", "planning"]
FAMILIES: dict[Family, Message] = {
    "basics": msg("Everyday calculations"),
    "control": msg("Specs, stability and capability"),
    "explore": msg("See the data"),
    "causes": msg("Compare and find causes"),
    "gauges": msg("Check gauges"),
    "planning": msg("Plan and predict"),
}


@dataclass(frozen=True, eq=False)
class Analysis[P: Params, R]:
    name: str
    family: Family
    title: Message
    question: Message  # the one that it answers, in the user's words
    words: Words
    params: type[P]
    compute: Callable[[Data, P], R]
    present: Callable[[R, Data, P], Report]
    method: str  # for the methods page: the formula and its defaults
    checked_against: str
    example: Example
    needs_table: bool = True
    row_bound: tuple[str, ...] = ()  # parameters that hold for one file alone; see Report.next_params
    makes_table: bool = False  # its report may hold a new table, which other requests can then read
    defects: Callable[[Table, Mapping[str, Any]], Defects | None] | None = None  # if it has `matching`

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        found = []
        for name, info in self.params.model_fields.items():
            about = next(each for each in info.metadata if isinstance(each, Param))
            base, many = _unwrap(info.annotation)
            kind: ParameterType = "column" if about.kinds else "choice" if about.choices else _TYPES[base]
            default = None if info.is_required() else info.default
            found.append(Parameter(name, kind, many or about.each, info.is_required(), default, about))
        return tuple(found)


AnyAnalysis = Analysis[Any, Any]


def _unwrap(annotation: Any) -> tuple[Any, bool]:
    """The type inside optionals, annotations and tuples, and whether there was a tuple."""
    origin = get_origin(annotation)
    if origin not in (Annotated, Union, UnionType, tuple):
        return annotation, False
    base, many = _unwrap(next(each for each in get_args(annotation) if each is not NoneType))
    return base, many or origin is tuple
