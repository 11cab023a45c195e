"""The number guard, coming out: a model's words are shown a checked sentence at a time, or not at all."""

import re
from collections.abc import Callable, Sequence

from calc_tools.assistant.agent.results import PLACEHOLDER, Reference, Results
from calc_tools.assistant.agent.wording import INDEX, Names, holds_number, holds_verdict, visible
from calc_tools.model.message import Text, Translator
from calc_tools.model.units import UNIT, plain_unit

_END = re.compile(r"[。！？\n]|[.!?](?=\s)")
_MARKUP = re.compile(r"^\s*(?:[-*•#>]+|[1-9][.)])\s+|\*\*|__|`")
_LINK = re.compile(r"(?i)://|www\.|\]\(|<[a-z/!]|[{}\[\]［］]")  # square brackets mark Kenzan's own values
_UNIT_AFTER = re.compile(
    rf" ?((?!in\b|t\b|s\b|min\b|分[布散析]|点[でが]|[도원개건점초분](?=[가-힣 ]|$)){UNIT}|(?:milli|centi|kilo"
    r"|micro)\w+|inches|met(?:er|re)s|grams|pounds|microns|degrees|インチ|センチ|メートル|グラム|キロ|ミクロン|인치"
    r"|센티|미터|그램)"
)
_MOST_SENTENCES = 12


class Withheld(Exception):
    """The text says why, for the model. It never quotes the sentence, since the trace shows what is sent."""


class Sentences:
    """Of one reply. After the first sentence that fails, nothing more passes."""

    def __init__(
        self, results: Results, names: Names, say: Translator, show: Callable[[Sequence[str]], object]
    ) -> None:
        self._results, self._names, self._say, self._show = results, names, say, show
        self.passed: list[str] = []
        self.references: list[Reference] = []
        self.fault = ""
        self._read = ""

    def take(self, words: str, is_whole: bool = False) -> None:
        """`words` is all of the reply so far."""
        if not words.startswith(self._read):  # the request was sent again
            self.passed, self.references, self.fault, self._read = [], [], "", ""
        ends = [each.end() for each in _END.finditer(words, len(self._read))] + [len(words)] * is_whole
        for end in ends:
            sentence = words[len(self._read) : end]
            if re.fullmatch(r"\s*[1-9]\.", sentence) and end < len(words) and self._read[-1:] in ("", "\n"):
                continue  # the number of a list's item
            self._read = words[:end]
            sentence = _MARKUP.sub("", visible(sentence)).strip()
            if sentence and not self.fault and len(self.passed) < _MOST_SENTENCES:
                try:
                    self.passed.append(self._checked(sentence))
                except Withheld as withheld:
                    self.fault = str(withheld)
                else:
                    self._show(tuple(self.passed))

    def _checked(self, sentence: str) -> str:
        references, prose, shown, at = [], [], [], 0
        for placeholder in PLACEHOLDER.finditer(sentence):
            reference = self._results.reference(placeholder)
            if reference is None:
                raise Withheld("it used a placeholder that no result has")
            references.append(reference)
            prose.append(sentence[at : placeholder.start()])
            shown += [prose[-1], self._say(reference.shown)]
            at = placeholder.end()
            if unit := _UNIT_AFTER.match(sentence, at):
                if plain_unit(unit[1]) != plain_unit(reference.unit):
                    raise Withheld("it gave a value a unit")
                at = unit.end()
        own = self._names.without(" ".join([*prose, sentence[at:]]))
        if _LINK.search(own):
            raise Withheld("it held a link, markup or a broken placeholder")
        if holds_number(own):
            raise Withheld("it held a number")
        if holds_verdict(own):
            raise Withheld("it judged or compared values in its own words")
        self._check_naming(own, references)
        self.references += references
        return "".join([*shown, sentence[at:]])

    def _check_naming(self, own: str, references: Sequence[Reference]) -> None:
        """A sentence that gives figures names no other figure, and names them in their order: Cp is not Cpk."""
        figures = [each for each in references if each.key != "verdict"]
        if not figures:
            return
        reports = [self._results.reports[each.result] for each in figures]
        labels = {name for report in reports for each in report.figures for name in self._spellings(each.label)}
        labels |= {name for each in figures for name in self._spellings(each.label)}
        either = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
        named = re.findall(rf"(?<![a-z])(?:{either}|{INDEX.pattern.removeprefix('(?i)')})(?![a-z])", own.casefold())
        remaining = iter(figures)
        for name in dict.fromkeys(named):
            if not any(name in self._spellings(each.label) or name == each.key for each in remaining):
                raise Withheld("it gave a value under another's name")

    def _spellings(self, label: Text) -> set[str]:
        spoken = (say(label).casefold() for say in (self._say, Translator()))
        return {
            name
            for each in spoken
            if len(name := re.split(r" ?[(（]", each)[0]) > 1 and name not in ("result", "結果", "결과")
        }
