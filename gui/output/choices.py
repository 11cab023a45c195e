"""The choices of an export: the fields that ask for them, and what is remembered for the next one."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from calc_tools.export.document import suggested_title_block
from calc_tools.export.options import TITLE_FIELDS, ExportOptions, Private, TitleBlock
from calc_tools.model.message import LANGUAGES, Message, msg
from calc_tools.model.report import Report
from gui.look.dialog import labelled, line
from gui.look.layouts import stack
from gui.look.widgets import label
from gui.look.words import LANGUAGE_NAMES, caption, language
from gui.preferences import Preferences

_PRIVATE: dict[Private, Message] = {
    "data": msg("Leave out raw data"),
    "remarks": msg("Leave out remarks"),
    "house_limits": msg("Leave out in-house limits"),
}


def remembered_options(preferences: Preferences, reports: Sequence[Report]) -> ExportOptions:
    chosen = next((each for each in LANGUAGES if each == preferences.text("export/language")), language())
    return ExportOptions(
        chosen,
        suggested_title_block(reports, chosen, preferences.text("export/author")),
        preferences.text("export/stamp_boxes") == "yes",
        frozenset(each for each in _PRIVATE if each in preferences.text("export/withheld").split()),
    )


def remember_options(preferences: Preferences, options: ExportOptions) -> None:
    # Unless another was chosen, exports follow the window when its language changes.
    preferences.keep("export/language", "" if options.language == language() else options.language)
    preferences.keep("export/author", options.title_block.author if options.title_block else "")
    preferences.keep("export/stamp_boxes", "yes" if options.stamp_boxes else "")
    preferences.keep("export/withheld", " ".join(sorted(options.withheld)))


class OptionFields(QWidget):
    def __init__(self, reports: Sequence[Report], options: ExportOptions, for_own_form: bool = False) -> None:
        """An own form decides by itself whether it has stamp boxes and raw data."""
        super().__init__()
        self._reports, self._start = reports, options
        self.language = QComboBox()
        self.language.addItems([LANGUAGE_NAMES[each] for each in LANGUAGES])
        self.language.setCurrentIndex(LANGUAGES.index(options.language))
        self.language.currentIndexChanged.connect(self._suggest)
        labels = {"title": msg("title block::Title"), **TITLE_FIELDS}
        self.texts: dict[str, QLineEdit] = {name: line(getattr(options.title_block, name, "")) for name in labels}
        self.stamp_boxes = _box(msg("Boxes for the stamps of approval, check and author"), options.stamp_boxes)
        self.withheld = {each: _box(text, each in options.withheld) for each, text in _PRIVATE.items()}
        fields = labelled((msg("Language"), self.language), *((labels[name], self.texts[name]) for name in labels))
        stack(fields, self.stamp_boxes, label(msg("For a customer's copy"), "faint"), *self.withheld.values(), on=self)
        for box in (self.stamp_boxes, self.withheld["data"]):
            box.setHidden(for_own_form)

    def _suggest(self, index: int) -> None:
        """Lots and period are put in the new language, unless the user has typed there."""
        block = suggested_title_block(self._reports, LANGUAGES[index])
        for name in ("part", "lot", "period"):
            if not self.texts[name].isModified():
                self.texts[name].setText(getattr(block, name))

    @property
    def options(self) -> ExportOptions:
        return replace(
            self._start,
            language=LANGUAGES[self.language.currentIndex()],
            title_block=TitleBlock(**{name: field.text().strip() for name, field in self.texts.items()}),
            stamp_boxes=self.stamp_boxes.isChecked(),
            withheld=frozenset(each for each, box in self.withheld.items() if box.isChecked()),
        )


def _box(text: Message, checked: bool) -> QCheckBox:
    box = QCheckBox(caption(text))
    box.setChecked(checked)
    return box
