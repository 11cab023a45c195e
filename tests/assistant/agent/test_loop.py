"""Steps, memory, tools, privacy and routing."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.agent.loop import MOST_STEPS
from calc_tools.assistant.agent.tools import search, tool_for
from calc_tools.assistant.agent.turns import estimated_tokens
from calc_tools.assistant.answer import Context
from calc_tools.assistant.conversation import Conversation, NeedsConsent
from calc_tools.model.table import number_column, table_of
from calc_tools.sheets.reading import read_file
from calc_tools.workspace.settings import SiteSettings, save_site_settings
from tests.assistant.agent.fixtures import DIAMETERS, PLANT
from tests.assistant.agent.server import call, calls, error, says

MEAN, QUIET = call("describe", value="Diameter"), says("")


def offered(post):
    return [tool["function"]["name"] for tool in post.body["tools"]]


def test_deviation_scores_take_two_model_calls_and_no_retyping(ask, server):
    question = "標準偏差と全員の偏差値を計算してください。\nA氏 90点\nB氏 70点\nC氏 40点\nD氏 65点"
    answer = ask(question, call("deviation_scores", value="値"), says("{r1.verdict}"), tables=(), language="ja")
    assert (len(server.posts), offered(server.posts[0])[0]) == (2, "deviation_scores")
    assert 17.80975856096876 in answer.reports[0].values.values()
    assert list(answer.new_tables[0].column("値").values) == [90, 70, 40, 65]


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as opened:
        opened.executescript("""
            CREATE TABLE parts (id INTEGER, type TEXT, price REAL);
            INSERT INTO parts VALUES (1, 'bolt', 2.5), (2, 'nut', 1.0), (3, 'bolt', 3.5), (4, 'nut', 2.0);
            CREATE TABLE readings (part_id INTEGER, torque REAL);
            INSERT INTO readings VALUES (1, 10.0), (3, 14.0), (2, 5.0), (4, 6.0), (1, 12.0), (2, 7.0);""")
    return read_file(tmp_path / "shop.db").tables


def test_a_join_over_a_sqlite_file_can_be_analysed_further(ask, server, database):
    join = call("sql", query="SELECT p.type, r.torque FROM readings r JOIN parts p ON p.id = r.part_id")
    answer = ask(
        "Which kind of part takes what torque?",
        join,
        call("describe", value="torque", by="type"),
        QUIET,
        tables=database,
    )
    assert "sql" in offered(server.posts[0])
    assert {part.origin.scope: part.values["mean"] for part in answer.reports[1].parts} == {"bolt": 12, "nut": 6}


def test_the_average_for_each_type_finds_its_table(ask, database):
    answer = ask(
        "calculate the average for each type", call("describe", value="price", by="type"), QUIET, tables=database[::-1]
    )
    assert [part.values["mean"] for part in answer.reports[0].parts] == [3, 1.5]


def test_an_error_is_handed_back_and_mended(ask, server):
    answer = ask("mean?", call("describe", value="Diametre"), MEAN, QUIET)
    assert "Diameter" in server.told(1)[0]["error"]
    assert (answer.status, answer.text) == ("answered", ())
    assert [step.kind for step in answer.trace] == ["sent", "refused", "sent", "done", "sent"]


def test_half_an_answer_says_so(ask):
    ask("means?", calls(("describe", {"value": "Diameter"}), ("describe", {"value": "Hardness"})), QUIET)
    assert "only part of the question" in ask.shown
    assert "no column “Hardness”" in ask.shown


def test_a_dropped_condition_is_pointed_out(ask):
    ask("What is a typical Diameter on B?", MEAN, QUIET)
    assert "names B, but" in ask.shown


def test_an_identical_call_is_not_run_again(ask, server):
    answer = ask("mean?", MEAN, call("describe", value="diameter (mm)", by=None), MEAN)
    assert (len(answer.reports), len(server.posts)) == (1, 2)


def test_the_steps_have_a_cap(ask, server):
    assert ask("mean?", *(call("find_tools", topic="x" * n) for n in range(1, 20)), context=32000).status == "declined"
    assert len(server.posts) == MOST_STEPS


def test_a_follow_up_knows_the_interpreters_answer_until_a_new_conversation(ask, server):
    assert ask("mean of Diameter", route="either").model == ""
    assert not server.seen
    answer = ask("and line B?", call("describe", value="Diameter", where=["B"]), says("See {e1.mean} and {r1.mean}."))
    assert "Earlier question: mean of Diameter\n  e1 = describe" in server.posts[0].body["messages"][1]["content"]
    assert [each.values["mean"] for each in answer.reports] == pytest.approx([DIAMETERS[1::2].mean(), DIAMETERS.mean()])
    ask.conversation = Conversation()
    ask("and line B?", says("Which column?"))
    assert "Earlier" not in server.posts[-1].text


def test_an_earlier_figure_is_of_the_data_as_it_is_now(ask):
    ask("mean?", MEAN, QUIET)
    edited = PLANT.with_column(number_column("Diameter", [7.0] * 40))
    assert ask("What was it again?", says("{e1.mean}"), tables=[edited]).explanation == ("[Mean (Diameter): 7.00]",)


def test_the_model_gets_only_what_the_interpreter_does_not_understand(ask, server):
    assert ask("Cpk of Diameter", route="either").status == "needs_input"
    assert not server.seen
    question = "Gimme the lowdown on how chunky these thingamajigs are"
    assert ask(question, MEAN, QUIET, route="either").model == "m"
    failed = ask(question, error(401, "no"), route="either")
    assert (failed.status, len(failed.text)) == ("error", 2)


def test_selected_rows_limit_the_models_calls_too(server):
    server.script[:] = [MEAN, QUIET]
    answer = Conversation().ask("mean?", Context((PLANT,), selected_rows=((0, 4),)), server.provider(), route="model")
    assert answer.reports[0].values["n"] == 5


def test_a_report_is_only_offered(ask):
    answer = ask(
        "both, in a file",
        calls(("describe", {"value": "Diameter"}), ("describe", {"value": "Weight"})),
        call("make_report", format="pdf", results=["r2"]),
        QUIET,
    )
    assert (answer.export, [each.params["value"] for each in answer.to_save]) == ("pdf", ["Weight"])


def test_more_tools_can_be_found(ask, server):
    ask("hmm", call("find_tools", topic="control_chart"), says("Which column?"))
    assert "control_chart" not in offered(server.posts[0])
    assert "rule_set" in server.posts[1].body["tools"][0]["function"]["parameters"]["properties"]
    assert "gage_rr" in search("gauge repeatability")


@pytest.mark.parametrize("analysis", ANALYSES, ids=lambda analysis: analysis.name)
def test_every_analysis_is_a_tool_that_any_service_takes(analysis):
    tool = tool_for(analysis, [table_of("t", analysis.example.columns)], "", in_full=True)
    text = json.dumps(tool.schema)
    assert re.fullmatch(r"[a-z]\w{0,63}", tool.name, re.ASCII)
    assert len(tool.description) < 1024
    assert not re.search(r'"(default|minimum|maximum|pattern|anyOf|\$ref)":', text)
    assert {*analysis.example.params, *tool.required} <= set(tool.properties)
    assert estimated_tokens(text) < 1400


def test_wide_tables_fit_a_small_context(ask, server):
    wide = [table_of(f"表{t}", {f"寸法測定値{t}-{n}": [1.0, 2.0] for n in range(300)}) for t in range(5)]
    answer = ask(
        "寸法測定値3-250の管理図と工程能力と比較",
        call("describe_table", table="表3", page=2),
        call("describe", value="寸法測定値3-250"),
        QUIET,
        tables=wide,
    )
    assert answer.reports[0].origin.request.table == "表3"
    assert "describe_table" in offered(server.posts[0])
    assert all(estimated_tokens(json.dumps(each.body, ensure_ascii=False)) < 4096 for each in server.posts)


def test_the_sheet_never_leaves(ask, server):
    people = [f"Person{letter}" for letter in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN"]
    table = table_of("plant", {"Name": people, "Remark": ["secret"] * 40, **{c.name: c for c in PLANT.columns}})
    table = table.with_column(replace(table.column("Remark"), role="remark"))
    asked = calls(
        ("rank", {"value": "Weight"}), ("deviation_scores", {"value": "Weight"}),
        ("calculate", {"expression": "[Weight]*1"}),
        ("sql", {"query": "SELECT * FROM plant"}), ("sql", {"query": "SELECT max(Weight) FROM plant"}),
        ("sql", {"query": "SELECT string_agg(Name)::INT FROM plant"}), ("describe_table", {"table": "plant"}),
        ("describe", {"value": "Name"}), ("describe", {"value": "Weight", "where": ["Name=Nobody"]}),
        ("describe", {"value": "Weight", "by": "Name"}),
    )  # fmt: skip
    answer = ask("Tell me about it", asked, says("See {r1.row1.value}."), QUIET, tables=[table], context=32000)
    sent = "".join(each.text for each in server.posts)
    assert len(answer.reports) == 6
    assert not re.search(r"Person|secret|20\d\.\d", sent)
    assert [step.detail for step in answer.trace if step.kind == "sent"] == [each.text for each in server.posts]


def test_nothing_goes_off_this_pc_without_consent_or_against_the_site(server):
    relayed = server.provider(service="ollama", model="large:120b-cloud")
    with pytest.raises(NeedsConsent):
        Conversation().ask("mean?", Context((PLANT,)), relayed, route="model")
    save_site_settings(SiteSettings(allow_remote_models=False))
    answer = Conversation().ask("mean?", Context((PLANT,)), relayed, route="model", has_consent=True)
    assert "forbid" in answer.text[0].text
    assert not server.seen


def test_without_a_model_no_client_is_even_imported():
    code = """
import sys
from calc_tools.assistant.answer import Context
from calc_tools.assistant.conversation import Conversation
print(Conversation().ask("what a day", Context()).status)
print({name.split(".")[0] for name in sys.modules} & {"langchain_core", "openai", "httpx2", "keyring", "duckdb"})"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["declined", "set()"]
