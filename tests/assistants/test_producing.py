"""`svt answers produce`, with a scripted model over real MCP."""

import json
import sys
import threading

import pytest

from assistants.scripted_model import chat_completion, look_then_answer

pytestmark = pytest.mark.xdist_group("assistants")
KEY = "sk-very/secret+123"
VENDOR = """\
import os
from mcp import MCPError
from mcp.server import MCPServer
server = MCPServer("vendor")
@server.tool()
def look() -> str:
    return f"{sorted(os.listdir())} {os.getenv('MODEL_KEY')}" + "x" * 500
@server.tool()
def die() -> str:
    os._exit(1)
@server.tool()
def picky() -> str:
    raise MCPError(-32602, "wrong arguments")
server.run()
"""


def test_a_study_goes_from_drafted_tasks_to_an_analysis_and_a_data_set(lab, provider, exporters):
    lab.study(limit=20)
    lab.produce("--suite=drafted", "--jobs=2", from_ledger=True)
    scored = lab.lines("answers", "score", lab.tasks, lab.out)
    assert [row | {"record": None} for row in lab.lines("answers", "import", lab.out)] == scored
    right = {(row["case"].split("-")[0], row["condition"]) for row in scored if row["score"]}
    assert right == {("members", "graph"), ("value", "graph")}

    analysis = lab.json("study", "analyse", "--id=tools")
    assert (analysis["status"], analysis["overall"]["control_mean"]) == ("confirmatory", 0)
    queried = lab.json("query", "answers")
    assert len(queried) == len(scored)
    assert {(e["snapshot"], e["turns"], e["tool_calls"], e["input_tokens"]) for e in queried} == {
        ("script-2026-01", 3, 1, 270)
    }
    shown = lab.json("answers", "show", "--id", lab.json("answers", "list")[0]["id"])
    assert b'"tool_name":"inspect"' in (lab.root / shown["transcript"]).read_bytes()
    lab("export", "dataset", "--out", data := lab.folder / "data")
    assert json.loads((data / "results.jsonl").read_text().splitlines()[0])["output_tokens"] == 30
    lab("view")
    lab("verify")

    # The provider now serves another model under the same name.
    provider.snapshot = "script-2026-02"
    case = scored[0]["case"]
    lab.produce(f"--testcase={case}", "--condition=plain", "--repeat=2", from_ledger=True)
    lab("answers", "import", lab.out)
    lab("study", "deviate", "--id=tools", "--accept=repetitions", "--reason=One more.")
    (objection,) = lab.json("study", "analyse", "--id=tools")["why_exploratory"]
    assert f"not answered by the pinned snapshot ({case})" in objection
    lab("study", "deviate", "--id=tools", "--accept=snapshot", "--reason=It was retired.")
    assert lab.json("study", "analyse", "--id=tools")["status"] == "confirmatory"


def test_a_pinned_condition_takes_no_answer_under_other_settings(lab, provider):
    lab("testcase", "import", lab.tasks, "--corpus", lab.corpus)
    lab.confirm("width")
    lab("answers", "condition", "pin", lab.conditions)
    lab("answers", "condition", "pin", lab.conditions)
    assert len(provider.requests) == 1

    lab.set_conditions("limits.turns = 3")
    assert "with another limits" in lab.produce(from_ledger=True, exits=2).stderr
    lab.produce()
    assert "produced with other settings" in lab("answers", "import", lab.out, exits=2).stderr
    lab.set_conditions()
    assert "before a change of its settings" in lab.produce(exits=2).stderr
    (lab.corpus / "more.sysml").write_text("package More;")
    assert "pins another corpus" in lab.produce(from_ledger=True, exits=2).stderr


