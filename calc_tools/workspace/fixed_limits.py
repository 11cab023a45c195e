"""Limits that came from a project's baseline or last stage go to the next file as numbers, and are not set again."""

from dataclasses import replace
from itertools import count

from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.message import Message, msg
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.workspace.results import compute_results, makes_table
from calc_tools.workspace.state import Card, Workspace

_ROW_BOUND = {analysis.name: analysis.row_bound for analysis in ANALYSES}


def _is_row_bound(card: Card) -> bool:
    request = card.request
    return request is not None and any(request.params.get(name) for name in _ROW_BOUND.get(request.analysis, ()))


def _next_requests(request: Request, outcome: object) -> list[Request]:
    """One for each column of the result, or none if its limits cannot be put as numbers."""
    if not isinstance(outcome, Report) or request.by:
        return []
    parts = outcome.parts or (outcome,)
    return [request.model_copy(update={"params": dict(part.next_params)}) for part in parts if part.next_params]


def with_fixed_limits(project: Workspace) -> tuple[Workspace, list[Message]]:
    """The project as it applies to another file, and remarks on what that changed."""
    if not any(map(_is_row_bound, project.cards)):
        return project, []
    needed = tuple(
        card for card in project.cards if _is_row_bound(card) or (card.request and makes_table(card.request))
    )
    outcomes = compute_results(replace(project, cards=needed)).outcomes
    new_ids, cards, lost = count(max(card.id for card in project.cards) + 1), [], 0
    for card in project.cards:
        if card.request is None or not _is_row_bound(card):
            cards.append(card)
            continue
        requests = _next_requests(card.request, outcomes[card.id])
        lost += not requests
        for index, request in enumerate(requests):
            cards.append(card.model_copy(update={"id": next(new_ids) if index else card.id, "request": request}))
    remarks = []
    if lost < sum(map(_is_row_bound, project.cards)):
        remarks.append(msg("Control limits from the project's baseline or last stage were kept for this file."))
    if lost:
        text = msg(
            "{count} charts were not repeated, since their limits cannot be kept. Add the file to the project's data."
        )
        remarks.append(text.fill(count=lost))
    return replace(project, cards=tuple(cards)), remarks
