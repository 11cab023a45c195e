"""Groups that a question names: "for each line", 月別, "which machine"."""

from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.patterns import Rule
from calc_tools.assistant.interpreter.scene import Scene, is_measured
from calc_tools.model.request import Grouping

_BEFORE_COLUMN = {"the", "different", "all", "of", "our", "production"}  # may stand between "by" and its column
_WHICH = {"which": True}


def groupings(mention: Mention) -> list[Grouping]:
    return [mention[kind] for kind in ("group", "and_group") if kind in mention]


class Groups:
    def __init__(self, scene: Scene, mentions: list[Mention]) -> None:
        self.scene = scene
        self.dates = [column for column in scene.table.columns if column.kind == "date"]
        self.order_ends = [each.end for each in mentions if "order" in each]
        self.head_starts = {each.start for each in mentions if "analysis" in each and "unit" not in each}

    def period_rules(self) -> list[Rule]:
        return [
            ("each_before .period", self.by_period),
            ("period .each_after", lambda word, _: self.period(word)),
            ("which .period", lambda _, word: self.period(word, _WHICH)),
            ("every", self.period),
            ("period", self.lone_period),
        ]

    def rules(self) -> list[Rule]:
        return [
            ("column|part each_after|separately", self.column_first),
            ("column .filler .column", lambda one, _, other: self.group(one) if one.text == other.text else None),
            ("each_before column|part", self.column_last),
            ("which .column|part", lambda _, column: self.group(column, _WHICH)),
            ("group .and|comma|each_after .column", self.further_group),
            ("column .and|comma .group", self.earlier_group),
        ]

    def period(self, word: Mention, more: Senses | None = None) -> Senses | None:
        if len(self.dates) != 1 or "column" in word:
            return None
        return {"group": Grouping(column=self.dates[0].name, period=word.get("every") or word["period"])} | (more or {})

    def by_period(self, by: Mention, word: Mention) -> Senses | None:
        return None if "between" in by and "level" in word else self.period(word)  # "between day and night"

    def lone_period(self, word: Mention) -> Senses | None:
        """As in 「多かった日は」 and "the worst month"; and in 月平均."""
        follows_order = any(0 <= word.start - end <= 2 for end in self.order_ends)
        if follows_order and not word.has("level", "unit", "filler"):
            return self.period(word, _WHICH)
        return self.period(word) if word.end in self.head_starts else None

    def group(self, mention: Mention, more: Senses | None = None) -> Senses | None:
        named = self.scene.columns(mention)
        columns = [column for column in named if not is_measured(column)] or named
        if is_measured(columns[0]) and (len(columns) > 1 or columns[0].decimals):
            return None
        if len(columns) > 1 and "filler" in mention:
            return None
        column = self.scene.only_one(mention, columns)
        as_value = {"column": (column.name,)} if is_measured(column) else {}  # "by count" may name the value
        return {"group": Grouping(column=column.name)} | as_value | (more or {})

    def column_first(self, column: Mention, word: Mention) -> Senses | None:
        return self.group(column) if not word.text.isascii() or word.text == "wise" else None

    def column_last(self, word: Mention, column: Mention) -> Senses | None:
        between = self.scene.text[word.end : column.start].lower().replace("-", " ").split()
        if "between" in word and all(map(is_measured, self.scene.columns(column))):
            return None  # "the link between time and strength"
        return self.group(column) if set(between) <= _BEFORE_COLUMN else None

    def category(self, mention: Mention) -> Grouping | None:
        found = self.group(mention)
        return found["group"] if found and "column" not in found else None

    def further_group(self, first: Mention, _: Mention, column: Mention) -> Senses | None:
        """As in "by line and shift"."""
        second = self.category(column) if first.text.isascii() and not first.has("and_group", "which") else None
        return first.senses | {"and_group": second} if second else None

    def earlier_group(self, column: Mention, _: Mention, last: Mention) -> Senses | None:
        """As in ラインとシフト別."""
        first = None if last.text.isascii() or "and_group" in last else self.category(column)
        return {"group": first, "and_group": last["group"]} if first else None