def test_the_model_gets_no_answer_key_and_a_reworded_task_takes_no_old_answer(lab, provider):
    lab.produce()
    sent = json.dumps(provider.requests)
    assert "Kilns::Kiln::width" in sent
    assert "2.5" not in sent
    assert "SecretKey" not in sent
    lab.tasks.write_text(lab.tasks.read_text().replace("::width", "::height"))
    assert "has been reworded" in lab("answers", "score", lab.tasks, lab.out, exits=2).stderr


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_rate_limit_is_retried_and_then_missing_and_no_key_reaches_a_file(lab, provider, api):
    lab.configure(f'api = "{api}"\nkey_variable = "MODEL_KEY"')
    lab.env |= {"MODEL_KEY": KEY}
    lab.set_conditions("limits.retries = 2")
    refusals = [429, 500, 429, 429]
    provider.script = lambda request: refusals.pop(0) if refusals else look_then_answer(request)
    lab.produce("--repeat=2")
    scored = lab.lines("answers", "score", lab.tasks, lab.out)
    assert [row["score"] for row in scored] == [None, 0]
    assert "refused for" in scored[0]["error"]
    assert KEY in str(provider.headers[0])
    assert b"very" not in lab.written()

    lab.produce("--repeat=2", "--retry-missing")
    assert [(row["repetition"], "answer" in row) for row in lab.rows()] == [
        (1, False),
        (2, True),
        (3, True),
    ]


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_key_that_the_configuration_does_not_name_is_not_sent(lab, provider, api):
    lab.configure(f'api = "{api}"')
    lab.env |= dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), KEY)
    lab.produce()
    assert "answer" in lab.rows()[0]
    assert provider.requests[0]["temperature"] == 0
    assert KEY not in str(provider.headers)


