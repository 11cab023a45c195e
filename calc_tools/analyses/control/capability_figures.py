"""The figures of a capability card."""

from dataclasses import dataclass, replace

from calc_tools.analyses.common.judging import Judged
from calc_tools.analyses.control.capability_study import Distribution, Study, index_name, shown_index, with_left_out
from calc_tools.analyses.control.samples import WITHIN_SIGMA, Sample, sigma_formula
from calc_tools.analyses.control.specs import failure_formula
from calc_tools.model.conventions import Conventions
from calc_tools.model.display import significant
from calc_tools.model.message import Text, msg
from calc_tools.model.report import Check, Figure
from calc_tools.model.spec import Spec
from calc_tools.stats.capability import Indices, actual_interval, cpm, expected_ppm, potential_interval

_PARAMETERS = {
    "log_mean": msg("Mean of ln x (μ)"),
    "log_sd": msg("Standard deviation of ln x (σ)"),
    "shape": msg("Shape"),
    "scale": msg("Scale"),
    "power": msg("Box-Cox power λ"),
}


@dataclass(frozen=True, eq=False)
class Capability:
    sample: Sample
    spec: Spec
    distribution: Distribution
    study: Study
    judged: list[Judged]
    checks: tuple[Check, ...]  # of the input

    @property
    def n(self) -> int:
        return len(self.sample.readings)

    def excel(self, formula: str | None) -> str | None:
        return self.sample.excel(formula) if self.distribution == "normal" else None


def _index_figures(result: Capability, found: Indices | None, overall: bool, conventions: Conventions) -> list[Figure]:
    letter, sigma = "pp" if overall else "cp", "{sigma_overall}" if overall else "{sigma_within}"
    few = result.n < conventions.fewest_readings

    def figure(suffix: str, value: float | None, excel: str) -> Figure:
        name: Text = index_name(suffix, overall, conventions)
        name = msg("{index} (for reference)", index=name) if few else name
        if value is None:
            return Figure(
                letter + suffix, name, None, note=msg("needs both limits") if found else msg("needs the within σ")
            )
        return Figure(letter + suffix, name, value, shown_index(value, conventions).decimals, excel=result.excel(excel))

    if found is None:
        return [figure("k", None, ""), figure("", None, "")]
    sides = [
        figure(suffix, value, f"({distance})/(3*{sigma})")
        for suffix, value, distance in (("u", found.upper, "{usl}-{mean}"), ("l", found.lower, "{mean}-{lsl}"))
        if value is not None
    ]
    actual = figure("k", found.actual, "MIN(" + ",".join(f"{{{side.key}}}" for side in sides) + ")")
    potential = figure("", found.potential, f"({{usl}}-{{lsl}})/(6*{sigma})")
    if result.distribution in ("normal", "box_cox"):  # the intervals hold for normal values
        actual = replace(actual, interval=actual_interval(found.actual, result.n))
        if found.potential is not None:
            potential = replace(potential, interval=potential_interval(found.potential, result.n - 1))
    if overall and conventions.index_names == "standard" and result.distribution == "normal":
        actual = replace(actual, note=msg("Many shop-floor sheets call this figure Cpk."))
    return [replace(actual, headline=True), replace(potential, headline=potential.value is not None), *sides]


def _cpm_figures(result: Capability) -> list[Figure]:
    spec, summary = result.spec, result.sample.groups.moments
    if spec.lower is None or spec.upper is None or result.distribution != "normal":
        return []
    target = (spec.lower + spec.upper) / 2 if spec.target is None else spec.target
    label = msg("Target (middle of the spec)") if spec.target is None else msg("Target")
    figures = [Figure("target", label, float(target), unit=result.sample.column.unit)]
    for key, name, sigma, source in (
        ("cpm", "Cpm", summary.sd(), "sigma_overall"),
        ("cpm_within", msg("{index} (within σ)", index="Cpm"), result.study.stability.sigma, "sigma_within"),
    ):
        if sigma:
            value, interval = cpm(summary.mean - float(target), sigma, float(spec.upper - spec.lower), result.n)
            excel = result.excel(f"({{usl}}-{{lsl}})/(6*SQRT({{{source}}}^2+({{mean}}-{{target}})^2))")
            figures.append(Figure(key, name, value, 2, interval=interval, excel=excel))
    return figures


