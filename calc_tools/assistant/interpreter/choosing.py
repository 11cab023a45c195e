"""Step 5, decide which analyses a clause asks for. Many words name one only when nothing more exact is said."""

import re

from calc_tools.analyses.declaration import NUMBER, AnyAnalysis
from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.clauses import Clause, is_firm_column
from calc_tools.assistant.interpreter.lexicon import Declared
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Scene, Unclear, is_measured
from calc_tools.model.message import msg

Heads = dict[Mention, Declared]
_EVERYDAY = ("describe", "count", "rank")
# Analyses that single out rows. "The mean of the outliers" is not answered by them, nor by the mean of all rows.
_SPEC = "(?i)spec|toler|規格|公差|규격|공차|스펙"
_SINGLING_OUT = ("spec_check", "outliers")


def choose(clause: Clause, scene: Scene) -> Heads:
    heads = _named(clause, scene)
    _as_conditions(clause, heads)
    for mention in sorted(heads, key=lambda each: not _is_general(each)):
        others = {each: named for each, named in heads.items() if each is not mention}
        if _gives_way(mention, heads[mention], others, clause):
            del heads[mention]
            if "column" not in mention:
                clause.used.add(mention)
    clause.used.update(heads)
    return heads


def _named(clause: Clause, scene: Scene) -> Heads:
    measured = [each for each in clause.mentions if is_firm_column(each) and any(map(is_measured, scene.columns(each)))]
    needed = 3 if clause.having("all_columns") else len({each["column"] for each in measured})
    sure = {each["analysis"][0].analysis for each in clause.having("analysis") if len(each["analysis"]) == 1}

    def fit(named: Declared) -> tuple[bool, bool, bool]:
        return named.analysis in sure, _room(find_analysis(named.analysis)) >= needed, bool(named.choice)

    heads: Heads = {}
    for mention in clause.mentions:
        if "analysis" in mention:
            first = max(mention["analysis"], key=lambda each: fit(each)[:2])
            heads[mention] = max((each for each in mention["analysis"] if each.analysis == first.analysis), key=fit)
        elif mention.has("order", "sort"):
            heads[mention] = Declared("rank")
        elif mention.has("rate", "cases") or ("rows" in mention and "filler" not in mention):
            heads[mention] = Declared("count")
        elif mention.has("inside", "outside"):
            heads[mention] = Declared("spec_check")
    # A column may be called Count or 合計. It is the column if something else is asked of it.
    for mention in [each for each in heads if "column" in each]:
        if len(heads) > 1 or not [each for each in measured if each is not mention]:
            del heads[mention]
    if clause.having("written") or (clause.having("spec") and clause.having("bounds", "setting")):
        # With a spec at hand, "how many" is about that spec, whatever word is used for failing it.
        for mention in [each for each, named in heads.items() if named.analysis == "count"]:
            if all(named.analysis in ("count", "spec_check", "describe") for named in heads.values()):
                heads[mention] = Declared("spec_check")
    _relate(clause, scene, heads, measured)
    if _sets_side_by_side(clause, heads):
        marker = (clause.take("than", "order", "bound_before", "bound_after") or clause.having("versus"))[0]
        heads = {mention: named for mention, named in heads.items() if named.analysis != "rank"}
        heads[Mention(marker.start, marker.end, marker.text, {"general": True})] = Declared("compare")
    return heads


def _relate(clause: Clause, scene: Scene, heads: Heads, measured: list[Mention]) -> None:
    """ "Depends on" and "vs" ask for a scatter plot of two measurements, but for a comparison of categories."""
    words = clause.having("relation") or (clause.having("moving") if len(measured) == 2 else [])
    words = [each for each in words if each.text not in ("ほど", "together")]
    if not words or any(
        each not in words and not _is_general(each) and named.analysis != "describe" for each, named in heads.items()
    ):
        clause.used.update(each for each in words if "column" not in each)
        return
    categories = [each for each in clause.having("column", "group") if each not in measured and "filler" not in each]
    units = {column.unit for each in measured for column in scene.columns(each)}
    is_versus = any(heads.get(each, Declared("")).analysis == "compare" for each in words)
    if len(measured) == 2 and not (is_versus and len(units) == 1):
        name = "scatter"
    elif len(measured) <= 1 and len(categories) == 1:
        name = "compare"
    else:
        return
    for mention in words:
        mention.drop("filler")
        heads[mention] = Declared(name)


def _room(analysis: AnyAnalysis) -> int:
    """How many columns of numbers it can take."""
    return sum(99 if each.many else 1 for each in analysis.parameters if each.about.kinds == NUMBER)


def _sets_side_by_side(clause: Clause, heads: Heads) -> bool:
    """As in "is A heavier than B?" and 「AとBで差は？」, where no word names a test."""
    named: dict[str, int] = {}
    for each in clause.having("condition"):
        if each["condition"].op == "is":
            named[each["condition"].column] = named.get(each["condition"].column, 0) + len(each["condition"].values)
    two = max(named.values(), default=0) > 1 or (bool(named) and bool(clause.having("others")))
    if any("how_many" in mention or "sort" in mention for mention in heads):
        return False
    differing = [each for each in clause.having("than") if "filler" not in each]
    if two:
        return bool(
            differing
            or clause.having("versus")
            or clause.having("bound_before", "bound_after")
            or (clause.having("order") and clause.having("which", "than"))
        )
    return (
        bool(differing)
        and not clause.having("order")
        and bool(clause.having("group") or len(clause.having("column")) > 1)
    )