def test_a_reply_that_is_no_completion_is_missing_and_nonsense_from_the_model_is_zero(
    lab, provider
):
    lab.set_conditions('tool_set = "search"\nlimits.turns = 2')
    cut_short, filtered = (chat_completion(said, "script") for said in (("search", {}), ""))
    cut_short["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] = '{"text": "aaa'
    cut_short["choices"][0]["finish_reason"] = "length"
    filtered["choices"][0]["finish_reason"] = "content_filter"
    replies = [{"hello": "world"}, filtered, "no JSON here", ("no_such_tool", {}), cut_short]
    for number, reply in enumerate(replies, 1):
        provider.script = lambda _, reply=reply: reply
        lab.produce(f"--repeat={number}")
    assert [row.get("answer") for row in lab.rows()] == [None, None, {}, {}, {}]


def ended(said, reason="stop", **more):
    reply = chat_completion(said, "script")
    reply["choices"][0]["finish_reason"] = reason
    reply["choices"][0]["message"] |= more
    return reply


def scores_of_replies(lab, provider, *replies):
    for number, reply in enumerate(replies, 1):
        provider.script = lambda _, reply=reply: reply
        lab.produce(f"--repeat={number}")
    return [row["score"] for row in lab.lines("answers", "score", lab.tasks, lab.out)]


def test_a_reply_that_the_provider_breaks_off_is_missing_and_a_models_refusal_is_zero(
    lab, provider
):
    broken = [ended("", "error"), ended('{"val', "abort"), ended("It is", "content_filter")]
    scores = scores_of_replies(lab, provider, *broken, ended(None, refusal="No."))
    assert scores == [None, None, None, 0]


def test_no_reply_makes_the_other_answers_unreadable(lab, provider):
    deep, large = '{"value": ' + "[" * 60 + "]" * 60 + "}", json.dumps({"value": "é" * 40_000})
    scores = scores_of_replies(lab, provider, deep, large, "half of \ud83d", '{"value": 2.5}')
    assert scores == [0, 0, None, 0.5]


def test_a_temperature_that_would_not_be_sent_is_not_pinned(lab, provider):
    lab.set_conditions('model = "gpt-5.5"')
    said = lab("answers", "condition", "pin", lab.conditions, exits=2).stderr
    assert 'set temperature = "default"' in said
    assert provider.requests == []


def test_another_provider_is_another_condition(lab, provider):
    lab.produce()
    lab.configure(f'[providers.other]\nurl = "{provider.url}"')
    lab.set_conditions('provider = "other"')
    assert "before a change of its settings" in lab.produce(exits=2).stderr


def test_wrong_arguments_are_the_models_failure_and_a_servers_arguments_are_pinned(lab, provider):
    (program := lab.folder / "vendor.py").write_text(VENDOR)
    command = json.dumps([sys.executable, str(program), "--fast"])
    lab.configure(f'[mcp_servers.vendor]\ncommand = {command}\nallow = ["picky"]')
    lab.set_conditions('servers = ["vendor"]')
    calls = [("picky", {})]
    provider.script = lambda _: calls.pop() if calls else "{}"
    lab.produce()
    assert lab.rows()[0].get("answer") == {}
    assert "wrong arguments" in provider.requests[1]["messages"][-1]["content"]
    lab.config.write_text(lab.config.read_text().replace("--fast", "--thorough"))
    assert "before a change of its settings" in lab.produce(exits=2).stderr


def test_it_stops_at_its_budget_or_when_the_provider_keeps_failing(lab, provider):
    assert (
        "budget of 300 tokens is spent" in lab.produce("--repeat=9", "--budget=300", exits=1).stderr
    )
    lab.produce("--repeat=9", "--budget=300", exits=1)
    assert (len(lab.rows()), len(provider.requests)) == (2, 4)
    provider.script = lambda _: 401
    assert "5 attempts in a row failed" in lab.produce("--repeat=9", exits=1).stderr
    assert len(lab.rows()) == 7


def test_a_kill_loses_no_finished_answer_and_none_is_asked_twice(lab, provider):
    reached, killed = threading.Event(), threading.Event()

    def hang_in_the_third(request):
        if len(provider.requests) == 5:
            reached.set()
            killed.wait(60)
        return look_then_answer(request)

    provider.script = hang_in_the_third
    with lab.spawn(*lab.words("--repeat=4")) as process:
        assert reached.wait(120)
        assert "another svt is writing" in lab.produce(exits=2).stderr
        process.kill()
    killed.set()
    before = lab.out.read_text()
    lab.out.write_text(before + '{"case": "wid')
    lab.produce("--repeat=4")
    assert lab.out.read_text().startswith(before)
    assert [row["repetition"] for row in lab.rows()] == [1, 2, 3, 4]
    assert len(provider.requests) == 5 + 2 * 2


def test_another_server_offers_only_allowed_tools_on_a_copy_and_gets_no_key(lab, provider):
    (program := lab.folder / "vendor.py").write_text(VENDOR)
    command = json.dumps([sys.executable, str(program)])
    lab.configure('key_variable = "MODEL_KEY"')
    lab.configure(f'[mcp_servers.vendor]\ncommand = {command}\nallow = ["look", "die"]')
    lab.env |= {"MODEL_KEY": KEY}
    lab.set_conditions('servers = ["vendor"]\nlimits = {turns = 2, tool_output = 60}')
    calls = [("look", {})] * 2 + ["{}", ("die", {})]
    provider.script = lambda _: calls.pop(0) if calls else "{}"
    lab.produce("--repeat=2")
    assert {tool["function"]["name"] for tool in provider.requests[0]["tools"]} == {"look", "die"}
    seen = provider.requests[1]["messages"][-1]["content"]
    assert "['parts', 'yard.sysml'] None" in seen
    assert seen.endswith("(cut at 60 characters)")
    out_of_turns, lost = lab.rows()
    assert (out_of_turns["answer"], out_of_turns["produced"]["turns"]) == ({}, 3)
    assert "error" in lost


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ('provider = "openai"', "there is no [providers.openai]"),
        ('servers = ["kit"]', "there is no [mcp_servers.kit]"),
        ('url = "http://127.0.0.1:1"', "unknown field `url`"),
        ('tool_set = "all"', "`tool_set`"),
        ("limits.turns = 0", "`limits.turns`"),
        ('corpus = "nowhere"', "is not a folder"),
        ('prompt = "none.txt"', "cannot read the prompt"),
        ("[[", "not valid TOML"),
    ],
)
def test_a_faulty_condition_is_refused_before_anything_is_sent(lab, provider, own, words):
    lab.set_conditions(own)
    assert words in lab.produce(exits=2).stderr
    assert provider.requests == []
    assert list(lab.folder.glob("answers*")) == []


def test_a_file_that_svt_did_not_produce_is_left_alone(lab):
    lab.out.write_text(text := "my notes")
    assert "is not a produced answer" in lab.produce(exits=2).stderr
    assert lab.out.read_text() == text
