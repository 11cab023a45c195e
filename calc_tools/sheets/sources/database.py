"""SQLite files, opened read-only. Each table becomes a grid."""

import sqlite3
from contextlib import closing
from pathlib import Path

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.sheets.sources.builder import Book, GridBuilder, chosen_sheets
from calc_tools.sheets.sources.limits import check_extent, damaged

_TABLES = (
    r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND rootpage > 0"
)


def read_database(path: Path, sheet: str | None, progress: Progress) -> Book:
    # SQLite takes no server name in a URI, so a network path goes after an empty one.
    uri = path.absolute().as_uri()
    uri = uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)
    try:
        with closing(sqlite3.connect(f"{uri}?mode=ro", uri=True, timeout=1)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            book = Book([], sheet_names=tuple(name for (name,) in database.execute(_TABLES)), tidy=True)
            for name in chosen_sheets(book.sheet_names, sheet) if sheet else book.sheet_names:
                quoted = '"' + name.replace('"', '""') + '"'
                (count,) = database.execute(f"SELECT count(*) FROM {quoted}").fetchone()
                rows, builder = database.execute(f"SELECT * FROM {quoted}"), GridBuilder(count + 1)
                check_extent(count, len(rows.description))
                builder.add_values([[column[0] for column in rows.description]])
                builder.add_values(rows, progress)
                book.grids.append(builder.grid(name))
            return book
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise Problem(msg("Another program is writing to this database. Try again in a moment.")) from None
        raise damaged() from None
