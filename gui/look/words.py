"""The window's language, for Kenzan's own text and for Qt's."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from calc_tools.model.message import Language, Shown, Translator

LANGUAGE_NAMES: dict[Language, str] = {"ja": "日本語", "en": "English", "ko": "한국어"}
_translator = Translator()
_qt_words: QTranslator | None = None


def use_language(language: Language) -> None:
    global _translator, _qt_words
    _translator = Translator(language)
    QLocale.setDefault(QLocale(language))
    if _qt_words is not None:
        QCoreApplication.removeTranslator(_qt_words)
    _qt_words = QTranslator()
    if _qt_words.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        QCoreApplication.installTranslator(_qt_words)


def language() -> Language:
    return _translator.language


def say(shown: Shown) -> str:
    """Results have a Translator of their own, which rounds by their conventions."""
    return _translator(shown)


def caption(shown: Shown) -> str:
    """For buttons, tabs and menus, which would take the & of "R&R" for a shortcut."""
    return say(shown).replace("&", "&&")
