"""The number guard, going in: every number in a request must come from somewhere other than the model."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Any

from calc_tools.analyses.declaration import AnyAnalysis, Parameter
from calc_tools.analyses.engine import table_for
from calc_tools.analyses.formula.parsing import parse
from calc_tools.analyses.formula.tree import Number
from calc_tools.analyses.query.syntax import parse_select
from calc_tools.assistant.agent.arguments import Unusable
from calc_tools.assistant.agent.constants import formulas_in, made_up, names_in, texts_in
from calc_tools.assistant.agent.results import Results
from calc_tools.assistant.agent.wording import INDEX, Names, holds_number, holds_verdict
from calc_tools.assistant.answer import Context
from calc_tools.assistant.interpreter import numbers_in
from calc_tools.model.message import msg
from calc_tools.model.numbers import narrow, read_number
from calc_tools.model.problem import NeedsInput
from calc_tools.model.request import Condition, Request
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import read_spec
from calc_tools.model.table import Column, Table, table_of

# No result is a source for these: a minimum that is passed off as a lower limit is a made-up limit too.
LIMITS = ("lsl", "usl", "spec", "house_lower", "house_upper", "tolerance")
_N = r"[0-9]*\.?[0-9]+"
_PLUS_MINUS = re.compile(
    r"(?i)\+ ?/? ?-|plus[ -](?:or[ -])?minus|give or take|プラスマイナス|プラマイ|플러스 ?마이너스|플마"
)
_TOLERANCE = re.compile(
    rf"(-?{_N})[^0-9±]{{0,16}}?(± ?{_N}(?: ?(?:%|[μµum]m))?|(?<![,、] )\+{_N} ?/? ?-{_N}|(?<![,、] )-{_N} ?/ ?\+{_N})"
)
_PERCENT = re.compile("[%％]|per ?cent|パーセント|퍼센트|프로")
_COUNT_OR_DATE = re.compile(
    r"(?i)(?:\b(?:last|latest|first|top|line|lot|machine)|直近|最近|最新|最初|上位|최근|처음|상위)の? ?[0-9]+(?![0-9.])"
    r"|[0-9]{4}[-/][0-9]{1,2}(?:[-/][0-9]{1,2})?(?![0-9.])"
    r"|(?<![0-9.])[0-9]+ ?(?:[年月년월]|号機|호기|rows|readings|lots)"
)
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2}(?:[ T][0-9:]+)?)?")
_TIME = re.compile(
    r"(?i)[0-9][/.-][0-9]|20[0-9]{2}|[年月週期]|[0-9本今昨先前]日|[년월주]|분기|[0-9]일|오늘|어제|지난|이번"
    r"|\b(?:(?:to|yester)day|days|week|month|quarter|year|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)


class MadeUp(NeedsInput):
    """The question for the user. `advice` is for the model, and `draft` is the request without the number."""

    def __init__(self, request: Request, parameter: Parameter, has_source: bool) -> None:
        text = msg("The model used a value that you did not give, so Kenzan refused it. Please give: {parameter}.")
        super().__init__(text.fill(parameter=msg("Spec") if parameter.name in LIMITS[:3] else parameter.about.label))
        gone = (*LIMITS, "target") if parameter.name in LIMITS else (parameter.name,)
        self.draft = request.model_copy(update={"params": {k: v for k, v in request.params.items() if k not in gone}})
        self.advice = f"The user did not give this {parameter.name}. Use the user's own numbers, or leave it out."
        self.has_source = has_source  # there are numbers with which the model could do better


@dataclass(frozen=True)
class Sources:
    words: Sequence[str]  # this question, after those that it completes
    earlier_words: Sequence[str]
    typed: Table | None
    context: Context
    results: Results

    @cached_property
    def _names(self) -> Names:
        return Names(self.context.tables)

    def _said(self, texts: Iterable[str]) -> list[Decimal]:
        """The 2 of "line L2" is no number that the user gave."""
        return [number for text in texts for number in numbers_in(self._names.without(narrow(text)))]

    def _besides_readings(self, text: str) -> list[Decimal]:
        numbers = Counter(self._said([text]))
        for column in self.typed.characteristics if self.typed else ():
            numbers -= Counter(Decimal(repr(each)) for each in column.values.tolist())
        return list(numbers)

    @property
    def has_numbers(self) -> bool:
        """Whether there is any that could go into an argument."""
        return bool(self._besides_readings(" ".join([*self.words, *self.earlier_words])) or self.results.requests)

    @cached_property
    def _given(self) -> set[float]:
        said = self._said([*self.words, *self.earlier_words])
        columns = [column for table in self.context.tables for column in table.columns]
        limits = [limit for column in columns for spec in (column.spec, column.house_limits) for limit in _sides(spec)]
        shares = [each / 100 for each in said] if _PERCENT.search(" ".join(self.words)) else []
        figures = [each.value for report in self.results.reports.values() for each in report.figures]
        numbers = (*said, *shares, *limits, *self._stated_limits, *figures, *self.results.referred)
        return {abs(float(each)) for each in numbers if isinstance(each, int | float | Decimal)}

    def is_given(self, number: Decimal) -> bool:
        return abs(float(number)) in self._given

    @cached_property
    def _stated_limits(self) -> list[Decimal]:
        """10±0.05 gives 9.95 and 10.05, and neither 10 nor 0.05. Typed readings, dates and counts are no limits."""
        text = "\n".join(_PLUS_MINUS.sub("±", narrow(each)) for each in self.words)
        specs = [read_spec(f"{nominal} {offsets}", unit="mm") for nominal, offsets in _TOLERANCE.findall(text)]
        rest = _COUNT_OR_DATE.sub(" ", _TOLERANCE.sub(" ", text))
        about_zero = [-Decimal(each) for each in re.findall(rf"± ?({_N})", rest)]
        return [*(limit for spec in specs for limit in _sides(spec)), *self._besides_readings(rest), *about_zero]

    def limits_for(self, request: Request) -> list[Decimal]:
        """One column's limits are not another's, in the sheet or in an earlier question."""
        column = _measured(request, self.context.tables)
        limits = [*self._stated_limits, *(_sides(column.spec) + _sides(column.house_limits) if column else ())]
        for earlier in self.results.requests.values():
            if column is not None and _measured(earlier, self.context.tables) is column:
                limits += [each for name in LIMITS for each in _limits_in(name, earlier.params.get(name))]
        return limits

    def check(self, analysis: AnyAnalysis, request: Request) -> None:
        for parameter in analysis.parameters:
            value = request.params.get(parameter.name)
            if value is None:
                continue
            if parameter.name in LIMITS:
                limits = self.limits_for(request)
                if parameter.name == "tolerance":
                    limits += [abs(b - a) for a, b in pairwise(limits)]
                found = _limits_in(parameter.name, value)
                if not found or any(each not in limits for each in found):
                    raise MadeUp(request, parameter, bool(limits))
            elif parameter.type in ("number", "integer"):
                for each in value if isinstance(value, list) else [value]:
                    number = read_number(str(each))
                    if number is None:
                        raise Unusable(f"{parameter.name} must be a number.")
                    if float(number) != float(parameter.default or "nan") and not self._is_setting(parameter, number):
                        raise MadeUp(request, parameter, True)
            elif parameter.type == "condition" and isinstance(value, list):
                self._check_conditions(request, map(Condition.model_validate, value))
        self._check_conditions(request, request.where)
        if "expression" in request.params:
            table = table_for(self.context.tables, request) if self.context.tables else table_of("", {})
            formula = parse(str(request.params["expression"]), table, self.context.conventions.formulas)
            if isinstance(formula, Number):
                raise Unusable("A number alone is no formula. Give the whole calculation.")
            saved = [
                each.expression
                for each in self.context.conventions.formulas
                if each.name.casefold() in str(request.params["expression"]).casefold()
            ]
            _refuse(made_up(formula, lambda number: self.is_given(number) or number in self._said(saved)))
            self._check_texts([str(request.params.get("name", ""))], are_names=True)
        if "query" in request.params:
            query = parse_select(str(request.params["query"]))
            _refuse([number for formula in formulas_in(query) for number in made_up(formula, self.is_given)])
            self._check_texts(texts_in(query))
            self._check_texts(names_in(query), are_names=True)

    def _is_setting(self, parameter: Parameter, number: Decimal) -> bool:
        """ "The highest" is a list of one."""
        return self.is_given(number) or (number == 1 and parameter.type == "integer" and bool(parameter.default))

    def _check_conditions(self, request: Request, conditions: Iterable[Condition]) -> None:
        for condition in conditions:
            column = table_for(self.context.tables, request).column(condition.column) if condition.column else None
            is_count = condition.op in ("first", "last")
            if column is None or column.kind == "number" or is_count:
                numbers = [number for value in condition.values for number in numbers_in(value)]
                _refuse([each for each in numbers if each != int(is_count) and not self.is_given(each)])
            elif column.kind == "date" and not self._speaks_of_time:
                raise Unusable("The user named no date. Leave that condition out.")
            elif column.kind != "date":
                self._check_texts(condition.values)

    @property
    def _speaks_of_time(self) -> bool:
        return bool(_TIME.search(narrow(" ".join([*self.words, *self.earlier_words]))))

    def _check_texts(self, texts: Iterable[str], are_names: bool = False) -> None:
        """Text in a request ends up on the card, so it is held to the rules for sentences."""
        names, said = self._names, " ".join([*self.words, *self.earlier_words]).casefold()
        for text in texts:
            if names.is_known(text) or (self._speaks_of_time and _DATE.fullmatch(text.rstrip("%"))):
                continue
            plain = names.without(text.strip("%")).replace("_", " ")
            if are_names and INDEX.search(plain):
                raise Unusable("Only the tool capability gives such an index. Do not use its name for anything else.")
            if (holds_number(plain) or holds_verdict(plain)) and (are_names or text.strip("%").casefold() not in said):
                raise Unusable(
                    "A name or text holds a number or a verdict that the user did not give. Use plain words."
                )


def _refuse(numbers: Sequence[Decimal]) -> None:
    if numbers:
        raise Unusable(
            "A number here is not the user's. Do no arithmetic yourself: use the user's numbers as they were written, "
            "columns, or placeholders such as {r1.mean}."
        )


def _sides(spec: Spec | None) -> list[Decimal]:
    return [each for each in (spec.lower, spec.upper) if each is not None] if spec else []


def _limits_in(name: str, value: Any) -> list[Decimal]:
    if name == "spec":
        return _sides(read_spec(str(value or ""), unit="mm"))
    number = read_number(str(value))
    return [] if number is None else [number]


def _measured(request: Request, tables: Sequence[Table]) -> Column | None:
    value = request.params.get("value")
    try:
        return table_for(tables, request).column(
            str(value[0] if isinstance(value, list) and len(value) == 1 else value)
        )
    except NeedsInput:
        return None
