"""CSV, TSV and the clipboard's plain text."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from calc_tools.model.grid import Grid
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.sheets.sources.builder import GridBuilder
from calc_tools.sheets.sources.fields import add_fields, add_text_rows
from calc_tools.sheets.sources.limits import check_extent, damaged

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp949", "cp1252")
_PIECE = 1 << 20
_DECLARED = re.compile(r'"?sep=(.)"?\n')
_ONE_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+(\.\d+)?|[\d.]+,\d+)")


def encoding_of(data: bytes) -> str:
    """Only lines with other letters than ASCII go to the detector, which digits would drown."""
    if data.isascii() and b"\0" not in data[:100]:
        return "utf-8"
    import chardet

    pieces = (data[start : start + 4096] for start in range(0, len(data), 4096))
    starts = (index * 4096 for index, piece in enumerate(pieces) if not piece.isascii())
    first = data.rfind(b"\n", 0, next(starts, 0)) + 1
    lines = islice(io.BytesIO(data[first : first + _PIECE]), 20_000)
    wide = data[:1000].count(0) > len(data[:1000]) / 10 or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    sample = data[:4096] if wide else b"".join(islice((line for line in lines if not line.isascii()), 200))
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise damaged()
    return found


def text_pieces(data: bytes, encoding: str, progress: Progress = no_progress) -> Iterator[str]:
    """Whole lines, each ending in a line feed. Bytes that do not decode show as �."""
    source = io.BytesIO(data)
    stream = io.TextIOWrapper(source, "utf-8-sig" if encoding == "utf-8" else encoding, errors="replace")
    try:
        while piece := stream.read(_PIECE) + stream.readline():
            progress(source.tell() / len(data))
            yield piece if piece.endswith("\n") else piece.rstrip("\x1a\0") + "\n"
    except UnicodeError:
        raise Problem(msg("This file is not in the encoding {encoding}. Choose another.", encoding=encoding)) from None


def read_delimited(
    name: str, data: bytes, encoding: str, delimiter: str = "", progress: Progress = no_progress
) -> tuple[Grid, str]:
    """The grid, and the delimiter that was used."""
    letters = np.frombuffer(data, np.uint8)  # several times as fast as bytes.count
    line_count = 1 + sum(int(np.count_nonzero(letters[at : at + _PIECE] == 10)) for at in range(0, len(data), _PIECE))
    check_extent(line_count, 1)
    pieces = text_pieces(data, encoding, progress)
    first = next(pieces, "\n")
    if 100 * first.count("\0") > len(first):
        raise damaged()
    if declared := _DECLARED.match(first):
        first, delimiter = first[declared.end() :] or "\n", declared[1]
    delimiter = delimiter or _delimiter(first)
    builder = GridBuilder(line_count)
    pieces = (piece.replace("\0", "") for piece in chain([first], pieces))
    for piece in pieces:
        if '"' not in piece and delimiter != " " and delimiter.isascii():
            add_fields(builder, _unpadded(piece, delimiter).encode(), delimiter, "\n")
            continue
        # A quoted field may run on into the next piece, so the csv module takes all the rest.
        lines = chain.from_iterable(map(io.StringIO, chain([piece], pieces)))
        add_text_rows(builder, _quoted_rows(map(str.strip, lines) if delimiter == " " else lines, delimiter))
    return builder.grid(name), delimiter


def _unpadded(piece: str, delimiter: str) -> str:
    """Instruments align their numbers with spaces, which would make each a text to be read on its own."""
    padded = " " in piece and f"{delimiter} " in piece
    return re.sub(f"{re.escape(delimiter)} +", delimiter, piece) if padded else piece


def _quoted_rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    """An unclosed quote would swallow the rows after it, so it is refused. A lone one is a ditto mark."""
    lone = re.compile(rf'(?:^|(?<={re.escape(delimiter)}))"(?={re.escape(delimiter)}|$)')
    opened = 0  # the line on which the current row began

    def fed() -> Iterator[str]:
        for line in lines:
            yield lone.sub("〃", line) if reader.line_num == opened and line.count('"') == 1 else line
        yield "\0"  # stands alone as the last row, unless a quote is still open

    reader = csv.reader(fed(), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if row == ["\0"]:
                return
            if row and row[-1].endswith("\0"):
                break
            opened = reader.line_num
            yield row
    except csv.Error:
        pass
    raise Problem(msg("A quotation mark is opened and never closed, near line {line}. Remove it.", line=opened + 1))


def _delimiter(text: str) -> str:
    lines = [line[:2000] for line in text.split("\n", 400)[:400] if line.strip()]
    lines = lines[:10] + lines[10:][-30:]
    sample = "\n".join(lines)
    present = [each for each in ",\t;|" if 3 * sum(each in line for line in lines) > len(lines)]
    if present == [","] and "," not in lines[0] and all(_ONE_NUMBER.fullmatch(x) for x in lines if "," in x):
        return "\t"  # one column of 1,250 or 12,5 under its header
    if len(present) == 1:
        return present[0]
    if not present:
        spaced = sum(bool(re.search(r"(^| )[+-]?[\d.]+ +[+-]?(\d+\.\d+|\d{1,2}|\d{4,})( |$)", line)) for line in lines)
        return " " if 2 * spaced >= len(lines) > 0 else next((each for each in "\t;," if each in sample), "\t")
    from clevercsv import Detector

    dialect = Detector().detect(sample, delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[-1]
