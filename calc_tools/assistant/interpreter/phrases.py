"""Step 3, join mentions into phrases: conditions on rows, and groups."""

import re
from typing import Any

from calc_tools.assistant.interpreter.dates import Dates, whole_number
from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.limits import OPPOSITES, UNITS, Bound, limit_rules
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.patterns import Rule, apply
from calc_tools.assistant.interpreter.scene import MOST_OPTIONS, Scene, Unclear, is_measured
from calc_tools.assistant.interpreter.sheet_words import MOST_LABELS
from calc_tools.assistant.interpreter.text import key_of, normalise
from calc_tools.model.message import msg
from calc_tools.model.request import Condition, Grouping, Operator
from calc_tools.model.table import Column

Picks = dict[str, tuple[str, ...]]  # the categories that were named, under each column that has them all


def join_phrases(mentions: list[Mention], scene: Scene) -> list[Mention]:
    asked = {each.analysis for mention in mentions for each in mention.get("analysis", ())}
    about_specs = any("spec" in mention for mention in mentions) or bool(asked & {"capability", "spec_check"})
    sheet = _Sheet(scene, mentions)
    rules: list[Rule] = [
        *UNITS,
        ("column|part column|part", sheet.one_name),
        ("last|first number .column?", sheet.at_one_end),
        ("number .last|first", lambda number, end: sheet.at_one_end(end, number, None)),
        *Dates(scene, "compare" in asked).rules(),
        *limit_rules(about_specs),
        ("last|first column|counter", sheet.at_very_end),
        ("number column", sheet.all_of_them),
        *sheet.period_rules(),
        *sheet.category_rules(),
        *sheet.group_rules(),
        ("forbidding bounds", lambda _, bounds: _forbidden(bounds)),
        ("bounds forbidden", lambda bounds, _: _forbidden(bounds)),
        ("bounds outside|defects", lambda bounds, word: _called_failing(bounds, word, scene.text)),
        (
            "bounds|inside|outside negative",
            lambda phrase, word: None if asks_politely(word, scene.text) else _negated(phrase, ""),
        ),
        (
            "negative bounds|inside|outside",
            lambda word, phrase: _negated(phrase, "") if word.text.lower().endswith("n't") else None,
        ),
        ("not_before|unequal condition|bounds|inside|outside", lambda _, phrase: _negated(phrase, "not_before")),
        ("condition|bounds|inside|outside not_after", lambda phrase, _: _negated(phrase, "not_after")),
    ]
    mentions = apply(rules, mentions, scene.text)
    _spread_negation(mentions)
    return mentions


def _spread_negation(mentions: list[Mention]) -> None:
    """ "Except nights and CNC-3" and 「夜勤と3号機を除いて」 leave out both."""
    named = [each for each in mentions if each.text.lower() != "the"]
    for at, word in enumerate(named[:-1]):  # "all crews but Green"; any other "but" before a category is in doubt
        if "but" in word and "condition" in named[at + 1] and "excluded" not in named[at + 1]:
            if not any(each.has("overall", "group", "separately") for each in named[max(0, at - 2) : at]):
                continue
            named[at + 1].senses = _negated(named[at + 1], "not_before") or {}
        word.senses |= {"filler": True} if "but" in word else {}
    for step, kind in ((1, "not_before"), (-1, "not_after")):
        run = named[::step]
        for first, link, second in zip(run, run[1:], run[2:], strict=False):
            is_listed = link.has("and", "or") and "condition" in second and "excluded" not in second
            if first.get("excluded") == kind and is_listed:
                second.senses = _negated(second, kind) or second.senses


def asks_politely(negative: Mention, text: str) -> bool:
    """A closing ない only softens a question: 「差はない？」, 「넘지 않나요?」."""
    return bool(
        re.match(
            r"(の|ん|です|でしょう|か|よ|ね|な|[나니아았는은지가요습까죠을어]{0,3}[나니요까죠어아지])*\s*([.。?!]|$)",
            text[negative.end :],
        )
    )


def no_such_category(scene: Scene, column: Column, typed: str, mention: Mention) -> Unclear:
    some = column.labels[:MOST_OPTIONS]
    text = msg("{column} has no “{text}”. It has: {labels}.", column=column.name, text=typed, labels=some)
    return Unclear(text, (scene.reworded(mention, label, f"{column.name} {label}") for label in some))


def _forbidden(bounds: Mention) -> Senses | None:
    """What must not be is the opposite of the spec."""
    (op, values), *others = bounds["bounds"]
    if others or op == "between":
        return None
    return {"bounds": (Bound(OPPOSITES[op], values),), "in_unit": bounds["in_unit"], "spec": True}


