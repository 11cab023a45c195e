"""What a capability study means, in words."""

from dataclasses import replace

from calc_tools.analyses.control.capability_figures import Capability
from calc_tools.analyses.control.capability_study import GRADE_LEVELS, grade, index_name, shown_index
from calc_tools.analyses.control.probability import normality_check
from calc_tools.analyses.control.signals import Signals
from calc_tools.model.conventions import Conventions
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.report import Check
from calc_tools.stats.capability import actual_interval
from calc_tools.stats.normality import check_normality

_AMPLE = 100  # readings
_GRADES = (
    msg("{column} is not capable: {index} {value} is under {threshold}."),
    msg("{column} has too little margin: {index} {value} is under {threshold}."),
    msg("{column} is capable: {index} {value} is {threshold} or more."),
    msg("{column} is capable with room to spare: {index} {value} is {threshold} or more."),
)


def _thresholds(conventions: Conventions) -> tuple[Num, ...]:
    low, middle, high = (Num(each, 2 if round(each, 2) == each else None) for each in conventions.capability_grades)
    return low, middle, middle, high


def stability_check(result: Capability, signals: Signals | None) -> Check:
    if signals is None:
        return Check("warning", msg("Stability could not be checked. {reason}", reason=result.study.stability.why_not))
    check = signals.whole_period(result.sample.name)
    return replace(check, level="warning") if check.level == "bad" else replace(check, next_step=None)


def shape_check(result: Capability) -> Check:
    sample = result.sample
    if result.distribution == "normal":
        return normality_check(check_normality(sample.groups.values), sample.name)
    found = check_normality(result.study.fit.scores(sample.groups.values))
    if found.departs:
        text = msg("The chosen distribution does not fit {column}.", column=sample.name)
        return Check("warning", text, msg("Try another distribution, and look for mixed lots or machines."))
    if found.p is None:
        return Check("warning", msg("There are too few different readings to check the fit of the distribution."))
    return Check("good", msg("The chosen distribution fits {column}.", column=sample.name))


def amount_check(result: Capability, conventions: Conventions) -> Check:
    n, index, needed = result.n, result.study.deciding(conventions)[0].actual, conventions.capability_grades[1]
    more = msg("Collect 100 readings or more, over several days and lots.")
    if n < conventions.fewest_readings:
        return Check("warning", msg("{n} readings are too few: the true index may be far from this one.", n=n), more)
    low, high = actual_interval(index, n)
    if result.distribution in ("normal", "box_cox") and low < needed < high:
        text = msg(
            "With {n} readings the true index lies between {low} and {high}, so it may be on either side of "
            "{threshold}."
        )
        said = text.fill(n=n, low=Num(low, 2), high=Num(high, 2), threshold=_thresholds(conventions)[1])
        return Check("info" if n >= _AMPLE else "warning", said, None if n >= _AMPLE else more)
    if result.distribution != "normal" and n < _AMPLE:
        return Check("warning", msg("{n} readings are few for fitting the tail of a skewed distribution.", n=n), more)
    return Check("good", msg("{n} readings are enough for this verdict.", n=n))


def other_sigma_check(result: Capability, conventions: Conventions) -> list[Check]:
    (used, overall), found = result.study.deciding(conventions), result.study
    other = found.within if overall else found.overall
    if other is None or grade(other.actual, conventions) == grade(used.actual, conventions):
        return []
    text = msg("The verdict goes by {index}. {other} is {value}, which would give another grade.")
    said = text.fill(
        index=index_name("k", overall, conventions), other=index_name("k", not overall, conventions),
        value=shown_index(other.actual, conventions),
    )  # fmt: skip
    assert found.within
    drifts = found.within.actual > found.overall.actual > 0
    return [
        Check(
            "info",
            said,
            msg("The process varies more between subgroups than within them. Look for drift.") if drifts else None,
        )
    ]


def _remedy(result: Capability, conventions: Conventions) -> Message:
    """Whether centring or spread is the trouble, and what centring would give."""
    (found, overall), spec, sample = result.study.deciding(conventions), result.spec, result.sample
    needed = conventions.capability_grades[1]
    if found.potential is None or spec.lower is None or spec.upper is None or result.distribution != "normal":
        return msg("Move the process away from the nearer limit, or reduce its spread.")
    move = float(spec.lower + spec.upper) / 2 - sample.groups.moments.mean
    if grade(found.potential, conventions) >= 2:
        text = msg(
            "Centring is the trouble. Moving the mean by {move} to the middle of the spec would give {index} {value}."
        )
    elif found.potential - found.actual > 0.1 * found.potential:
        text = msg(
            "Both spread and centring are the trouble. Moving the mean by {move} would give only {index} {value}; "
            "σ must also fall to {sigma}."
        )
    else:
        text = msg("Spread is the trouble. Centring would give only {index} {value}; σ must fall to {sigma}.")
    fine, unit = sample.readings.fine_decimals, sample.column.unit
    return text.fill(
        move=msg("+{value}", value=Num(move, fine, unit)) if move > 0 else Num(move, fine, unit),
        index=index_name("k", overall, conventions),
        value=shown_index(found.potential, conventions),
        sigma=Num(float(spec.upper - spec.lower) / (6 * needed), fine, unit),
    )


def verdict(result: Capability, conventions: Conventions, stability: Check, shape: Check, *, censored: bool) -> Check:
    found, overall = result.study.deciding(conventions)
    reached = grade(found.actual, conventions)
    said = {
        "column": result.sample.name, "index": index_name("k", overall, conventions),
        "value": shown_index(found.actual, conventions),
    }  # fmt: skip
    failed = sum(int(each.judgement.failed.sum()) for each in result.judged)
    if censored:
        text = msg("{column}: no verdict, since readings beyond the measuring range are not in {index} {value}.")
        lead = Check("warning", text, msg("Measure with a gauge that covers the whole range, or use the spec check."))
    elif result.n < conventions.fewest_readings:
        text = msg(
            "{column}: {index} {value} is for reference only. A verdict needs {needed} readings, and there are {n}."
        )
        lead = Check("info", text.fill(needed=conventions.fewest_readings, n=result.n))
    else:
        step = _remedy(result, conventions) if reached < 2 else msg("Keep watching it on a control chart.")
        lead = Check(GRADE_LEVELS[reached], _GRADES[reached].fill(threshold=_thresholds(conventions)[reached]), step)
        for check, caveat in (
            (shape, msg("{verdict} The shape of the distribution is in doubt, so the index may mislead.")),
            (stability, msg("{verdict} The process was not shown to be stable, so the index may not hold.")),
        ):
            if check.level == "warning":
                text = caveat.fill(verdict=lead.text.fill(**said))
                lead = Check("warning", text, check.next_step) if reached >= 2 else replace(lead, text=text)
    lead = replace(lead, text=lead.text.fill(**said))
    if failed:
        text = msg("{verdict} Readings out of spec: {count}.", verdict=lead.text, count=failed)
        return replace(lead, text=text, level="bad" if lead.level == "bad" else "warning")
    return lead
