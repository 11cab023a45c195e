"""Fields of text to cells, a whole column at a time: plain numbers and time stamps never become Python objects."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.grid import DATE, NUMBER, TYPED, Indexes
from calc_tools.sheets.sources.builder import GridBuilder

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint64]
_WIDEST = 32  # longer fields are text, and are cut out one by one
_MASKS = np.array(
    [[256 ** min(max(length - at, 0), 8) - 1 for length in range(_WIDEST + 2)] for at in range(0, _WIDEST, 8)], "<u8"
)
_POWERS = 10.0 ** np.arange(_WIDEST + 1)
_STAMP = np.frombuffer(b"0000-00-00 00:00:00", np.uint8)
_FIELD_END, _ROW_END = "\x1f", "\x1e"


def add_text_rows(builder: GridBuilder, rows: Iterable[Sequence[str]]) -> None:
    remaining = iter(rows)
    while piece := list(islice(remaining, 20_000)):
        add_fields(builder, (_ROW_END.join(map(_FIELD_END.join, piece)) + _ROW_END).encode(), _FIELD_END, _ROW_END)


def add_fields(builder: GridBuilder, data: bytes, field_end: str, row_end: str) -> None:
    """Whole rows of UTF-8 in which no field is quoted."""
    padded = data + bytes(_WIDEST + 8)
    letters = np.frombuffer(padded, np.uint8)
    words: Words = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))  # the eight bytes from each place on
    ends = np.flatnonzero((letters == ord(field_end)) | (letters == ord(row_end)))
    last = np.flatnonzero(letters[ends] == ord(row_end))
    counts = np.diff(last, prepend=-1)
    first, fewest, most = last - counts + 1, int(counts.min()), int(counts.max())
    codes, numbers = builder.more_rows(len(last), most)
    starts = np.concatenate(([0], ends[last[:-1]] + 1))
    for column in range(most):
        rows = np.s_[:] if column < fewest else np.flatnonzero(counts > column)
        stops = ends[column::most] if fewest == most else ends[first[rows] + column]
        codes[rows, column], numbers[rows, column] = _cells(builder, data, words, starts[rows], stops - starts[rows])
        starts[rows] = stops + 1


def _cells(builder: GridBuilder, data: bytes, words: Words, starts: Ints, lengths: Ints) -> tuple[Indexes, Floats]:
    width = min(max(int(lengths.max()), 2), _WIDEST)
    short = np.minimum(lengths, _WIDEST + 1).astype(np.uint8)
    fields = np.column_stack([words[starts + at] & _MASKS[at // 8].take(short) for at in range(0, width, 8)])
    places = np.ascontiguousarray(fields.view(np.uint8)[:, :width].T)  # one row for each place in a field
    codes, numbers = _numbers(places, short)
    if width >= len(_STAMP):
        _add_stamps(places, short, codes, numbers)
    rest = np.flatnonzero(np.isnan(numbers) & (short <= _WIDEST))
    if len(rest):
        codes[rest] = _text_codes(builder, fields if len(rest) == len(fields) else fields[rest])
    for index in np.flatnonzero(short > _WIDEST):
        codes[index] = builder.code_of[data[starts[index] : starts[index] + lengths[index]].decode()]
    return codes, numbers


def _text_codes(builder: GridBuilder, fields: Words) -> Indexes:
    """Lots and dates come in runs, and machines and shifts are few, so most fields need no look of their own."""
    changed = np.logical_or.reduce([word[1:] != word[:-1] for word in fields.T])
    firsts = np.flatnonzero(np.concatenate(([True], changed)))
    runs, which = fields[firsts], None
    if fields.shape[1] == 1 and len(runs) > 1000:
        distinct = np.unique(runs)
        runs, which = distinct[:, None], np.searchsorted(distinct, runs[:, 0])
    spelt = runs.view(f"S{8 * runs.shape[1]}")[:, 0].tolist()
    found = np.array(list(map(builder.code_of.__getitem__, map(bytes.decode, spelt))), np.int32)
    return np.repeat(found if which is None else found[which], np.diff(firsts, append=len(fields)))


def _strings(places: Bytes) -> NDArray[np.bytes_]:
    return np.ascontiguousarray(places.T).view(f"S{len(places)}")[:, 0]


def _numbers(places: Bytes, lengths: Bytes) -> tuple[Indexes, Floats]:
    """What can only be a number, and NaN for the rest. 007, 1E5 and twenty digits may be identifiers."""
    digits = places - np.uint8(ord("0"))
    is_digit, is_point = digits < 10, places == ord(".")
    negative = places[0] == ord("-")
    # The plus of +0.1 tells a one-sided tolerance, so only a long column of readings gives it up.
    signed = negative | ((places[0] == ord("+")) & (len(lengths) > 2000))
    digit_count, points = is_digit.sum(0, np.uint8), is_point.sum(0, np.uint8)
    others = lengths - digit_count - points - signed
    padded = (digits[0] == 0) & is_digit[1]
    plain = (others == 0) & (points <= 1) & (digit_count > 0) & (lengths <= _WIDEST) & ~padded
    short = plain & (digit_count <= 15)
    codes, numbers = np.full(len(lengths), NUMBER, np.int32), np.full(len(lengths), np.nan)
    if short.any():
        whole: NDArray[Any] = np.zeros(len(lengths), np.uint32 if len(places) < 10 else np.uint64)
        decimals, after = np.zeros(len(lengths), np.uint8), np.zeros(len(lengths), bool)
        for digit, counts, point in zip(digits[:17], is_digit, is_point, strict=False):
            whole *= counts * np.uint8(9) + np.uint8(1)
            whole += digit * counts
            after |= point
            decimals += after & counts
        values = whole / _POWERS.take(decimals)  # both are exact, so the quotient is the nearest float
        np.negative(values, out=values, where=negative)
        numbers, codes = np.where(short, values, np.nan), TYPED - decimals.astype(np.int32)
    if (~short & (points == 1)).any():
        exponent = ((places[1:-1] | 32) == ord("e")) & ((places[2:] == ord("-")) | (places[2:] == ord("+")))
        scientific = exponent.any(0) & (others == 2) & (points == 1) & (lengths <= _WIDEST)
        long = np.flatnonzero((plain & ~short & (points == 1)) | scientific)
        with suppress(ValueError):  # a near miss such as e-1.5 leaves them all to the reader of texts
            found = _strings(places[:, long]).astype(np.float64)
            numbers[long], codes[long] = np.where(np.isfinite(found), found, np.nan), NUMBER
    return codes, numbers


def _add_stamps(places: Bytes, lengths: Bytes, codes: Indexes, numbers: Floats) -> None:
    """A logger's stamps all differ, so reading them as texts would take a Python call for each row."""
    stamps = places[:23].copy()
    stamps[4:8][stamps[4:8] == ord("/")] = ord("-")
    stamps[10][stamps[10] == ord("T")] = ord(" ")
    shape = np.where(stamps - np.uint8(ord("0")) < 10, np.uint8(ord("0")), stamps)
    fraction = (shape[19:20] == ord(".")).all(0) & np.isin(shape[20:], (0, ord("0"))).all(0) & (lengths <= 23)
    fitting = np.flatnonzero((shape[:19] == _STAMP[:, None]).all(0) & ((lengths == 19) | fraction))
    with suppress(ValueError):  # as above, for a 31 April
        numbers[fitting] = _strings(stamps[:, fitting]).astype("datetime64[ms]").astype(np.int64)
        codes[fitting] = DATE
