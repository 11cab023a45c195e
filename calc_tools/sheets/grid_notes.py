"""Tell the user of what a sheet holds unseen: hidden rows, percent formats and merged cells."""

import numpy as np

from calc_tools.model.address import range_name
from calc_tools.model.grid import PERCENT, Grid
from calc_tools.model.message import msg
from calc_tools.sheets.corrections import Corrections
from calc_tools.sheets.layout.plan import Layout
from calc_tools.sheets.notes import MOST_NAMED, Choice, Note, first_few


def grid_notes(grid: Grid, layouts: list[Layout], corrections: Corrections) -> list[Note]:
    notes = []
    if grid.hidden_rows:
        rows = first_few([int(grid.rows[row]) + 1 for row in grid.hidden_rows[:MOST_NAMED]], len(grid.hidden_rows))
        skipped = corrections.skip_hidden_rows
        text = msg("Hidden rows were left out: {rows}.") if skipped else msg("Hidden rows are included: {rows}.")
        choice = Choice(msg("Include them") if skipped else msg("Leave them out"), {"skip_hidden_rows": not skipped})
        notes.append(
            Note(
                text.fill(rows=rows), grid.address(grid.hidden_rows[0], 0), "info" if skipped else "warning", (choice,)
            )
        )
    percents = grid.codes == PERCENT
    if percents.any():
        column = int(percents.any(0).argmax())
        cell = grid.address(int(percents[:, column].argmax()), column)
        notes.append(
            Note(
                msg("Percentages are read as Excel shows them, so 12.5% is 12.5. The first is in {cell}.", cell=cell),
                cell,
            )
        )
    merged = [box for box in grid.merges[:2000] if any(_joins_rows(box, layout) for layout in layouts)]
    if merged:
        places = [
            range_name(grid.rows[a], grid.columns[b], grid.rows[c], grid.columns[d])
            for a, b, c, d in merged[:MOST_NAMED]
        ]
        text = msg(
            "Merged cells span several rows: {cells}. A label holds for each of them, and a reading counts once."
        )
        notes.append(Note(text.fill(cells=first_few(places, len(merged))), grid.address(*merged[0][:2])))
    return notes


def _joins_rows(merge: tuple[int, int, int, int], layout: Layout) -> bool:
    top, left, bottom, _ = merge
    inside = layout.header_row < top < bottom <= layout.box[2] and layout.box[1] <= left <= layout.box[3]
    return inside and not layout.across and any(np.isin(bottom, field.rows[:5000]) for field in layout.fields)
