import subprocess
import sys
from pathlib import Path

import pytest

from calc_tools import samples
from calc_tools.assistant.glossary import ENTRIES, entry_for_figure, entry_for_word
from calc_tools.assistant.interpreter.lexicon import phrases_of
from calc_tools.assistant.suggestions import suggestions
from calc_tools.model.message import LANGUAGES
from calc_tools.sheets.reading import read_file


def test_entries_are_found_by_each_word_and_figure():
    assert all(entry_for_word(word) is entry for entry in ENTRIES for word in phrases_of(entry.words))
    assert all(entry_for_figure(key) is entry for entry in ENTRIES for key in entry.figures)
    assert (entry_for_word("ＣＰＫ").key, entry_for_word("apple"), entry_for_figure("apple")) == ("cpk", None, None)


@pytest.mark.parametrize(
    ("question", "keys"),
    [
        ("Cpkとは？", ["cpk"]),
        ("what does Ppk mean", ["ppk"]),
        ("CpとCpkの違いは？", ["cp", "cpk"]),
        ("관리한계가 뭐예요?", ["control_limits"]),
    ],
)
def test_what_a_term_means(chat, question, keys):
    texts = [entry.text for entry in ENTRIES if entry.key in keys]
    assert [each.args["value"] for each in chat("en").ask(question).text] == texts


def test_the_mean_is_a_figure_and_no_term(chat):
    assert chat("en").ask("what is the mean?").status == "needs_input"


@pytest.mark.parametrize("question", ["what can you do?", "何ができる？", "뭘 할 수 있어?"])
def test_help_offers_questions(chat, question):
    found = chat("en").ask(question)
    assert (found.status, len(found.options)) == ("answered", 4)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_suggestion_is_answered(chat, tables, language):
    paths = sorted((Path(samples.__file__).parent / language).glob("*.xlsx"))
    for table in [*tables.values(), *(read_file(path).tables[0] for path in paths)]:
        questions = suggestions(table, language, count=20)
        assert [each for each in questions if chat(table).ask(each).status != "answered"] == []


def test_answering_loads_no_model_library():
    code = (
        "import sys; from calc_tools.assistant.answer import Context;"
        "from calc_tools.assistant.interpreter import answer;"
        "answer('mean of 1.5, 2.5', Context()); sys.exit(any('langchain' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
