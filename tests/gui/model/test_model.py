"""A model in the window, against the scripted server."""

import pytest

from calc_tools.assistant.agent.provider import ModelSettings, load_model_settings, save_model_settings
from gui.model.consent import ConsentDialog
from gui.model.views import LiveView
from tests.assistant.agent.server import HANG, Whole, call, chunk, error, says
from tests.gui.user import wait_until

VAGUE = "Gimme the lowdown on these thingamajigs"
MEAN = call("describe", value="Diameter")


@pytest.fixture
def asker(request, server):
    """A filled window in which the scripted model is set."""
    save_model_settings(ModelSettings(provider=server.provider(model=getattr(request, "param", "m"))))
    return request.getfixturevalue("filled")


def choose_service(dialog, text):
    dialog.service.setCurrentIndex(dialog.service.findText(text))
    dialog.service.activated.emit(dialog.service.currentIndex())


def test_a_model_is_listed_tested_and_saved_without_its_key(filled, server, keys, kenzan_home):
    filled.ask("mean of Diameter")
    assert "Ask the model" not in filled.reads()
    filled.choose("model")
    dialog = filled.dialog()
    choose_service(dialog, "LM Studio")
    dialog.address.setText("")
    filled.click("Save")
    assert "Give the model's address" in filled.reads(dialog)
    dialog.address.setText(server.address)
    dialog.key.setText("sk-secret")
    server.pages["/v1/models"], server.script[:] = (
        Whole(200, {"data": [{"id": "m"}]}),
        [call("describe", column="Torque")],
    )
    filled.click("List the models")
    wait_until(lambda: "Models on the server: 1." in filled.reads(dialog))
    filled.click("Test")
    wait_until(lambda: "right tool call" in filled.reads(dialog))
    filled.click("Save")
    assert load_model_settings().provider == server.provider()
    assert list(keys.values()) == ["sk-secret"]
    assert not any(b"sk-secret" in each.read_bytes() for each in kenzan_home.rglob("*") if each.is_file())
    assert "Ask the model" in filled.reads(filled.card())


def test_each_card_says_who_answered_and_the_model_can_be_asked_too(asker, server):
    asker.ask("mean of Diameter")
    assert "built-in interpreter" in asker.reads(asker.card())
    assert not server.seen
    server.script[:] = [MEAN, says("The mean is {r1.mean}.")]
    asker.click("Ask the model", asker.card())
    assert "The mean is [Mean (Diameter): 10.200]." in asker.reads(asker.card())
    assert "In the words of the model m" in asker.reads(asker.card())
    asker.click("Trace", asker.card())
    assert "mean of Diameter" in asker.dialog().detail.toPlainText()
    assert asker.dialog().steps.count() == 3


def test_steps_and_sentences_show_as_they_come_and_stop_keeps_the_question(asker, server):
    server.script[:] = [MEAN, [chunk(content="I ran it. The mean is 9"), HANG]]
    cards = len(asker.session.workspace.cards)
    asker.window.ask(VAGUE)
    wait_until(lambda: "I ran it." in asker.reads())
    live = asker.window.findChild(LiveView)
    assert "Asking m" in asker.reads(live)
    assert "9" not in asker.reads(live)
    asker.click("Stop", live)
    assert not server.released.is_set()
    assert (len(asker.session.workspace.cards), asker.window.ask_box.toPlainText()) == (cards, VAGUE)
    assert "I ran it." not in asker.reads()


def test_a_failure_keeps_the_question_and_it_can_be_asked_again(asker, server):
    server.script[:] = [error(401, "no"), MEAN, says("")]
    asker.ask(VAGUE)
    assert "did not accept the key" in asker.reads()
    assert asker.window.ask_box.toPlainText() == VAGUE
    asker.click("Ask again")
    assert asker.report().values["mean"] == pytest.approx(10.2)


def test_a_models_question_is_marked_as_its_own_and_a_new_conversation_forgets(asker, server):
    server.script[:] = [says("Which column do you mean?")] * 3
    asker.ask(VAGUE)
    assert "In the words of the model m" in asker.reads()
    asker.ask("the chunky thingamajig")
    asker.choose("new_conversation")
    asker.ask("the chunky thingamajig")
    assert [VAGUE in each.text for each in server.posts] == [True, True, False]


@pytest.mark.parametrize("asker", ["large:cloud"], indirect=True)
def test_what_will_be_sent_is_said_once_before_anything_is(asker, server):
    server.script[:] = [MEAN, says(""), says("Which column?")]
    asker.ask(VAGUE)
    assert "never sent" in asker.reads(asker.dialog())
    asker.click("Cancel")
    assert (server.seen, asker.window.ask_box.toPlainText()) == ([], VAGUE)
    asker.ask(VAGUE)
    asker.click("Agree and send")
    assert asker.report().values["n"] == 6
    asker.ask("the chunky thingamajig")
    assert not isinstance(asker.dialog(), ConsentDialog)
    assert len(server.posts) == 3


def test_a_report_is_saved_by_the_user(asker, server, tmp_path):
    server.script[:] = [MEAN, call("make_report", format="html"), says("")]
    asker.ask(VAGUE)
    assert asker.dialog() is None
    asker.click("Save the report")
    asker.name_file(tmp_path / "report.html")
    assert "10.200" in (tmp_path / "report.html").read_text("utf-8")


def test_a_query_opens_as_a_table_that_follows_the_data(asker, server):
    query = f"SELECT Machine, Diameter FROM \"{asker.session.tables[0].name}\" WHERE Machine = 'B'"
    server.script[:] = [
        call("sql", query=query),
        call("describe", value="Diameter", table="SQL"),
        says("See {r2.mean}."),
    ]
    asker.ask(VAGUE)
    assert query in asker.reads(asker.card(-2))
    assert "10.400]" in asker.reads(asker.card())
    asker.bench.data.tabs.setCurrentIndex(0)
    asker.type_in_cell(1, 2, "10.7")
    assert asker.report().values["mean"] == pytest.approx(10.5)
    assert "10.400]" not in asker.reads(asker.card())
