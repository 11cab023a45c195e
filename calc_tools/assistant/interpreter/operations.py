"""How the words of arithmetic join numbers into terms. A term's sense is its formula."""

import re

from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.patterns import Rule
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.model.units import is_unit

_ASKS_FOR_TEST = re.compile("(?i)is there|any |ある|あり|있|検定|有意")  # of a difference between two columns
_GOOD_PIECES = re.compile("(?i)(?<!不)良品|양품|good|ok|yield|歩留|수율")
_BAD_PIECES = re.compile("(?i)reject|defect|bad|scrap|fail|不良|ng|불량")
_NO_UNITS = ("percent", "infix", "pair", "fraction", "of", "out_of", "minutes")


def _term(formula: str, *more: str) -> Senses:
    """A "loose" term needs brackets before it is built on, and a "share" can be taken of something."""
    return {"term": formula, "worked": True} | dict.fromkeys(more, True)


def _tight(term: Mention) -> str:
    formula: str = term["term"]
    return f"({formula})" if "loose" in term or formula.startswith("-") else formula


def _call(name: str, *terms: Mention) -> Senses:
    is_function = name[-1].isalnum()  # else a factor, such as the "1/" of a reciprocal
    return _term(f"{name}({', '.join(each['term'] for each in terms)})", *(() if is_function else ("loose",)))


def _binary(first: Mention, sign: str, second: Mention) -> Senses | None:
    """Units are dropped, so two different ones, as in 2 m + 30 cm, stop the reading."""
    if sign in ("+", "-") and len({each.get("in_unit") for each in (first, second)} - {None, ""}) > 1:
        return None
    return _call(sign, first, second) if sign.isalpha() else _term(f"{_tight(first)} {sign} {_tight(second)}", "loose")


def _logarithm(name: Mention, term: Mention, base: Mention) -> Senses | None:
    return _call("log", term, base) if name["function"] == "log" else None


def _sexagesimal(
    whole: Mention, sign: Mention, minutes: Mention, _: Mention, *seconds: Mention | None
) -> Senses | None:
    if sign["suffix"] != "°" or any(seconds) != all(seconds):
        return None
    return _term(f"{whole['term']}°{minutes['term']}′" + (f"{seconds[0]['term']}″" if seconds[0] else ""))


def _suffixed(term: Mention, _: Mention | None, suffix: Mention) -> Senses | None:
    if suffix["suffix"] in ("°", " rad"):
        return {"term": term["term"] + suffix["suffix"]}
    return None if suffix["suffix"] == "!" and "number" not in term else _term(_tight(term) + suffix["suffix"])


def _without_unit(term: Mention, unit: Mention) -> Senses | None:
    if "number" not in term or "places" in unit or (unit.has(*_NO_UNITS) and "counter" not in unit):
        return None
    return {"term": term["term"], "in_unit": unit.text if is_unit(unit.text) and "counter" not in unit else ""}


def _share_of(first: Mention, of: Mention, second: Mention) -> Senses | None:
    return _binary(first, "*", second) if "share" in (first if of.text.isascii() else second) else None


def _infix(first: Mention, word: Mention, minus: Mention | None, second: Mention, _: Mention | None) -> Senses | None:
    sign = word["infix"]
    is_threshold = word.text == "over" and "is_column" in first and "is_column" not in second
    if is_threshold or not _binary(first, sign, second):
        return None
    if sign in "+-" and second["term"].endswith("%") and "share" not in first:
        return _term(f"{_tight(first)} * (1 {sign} {second['term']})", "loose")
    # Left as one run, so that times still binds before plus.
    left, right = (each["term"] if "run" in each else _tight(each) for each in (first, second))
    return _term(f"{left} {sign} {'-' if minus else ''}{right}", "loose", "run", *(("share",) if sign == "/" else ()))


def _in_percent(term: Mention, _: Mention) -> Senses | None:
    return _term(f"100 * {term['term']}", "loose") if "share" in term and "/" in term["term"] else None


def _rounded(term: Mention, how: str, digits: Mention, fewer: int = 0) -> Senses | None:
    return _term(f"{how}({term['term']}, {int(digits['term']) - fewer})") if digits["term"].isdecimal() else None


