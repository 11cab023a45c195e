"""How much is read, and the refusals that every kind of file shares."""

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem

MOST_ROWS = 5_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 100_000_000
MOST_BYTES = 1_000_000_000  # of a file, and of what it unpacks to
_HEADER_ROWS = 1000


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        text = msg("This file holds {size} MB of data, and the limit is {limit} MB. Split it into smaller files.")
        raise Problem(text.fill(size=-(-size // 10**6), limit=MOST_BYTES // 10**6))


def check_extent(rows: int, columns: int) -> None:
    if rows > MOST_ROWS + _HEADER_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise too_large()


def too_large() -> Problem:
    text = msg("This sheet is too large. The limits are {rows} rows, {columns} columns and {cells} cells. Split it.")
    return Problem(text.fill(rows=f"{MOST_ROWS:,}", columns=f"{MOST_COLUMNS:,}", cells=f"{MOST_CELLS:,}"))


def damaged() -> Problem:
    return Problem(msg("This file is damaged, or is not a table. Open it in Excel and save it again as xlsx."))
