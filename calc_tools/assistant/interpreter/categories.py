"""Categories that a question names, as conditions: "line A", 「1、2号機」, "L003 to L007", "the last three lots"."""

import re

from calc_tools.assistant.interpreter.dates import whole_number
from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.patterns import Rule
from calc_tools.assistant.interpreter.scene import MOST_OPTIONS, Scene, Unclear, is_measured
from calc_tools.assistant.interpreter.sheet_words import MOST_LABELS
from calc_tools.assistant.interpreter.text import normalise
from calc_tools.model.message import msg
from calc_tools.model.request import Condition, Operator
from calc_tools.model.table import Column

Picks = dict[str, tuple[str, ...]]  # the categories that were named, under each column that has them all
_LINK = "and|or|comma|than|general"
_EQUALS = ("=", "==", "が", "이", "가", "is", "equals", "equal to")
_SAMPLED = 1000
_COMPARES = re.compile("(?i)differ|compar|test|gap|change|which|vary")
_OF = re.compile("[の의]? ?")
_GOES_ON = re.compile(" ?(別|ごと|毎|単位|を群|별|마다|단위|[A-Za-z0-9])")
_ALL_DATA = ("s", "データ", "데이터")  # "the latest readings" are not one row


def no_such_category(scene: Scene, column: Column, typed: str, mention: Mention) -> Unclear:
    some = column.labels[:MOST_OPTIONS]
    text = msg("{column} has no “{text}”. It has: {labels}.", column=column.name, text=typed, labels=some)
    return Unclear(text, (scene.reworded(mention, label, f"{column.name} {label}") for label in some))


def _picks(levels: tuple[tuple[str, str], ...]) -> Picks:
    picks: Picks = {}
    for name, label in levels:
        picks[name] = (*picks.get(name, ()), label)
    return picks


def _condition(column: str | None, op: Operator, *values: str) -> Senses:
    return {"condition": Condition(column=column, op=op, values=values)}


def _label_numbered(column: Column, number: Mention) -> str | None:
    """The 3 of "machine 3" finds CNC-3 and 3号機."""
    if column.kind == "number":
        return str(number["number"])
    if len(column.labels) > MOST_LABELS:
        return number.text if number.text in column.labels else None

    def has_the_number(label: str) -> bool:
        digits = re.findall("[0-9]{1,18}", normalise(label))
        return bool(digits) and int(digits[-1]) == number["number"]

    found = list(filter(has_the_number, column.labels))
    return number.text if number.text in found else found[0] if len(found) == 1 else None


