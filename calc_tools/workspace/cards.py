"""Add, change and remove cards."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.workspace.edits import set_limits
from calc_tools.workspace.state import Card, Workspace


def add_card(workspace: Workspace, request: Request | None = None, **fields: Any) -> Workspace:
    """The new card is the last. `fields` are those of Card."""
    card = Card(id=max((each.id for each in workspace.cards), default=0) + 1, request=request, **fields)
    return replace(workspace, cards=(*workspace.cards, card))


def add_overview(workspace: Workspace, table: str) -> Workspace:
    if any(card.overview and card.request and card.request.table == table for card in workspace.cards):
        return workspace
    return add_card(workspace, Request(analysis="screen", table=table), overview=True)


def add_reports(
    workspace: Workspace,
    reports: Sequence[Report],
    question: str = "",
    model: str = "",
    explanation: Sequence[str] = (),
) -> Workspace:
    """A card for each report. The first carries the question, and the last the model's explanation."""
    workspace = keep_given_specs(workspace, reports)
    for report in reports:
        assert report.origin
        workspace = add_card(
            workspace,
            report.origin.request,
            question=question if report is reports[0] else "",
            model=model,
            explanation=tuple(explanation) if report is reports[-1] else (),
        )
    return workspace


def keep_given_specs(workspace: Workspace, reports: Iterable[Report]) -> Workspace:
    """A spec that was given for a whole column which had none is that column's from then on."""
    for report in reports:
        origin = report.origin
        if report.spec and origin and origin.table and origin.uses and not origin.request.where:
            column = origin.uses[0].column
            if column.spec is None and {"lsl", "usl"} & set(origin.request.params):
                workspace = set_limits(workspace, origin.table.name, column.name, report.spec)
    return workspace


def change_card(workspace: Workspace, card_id: int, request: Request) -> Workspace:
    """The question and explanation were for the old request, so they go."""
    changed = Card(id=card_id, request=request)
    return replace(workspace, cards=tuple(changed if card.id == card_id else card for card in workspace.cards))


def remove_cards(workspace: Workspace, card_ids: Iterable[int]) -> Workspace:
    gone = set(card_ids)
    return replace(workspace, cards=tuple(card for card in workspace.cards if card.id not in gone))
