"""Reading files: the whole process from a file to its `describe` result, against pandas."""

import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

from tests.benchmarks.timing import KENZAN, Timing, whole_process

HEADER = ["Date", "Lot", "Line", "Machine", *(f"Size {letter} (mm)" for letter in "ABCDEFGH")]
OPENPYXL = ", engine='openpyxl'"  # its default
REFUSED = """
import sys
from calc_tools.sheets.reading import Problem, read_file
try:
    read_file(sys.argv[1])
    sys.exit(1)
except Problem:
    pass
"""


def rows(count):
    import numpy as np

    values = np.round(np.random.default_rng(1).normal(np.arange(1, 9) * 10, 0.05, (count, 8)), 3)
    days = (np.datetime64("2020-01-01") + (np.arange(count) // 500).astype("m8[D]")).tolist()
    for index, (day, readings) in enumerate(zip(days, values, strict=True)):
        yield [day, f"L{index // 50:05}", "ABC"[index % 3], f"M{index % 7}", *readings.tolist()]


def write_files(folder: Path) -> None:
    import xlsxwriter

    for name, count, stray in (("small", 100, False), ("large", 100_000, False), ("stray", 100, True)):
        with xlsxwriter.Workbook(folder / f"{name}.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
            sheet = book.add_worksheet()
            for index, row in enumerate([HEADER, *rows(count)]):
                sheet.write_row(index, 0, row)
            if stray:
                sheet.write("XFD1048576", "x")
    with (folder / "large.csv").open("w", encoding="utf-8") as file:
        file.write(",".join(HEADER) + "\n")
        file.writelines(",".join(map(str, row)) + "\n" for row in rows(1_000_000))
    (folder / "too_long.csv").write_bytes(b"a,b\n" + b"1.5,2.5\n" * 6_000_000)
    with (
        zipfile.ZipFile(folder / "huge.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=True) as sheet,
    ):
        for _ in range(2000):
            sheet.write(b" " * 10**6)


def timings(folder: Path) -> Iterable[Timing]:
    write_files(folder)

    def kenzan(name):
        return whole_process([*KENZAN, "run", "describe", folder / name, "--value", "Size A", "--json"])

    def pandas(call, name, options="", repeats=3):
        script = f"import sys, pandas; pandas.{call}(sys.argv[1]{options})['Size A (mm)'].describe()"
        return whole_process([sys.executable, "-c", script, folder / name], repeats)[0]

    seconds, megabytes = kenzan("small.xlsx")
    yield Timing(
        "100 × 12 xlsx to describe",
        seconds,
        "",
        None,
        "pandas.read_excel",
        pandas("read_excel", "small.xlsx", OPENPYXL),
        megabytes,
    )
    job, (seconds, megabytes) = "100,000 × 12 xlsx to describe", kenzan("large.xlsx")
    peer = pandas("read_excel", "large.xlsx", OPENPYXL, repeats=1)
    yield Timing(
        job,
        seconds,
        "5 times the peer's speed, under 400 MB",
        5 * seconds <= peer and megabytes < 400,
        "pandas.read_excel",
        peer,
        megabytes,
    )
    peer = pandas("read_excel", "large.xlsx", ", engine='calamine'")
    yield Timing(job, seconds, "faster than the peer", seconds < peer, "pandas on calamine", peer, megabytes)
    (seconds, megabytes), peer = kenzan("large.csv"), pandas("read_csv", "large.csv")
    yield Timing(
        "1,000,000 × 12 CSV to describe",
        seconds,
        "within twice the peer's time, under 1 GB",
        seconds <= 2 * peer and megabytes < 1000,
        "pandas.read_csv",
        peer,
        megabytes,
    )
    for job, (seconds, megabytes) in (
        ("100 × 12 xlsx with a stray cell at XFD1048576", kenzan("stray.xlsx")),
        ("Refuse a CSV of 6,000,000 rows", whole_process([sys.executable, "-c", REFUSED, folder / "too_long.csv"])),
        ("Refuse an xlsx that unpacks to 2 GB", whole_process([sys.executable, "-c", REFUSED, folder / "huge.xlsx"])),
    ):
        yield Timing(job, seconds, "under 2 s and 1 GB", seconds < 2 and megabytes < 1000, megabytes=megabytes)