def _ppm_figures(result: Capability) -> list[Figure]:
    failed = sum(int((each.judgement.failed & ~each.left_out).sum()) for each in result.judged)
    judged = sum(int((each.judgement.judged & ~each.left_out).sum()) for each in result.judged)

    def expected(key: str, label: Text, value: float, letter: str) -> Figure:
        sides = [suffix for suffix, limit in (("l", result.spec.lower), ("u", result.spec.upper)) if limit is not None]
        formula = "1000000*(" + "+".join(f"NORM.S.DIST(-3*{{{letter}{side}}},TRUE)" for side in sides) + ")"
        return Figure(key, label, value, min(significant(value, 2), 4), "ppm", excel=result.excel(formula))

    figures = [
        Figure(
            "out_of_spec",
            msg("Out of spec"),
            failed,
            0,
            excel=result.excel(failure_formula(result.spec)) if result.sample.column.bounds is None else None,
        ),
        Figure(
            "ppm_observed",
            msg("Observed out of spec"),
            1e6 * failed / judged,
            0,
            "ppm",
            excel=f"1000000*{{out_of_spec}}/{judged}",
        ),
        expected("ppm_overall", msg("Expected out of spec"), result.study.ppm, "pp"),
    ]
    if within := result.study.within:
        figures.append(expected("ppm_within", msg("Expected out of spec (within σ)"), expected_ppm(within), "cp"))
    return figures


def figures_of(result: Capability, conventions: Conventions) -> tuple[Figure, ...]:
    sample, found, spec = result.sample, result.study, result.spec
    summary, fine, unit = sample.groups.moments, sample.readings.fine_decimals, sample.column.unit
    overall = _index_figures(result, found.overall, True, conventions)
    has_within = result.distribution in ("normal", "box_cox")
    within = _index_figures(result, found.within, False, conventions) if has_within else []
    first, second = (overall, within) if found.deciding(conventions)[1] else (within, overall)
    figures = [
        *first[:2],
        *second[:2],
        Figure("n", msg("Count (n)"), result.n, 0, headline=True, excel=sample.excel("COUNT({x})")),
        Figure("mean", msg("Mean"), summary.mean, fine, unit, excel=sample.excel("AVERAGE({x})")),
        Figure(
            "sigma_overall", msg("Overall σ (STDEV.S)"), summary.sd(), fine, unit, excel=sample.excel("STDEV.S({x})")
        ),
    ]
    if result.distribution == "normal":
        excel = sample.excel(sigma_formula(sample.groups, found.stability.options)) if found.stability.sigma else None
        figures.append(Figure("sigma_within", WITHIN_SIGMA, found.stability.sigma, fine, unit, excel=excel))
    figures += [
        Figure(key, label, float(limit), max(0, -int(limit.as_tuple().exponent)), unit)
        for key, label, limit in (
            ("lsl", msg("Lower spec limit"), spec.lower),
            ("usl", msg("Upper spec limit"), spec.upper),
        )
        if limit is not None
    ]
    figures += [*first[2:], *second[2:], *_cpm_figures(result), *_ppm_figures(result)]
    figures += [
        Figure(key, _PARAMETERS[key], value, significant(value, 7 if key == "log_mean" else 4))
        for key, value in found.fit.parameters.items()
    ]
    if len(sample.left_out) and (whole := with_left_out(sample, spec, conventions, result.distribution)) is not None:
        label = msg("{index} with the left-out readings", index=index_name("k", True, conventions))
        figures.append(
            Figure("ppk_with_left_out", label, whole, shown_index(whole, conventions).decimals, headline=True)
        )
    return tuple(figures)
