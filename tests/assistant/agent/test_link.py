"""The services as they really behave: their addresses, their malformed calls and their failures."""

import json
import os
import subprocess
import sys

import pytest

from calc_tools.assistant.agent.keys import find_key, save_key
from calc_tools.assistant.agent.link import Link
from calc_tools.assistant.agent.provider import ModelSettings, Provider, check_usable, save_model_settings
from calc_tools.assistant.agent.trial import try_provider
from calc_tools.assistant.answer import Context
from calc_tools.assistant.conversation import Conversation
from calc_tools.model.problem import Cancelled, Problem, no_progress
from tests.assistant.agent.fixtures import DIAMETERS, PLANT
from tests.assistant.agent.server import HANG, Server, Whole, call, calls, chunk, error, piece, responds, says

MEAN, DONE = call("describe", value="Diameter"), says("Here is {r1.mean}.")
END = chunk("tool_calls")
DIAMETER, WEIGHT = '{"value": "Diameter"}', '{"value": "Weight"}'


def columns_of(answer):
    return [report.origin.request.params["value"] for report in answer.reports]


@pytest.mark.parametrize("service", ["openai", "azure"])
def test_openai_and_azure_v1_use_responses_and_store_nothing(ask, server, service):
    answer = ask("mean?", responds(call=("describe", {"value": "Diameter"})), responds("See {r1.n}."), service=service)
    assert answer.reports[0].values["mean"] == pytest.approx(DIAMETERS.mean())
    assert answer.explanation[0].endswith("(Diameter): 40].")
    first, second = (each.body for each in server.posts)
    assert server.posts[0].path == ("/openai/v1/responses" if service == "azure" else "/v1/responses")
    assert first["store"] is False
    assert "temperature" not in first
    assert {tool["strict"] for tool in first["tools"]} == {False}
    assert [each["type"] for each in second["input"][-2:]] == ["function_call", "function_call_output"]


def test_a_response_that_is_incomplete_is_not_run(ask):
    answer = ask("mean?", responds(call=("describe", {"value": "Weight"}), status="incomplete"), service="openai")
    assert (answer.status, answer.reports) == ("error", ())
    assert "length limit" in ask.shown


def test_classic_azure_names_the_deployment_and_the_version(ask, server, keys):
    keys[server.provider().host] = "secret"
    assert ask("mean?", MEAN, DONE, service="azure", api_version="2024-10-21", model="gpt-5-mini").status == "answered"
    assert server.posts[0].path == "/openai/deployments/gpt-5-mini/chat/completions?api-version=2024-10-21"
    assert server.posts[0].headers["api-key"] == "secret"
    assert not {"temperature", "max_tokens"} & set(server.posts[0].body)


def test_anthropic_gets_its_workspace_and_no_temperature(ask, server):
    assert ask("mean?", MEAN, DONE, service="anthropic", workspace="w1").status == "answered"
    assert server.posts[0].headers["anthropic-workspace-id"] == "w1"
    assert "temperature" not in server.posts[0].body


def test_a_local_model_stays_on_chat_completions_whatever_its_name_and_gets_a_limit_it_obeys(ask, server):
    ask("mean?", MEAN, DONE, service="ollama", model="my-codex")
    assert (server.posts[0].path, server.posts[0].body["max_tokens"]) == ("/v1/chat/completions", 1024)


