"""The fonts for each language: Windows' own first, then those of Linux. Kanji differ in shape between them."""

from calc_tools.model.message import Language

_JAPANESE = ("Meiryo UI", "Yu Gothic UI", "Noto Sans CJK JP")
_KOREAN = ("Malgun Gothic", "Noto Sans CJK KR")
FONT_FAMILIES: dict[Language, tuple[str, ...]] = {
    "ja": (*_JAPANESE, *_KOREAN),
    "ko": (*_KOREAN, *_JAPANESE),
    "en": ("Segoe UI", *_JAPANESE, *_KOREAN),
}
