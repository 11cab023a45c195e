"""Step 4, part a message that asks for several things, and hand on what the parts share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from calc_tools.assistant.interpreter.lexicon import Declared
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Scene, is_measured

_STRENGTHS = {"verb": 1, "comma": 2, "and": 2, "also": 3, "stop": 4}  # of the words that part two requests
_ASKING = ("analysis", "order", "rate", "cases")
_SCOPES = ("condition", "group", "overall")


@dataclass(eq=False)
class Clause:
    mentions: list[Mention]
    scene: Scene
    borrowed: list[Mention] = field(default_factory=list)  # from other clauses: may be used, and need not be
    used: set[Mention] = field(default_factory=set)

    def having(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.has(*kinds)]

    def firmly(self, *kinds: str) -> list[Mention]:
        """Without everyday words that may be no more than filler, such as "part" or "value"."""
        return [mention for mention in self.having(*kinds) if "filler" not in mention]

    def take(self, *kinds: str) -> list[Mention]:
        found = self.having(*kinds)
        self.used.update(found)
        return found

    def beside(self, mention: Mention, step: int) -> Iterator[Mention]:
        """The mentions before (-1) or after (1) one, as far as the first that is more than filler."""
        at = self.mentions.index(mention) + step if mention in self.mentions else -1
        while 0 <= at < len(self.mentions):
            yield self.mentions[at]
            if "filler" not in self.mentions[at]:
                return
            at += step

    def next_to(self, mention: Mention, step: int, *kinds: str) -> Mention | None:
        return next((each for each in self.beside(mention, step) if each.has(*kinds)), None)

    def touches(self, mention: Mention, *kinds: str) -> bool:
        return any(self.next_to(mention, step, *kinds) for step in (-1, 1))

    def parted(
        self, first: Mention, second: Mention, kinds: tuple[str, ...] = ("comma", "and", "also", "stop")
    ) -> bool:
        """Whether a conjunction or punctuation stands between the two."""
        start, end = sorted((first.start, second.start))
        return any(start < each.start < end and each.has(*kinds) for each in self.mentions)

    @property
    def measured(self) -> list[Mention]:
        """The firm mentions of measurements."""
        return [each for each in self.firmly("column") if any(map(is_measured, self.scene.columns(each)))]

    @property
    def subjects(self) -> list[Mention]:
        """The measurements that are asked about, without those that a threshold tests."""
        return [each for each in self.measured if not self.next_to(each, 1, "bounds")] or self.measured

    @property
    def subject_names(self) -> set[tuple[str, ...]]:
        return {each["column"] for each in self.subjects}

    @property
    def gives_spec(self) -> bool:
        named = {each.parameter for mention in self.having("setting") for each in mention["setting"]}
        return bool(self.having("written", "spec") or named & {"lsl", "usl"})

    @property
    def asked(self) -> set[Declared]:
        return {each for mention in self.firmly("analysis") for each in mention["analysis"]}

    def around_head(self) -> tuple[list[Mention], list[Mention]]:
        """What stands before and after the first word that asks for something."""
        at = self.mentions.index(heads[0]) if (heads := self.firmly(*_ASKING)) else 0
        return self.mentions[:at], self.mentions[at:]


def split(mentions: list[Mention], scene: Scene) -> list[Clause]:
    """Cut between two things that are asked for, but only if each has a subject of its own."""
    heads = [
        at for at, each in enumerate(mentions) if each.has(*_ASKING) and not each.has("filler", "column", "general")
    ]
    cuts = [cut for first, second in pairwise(heads) if (cut := _best_cut(mentions, first, second)) is not None]
    clauses: list[Clause] = []
    for start, end in pairwise([0, *cuts, len(mentions)]):
        piece = Clause(mentions[start:end], scene)
        if not clauses or _stands_apart(clauses[-1], piece):
            clauses.append(piece)
        else:
            clauses[-1].mentions += piece.mentions
    for earlier, later in pairwise(clauses):
        later.borrowed += _handed_on(earlier, later)
    for later, earlier in pairwise(clauses[::-1]):
        earlier.borrowed += _handed_back(earlier, later)
    return clauses


def one_spec_each(clause: Clause) -> list[Clause]:
    """Asks "OD is 10±0.05 and ID 6±0.04: Cpk of each" once for each column, with the spec that follows it."""
    owned: dict[tuple[str, ...], list[Mention]] = {}
    measured, column = clause.measured, ()
    for mention in clause.mentions:
        column = mention["column"] if mention in measured else column
        if column and (mention.has("bounds", "setting") or mention in measured):
            owned.setdefault(column, []).append(mention)
    kinds = ("written", "setting", "bounds") if len(clause.having("spec")) > 1 else ("written", "setting")
    if len(owned) < 2 or not all(any(each.has(*kinds) for each in own) for own in owned.values()):
        return [clause]
    shared = [each for each in clause.mentions if not any(each in own for own in owned.values())]
    return [
        Clause(sorted(shared + own, key=lambda each: each.start), clause.scene, clause.borrowed, clause.used)
        for own in owned.values()
    ]


def _strength(mention: Mention) -> int:
    return max(_STRENGTHS.get(kind, 0) for kind in (*mention.senses, ""))


def _names_column(mentions: list[Mention]) -> bool:
    return any("column" in each and "filler" not in each for each in mentions)


def _has_scope(mentions: list[Mention]) -> bool:
    return any(each.has(*_SCOPES) for each in mentions)


def _best_cut(mentions: list[Mention], first: int, second: int) -> int | None:
    """At the strongest break between two heads. Among equals, each subject stays with its own head."""
    strength = max(map(_strength, mentions[first + 1 : second]), default=0)
    breaks = [at for at in range(first + 1, second) if strength and _strength(mentions[at]) == strength]
    if not breaks:
        return None
    subject_follows = mentions[first].text.isascii() and _names_column(mentions[first : breaks[0]])
    if subject_follows or not _names_column(mentions[:first]):
        return breaks[-1]  # mean of A and B | and max of C
    stretches = ((start, mentions[start:end]) for start, end in pairwise([*breaks, second]))
    return next((start for start, run in stretches if _names_column(run) or _has_scope(run)), breaks[-1])


def _stands_apart(left: Clause, right: Clause) -> bool:
    if not _names_column(left.mentions) and not _has_scope(left.mentions):
        return False  # mean | and sd of torque
    left_is_scoped = bool(left.having("condition", "group"))
    if right.subjects and right.subject_names != left.subject_names:
        return bool(left.subjects) or left_is_scoped
    if right.subjects or any(each.analysis == "count" for each in right.asked):
        return bool(right.having(*_SCOPES, "bounds")) or (bool(right.subjects) and left_is_scoped)
    if _has_scope(right.around_head()[0]):
        return True
    return _has_scope(right.mentions) and (_has_scope(left.around_head()[1]) or bool(left.asked & right.asked))


def _handed_on(earlier: Clause, later: Clause) -> list[Mention]:
    """The column, its spec, and conditions that lead the message: "On line A, mean torque and max weight"."""
    known = earlier.borrowed + earlier.mentions
    columns = earlier.subjects or [each for each in earlier.borrowed if "column" in each and "group" not in each]
    handed = list(columns)
    if later.subject_names <= {each["column"] for each in columns} and not later.having("bounds", "setting"):
        kinds = ("written", "setting", "bounds") if earlier.having("spec") else ("written", "setting")
        handed += [each for each in known if each.has(*kinds)]
    if later.having("overall") or (later.subjects and later.having("condition")):
        return handed
    leading = earlier.borrowed + earlier.around_head()[0]
    restricted = {each["condition"].column for each in later.having("condition")}
    conditions = [each for each in (leading if later.subjects else known) if "condition" in each]
    handed += [each for each in conditions if each["condition"].column not in restricted]
    if later.subjects and not later.having("group") and later.mentions[0].has("and", "comma"):
        handed += [each for each in leading if "group" in each and all(each.start < c.start for c in columns)]
    return handed


def _handed_back(earlier: Clause, later: Clause) -> list[Mention]:
    """The column, and what closes the sentence: "Mean torque and max weight on line A"."""
    has_column = earlier.subjects or _names_column(earlier.borrowed)
    handed = [] if has_column else later.subjects
    in_one_breath = "and" in later.mentions[0] and not later.having("also")
    are_figures = all(each.analysis == "describe" for each in earlier.asked | later.asked)
    differ = bool(later.subjects) and earlier.subject_names != later.subject_names
    if in_one_breath and are_figures and differ and not _has_scope(earlier.mentions):
        handed += [each for each in later.around_head()[1] if each.has("condition", "group")]
    return handed