@pytest.mark.parametrize("service", [{}, {"service": "azure", "api_version": "2024-10-21"}], ids=["plain", "azure"])
class TestMalformedCalls:
    @pytest.mark.parametrize(
        "arguments",
        [
            "{value: Diameter",
            '["Diameter"]',
            {"value": "Diameter"},
            '{"value": "Diameter", "by": NaN}',
            "",
            '{"value": "Diameter"',
        ],
        ids=["not JSON", "array", "object", "NaN", "empty", "unclosed"],
    )
    def test_bad_arguments_are_handed_back(self, ask, server, service, arguments):
        answer = ask(
            "mean?",
            [piece("describe", arguments, index=0, id="a"), END],
            call("describe", value="Weight"),
            DONE,
            **service,
        )
        assert (answer.status, columns_of(answer), answer.text) == ("answered", ["Weight"], ())
        assert "error" in server.told(1)[0]

    @pytest.mark.parametrize(
        "fields",
        [
            [{"index": 0}, {"index": 1}], [{"index": 0, "id": "a"}, {"index": 1, "id": "a"}],
            [{"id": "a"}, {"id": "b"}], [{"index": 0, "id": "a"}, {"index": 0, "id": "b"}], [{}, {}],
        ],
        ids=["no id", "same id", "no index", "same index", "neither"],
    )  # fmt: skip
    def test_calls_stay_apart_and_are_answered_under_ids_of_their_own(self, ask, server, service, fields):
        made = [piece("describe", DIAMETER, **fields[0]), piece("describe", WEIGHT, **fields[1]), END]
        assert columns_of(ask("means?", made, DONE, **service)) == ["Diameter", "Weight"]
        *_, assistant, first, second = server.posts[1].body["messages"]
        ids = [each["id"] for each in assistant["tool_calls"]]
        assert ids == [first["tool_call_id"], second["tool_call_id"]]
        assert all(ids)
        assert ids[0] != ids[1]

    def test_one_call_in_pieces_without_an_index_is_joined(self, ask, service):
        made = [piece("describe", id="a"), piece(None, DIAMETER[:12]), piece(None, DIAMETER[12:]), END]
        assert columns_of(ask("mean?", made, DONE, **service)) == ["Diameter"]

    @pytest.mark.parametrize(("ending", "cause"), [([], "broke off"), ([chunk("length")], "length limit")])
    def test_a_call_that_was_cut_off_is_never_run(self, ask, service, ending, cause):
        cut = piece("spec_check", '{"value": "Diameter", "usl": 10', index=0, id="a")
        answer = ask("Is Diameter under 10.1, or under 10?", [cut, *ending], **service)
        assert (answer.status, answer.reports) == ("error", ())
        assert cause in ask.shown

    def test_calls_count_whatever_the_finish_reason(self, ask, service):
        assert columns_of(ask("mean?", [MEAN[0], chunk("stop")], DONE, **service)) == ["Diameter"]


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [
        (error(401, "Incorrect API key provided"), 1, "did not accept the key"),
        (error(429, "Check your plan", "insufficient_quota"), 1, "billing"),
        (error(429, "Slow down", Retry_After="0"), 2, "too many requests"),
        (error(429, "Slow down", Retry_After="100"), 1, "too many requests"),
        (error(503, "Overloaded", Retry_After="0"), 2, "HTTP 503"),
        (error(404, "DeploymentNotFound"), 1, "no model or deployment “m”"),
        (error(400, "Too long", "context_length_exceeded"), 1, "do not fit in the context"),
        (error(400, "the request exceeds the available context size"), 1, "do not fit in the context"),
        (error(400, "Filtered", "content_filter"), 1, "content filter"),
        (Whole(400, [{"error": {"message": "Odd field"}}]), 1, "Odd field"),
        (Whole(307, {}, {"Location": "/elsewhere"}), 1, "did not answer as a model service"),
        (Whole(200, {"hello": 1}), 2, "did not answer as a model service"),
        ([chunk("content_filter")], 1, "content filter"),
        ([], 1, "broke off"),
        ([{"error": {"message": "x", "code": "insufficient_quota"}}], 1, "billing"),
    ],
)
def test_a_failure_names_its_cause_and_the_next_question_works(ask, server, reply, requests, cause):
    assert ask("mean?", reply, reply).status == "error"
    assert cause in ask.shown
    assert len(server.posts) == requests
    assert ask("mean?", MEAN, DONE, model="other").status == "answered"


