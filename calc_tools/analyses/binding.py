"""Turn a request's JSON parameters into an analysis's typed ones, with Kenzan's own messages for what is wrong."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import ValidationError

from calc_tools.analyses.conditions import condition_in_words
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import NUMBER, AnyAnalysis, Parameter, Params
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.table import Column, Status, Table

_BOUNDS = {
    "gt": msg("{parameter} must be over {limit}."),
    "ge": msg("{parameter} must be {limit} or more."),
    "lt": msg("{parameter} must be under {limit}."),
    "le": msg("{parameter} must be {limit} or less."),
    "min_length": msg("{parameter} needs at least {limit} entries."),
    "max_length": msg("{parameter} takes at most {limit} entries."),
}


def resolve(analysis: AnyAnalysis, given: Mapping[str, Any], table: Table) -> dict[str, Any]:
    """The given parameters with every column checked and named exactly, and the only fitting one filled in."""
    resolved = {name: value for name, value in given.items() if value not in (None, "", [], ())}
    for parameter in analysis.parameters:
        value = resolved.get(parameter.name)
        if value is None and parameter.required:
            value = _only_fitting(parameter, table)
        if value is None:
            continue
        values = list(value) if isinstance(value, list | tuple) else [value]
        if parameter.type == "column":
            values = [_checked_column(parameter, table, str(name)).name for name in values]
        elif parameter.type == "text":
            values = [str(text) for text in values]
        takes_list = parameter.many and not parameter.about.each
        resolved[parameter.name] = values if takes_list or len(values) > 1 else values[0]
    return resolved


def _only_fitting(parameter: Parameter, table: Table) -> str:
    label = parameter.about.label
    if parameter.type != "column":
        raise NeedsInput(
            msg("Please give: {parameter}.", parameter=label), parameter.name, tuple(parameter.about.choices)
        )
    fitting = [column for column in table.columns if parameter.fits(column)]
    names = [column.name for column in [each for each in fitting if each.kind in parameter.about.kinds] or fitting]
    if not names:
        raise Problem(msg("This table has no column that can serve as: {parameter}.", parameter=label))
    if len(names) > 1:
        raise NeedsInput(msg("Choose the column for: {parameter}.", parameter=label), parameter.name, names)
    return names[0]


def _checked_column(parameter: Parameter, table: Table, name: str) -> Column:
    fitting = [column.name for column in table.columns if parameter.fits(column)]
    try:
        column = table.column(name)
    except NeedsInput as unknown:
        raise NeedsInput(unknown.message, parameter.name, fitting) from None
    if parameter.fits(column):
        return column
    present = np.flatnonzero(column.status == Status.PRESENT)
    if column.kind == "number" and parameter.about.kinds == NUMBER:
        message = msg(
            "{column} holds lot or serial numbers, not measurements. Choose another column, or change its kind."
        )
    elif parameter.about.kinds == NUMBER and len(present):
        message = msg(
            "{column} does not hold numbers: {cell} reads “{text}”. Choose a column of numbers.",
            cell=column.cell(int(present[0])) or msg("No. {number}", number=int(present[0]) + 1),
            text=column.shown(int(present[0])),
        )
    else:
        message = msg("{column} cannot serve as: {parameter}. Choose another column.", parameter=parameter.about.label)
    raise NeedsInput(message.fill(column=column.name), parameter.name, fitting)


def validate(analysis: AnyAnalysis, resolved: Mapping[str, Any]) -> Params:
    try:
        params: Params = analysis.params.model_validate(resolved)
    except ValidationError as failure:
        error = failure.errors()[0]
        name = str(error["loc"][0])
        parameter = next((each for each in analysis.parameters if each.name == name), None)
        if parameter is None:
            raise Problem(msg("{analysis} has no option “{name}”.", analysis=analysis.title, name=name)) from None
        message = _invalid(parameter, error.get("ctx", {})).fill(
            parameter=parameter.about.label, text=str(resolved[name])
        )
        raise NeedsInput(message, name, tuple(parameter.about.choices)) from None
    return params


def _invalid(parameter: Parameter, context: Mapping[str, Any]) -> Message:
    for bound, message in _BOUNDS.items():
        if bound in context:
            return message.fill(limit=context[bound])
    if parameter.type == "choice":
        return msg("{parameter} cannot be “{text}”. Choose from: {choices}.", choices=tuple(parameter.about.choices))
    if parameter.type == "integer":
        return msg("{parameter} must be a whole number, not “{text}”.")
    if parameter.type == "number":
        return msg("{parameter} must be a number, not “{text}”.")
    return msg("{parameter} cannot be “{text}”.")


def params_in_words(analysis: AnyAnalysis, params: Params, data: Data) -> list[Message]:
    """Each parameter that differs from its default."""

    def shown(parameter: Parameter, value: Any) -> Shown:
        if isinstance(value, tuple):
            return tuple(shown(parameter, each) for each in value)
        if parameter.type == "choice":
            return parameter.about.choices[value].label
        if parameter.type == "condition":
            return condition_in_words(data.table, value, data.today)
        plain: Shown = (msg("yes") if value else msg("no")) if parameter.type == "flag" else value
        return plain

    return [
        msg("{name}: {value}", name=parameter.about.label, value=shown(parameter, getattr(params, parameter.name)))
        for parameter in analysis.parameters
        if getattr(params, parameter.name) != parameter.default
    ]
