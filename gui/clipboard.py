"""What the clipboard offers."""

from pathlib import Path

from PySide6.QtCore import QMimeData

_EXCEL_CELLS = "XML Spreadsheet"  # with every digit, where Excel's plain text has only those that it shows


def files_in(source: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]


def formats_of(source: QMimeData) -> dict[str, bytes]:
    formats = {name: bytes(source.data(name).data()) for name in source.formats() if _EXCEL_CELLS in name}
    return formats | ({"text/plain": source.text().encode(errors="replace")} if source.hasText() else {})


def holds_cells(source: QMimeData) -> bool:
    """Whether it is a table or a column of numbers, and not words for the ask box."""
    from calc_tools.model.numbers import read_number  # its patterns would hold up the first paint

    lines = source.text()[:20_000].strip().splitlines()[:50]
    if files_in(source):
        return True
    if any(_EXCEL_CELLS in name for name in source.formats()):
        return len(lines) > 1 or "\t" in "".join(lines)
    if len(lines) == 1:
        return lines[0].count("\t") > 1
    numbers = sum(read_number(line) is not None for line in lines)
    delimited = sum("\t" in line for line in lines) > 1 or (
        len(lines) > 3 and lines[0].count(",") == lines[1].count(",") == lines[2].count(",") > 0
    )
    return bool(lines) and (delimited or numbers >= max(2, len(lines) * 0.7))
