"""One line of the verification report."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report

TOLERANCE = 1e-5  # relative; the known values are good to six significant digits


@dataclass(frozen=True)
class Finding:
    subject: Shown
    item: Shown
    expected: Shown
    found: Shown
    passed: bool


def confirmed(subject: Shown, item: Shown, passed: object) -> Finding:
    return Finding(subject, item, msg("Yes"), msg("Yes") if passed else msg("No"), bool(passed))


def compared(subject: Shown, report: Report, known: Mapping[str, float]) -> Iterator[Finding]:
    for key, expected in known.items():
        figure = report.figure(key)
        if isinstance(value := figure.value, int | float):
            agrees = math.isclose(value, expected, rel_tol=TOLERANCE, abs_tol=1e-12)
            yield Finding(subject, figure.label, f"{expected:.9g}", f"{value:.9g}", agrees)
        else:
            yield Finding(subject, figure.label, f"{expected:.9g}", figure.shown, False)


def failure(subject: Shown, error: BaseException) -> Finding:
    cause = error.message if isinstance(error, Problem) else f"{type(error).__name__}: {error}"[:300]
    return Finding(subject, msg("Runs to its end"), msg("Yes"), cause, False)


def attempt(subject: Shown, check: Callable[[Shown], Iterable[Finding]]) -> list[Finding]:
    """A check that breaks off has failed, and the others still run."""
    findings = []
    try:
        for finding in check(subject):
            findings.append(finding)
    except Exception as error:
        findings.append(failure(subject, error))
    return findings
