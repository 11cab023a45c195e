"""Step 4, part a message that asks for several things, and hand on what the parts share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Scene, is_measured

_BREAKS = ("verb", "comma", "and", "also", "stop")  # weakest first
_ASKING = ("analysis", "order", "rate", "cases")


@dataclass(eq=False)
class Clause:
    mentions: list[Mention]
    borrowed: list[Mention] = field(default_factory=list)  # from other clauses: may be used, and need not be
    used: set[Mention] = field(default_factory=set)

    def having(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.has(*kinds)]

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

    def parted(self, first: Mention, second: Mention, kinds: tuple[str, ...] = _BREAKS[1:]) -> bool:
        """Whether a conjunction or punctuation stands between the two."""
        start, end = sorted((first.start, second.start))
        return any(start < each.start < end and each.has(*kinds) for each in self.mentions)

    @property
    def leftovers(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention not in self.used and not mention.is_idle]


def is_firm_column(mention: Mention) -> bool:
    """Named beyond doubt, and not by an everyday word such as "part" or "value"."""
    return "column" in mention and "filler" not in mention


def split(mentions: list[Mention], scene: Scene) -> list[Clause]:
    """Cut between two things that are asked for only if each has a subject of its own."""
    heads = [
        at for at, each in enumerate(mentions) if each.has(*_ASKING) and not each.has("filler", "column", "general")
    ]
    cuts = [cut for first, second in pairwise(heads) if (cut := _best_cut(mentions, first, second)) is not None]
    pieces = [mentions[start:end] for start, end in pairwise([0, *cuts, len(mentions)])]
    clauses = [Clause(pieces[0])]
    for piece in pieces[1:]:
        if _stands_apart(clauses[-1].mentions, piece, scene):
            clauses.append(Clause(piece))
        else:
            clauses[-1].mentions += piece
    for earlier, later in pairwise(clauses):
        later.borrowed += _handed_on(earlier, later, scene)
    for later, earlier in pairwise(clauses[::-1]):
        earlier.borrowed += _handed_back(earlier, later, scene)
    return clauses


def one_spec_each(clause: Clause, scene: Scene) -> list[Clause]:
    """ "OD is 10±0.05 and ID 6±0.04: Cpk of each" is asked once for each column, with the spec that follows it."""
    owned: dict[tuple[str, ...], list[Mention]] = {}
    column: tuple[str, ...] = ()
    for mention in clause.mentions:
        if is_firm_column(mention) and any(map(is_measured, scene.columns(mention))):
            column = mention["column"]
        if column and (mention.has("bounds", "setting") or mention.get("column") == column):
            owned.setdefault(column, []).append(mention)

    def has_spec(mentions: list[Mention]) -> bool:
        return any(
            each.has("written", "setting") or ("bounds" in each and len(clause.having("spec")) > 1) for each in mentions
        )

    if len(owned) < 2 or not all(map(has_spec, owned.values())):
        return [clause]
    others = {name: [each for key, own in owned.items() if key != name for each in own] for name in owned}
    return [
        Clause([each for each in clause.mentions if each not in others[name]], clause.borrowed, clause.used)
        for name in owned
    ]


def _strength(mention: Mention) -> int:
    return max((rank for rank, kind in enumerate(_BREAKS, 1) if kind in mention), default=0)


def _is_subject(mention: Mention) -> bool:
    return is_firm_column(mention) or mention.has("condition", "group")


def _best_cut(mentions: list[Mention], first: int, second: int) -> int | None:
    breaks = [at for at in range(first + 1, second) if _strength(mentions[at])]
    if not breaks:
        return None
    ranks = {at: max(_strength(mentions[at]), 3 if "comma" in mentions[at] else 0) for at in breaks}
    strongest = [at for at in breaks if ranks[at] == max(ranks.values())]
    if not any(map(is_firm_column, mentions[:first])) or (
        mentions[first].text.isascii() and any(map(is_firm_column, mentions[first : strongest[0]]))
    ):
        return strongest[-1]  # the subject follows its head: mean of A and B and max of C
    stretches = pairwise([*strongest, second])
    return next((start for start, end in stretches if any(map(_is_subject, mentions[start:end]))), strongest[-1])


def _measurements(mentions: list[Mention], scene: Scene) -> list[Mention]:
    """The columns that are asked about, without those that a threshold tests."""
    clause = Clause(mentions)
    named = [each for each in mentions if is_firm_column(each) and any(map(is_measured, scene.columns(each)))]
    return [each for each in named if not clause.next_to(each, 1, "bounds")] or named


def _first_head(mentions: list[Mention]) -> int:
    return next((at for at, each in enumerate(mentions) if each.has(*_ASKING) and "filler" not in each), 0)


def _asks(mentions: list[Mention]) -> set[object]:
    return {each for mention in mentions if "filler" not in mention for each in mention.get("analysis", ())}


def _counts(mentions: list[Mention]) -> bool:
    return any(each.analysis == "count" for mention in mentions for each in mention.get("analysis", ()))


def _stands_apart(left: list[Mention], right: list[Mention], scene: Scene) -> bool:
    if not any(_is_subject(each) or "overall" in each for each in left):
        return False
    own = {each["column"] for each in _measurements(right, scene)}
    if own and (own != {each["column"] for each in _measurements(left, scene)} or _measurements(left, scene) == []):
        return bool(_measurements(left, scene)) or any(each.has("condition", "group") for each in left)
    scopes = [each for each in right if each.has("condition", "group", "overall")]
    if own or _counts(right):
        return (
            bool(scopes)
            or any("bounds" in each for each in right)
            or (bool(own) and any(each.has("condition", "group") for each in left))
        )
    if any(each.has("condition", "group", "overall") for each in right[: _first_head(right)]):
        return True
    has_own_scope = any(each.has("condition", "group", "overall") for each in left[_first_head(left) :])
    return bool(scopes) and (has_own_scope or bool(_asks(left) & _asks(right)))


def _handed_on(earlier: Clause, later: Clause, scene: Scene) -> list[Mention]:
    """The column, its spec, and conditions that lead the message: "On line A, mean torque and max weight"."""
    known = earlier.borrowed + earlier.mentions
    columns = _measurements(earlier.mentions, scene) or _measurements(earlier.borrowed, scene)
    handed = list(columns)
    own = {each["column"] for each in _measurements(later.mentions, scene)}
    if own <= {each["column"] for each in columns} and not later.having("bounds", "setting"):
        handed += [
            each for each in known if each.has("written", "setting") or ("bounds" in each and earlier.having("spec"))
        ]
    if later.having("overall"):
        return handed
    tested = {each["condition"].column for each in later.having("condition")}
    leading = earlier.borrowed + earlier.mentions[: _first_head(earlier.mentions)]
    repeats_itself = bool(later.having("condition")) and bool(own)
    if not repeats_itself:
        source = leading if own else known
        handed += [each for each in source if "condition" in each and each["condition"].column not in tested]
    if own and not later.having("group", "condition") and _strength(later.mentions[0]) < _BREAKS.index("stop"):
        handed += [each for each in leading if "group" in each and all(each.start < column.start for column in columns)]
    return handed


def _handed_back(earlier: Clause, later: Clause, scene: Scene) -> list[Mention]:
    """The column, and what closes the sentence: "Mean torque and max weight on line A"."""
    handed = [] if _measurements(earlier.mentions + earlier.borrowed, scene) else _measurements(later.mentions, scene)
    one_breath = "and" in later.mentions[0] and not later.having("also")
    alike = _asks(earlier.mentions) & _asks(later.mentions) and not _measurements(later.mentions, scene)
    basic = all(
        each.analysis == "describe"
        for mention in earlier.mentions + later.mentions
        for each in mention.get("analysis", ())
    )
    columns = [{each["column"] for each in _measurements(clause.mentions, scene)} for clause in (earlier, later)]
    if (
        one_breath
        and basic
        and not alike
        and columns[0] != columns[1]
        and not earlier.having("condition", "group", "overall")
    ):
        handed += [each for each in later.mentions[_first_head(later.mentions) :] if each.has("condition", "group")]
    return handed