def _as_conditions(clause: Clause, heads: Heads) -> None:
    """In 「規格内のものの平均」 the spec chooses rows."""
    for mention in [each for each in heads if each.has("inside", "outside")]:
        for other, named in heads.items():
            asks_more = named.analysis not in ("count", "spec_check", "capability", "screen") and "general" not in other
            is_total = named.choice in ("sum", "n") or named.analysis == "rank"
            if asks_more and not is_total and not clause.parted(mention, other, ("and", "also", "stop")):
                mention.senses = {"judged": "inside" in mention}
                del heads[mention]
                break


def _gives_way(mention: Mention, named: Declared, others: Heads, clause: Clause) -> bool:
    exact = {each: other for each, other in others.items() if not _is_general(each)}
    special = {
        each: other for each, other in others.items() if other.analysis not in _EVERYDAY and "filler" not in each
    }
    options = {each.analysis for each in mention.get("choice", ()) + mention.get("setting", ())}
    if any(
        other.analysis in options - {named.analysis}
        for each, other in others.items()
        if _takes_options(each, other, mention, clause)
    ):
        return True
    if (
        named.analysis == "spec_check"
        and not clause.having("bounds", "setting", "spec")
        and not re.search(_SPEC, mention.text)
    ):
        # "Pass" and 満たす can be said of any test.
        if any(other.analysis in ("normality", "control_chart", "outliers", "compare") for other in exact.values()):
            return True
        if all(other.analysis == "count" for other in exact.values()) and not clause.having("condition"):
            return False
    if _is_general(mention):
        if named.analysis == "compare":  # it compares means and spreads; anything else is shown for each group
            return any(not _is_compared(each, other) for each, other in exact.items())
        return (
            bool(exact)
            or (mention.has("filler", "all_columns") and bool(others))
            or any(other.analysis == "compare" for other in others.values())
        )
    special = {each: other for each, other in special.items() if not _is_general(each) or other.analysis == "compare"}
    if named.analysis == "count":
        return _count_gives_way(mention, others, special, clause)
    if named.analysis == "rank":
        counts_groups = any(other.analysis == "count" for other in others.values()) and clause.having("group", "which")
        near = any(not clause.parted(mention, each) for each in special)
        return (
            bool(counts_groups)
            or (
                near
                and not any(other.analysis in _SINGLING_OUT for other in special.values())
                and "how_many" not in mention
            )
            or (near and bool(clause.having("group")))
        )
    if named.analysis == "describe":
        return _statistic_gives_way(mention, named.choice, others, special, clause)
    return False


def _is_general(mention: Mention) -> bool:
    return mention.has("general", "filler", "all_columns") and "rate" not in mention


def _takes_options(mention: Mention, named: Declared, option: Mention, clause: Clause) -> bool:
    if named.analysis == "rank":
        return bool(
            clause.having("group", "which") or "sort" in mention or clause.next_to(mention, 1, "column")
        ) and not clause.parted(mention, option, ("and", "also", "stop"))
    return named.analysis != "describe"


def _is_compared(mention: Mention, named: Declared) -> bool:
    return named.analysis == "compare" or any(each.analysis == "compare" for each in mention.get("choice", ()))


def _count_gives_way(mention: Mention, others: Heads, special: Heads, clause: Clause) -> bool:
    if any(not _is_general(each) for each in special) or any(each.analysis == "spec_check" for each in others.values()):
        return True
    if "rate" in mention:
        return False
    ranked = any(other.analysis == "rank" for other in others.values()) and not clause.having("group", "which")
    stated = [each for each, other in others.items() if other.analysis == "describe" and not _is_general(each)]
    only_total = {others[each].choice for each in stated} == {"sum"} and not any(map(is_firm_column, clause.mentions))
    return ranked or (
        bool(stated) and not only_total and not any(clause.parted(mention, each, ("and",)) for each in stated)
    )


def _statistic_gives_way(mention: Mention, statistic: str, others: Heads, special: Heads, clause: Clause) -> bool:
    names = {other.analysis for other in others.values()}
    if "deviation_scores" in names and statistic in ("mean", "sd", "sd_population", "n"):
        return True  # its card leads with the standard deviation that it used
    counted = [
        each
        for each, other in others.items()
        if other.analysis == "count" and not clause.parted(mention, each, ("and",))
    ]
    if statistic in ("sum", "mean") and any("rate" in each or statistic == "sum" for each in counted):
        return True
    close = [
        other.analysis for each, other in special.items() if not clause.parted(mention, each) and not _is_general(each)
    ]
    if any(name in _SINGLING_OUT for name in close):
        if statistic not in ("sum", "n"):
            raise Unclear(
                msg("Ask for these one at a time: “{text}” of singled-out rows cannot be given.", text=mention.text)
            )
        return True
    return bool(close) and statistic in ("mean", "sum", "n", "sd")