class Operations:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.text = scene, scene.text

    def rules(self) -> list[Rule]:
        """Closest-binding first."""
        return [
            ("number .nth", lambda number, _: number.senses),
            ("term .suffix .term .minutes|fraction .term? .seconds?", _sexagesimal),
            ("term .fraction .term", lambda under, _, over: _term(f"({over['term']} / {under['term']})", "share")),
            ("term .parts", lambda over, under: _term(f"({over['term']} / {under['parts']})", "share")),
            ("term .tenths .change", lambda term, _, how: {"factor": f"(1 {how['change']} {term['term']} / 10)"}),
            ("term .percent .change", lambda term, _, how: {"factor": f"(1 {how['change']} {term['term']}%)"}),
            ("term .tenths", lambda term, _: _term(f"({term['term']} / 10)", "share")),
            ("term .percent", lambda term, _: _term(f"{_tight(term)}%", "share")),
            ("term .of? .term .power_after", lambda base, _, power, __: _term(f"{_tight(base)}^{_tight(power)}")),
            ("term .of? .term .root_after", lambda base, _, degree, __: _call("root", base, degree)),
            ("term .root_after .of .term", lambda n, word, _, x: _call("root", x, n) if word.text == "root" else None),
            ("term .of? .suffix", _suffixed),
            ("term .unit|counter", _without_unit),
            ("open .term .close", lambda _, term, __: _term(_tight(term)) if "loose" in term else term.senses),
            ("term .pair .term", lambda n, pair, k: _call(pair["pair"], n, k)),
            ("function base_before term term", lambda name, _, base, term: _logarithm(name, term, base)),
            ("function term base_before term", lambda name, term, _, base: _logarithm(name, term, base)),
            ("term base_after term function", lambda base, _, term, name: _logarithm(name, term, base)),
            ("base_before term term function", lambda _, base, term, name: _logarithm(name, term, base)),
            ("term .of .function", lambda term, of, name: None if of.text == "of" else _call(name["function"], term)),
            ("function term", lambda name, term: _call(name["function"], term)),
            ("term function", lambda term, name: _call(name["function"], term)),
            ("term term .times_after", lambda first, second, _: _binary(first, "*", second)),
            ("term factor", lambda term, factor: _term(f"{_tight(term)} * {factor['factor']}", "loose")),
            ("term .of .term", _share_of),
            ("term .infix .negative? term .power_after?", _infix),
            ("negative .term", lambda _, term: _term(f"-{_tight(term)}")),
            ("term and|source|means? term means|source? action_after", self.action_after),
            ("action_before term and|source? term", self.action_before),
            ("term and? also? action_before term", lambda a, _, __, how, b: _binary(a, how["action_before"], b)),
            ("term among term stop|comma? what_percent", lambda whole, _, part, *__: self.percentage(part, whole)),
            ("term out_of term stop|comma? what_percent", lambda part, _, whole, *__: self.percentage(part, whole)),
            ("what_percent term out_of term", lambda _, part, __, whole: self.percentage(part, whole)),
            ("term what_percent .of term", lambda part, _, __, whole: self.percentage(part, whole)),
            ("what_percent .of term term", lambda _, __, whole, part: self.percentage(part, whole)),
            ("term term .of .what_percent", lambda part, whole, _, __: self.percentage(part, whole)),
            ("term what_percent", _in_percent),
            ("term and|comma|stop? term stop|comma? defect_rate", lambda a, _, b, *__: self.defect_rate(a, b)),
            ("rounding term term .places", lambda how, term, digits, _: _rounded(term, how["rounding"], digits)),
            ("term rounding? term .places up_to|means|source? rounding?", self.rounded_after),
            ("rounding term", lambda how, term: _call(how["rounding"], term)),
            ("term rounding", lambda term, how: _call(how["rounding"], term)),
            ("term and|comma? term? and|comma? term? saved", lambda *found: self.saved(found[-1], found[:-1:2])),
            ("saved term? and|comma? term? and|comma? term?", lambda name, *found: self.saved(name, found[::2])),
        ]

    def acted_on(self, first: Mention, sign: str, second: Mention, turned: bool) -> Senses | None:
        if sign == "-" and "is_column" in first and "is_column" in second and _ASKS_FOR_TEST.search(self.text):
            return None
        return _binary(second, sign, first) if turned else _binary(first, sign, second)

    def action_after(
        self, first: Mention, one: Mention | None, second: Mention, other: Mention | None, action: Mention
    ) -> Senses | None:
        """The particles say which number is taken from, or divided by: 「3を10から引く」."""
        sign = action["action_after"]
        turned = (sign == "-" and other and "source" in other) or (sign == "/" and one and "means" in one)
        return self.acted_on(first, sign, second, bool(turned))

    def action_before(self, action: Mention, first: Mention, link: Mention | None, second: Mention) -> Senses | None:
        sign = action["action_before"]
        return self.acted_on(first, sign, second, turned=sign == "-" and link is not None and "source" in link)

    def percentage(self, part: Mention, whole: Mention) -> Senses | None:
        is_mixed = _GOOD_PIECES.search(self.text) and _BAD_PIECES.search(self.text)  # "3 rejects: what is the yield?"
        if is_mixed or "is_column" in part or "is_column" in whole:
            return None
        return _term(f"100 * {_tight(part)} / {_tight(whole)}", "loose")

    def defect_rate(self, first: Mention, second: Mention) -> Senses | None:
        """Of two counts the smaller is the defects."""
        if not (first["term"] + second["term"]).isdecimal():
            return None
        return self.percentage(*sorted((first, second), key=lambda each: int(each["term"])))

    def rounded_after(
        self, term: Mention, before: Mention | None, digits: Mention, places: Mention, link: Mention | None,
        after: Mention | None,
    ) -> Senses | None:  # fmt: skip
        """第2位まで keeps two decimals; 第2位で四捨五入 rounds the second away."""
        if not places.text.isascii() and not re.search("小数|소수", self.text):
            return None
        names_place = places.text.endswith(("位", "目")) or "째" in places.text
        rounds_away = names_place and after is not None and not (link and "up_to" in link)
        how = before or after
        return _rounded(term, how["rounding"] if how else "round", digits, int(rounds_away))

    def saved(self, name: Mention, given: tuple[Mention | None, ...]) -> Senses | None:
        """With no numbers given, a saved formula takes the columns that are named as its parameters."""
        formula, arguments = name["saved"], [each["term"] for each in given if each]
        if not arguments:
            arguments = [f"[{each}]" for each in formula.parameters if self.scene.table.find(each)]
        return _term(f"{formula.name}({', '.join(arguments)})") if len(arguments) == len(formula.parameters) else None