def test_a_time_out_keeps_the_results_so_far(ask):
    answer = ask("mean?", MEAN, [HANG], seconds=1)
    assert (answer.status, columns_of(answer)) == ("error", ["Diameter"])
    assert "within 1 seconds" in ask.shown


def test_a_server_that_is_down_is_named_in_the_users_language(ask, server):
    server.shutdown()
    server.server_close()
    assert ask("mean?", language="ja").status == "error"
    assert f"{server.provider().host} に接続できません" in ask.shown


def test_a_short_wait_for_a_busy_server_is_taken(ask):
    assert ask("mean?", error(429, "Slow down", Retry_After="0"), MEAN, DONE).status == "answered"


def test_a_prompt_that_the_server_cut_in_silence_is_noticed(ask):
    usage = {"choices": [], "usage": {"prompt_tokens": 256, "completion_tokens": 9, "total_tokens": 265}}
    assert ask("mean?", [*MEAN, usage], service="ollama").reports == ()
    assert "do not fit in the context" in ask.shown


def test_a_question_that_cannot_fit_is_not_sent(ask, server):
    assert ask("why " * 2000, context=1024).status == "error"
    assert not server.posts


JSON_MEAN = says('{"calls": [{"name": "describe", "arguments": {"value": "Diameter"}}]}')
JSON_DONE = says('{"reply": "Here\\u0020it is. See {r1.n}."}')


@pytest.mark.parametrize(
    "refusal", ["registry/m does not support tools", "Function call is missing a thought_signature"]
)
def test_a_server_without_native_calls_gets_json_from_then_on(ask, server, refusal):
    answer = ask("mean?", error(400, refusal), JSON_MEAN, JSON_DONE)
    assert (columns_of(answer), answer.explanation[0]) == (["Diameter"], "Here it is.")
    assert ("Here it is.",) in ask.streamed
    assert columns_of(ask("again?", JSON_MEAN, says('{"reply": ""}'))) == ["Diameter"]
    for post in server.posts[1:]:
        assert "tools" not in post.body
        assert {each["role"] for each in post.body["messages"]} <= {"system", "user", "assistant"}


