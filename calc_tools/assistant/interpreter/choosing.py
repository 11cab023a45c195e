"""Step 5, decide which analyses a clause asks for. Many words name one only when nothing more exact is said."""

import re
from collections import Counter

from calc_tools.analyses.declaration import NUMBER
from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.clauses import Clause
from calc_tools.assistant.interpreter.lexicon import Declared
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import ONE_STEP, Unclear

Heads = dict[Mention, Declared]  # the words that ask for something, and what each asks for
_EVERYDAY = ("describe", "count", "rank")
_TESTS = ("normality", "control_chart", "outliers", "compare")
_SAYS_SPEC = re.compile("(?i)spec|toler|規格|公差|규격|공차|스펙")
# Analyses that single out rows. "The mean of the outliers" is not answered by them, nor by the mean of all rows.
_SINGLING_OUT = ("spec_check", "outliers")
_LONGEST_QUOTE = 60
_AND = ("and",)
_BEYOND_COMMA = ("and", "also", "stop")


def choose(clause: Clause) -> Heads:
    heads = _named(clause)
    _count_against_spec(clause, heads)
    _relate(clause, heads)
    _set_side_by_side(clause, heads)
    _spec_as_condition(clause, heads)
    for mention in sorted(heads, key=lambda each: not _is_general(each)):
        if _Rivalry(mention, heads, clause).gives_way():
            del heads[mention]
            if "column" not in mention:
                clause.used.add(mention)
    _judge_by_spare_spec(clause, heads)
    clause.used.update(heads)
    return heads


def _is_general(mention: Mention) -> bool:
    return mention.has("general", "filler", "all_columns") and "rate" not in mention


def _named(clause: Clause) -> Heads:
    needed = 3 if clause.having("all_columns") else len({each["column"] for each in clause.measured})
    sure = {each["analysis"][0].analysis for each in clause.having("analysis") if len(each["analysis"]) == 1}

    def fit(named: Declared) -> tuple[bool, ...]:
        """A word for two analyses means the one that is named anyway, or the one with room for all the columns."""
        numeric = [each for each in find_analysis(named.analysis).parameters if each.about.kinds == NUMBER]
        required = sum(each.required for each in numeric)
        has_room = len(numeric) >= needed or any(each.many for each in numeric)
        return required == needed > 1, required <= max(needed, 1), named.analysis in sure, has_room

    heads: Heads = {}
    for mention in clause.mentions:
        if "analysis" in mention:
            name = max(mention["analysis"], key=fit).analysis
            heads[mention] = max((each for each in mention["analysis"] if each.analysis == name), key=_has_choice)
        elif mention.has("order", "sort"):
            heads[mention] = Declared("rank")
        elif mention.has("rate", "cases") or ("rows" in mention and "filler" not in mention):
            heads[mention] = Declared("count")
        elif mention.has("inside", "outside"):
            heads[mention] = Declared("spec_check")
    # A column may be called Count or 合計. The word means the column if something else is asked of it.
    for mention in [each for each in heads if "column" in each]:
        if len(heads) > 1 or clause.measured in ([], [mention]):
            del heads[mention]
    return heads


def _has_choice(named: Declared) -> bool:
    return bool(named.choice)


def _count_against_spec(clause: Clause, heads: Heads) -> None:
    """With a spec at hand, "how many" is about that spec, whatever word is used for failing it."""
    if (
        clause.gives_spec
        and (clause.having("bounds", "setting"))
        and all(named.analysis in ("count", "spec_check", "describe") for named in heads.values())
    ):
        heads.update({each: Declared("spec_check") for each, named in heads.items() if named.analysis == "count"})


def _relate(clause: Clause, heads: Heads) -> None:
    """Words such as "depends on" and "vs" ask for a scatter plot of two measurements, or a comparison of groups."""
    measured = clause.measured
    words = clause.having("relation") or (clause.firmly("moving") if len(measured) == 2 else [])
    others = [named for each, named in heads.items() if each not in words and not _is_general(each)]
    if any(named.analysis != "describe" for named in others):
        clause.used.update(each for each in words if "column" not in each)
        return
    categories = [each for each in clause.firmly("column", "group") if each not in measured]
    units = {column.unit for each in measured for column in clause.scene.columns(each)}
    compares_columns = len(units) == 1 and any(heads.get(each) == Declared("compare") for each in words)
    if len(measured) == 2 and not compares_columns:
        name = "scatter"
    elif len(measured) <= 1 and len(categories) == 1:
        name = "compare"
    else:
        return
    for mention in words:
        mention.drop("filler")
        heads[mention] = Declared(name)


def _set_side_by_side(clause: Clause, heads: Heads) -> None:
    """A comparison that no word names: "is A heavier than B?", 「AとBで差は？」."""
    if any(each.has("how_many", "sort") for each in heads):
        return
    levels: Counter[str] = Counter()
    for each in clause.having("condition"):
        levels[each["condition"].column] += len(each["condition"].values) * (each["condition"].op == "is")
    if max(levels.values(), default=0) + bool(clause.having("others")) > 1:
        which_is_more = clause.having("order") and clause.having("which", "than")
        asks = clause.firmly("than") or clause.firmly("versus", "bound_before", "bound_after") or which_is_more
    else:
        has_groups = clause.having("group") or len(clause.having("column")) > 1
        asks = clause.firmly("than") if has_groups and not clause.having("order") else []
    if asks:
        clause.take("than", "order", "bound_before", "bound_after")
        for mention in [each for each, named in heads.items() if named.analysis == "rank"]:
            del heads[mention]
        heads[Mention(asks[0].start, asks[0].end, asks[0].text, {"general": True})] = Declared("compare")


