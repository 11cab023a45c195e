import pytest

from calc_tools.model.request import Request
from calc_tools.workspace.cards import add_card
from calc_tools.workspace.opening import add_reading, read_known_file
from calc_tools.workspace.state import Workspace


@pytest.fixture
def sheet(tmp_path):
    """Writes lines as a CSV file, and gives its reading and path."""

    def write(name, *lines):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines), encoding="utf-8")
        return read_known_file(path), path

    return write


@pytest.fixture
def monday(sheet):
    rows = ["2027-01-04,L1,10.01,5", "2027-01-04,L1,10.03,<1", "2027-01-04,L2,10.02,7", "2027-01-04,L2,10.18,9"]
    workspace = add_reading(Workspace(), *sheet("mon.csv", "Date,Lot,Bore (mm),Load", *rows))
    return add_card(workspace, Request(analysis="describe", table="mon", params={"value": "Bore"}), question="bore?")