class Categories:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.table = scene, scene.table

    def end_rules(self) -> list[Rule]:
        return [
            ("last|first number column", self.so_many_lots),
            ("last|first number .column?", self.at_one_end),
            ("number .last|first", lambda number, end: self.at_one_end(end, number, None)),
            ("last|first column|counter", self.at_very_end),
            ("number column", self.all_of_them),
        ]

    def rules(self) -> list[Rule]:
        return [
            ("column .level|like_level", self.named_level),
            ("level|like_level .column", lambda level, column: self.named_level(column, level)),
            ("level", lambda level: None if "column" in level else {"picks": _picks(level["level"])}),
            ("column|part identifier_before? number", lambda column, _, number: self.numbered(column, number)),
            ("number .column|part", lambda n, column: self.numbered(column, n) if n.end == column.start else None),
            ("in_unit", self.sized),
            (f"picks .{_LINK}|to .number|like_level", self.one_more),
            (f"number|like_level .{_LINK}|to .picks", lambda other, link, picks: self.one_more(picks, link, other)),
            ("between? picks .to .picks until?", lambda _, first, to, last, until: self.stretch(first, last)),
            ("between column? picks .and .picks", self.between_lots),
            (f"picks {_LINK} picks", self.listed),
            ("picks .picks", lambda first, second: self.listed(first, None, second)),
            ("column|part unequal|not_before? picks", lambda column, word, picks: self.within(picks, column, word)),
            ("picks .identifier_after", lambda picks, word: None if word.has("period", "column") else picks.senses),
            ("picks .column|part", lambda picks, column: self.within(picks, column, None)),
            ("edge_before picks", lambda edge, picks: self.onward(edge["edge_before"], picks)),
            ("picks .edge_after", lambda picks, edge: self.onward(edge["edge_after"], picks)),
            ("picks", self.condition),
        ]

    def unmeasured(self, mention: Mention) -> list[Column]:
        return [column for column in self.scene.columns(mention) if not is_measured(column)]

    def at_one_end(self, end: Mention, number: Mention, named: Mention | None) -> Senses | None:
        count, columns = whole_number(number), self.unmeasured(named) if named else []
        if not count or "in_unit" in number or (named and ("counted" in number or len(columns) != 1)):
            return None
        return _condition(columns[0].name if named else None, "last" if "last" in end else "first", str(count))

    def so_many_lots(self, end: Mention, number: Mention, named: Mention) -> Senses | None:
        """「直近3つのロット」 and 「최근 3개 로트」 count lots, but 「直近30個をロット別に」 counts pieces."""
        text, count, columns = self.scene.text, whole_number(number), self.unmeasured(named)
        is_joined = number.get("counted") in ("つ", "個", "件", "개") and _OF.fullmatch(text, number.end, named.start)
        if not (count and is_joined and len(columns) == 1) or _GOES_ON.match(text, named.end):
            return None
        is_lot = columns[0].role != "value" or len(columns[0].labels) > 2 * count
        return _condition(columns[0].name, "last" if "last" in end else "first", str(count)) if is_lot else None

    def at_very_end(self, end: Mention, named: Mention) -> Senses | None:
        columns = self.unmeasured(named)
        if (len(columns) != 1 and "counter" not in named) or named.text.endswith(_ALL_DATA):
            return None
        return _condition(columns[0].name if columns else None, "last" if "last" in end else "first", "1")

    def all_of_them(self, number: Mention, named: Mention) -> Senses | None:
        """As in "the two ovens" and 「3つのライン」, where the sheet has just so many."""
        spelt_out = number.has("in_words", "counted") or (named.text.endswith("s") and number.end < named.start)
        has_so_many = any(len(column.labels) == number["number"] > 1 for column in self.scene.columns(named))
        return named.senses | {"separately": True} if spelt_out and has_so_many else None

    def named_level(self, column: Mention, level: Mention) -> Senses | None:
        picks = _picks(level.get("level") or level["like_level"])
        if level.text == "a" and level.start < column.start:
            return None  # "a line", as against "line a"
        return {"picks": kept} if (kept := {name: picks[name] for name in column["column"] if name in picks}) else None

    def numbered(self, named: Mention, number: Mention) -> Senses | None:
        columns = self.unmeasured(named) or self.scene.columns(named)
        is_name = "column" in named or "analysis" not in named
        if len(columns) != 1 or not is_name or "in_words" in number or number.get("counted", "번") != "번":
            return None
        column, between = columns[0], self.scene.text[named.end : number.start].strip()
        if is_measured(column):  # "cavity 3" picks rows, but "torque 12.5" needs an "is"
            fits = between in _EQUALS or not (column.decimals or between or "filler" in named)
        else:
            fits = column.kind != "date" and whole_number(number, 0) is not None and "in_unit" not in number
        if fits and (label := _label_numbered(column, number)):
            return {"picks": {column.name: (label,)}}
        if not fits or "filler" in named or len(between) > 3:
            return None
        whole = Mention(min(named.start, number.start), max(named.end, number.end), "")
        raise no_such_category(self.scene, column, number.text, whole)

    def sized(self, number: Mention) -> Senses | None:
        """Presses called 200t and 300t are read from the sheet as whole numbers with a unit."""
        alike = [each for each in self.table.columns if each.unit and each.unit == number["in_unit"]]
        if "number" not in number or len(alike) != 1 or alike[0].decimals:
            return None
        sizes = set(alike[0].values[:_SAMPLED].tolist())
        is_one = len(sizes) <= min(MOST_OPTIONS, len(self.table) // 4) and float(number["number"]) in sizes
        return {"picks": {alike[0].name: (str(number["number"]),)}} if is_one else None

    def one_more(self, picks: Mention, link: Mention, other: Mention) -> Senses | None:
        """The 2 of "line 1 and 2", and the 1 of 1、2号機."""
        if other.has("counted", "in_unit", "in_words") or ("comma" in link and "number" not in other):
            return None
        found = _picks(other.get("like_level", ()))
        for name in picks["picks"] if whole_number(other, 0) is not None else ():
            if label := _label_numbered(self.table.column(name), other):
                found[name] = (label,)
        added = Mention(other.start, other.end, other.text, {"picks": found})
        first, second = sorted((picks, added), key=lambda each: each.start)
        return self.stretch(first, second) if "to" in link else self.listed(first, link, second)

    def listed(self, first: Mention, link: Mention | None, second: Mention) -> Senses | None:
        more: Picks = second["picks"]
        shared = {name: labels + more[name] for name, labels in first["picks"].items() if name in more}
        if not shared:
            return None
        if link is None or link.has("and", "comma"):
            return {"picks": shared}
        return {"picks": shared, "pooled" if "or" in link else "versus": True}

    def between_lots(
        self, word: Mention, _: Mention | None, first: Mention, __: Mention, last: Mention
    ) -> Senses | None:
        """The mean between two lots is of all from one to the other. A difference between them is not."""
        are_lots = all(self.table.column(name).role == "lot" for name in first["picks"])
        is_range = are_lots and word.text.lower() == "between" and not _COMPARES.search(self.scene.text)
        return self.stretch(first, last) if is_range else None

    def stretch(self, first: Mention, last: Mention) -> Senses | None:
        names = [name for name in first["picks"] if name in last["picks"]]
        if len(names) != 1:
            return None
        ends = (first["picks"][names[0]][0], last["picks"][names[0]][-1])
        if self.scene.text[first.end : last.start].strip() == "to" and "compar" in self.scene.text.lower():
            return {"picks": {names[0]: ends}, "versus": True}
        column = self.table.column(names[0])
        if column.role == "lot" or column.kind == "number":
            return _condition(column.name, "between", *ends)
        # Lines 1 to 3 go by their names, whatever order the sheet met them in.
        ordered = sorted(column.labels, key=lambda label: re.sub("[0-9]+", lambda n: n[0].zfill(12), normalise(label)))
        low, high = sorted(map(ordered.index, ends))
        return {"picks": {column.name: tuple(ordered[low : high + 1])}, "pooled": True}

    def within(self, picks: Mention, column: Mention, negation: Mention | None) -> Senses | None:
        names = [each.name for each in self.scene.columns(column) if each.name in picks["picks"]]
        if len(names) != 1:
            return None
        labels = picks["picks"][names[0]]
        return _condition(names[0], "is_not", *labels) if negation else picks.senses | {"picks": {names[0]: labels}}

    def onward(self, op: Operator, picks: Mention) -> Senses | None:
        """Lots from or up to one, in the sheet's order."""
        (name, labels), *others = picks["picks"].items()
        column = self.table.column(name)
        if others or len(labels) > 1 or (column.role != "lot" and column.kind != "number"):
            return None
        if column.kind == "number":
            return _condition(name, op, *labels)
        ends = (labels[0], column.labels[-1]) if op in ("at_least", "under") else (column.labels[0], labels[0])
        return _condition(name, "between" if op in ("at_least", "at_most") else "not_between", *ends)

    def condition(self, mention: Mention) -> Senses:
        picks: Picks = mention["picks"]
        names = [name for name in picks if self.table.column(name).role != "remark"] or list(picks)
        if len(names) > 1:
            text = msg("“{text}” is in more than one column: {names}. Which one?", text=mention.text)
            options = (self.scene.reworded(mention, name, f"{name} {mention.text}") for name in names)
            raise Unclear(text.fill(names=tuple(names)), options)
        how = {kind: True for kind in ("pooled", "versus") if kind in mention}
        return _condition(names[0], "is", *dict.fromkeys(picks[names[0]])) | how
