"""A customer's copy: take out of reports what the plant keeps to itself, before any renderer sees them."""

from collections.abc import Sequence
from dataclasses import replace

from calc_tools.export.options import Private
from calc_tools.model.change import Change
from calc_tools.model.report import Report


def without_private(report: Report, withheld: frozenset[Private]) -> Report:
    if not withheld:
        return report
    if "house_limits" in withheld:
        report = replace(
            report,
            figures=tuple(each for each in report.figures if not each.in_house),
            checks=tuple(each for each in report.checks if not each.in_house),
        )
    return report


def without_private_changes(
    changes: Sequence[Change], reports: Sequence[Report], withheld: frozenset[Private]
) -> Sequence[Change]:
    return changes
