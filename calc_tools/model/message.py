"""Text that is translated when it is shown. Light enough to load before the window's first paint."""

import gettext
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Literal

from calc_tools.model.display import Num, Rounding

Language = Literal["ja", "en", "ko"]
LANGUAGES: tuple[Language, ...] = ("ja", "en", "ko")
LOCALES = Path(__file__).parent.parent / "locales"


@dataclass(frozen=True)
class Message:
    """English text with named placeholders. In `"gauge::Part"`, the prefix tells apart two uses of one word."""

    text: str
    args: Mapping[str, Shown] = field(default_factory=dict, hash=False)

    def fill(self, **args: Shown) -> Message:
        return Message(self.text, {**self.args, **args})


type Text = Message | str  # a str is the user's own text or a symbol, and is never translated
type Shown = Text | Num | int | float | Decimal | date | tuple[Shown, ...] | None  # a tuple is a list in words


def msg(text: str, /, **args: Shown) -> Message:
    """Mark a literal for translation."""
    return Message(text, args)


@cache
def _catalog(language: Language) -> gettext.NullTranslations:
    return gettext.NullTranslations() if language == "en" else gettext.translation("kenzan", LOCALES, [language])


@dataclass(frozen=True)
class Translator:
    """Turns messages, numbers and dates into the text that a reader sees."""

    language: Language = "en"
    rounding: Rounding = "half_up"

    def __call__(self, shown: Shown) -> str:
        match shown:
            case str():
                return shown
            case Message():
                template = _catalog(self.language).gettext(shown.text).rpartition("::")[2]
                return template.format_map({name: self(value) for name, value in shown.args.items()})
            case Num():
                return shown.text(self.rounding)
            case tuple():
                return ("、" if self.language == "ja" else ", ").join(map(self, shown))
            case None:
                return "—"
            case datetime():
                return shown.date().isoformat() if shown.time() == time() else shown.isoformat(" ", "seconds")
            case date():
                return shown.isoformat()
            case Decimal():
                return f"{shown:f}"
            case _:
                return Num(shown).text()
