import pytest
from PySide6.QtWidgets import QPushButton

from calc_tools.model.message import LANGUAGES
from gui.look.words import say
from gui.welcome import EXAMPLES


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_of_the_empty_window_are_answered(visit, language):
    user = visit(language)
    for count, example in enumerate(EXAMPLES, 1):
        user.ask(say(example))
        assert sum(bool(card.question) for card in user.session.workspace.cards) == count


def test_a_question_back_is_answered_by_a_click(filled):
    filled.ask("histogram")
    filled.click("Weight")
    assert filled.report().origin.uses[0].column.name == "Weight"


def test_a_question_back_is_answered_by_typing(filled):
    filled.ask("capability of Diameter")
    assert len(filled.session.workspace.cards) == 1
    filled.ask("10.2±0.5")
    assert "9.7 to 10.7" in filled.reads(filled.card())


def test_a_follow_up_builds_on_the_last_answer(filled):
    filled.ask("mean of Diameter for machine A")
    filled.ask("and B?")
    assert [filled.report(at).values["mean"] for at in (1, 2)] == [10.0, 10.4]


def test_a_suggested_question_gives_a_result(filled):
    chip = filled.window.suggestions.itemAt(0).widget()
    assert isinstance(chip, QPushButton)
    question = chip.accessibleName()
    filled.click(chip)
    assert filled.session.workspace.cards[1].question == question
    assert filled.report()


def test_asking_for_a_file_goes_straight_to_its_name(filled, tmp_path):
    filled.ask("calculate the average Diameter for each Machine and output an HTML report")
    filled.name_file(tmp_path / "report.html")
    assert "10.400" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("during_an_edit", [False, True])
def test_questions_sent_in_a_rush_are_answered_in_order(filled, during_an_edit):
    if during_an_edit:
        filled.bench.data.grid.grid.setData(filled.bench.data.grid.grid.index(0, 3), "11")
    for question in ("mean of Weight", "max of Weight", "min of Weight"):
        filled.window.ask(question)
    filled.settle()
    assert [card.question.split()[0] for card in filled.session.workspace.cards[1:]] == ["mean", "max", "min"]


def test_numbers_typed_twice_make_two_tables(user):
    user.ask("mean of 1, 2, 3")
    user.ask("mean of 10, 20, 30")
    assert [user.report(at).values["mean"] for at in (0, 1)] == [2, 20]


def test_a_question_waits_for_the_file_that_is_being_read(user, sample):
    user.window.open_files([sample("inspection", "en")])
    user.window.ask("mean of Weight")
    user.settle()
    assert user.report().values["n"] == 100