def test_llama_cpp_is_asked_whether_it_would_drop_the_tools(ask, server):
    server.pages["/props"] = Whole(200, {"chat_template_caps": {"supports_tools": False}})
    assert columns_of(ask("mean?", JSON_MEAN, JSON_DONE)) == ["Diameter"]
    assert server.posts[0].body["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize("form", ["```json\n%s\n```", "<tool_call>[%s]</tool_call>", "<think>Maybe 3.</think>%s"])
def test_json_calls_need_no_help_from_the_server(ask, server, form):
    written = says(form % '{"name": "describe", "arguments": {"value": "Diameter"}}')
    answer = ask("mean?", error(400, "response_format is unknown"), written, JSON_DONE, calls="json")
    assert columns_of(answer) == ["Diameter"]
    assert "response_format" not in server.posts[-1].body


def test_a_gateway_that_does_not_stream_works(ask):
    def whole(**message):
        return Whole(200, {"choices": [{"message": {"role": "assistant", **message}, "finish_reason": "stop"}]})

    def made(arguments):
        return whole(
            tool_calls=[{"id": "a", "type": "function", "function": {"name": "describe", "arguments": arguments}}]
        )

    answer = ask("mean?", made(DIAMETER), made({"value": 1}), made("{"), made(DIAMETER), whole(content="See {r1.n}."))
    assert (columns_of(answer), len(answer.explanation)) == (["Diameter"], 1)


def test_stop_ends_the_wait_for_a_silent_server(server):
    server.script[:] = [[HANG]]
    looks = []

    def progress(share):
        if server.hanging.is_set():
            looks.append(share)
            raise Cancelled

    with pytest.raises(Cancelled):
        Conversation().ask("mean?", Context((PLANT,)), server.provider(), route="model", progress=progress)
    assert len(looks) == 1
    assert not server.released.is_set()


def test_the_test_button_needs_a_right_call(server):
    right = call("describe", column="Torque")
    server.script[:] = [right]
    assert try_provider(server.provider(), None, no_progress) == "native"
    server.script[:] = [says("It is 5."), says(json.dumps({"name": "describe", "arguments": {"column": "Torque"}}))]
    assert try_provider(server.provider(), None, no_progress) == "json"
    server.script[:] = [calls(("describe", {"column": "Width"})), says("Hello.")]
    with pytest.raises(Problem, match="did not call the tool"):
        try_provider(server.provider(), None, no_progress)


def test_the_list_of_models_is_the_servers_own(server):
    server.pages["/v1/models"] = Whole(200, {"data": [{"id": "b"}, {"id": "a"}]})
    assert Link(server.provider(model=""), "k").model_names(no_progress) == ["a", "b"]
    assert server.seen[0].headers["Authorization"] == "Bearer k"


@pytest.mark.parametrize(
    "address",
    [
        "",
        " ",
        "localhost:1",
        "ftp://127.0.0.1",
        "http://",
        "http://[",
        "http://127.0.0.1:x",
        "http://u:key@127.0.0.1",
        "http://127.0.0.1/v1?key=1",
    ],
)
def test_an_unusable_address_is_refused(address):
    with pytest.raises(Problem, match="address"):
        check_usable(Provider(address=address, model="m"))


def test_a_key_goes_only_to_its_own_host(keys, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    assert find_key(Provider(address="https://api.openai.com/v1")) == "for-openai"
    assert find_key(Provider(service="openai", address="https://api.openai.com.example/v1")) == ""
    save_key(Provider(address="http://127.0.0.1:1"), "saved")
    assert [find_key(Provider(address=f"http://127.0.0.1:{port}/v1")) for port in (1, 2)] == ["saved", ""]


def test_a_key_reaches_no_message_trace_or_file(ask, server, kenzan_home, monkeypatch):
    monkeypatch.setenv("KENZAN_API_KEY", "sk-secret")
    save_model_settings(ModelSettings(provider=server.provider()))
    answer = ask("mean?", error(400, "Odd header Bearer sk-secret"))
    assert server.posts[0].headers["Authorization"] == "Bearer sk-secret"
    assert "sk-secret" not in ask.shown + str(answer.trace) + "".join(x.read_text() for x in kenzan_home.iterdir())


def test_tracing_and_proxy_variables_get_nothing(server, tmp_path):
    (tmp_path / "t.csv").write_text("Diameter\n1\n2\n6\n")
    server.script[:] = [MEAN, DONE]
    with Server() as listener:
        addresses = [
            "LANGSMITH_ENDPOINT",
            "LANGCHAIN_ENDPOINT",
            "LANGSMITH_GATEWAY",
            "OPENAI_BASE_URL",
            "OPENAI_API_BASE",
        ]
        addresses += [
            "OPENAI_PROXY",
            "HTTP_PROXY",
            "HTTPS_PROXY",
            "ALL_PROXY",
            "http_proxy",
            "https_proxy",
            "all_proxy",
        ]
        switches = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"]
        secrets = ["LANGSMITH_API_KEY", "OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]
        environment = os.environ | dict.fromkeys(addresses, listener.address) | dict.fromkeys(switches, "true")
        environment |= dict.fromkeys(secrets, "private") | {"NO_PROXY": "", "no_proxy": ""}
        environment["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
        command = ["ask", "mean?", tmp_path / "t.csv", "--json", "--model", "m", "--model-url", server.address]
        done = subprocess.run(
            [sys.executable, "-m", "main", *command], env=environment, capture_output=True, check=True
        )
        assert listener.seen == []
    reply = json.loads(done.stdout)
    assert (reply["results"][0]["values"]["mean"], reply["model"]) == (3, "m")
    assert [each["detail"] for each in reply["trace"] if each["kind"] == "sent"] == [x.text for x in server.posts]
    assert all("private" not in str(each.headers) for each in server.seen)