def _spec_as_condition(clause: Clause, heads: Heads) -> None:
    """In 「規格内のものの平均」 the spec chooses rows."""
    asking_more = [
        each
        for each, named in heads.items()
        if named.analysis not in ("count", "rank", "spec_check", "capability", "screen")
        and named.choice not in ("sum", "n")
        and "general" not in each
    ]
    for mention in [each for each in heads if each.has("inside", "outside")]:
        is_said_of_test = not _SAYS_SPEC.search(mention.text) and any(heads[e].analysis in _TESTS for e in asking_more)
        if not is_said_of_test and any(not clause.parted(mention, each, _BEYOND_COMMA) for each in asking_more):
            mention.senses = {"judged": "inside" in mention}
            del heads[mention]


def _judge_by_spare_spec(clause: Clause, heads: Heads) -> None:
    """A spec that comes with a control chart judges the readings, since the chart itself takes none."""
    names = {named.analysis for named in heads.values()}
    if names == {"control_chart"} and (written := clause.having("written")):
        heads[written[0]] = Declared("spec_check")


class _Rivalry:
    """One head against the others of its clause."""

    def __init__(self, mention: Mention, heads: Heads, clause: Clause) -> None:
        self.mention, self.named, self.clause = mention, heads[mention], clause
        self.others = {each: named for each, named in heads.items() if each is not mention}
        self.exact = {each: named for each, named in self.others.items() if not _is_general(each)}
        self.special = {each: named for each, named in self.exact.items() if named.analysis not in _EVERYDAY}

    def asks(self, *names: str) -> list[Mention]:
        return [each for each, named in self.others.items() if named.analysis in names]

    def is_near(self, other: Mention, kinds: tuple[str, ...] = ("comma", *_BEYOND_COMMA)) -> bool:
        return not self.clause.parted(self.mention, other, kinds)

    def gives_way(self) -> bool:
        if self.is_option_of_another():
            return True
        if self.named.analysis == "spec_check" and self.is_loose_word_for_passing():
            if any(named.analysis in _TESTS for named in self.exact.values()):
                return True
            if len(self.asks("count")) >= len(self.exact) and not self.clause.having("condition"):
                return False
        if _is_general(self.mention):
            return self.general_gives_way()
        rules = {"count": self.count_gives_way, "rank": self.rank_gives_way, "describe": self.figure_gives_way}
        return self.named.analysis in rules and rules[self.named.analysis]()

    def is_option_of_another(self) -> bool:
        """The "spread" of "compare the spread", and the "mean" of "rank the lines by mean"."""
        options = self.mention.get("choice", ()) + self.mention.get("setting", ())
        takers = {each.analysis for each in options} - {self.named.analysis, "describe"}
        ranks_groups = any(
            (self.clause.having("group", "which") or "sort" in each or self.clause.next_to(each, 1, "column"))
            and self.is_near(each, _BEYOND_COMMA)
            for each in self.asks("rank")
        )
        return bool(self.asks(*takers - {"rank"})) or ("rank" in takers and ranks_groups)

    def is_loose_word_for_passing(self) -> bool:
        """Words such as "pass" and 満たす can be said of any test."""
        return not self.clause.having("bounds", "setting", "spec") and not _SAYS_SPEC.search(self.mention.text)

    def general_gives_way(self) -> bool:
        if self.named.analysis == "compare":  # it compares means and spreads; anything else is shown for each group
            return not all(
                "defect_rate" in each
                or any(option.analysis == "compare" for option in (named, *each.get("choice", ())))
                for each, named in self.exact.items()
            )
        is_slight = self.mention.has("filler", "all_columns")
        return bool(self.exact or self.asks("compare") or (is_slight and self.others))

    def count_gives_way(self) -> bool:
        if self.special or self.asks("spec_check"):
            return True
        if "rate" in self.mention:
            return bool(self.asks("compare"))
        if self.asks("rank") and not self.clause.having("group", "which"):
            return True
        figures = [each for each in self.asks("describe") if each in self.exact]
        is_total_count = {self.others[each].choice for each in figures} == {"sum"} and not self.clause.firmly("column")
        return bool(figures) and not is_total_count and all(self.is_near(each, _AND) for each in figures)

    def rank_gives_way(self) -> bool:
        """A table of all groups, or a Pareto chart, shows which is highest."""
        if self.asks("count") and self.clause.having("group", "which"):
            return True
        is_comparative = not self.mention.has("sort", "how_many") and not self.clause.having("most", "number")
        if is_comparative and self.asks("scatter", "regression"):
            return True  # 「多いほど高い？」
        if not any(map(self.is_near, (*self.special, *self.asks("compare")))):
            return False
        return bool(self.clause.having("group")) or not (self.asks(*_SINGLING_OUT) or "how_many" in self.mention)

    def figure_gives_way(self) -> bool:
        figure = self.named.choice
        if self.asks("deviation_scores") and figure in ("mean", "sd", "sd_population", "n"):
            return True  # its card leads with the standard deviation that it used
        counts = [each for each in self.asks("count") if self.is_near(each, _AND)]
        if (figure == "sum" and counts) or (figure == "mean" and any("rate" in each for each in counts)):
            return True
        near = [named.analysis for each, named in self.special.items() if self.is_near(each)]
        if figure not in ("sum", "n") and any(name in _SINGLING_OUT for name in near):
            raise Unclear(ONE_STEP.fill(text=self.clause.scene.text[:_LONGEST_QUOTE]))
        return bool(near) and figure in ("mean", "sum", "n", "sd")