def _called_failing(bounds: Mention, word: Mention, text: str) -> Senses | None:
    """「5以上はNG」, "anything over 5 is a reject"."""
    link = text[bounds.end : word.start].strip()
    if "spec" in bounds or not re.fullmatch(
        r"は|が|だと|なら|ならば?|た?ら|ものは|이?면|[은는]|(is|are|counts as)( a)?", link
    ):
        return None
    return _forbidden(bounds)


def _negated(phrase: Mention, by: str) -> Senses | None:
    if "condition" in phrase:
        op = OPPOSITES.get(phrase["condition"].op)
        return {"condition": phrase["condition"].model_copy(update={"op": op}), "excluded": by} if op else None
    if "bounds" in phrase:
        (op, values), *others = phrase["bounds"]
        return (
            None
            if others
            else {"bounds": (Bound(OPPOSITES[op], values),), "in_unit": phrase["in_unit"], "negated": True}
        )
    others = {kind: value for kind, value in phrase.senses.items() if kind not in ("inside", "outside")}
    return others | {"inside" if "outside" in phrase else "outside": True}


class _Sheet:
    def __init__(self, scene: Scene, mentions: list[Mention]) -> None:
        self.scene, self.table = scene, scene.table
        self.order_ends = [each.end for each in mentions if "order" in each]
        self.head_starts = {each.start for each in mentions if "analysis" in each and "unit" not in each}
        self.dates = [column for column in scene.table.columns if column.kind == "date"]

    def categories(self, mention: Mention) -> list[Column]:
        """The columns that a mention could mean where it sorts rows into kinds."""
        columns = self.scene.columns(mention)
        return [column for column in columns if not is_measured(column)] or columns

    def one_name(self, first: Mention, second: Mention) -> Senses | None:
        """Two parts of one name, as in "diameter of the shaft"."""
        names = [[column.name for column in self.scene.columns(each)] for each in (first, second)]
        if "part" not in first and "part" not in second:
            return None
        if any(
            "column" not in each and each.has("analysis", "order", "period", "each_after") for each in (first, second)
        ):
            return None
        if shared := tuple(name for name in names[0] if name in names[1]):
            return {"column": shared, "part": shared} | (
                {"filler": True} if "filler" in first and "filler" in second else {}
            )
        if "defects" in first and not any(is_measured(self.table.column(name)) for name in names[1]):
            return second.senses if first.end + 1 >= second.start else None  # "scrap reasons"
        qualifies = all(key_of(name).startswith(key_of(first.text)) for name in names[0]) and "part" in first
        measured = all(is_measured(self.table.column(name)) for name in names[0] + names[1])
        side_by_side = not self.scene.text[first.end : second.start].strip()
        firm = not any("filler" in each for each in (first, second))
        # "Outer diameter" is neither Outer length nor Inner diameter.
        return {"quantity": True} if qualifies and measured and side_by_side and firm and "part" in second else None

    def at_one_end(self, end: Mention, number: Mention, named: Mention | None) -> Senses | None:
        count, op = whole_number(number), "last" if "last" in end else "first"
        columns = [column for column in self.scene.columns(named) if not is_measured(column)] if named else []
        following = self.scene.text[number.end :].lstrip()
        names_period = re.match(
            r"(?i)(day|week|month|year|hour|quarter|[日週年]|.月|時間|일|주|달|개월|년|시간)", following
        )
        if not count or "in_unit" in number or (named and ("counted" in number or len(columns) != 1)):
            return None
        if names_period and "counted" not in number and (not named or "period" in named):
            return None
        return {"condition": Condition(column=columns[0].name if named else None, op=op, values=(str(count),))}

    def at_very_end(self, end: Mention, named: Mention) -> Senses | None:
        columns = [column for column in self.scene.columns(named) if not is_measured(column)]
        if (len(columns) != 1 and "counter" not in named) or named.text.endswith(("s", "データ", "데이터")):
            return None
        op: Operator = "last" if "last" in end else "first"
        return {"condition": Condition(column=columns[0].name if columns else None, op=op, values=("1",))}

    def all_of_them(self, number: Mention, named: Mention) -> Senses | None:
        """ "The two ovens" and 「3つのライン」, where the sheet has just so many."""
        spelt_out = number.has("in_words", "counted") or (named.text.endswith("s") and number.end < named.start)
        has_so_many = any(len(column.labels) == number["number"] > 1 for column in self.scene.columns(named))
        return named.senses | {"separately": True} if spelt_out and has_so_many else None

    def is_ranked(self, period: Mention) -> bool:
        """「多かった日は」, "the worst month"."""
        return not period.has("level", "unit", "filler") and any(
            0 <= period.start - end <= 2 for end in self.order_ends
        )

    def period_rules(self) -> list[Rule]:
        def each(period: str, word: Mention, *, singled: bool = False) -> Senses | None:
            if len(self.dates) != 1 or "column" in word:
                return None
            grouping = Grouping.model_validate({"column": self.dates[0].name, "period": period})
            return {"group": grouping} | ({"which": True} if singled else {})

        return [
            (
                "each_before .period",
                lambda by, word: None if "between" in by and "level" in word else each(word["period"], word),
            ),
            ("period .each_after", lambda word, _: each(word["period"], word)),
            ("which .period", lambda _, word: each(word["period"], word, singled=True)),
            ("every", lambda word: each(word["every"], word)),
            ("period", lambda word: each(word["period"], word, singled=True) if self.is_ranked(word) else None),
            ("period", lambda word: each(word["period"], word) if word.end in self.head_starts else None),  # 月平均
        ]

    def category_rules(self) -> list[Rule]:
        link = "and|or|comma|than|general"
        return [
            ("column .level|like_level", self.named_level),
            ("level|like_level .column", lambda level, column: self.named_level(column, level)),
            ("level", lambda level: None if "column" in level else {"picks": _picks(level["level"])}),
            ("column|part identifier_before? number", lambda column, _, number: self.numbered(column, number)),
            ("number .column|part", lambda number, column: self.numbered(column, number, glued=True)),
            (f"picks .{link}|to .number|like_level", self.one_more),
            (
                f"number|like_level .{link}|to .picks",
                lambda other, word, picks: self.one_more(picks, word, other, True),
            ),
            ("between? picks .to .picks until?", lambda _, first, to, last, until: self.stretch(first, last)),
            (f"picks {link} picks", self.listed),
            ("picks .picks", lambda first, second: self.listed(first, None, second)),
            ("column|part unequal|not_before? picks", lambda column, word, picks: self.within(picks, column, word)),
            ("picks .column|part", lambda picks, column: self.within(picks, column, None)),
            ("edge_before picks", lambda edge, picks: self.onward(edge["edge_before"], picks)),
            ("picks .edge_after", lambda picks, edge: self.onward(edge["edge_after"], picks)),
            ("picks", self.condition),
        ]

    def named_level(self, column: Mention, level: Mention) -> Senses | None:
        picks = _picks(level.get("level") or level["like_level"])
        if level.text == "a" and level.start < column.start:
            return None
        return {"picks": kept} if (kept := {name: picks[name] for name in column["column"] if name in picks}) else None

    def label_numbered(self, column: Column, number: Mention) -> str | None:
        """The 3 of "machine 3" finds CNC-3 and 3号機."""
        if column.kind == "number":
            return str(number["number"])
        if len(column.labels) > MOST_LABELS:
            return number.text if number.text in column.labels else None
        found = [
            label
            for label in column.labels
            if (digits := re.findall("[0-9]+", normalise(label))) and int(digits[-1][-18:]) == number["number"]
        ]
        return number.text if number.text in found else found[0] if len(found) == 1 else None

    def numbered(self, named: Mention, number: Mention, glued: bool = False) -> Senses | None:
        columns = self.categories(named)
        if len(columns) != 1 or columns[0].kind == "date" or (glued and number.end != named.start):
            return None
        column, between = columns[0], self.scene.text[named.end : number.start].strip()
        if (
            number.get("counted") not in (None, "번")
            or "in_words" in number
            or ("column" not in named and "analysis" in named)
        ):
            return None
        if column.kind == "number":
            equals = between in ("=", "==", "が", "이", "가", "is", "equals", "equal to")
            if is_measured(column) and not equals and (column.decimals or between or "filler" in named):
                return None
        elif whole_number(number, 0) is None or "in_unit" in number:
            return None
        if label := self.label_numbered(column, number):
            return {"picks": {column.name: (label,)}}
        whole = Mention(min(named.start, number.start), max(named.end, number.end), "")
        if "filler" in named or len(between) > 3:
            return None
        raise no_such_category(self.scene, column, number.text, whole)

    def one_more(self, picks: Mention, link: Mention, other: Mention, before: bool = False) -> Senses | None:
        """The 2 of "line 1 and 2" and the 1 of 1、2号機."""
        if other.has("counted", "in_unit", "in_words") or ("comma" in link and "number" not in other):
            return None
        found = _picks(other.get("like_level", ()))
        for name in picks["picks"] if "number" in other else ():
            if whole_number(other, 0) is not None and (label := self.label_numbered(self.table.column(name), other)):
                found[name] = (label,)
        added = Mention(other.start, other.end, other.text, {"picks": found})
        first, second = (added, picks) if before else (picks, added)
        return self.stretch(first, second) if "to" in link else self.listed(first, link, second)

    def listed(self, first: Mention, link: Mention | None, second: Mention) -> Senses | None:
        shared = {
            name: labels + second["picks"][name] for name, labels in first["picks"].items() if name in second["picks"]
        }
        how = {"pooled": True} if link and "or" in link else {}
        if link and link.has("than", "general") and not link.has("and", "or"):
            how = {"versus": True}
        return {"picks": shared} | how if shared else None

    def stretch(self, first: Mention, last: Mention) -> Senses | None:
        names = [name for name in first["picks"] if name in last["picks"]]
        if len(names) != 1:
            return None
        ends = (first["picks"][names[0]][0], last["picks"][names[0]][-1])
        if self.scene.text[first.end : last.start].strip() == "to" and self.table.column(names[0]).role != "lot":
            return {"picks": {names[0]: ends}, "versus": True} if "compar" in self.scene.text.lower() else None
        return {"condition": Condition(column=names[0], op="between", values=ends)}

    def within(self, picks: Mention, column: Mention, negation: Mention | None) -> Senses | None:
        names = [each.name for each in self.scene.columns(column) if each.name in picks["picks"]]
        if len(names) != 1:
            return None
        if negation:
            return {"condition": Condition(column=names[0], op="is_not", values=picks["picks"][names[0]])}
        return picks.senses | {"picks": {names[0]: picks["picks"][names[0]]}}

    def onward(self, op: Operator, picks: Mention) -> Senses | None:
        """Lots from or up to one, in the sheet's order."""
        (name, labels), *others = picks["picks"].items()
        column = self.table.column(name)
        if others or len(labels) > 1 or (column.role != "lot" and column.kind != "number"):
            return None
        if column.kind == "number":
            return {"condition": Condition(column=name, op=op, values=labels)}
        ends = (labels[0], column.labels[-1]) if op in ("at_least", "under") else (column.labels[0], labels[0])
        return {
            "condition": Condition(column=name, op="between" if op.startswith("at") else "not_between", values=ends)
        }

    def condition(self, mention: Mention) -> Senses:
        picks: Picks = mention["picks"]
        sharing = [name for name in picks if self.table.column(name).role != "remark"] or list(picks)
        if len(sharing) > 1:
            text = msg(
                "“{text}” is in more than one column: {names}. Which one?", text=mention.text, names=tuple(picks)
            )
            raise Unclear(text, (self.scene.reworded(mention, name, f"{name} {mention.text}") for name in picks))
        how = {kind: True for kind in ("pooled", "versus") if kind in mention}
        return {"condition": Condition(column=sharing[0], values=tuple(dict.fromkeys(picks[sharing[0]])))} | how

    def group_rules(self) -> list[Rule]:
        return [
            (
                "column|part each_after",
                lambda column, word: None if word.text.isascii() and word.text != "wise" else self.group(column),
            ),
            ("column separately", lambda column, word: None if word.text.isascii() else self.group(column)),
            ("column .filler .column", lambda first, _, last: self.group(first) if first.text == last.text else None),
            ("each_before column|part", self.group_after),
            ("which .column|part", lambda _, column: self.group(column, which=True)),
            ("group .and|comma|each_after .column", self.further_group),
            ("column .and|comma? .group", self.earlier_group),
        ]

    def group(self, mention: Mention, **more: Any) -> Senses | None:
        columns = self.categories(mention)
        if any(is_measured(column) and column.decimals for column in columns) or (
            len(columns) > 1 and "filler" in mention
        ):
            return None
        if len(columns) > 1 and all(map(is_measured, columns)):
            return None
        column = self.scene.only_one(mention, columns)
        # "By count" may name the value as well as the groups.
        return (
            {"group": Grouping(column=column.name)} | ({"column": (column.name,)} if is_measured(column) else {}) | more
        )

    def group_after(self, word: Mention, column: Mention) -> Senses | None:
        following = self.scene.text[word.end : column.start].lower().split()
        return self.group(column) if set(following) <= {"the", "different", "all", "of", "our", "production"} else None

    def further_group(self, first: Mention, _: Mention, column: Mention) -> Senses | None:
        """By line and shift. The two become one mention that holds the second as `and_group`."""
        if (
            not first.text.isascii()
            or "and_group" in first
            or "which" in first
            or any(map(is_measured, self.categories(column)))
        ):
            return None
        second = self.group(column)
        return first.senses | {"and_group": second["group"]} if second else None

    def earlier_group(self, column: Mention, link: Mention | None, last: Mention) -> Senses | None:
        """ラインとシフト別."""
        if last.text.isascii() or "and_group" in last or not link or any(map(is_measured, self.categories(column))):
            return None
        first = self.group(column)
        return first | {"and_group": last["group"]} if first else None


def _picks(levels: tuple[tuple[str, str], ...]) -> Picks:
    picks: Picks = {}
    for name, label in levels:
        picks[name] = (*picks.get(name, ()), label)
    return picks
