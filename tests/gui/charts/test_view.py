from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPalette, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from calc_tools.analyses.grouping import Names
from calc_tools.export.chart_style import ALARMS, look_of
from calc_tools.model.chart import Axis, Chart, Mark, Role, Shape, hline, vline
from calc_tools.model.message import Translator
from gui.charts.view import ChartView

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def show(qtbot):
    def shown(*marks, ground="#FFFFFF", **axes):
        view = ChartView(Chart("title", marks, **axes), Translator())
        view.setPalette(QPalette(QColor(ground)))
        qtbot.addWidget(view)
        view.resize(700, 300)
        view.show()
        view.grab()
        return view

    return shown


def pixels(view):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def place(view, mark, point):
    return QPointF(view.plot.x.pixel(float(mark.x[point])), view.plot.y(mark).pixel(float(mark.y[point])))


def series(count=50):
    y = np.random.default_rng(3).normal(10, 0.1, count).round(3)
    return Mark("line_points", "data", np.arange(count, dtype=float), y, row_ids=np.arange(count) + 100)


@pytest.mark.parametrize("count", [1, 12, 20_000])
@pytest.mark.parametrize("shape", get_args(Shape))
def test_every_shape_is_painted(show, shape, count):
    count = max(count, 2) if shape in ("line", "band") else count
    x, y = np.arange(count, dtype=float), np.sin(np.arange(count)) + 3
    y[5:6] = np.nan
    spread = {"low": y - 1, "high": y + 1} if shape in ("ranges", "boxes", "band") else {}
    mark = Mark(shape, "data", x[:0] if shape == "hline" else x, y[:0] if shape == "vline" else y, **spread)
    painted = pixels(show(mark))
    assert np.count_nonzero((painted & 255).astype(int) - (painted >> 16 & 255) > 20) > 8  # bluish


@pytest.mark.parametrize("ground", ["#FFFFFF", "#22262B"])
@pytest.mark.parametrize("role", get_args(Role))
def test_every_role_stands_out_from_its_ground(role, ground):
    def luminance(colour):
        return np.array(QColor(colour).getRgbF()[:3]) ** 2.2 @ (0.2126, 0.7152, 0.0722) + 0.05

    ratio = luminance(look_of(Mark("points", role), dark=ground != "#FFFFFF").colour) / luminance(ground)
    assert max(ratio, 1 / ratio) >= 3


def test_signals_have_shapes_of_their_own():
    others = [Mark("points", role, series=each) for role in get_args(Role) if role not in ALARMS for each in range(9)]
    alarms = {look_of(Mark("points", role)).symbol for role in ALARMS}
    assert len(alarms) == 2 and not alarms & {look_of(mark).symbol for mark in others}


@pytest.mark.parametrize("signals", [3, 5000])
@pytest.mark.parametrize("ground", ["#FFFFFF", "#22262B"])
def test_thinning_hides_no_signal_and_no_spike(show, signals, ground):
    data, dark = series(1_000_000), ground != "#FFFFFF"
    data.y[654_321] = 12
    rows = np.random.default_rng(4).choice(len(data.x), signals, replace=False)
    alarm = Mark("points", "signal", data.x[np.sort(rows)], data.y[np.sort(rows)])
    view = show(alarm, data, ground=ground)
    painted = pixels(view)
    for point in range(signals):
        spot = place(view, alarm, point)
        assert painted[int(spot.y()), int(spot.x())] == QColor(look_of(alarm, dark).colour).rgb()
    tip = place(view, data, 654_321).toPoint()
    assert QColor(look_of(data, dark).colour).rgb() in painted[tip.y() : tip.y() + 3, tip.x() - 2 : tip.x() + 3]


def test_the_pointer_names_a_point_and_a_click_gives_its_rows(show, qtbot):
    data = series()
    alarm = Mark("points", "signal", data.x[7:8], data.y[7:8], names=["over the limit"])
    view = show(data, alarm, x=Axis(categories=Names(50, lambda at: f"<b>L{at}")), y=Axis("width", decimals=3))
    assert view.name_at(place(view, data, 7)).splitlines() == [
        "<b>L7",
        f"width: {data.y[7]:.3f}",
        "over the limit",
        "Signal",
    ]
    qtbot.mouseMove(view, place(view, data, 7).toPoint())
    qtbot.waitUntil(lambda: "&lt;b&gt;L7" in QToolTip.text())
    with qtbot.waitSignal(view.rows_clicked) as clicked:
        qtbot.mouseClick(view, LEFT, pos=place(view, data, 7).toPoint())
    assert clicked.args[0].tolist() == [107]
    with qtbot.assertNotEmitted(view.rows_clicked):
        qtbot.mouseClick(view, LEFT, pos=QPoint(2, 2))


def test_a_click_on_a_bar_gives_all_its_rows(show, qtbot):
    bars = Mark("bars", "data", np.array([0.5, 1.5]), np.array([2.0, 1]), width=1, row_ids=np.array([4, 5, 6]),
                point_of_row=np.array([0, 1, 0]))  # fmt: skip
    view = show(bars, vline("spec", 9, "USL"), x=Axis(decimals=0), y=Axis(decimals=0))
    inside = place(view, bars, 0) + QPointF(3, 60)
    assert view.viewport.x[1] > 9 and view.name_at(inside) == "0 to 1\n2"
    with qtbot.waitSignal(view.rows_clicked) as clicked:
        qtbot.mouseClick(view, LEFT, pos=inside.toPoint())
    assert clicked.args[0].tolist() == [4, 6]


def test_drag_zooms_then_pans_and_a_double_click_shows_all(show, qtbot):
    data = series()
    view = show(data, hline("center", 10, "CL"))

    def drag(start, end):
        qtbot.mousePress(view, LEFT, pos=QPoint(round(view.plot.x.pixel(start)), 150))
        stop = QPoint(round(view.plot.x.pixel(end)), 150)
        qtbot.mouseMove(view, stop)
        qtbot.mouseRelease(view, LEFT, pos=stop)
        view.grab()

    drag(10, 20)
    assert view.viewport.x == pytest.approx((10, 20), abs=0.1)
    drag(18, 13)
    assert view.viewport.x == pytest.approx((15, 25), abs=0.2)
    qtbot.mouseDClick(view, LEFT)
    assert not view.is_zoomed


def test_only_a_wheel_with_control_zooms(show):
    view = show(series())
    for keys, zooms in ((Qt.KeyboardModifier.NoModifier, False), (Qt.KeyboardModifier.ControlModifier, True)):
        spot = QPointF(300, 150)
        event = QWheelEvent(
            spot, spot, QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(view, event)
        assert view.is_zoomed == zooms


@pytest.mark.parametrize("values", [[], [np.nan], [5, 5], [1e-200, 2e-200], [1e15, 1e15 + 2], [-1e150, 1e150]])
def test_odd_values_get_an_axis(show, values):
    view = show(Mark("line_points", "data", np.arange(len(values), dtype=float), np.array(values, float)))
    for _ in range(60):
        view.zoom(0.5)
    view.grab()
    assert view.viewport.x[0] < view.viewport.x[1] and view.viewport.y[0] < view.viewport.y[1]
