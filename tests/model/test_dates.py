from datetime import datetime

import pytest

from calc_tools.model.dates import month_in, read_date


@pytest.mark.parametrize(
    "text",
    [
        "2024-04-01", "2024/4/1", "2024.4.1", "2024. 4. 1.", "２０２４年４月１日(月)", "2024년 4월 1일",
        "令和6年4月1日", "R6.4.1", "01.04.2024", "1 Apr 2024", "1-Apr-24", "April 1st, 2024", "Monday, April 1, 2024",
    ],
)  # fmt: skip
def test_spellings_of_one_day(text):
    assert read_date(text) == datetime(2024, 4, 1)


def test_the_change_of_era():
    assert (read_date("H31.4.30"), read_date("令和元年5月1日")) == (datetime(2019, 4, 30), datetime(2019, 5, 1))


@pytest.mark.parametrize("text", ["2024/4/1 13:30", "2024-04-01T13:30:00Z", "2024/4/1 1:30 PM", "2024-04-01 오후 1:30"])
def test_times(text):
    assert read_date(text) == datetime(2024, 4, 1, 13, 30)


def test_a_night_shift_runs_past_midnight():
    assert read_date("2024/3/31 25:30") == datetime(2024, 4, 1, 1, 30)


@pytest.mark.parametrize("text", ["01/02/2025", "R6.4", "2024-02-30", "4月1日", "1-2", "10.5", "12:30"])
def test_nothing_is_guessed(text):
    assert read_date(text) is None


def test_order_and_year_settle_the_rest():
    assert read_date("01/02/2025", "dmy") == datetime(2025, 2, 1)
    assert read_date("13/02/2025") == datetime(2025, 2, 13)
    assert read_date("4月1日", year=2023) == datetime(2023, 4, 1)


@pytest.mark.parametrize("title", ["点検表 2024年6月", "令和6年6月度", "Log, June 2024", "일지 (2024년 6월)"])
def test_the_month_in_a_title(title):
    assert month_in(title) == datetime(2024, 6, 1)
