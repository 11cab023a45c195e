import pytest

from calc_tools.model.message import Translator
from calc_tools.model.request import Request
from calc_tools.workspace.cards import add_card
from calc_tools.workspace.opening import add_reading
from calc_tools.workspace.repeat import repeat
from calc_tools.workspace.results import compute_results
from calc_tools.workspace.state import Workspace

BASELINE = {"baseline": [{"op": "first", "values": ["4"]}]}


@pytest.fixture
def repeated(sheet):
    def repeated(**params):
        project = add_reading(
            Workspace(), *sheet("mon.csv", "Bore,Load", "10,1", "12,5", "10,2", "12,4", "20,3", "22,1")
        )
        project = add_card(project, Request(analysis="control_chart", table="mon", params=params))
        found = repeat(project, *sheet("tue.csv", "Bore,Load", "30,1", "50,2", "31,4", "52,3", "33,1"))
        reports = compute_results(found.workspace).reports
        return [each.values for each in reports if each.origin.request.analysis != "screen"], Translator()(
            found.remarks
        )

    return repeated


@pytest.mark.parametrize(("params", "center"), [(BASELINE, 11), ({"stage_rows": [5]}, 21)])
def test_the_next_file_is_judged_by_the_projects_limits(repeated, params, center):
    (values,), remarks = repeated(value="Bore", **params)
    assert (values["center"], values["ucl"] - center, values["beyond"]) == pytest.approx((center, 5.317362, 5))
    assert "were kept" in remarks


def test_each_column_keeps_its_own_limits(repeated):
    assert [values["center"] for values in repeated(value=["Bore", "Load"], **BASELINE)[0]] == [11, 3]


def test_limits_that_cannot_be_kept_are_not_set_again(repeated):
    charts, remarks = repeated(chart="t2", **BASELINE)
    assert (charts, "not repeated" in remarks) == ([], True)
