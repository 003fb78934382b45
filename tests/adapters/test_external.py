"""Anyone's tool, from the user's configuration to an observation, and the sandbox around it."""

import contextlib
import json
import re
import shutil
import socket
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import jsonschema
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svt.errors import Refusal
from svt.methods import controls_for
from svt.toolchain.locate import locate
from svt_adapters import external, wire
from svt_adapters.child import OUTPUT_CAP
from svt_adapters.external import ExternalAdapter
from svt_adapters.plugin import BuildRequest
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    STRUCTURAL_CHECK,
    Checked,
    Declined,
    Diagnostic,
    Died,
    Evaluated,
    Format,
    Inconclusive,
    Interrupted,
    LimitReached,
    Lookup,
    Observation,
    Output,
    Phase,
    Request,
    ToolUnavailable,
)
from svt_adapters.sandbox import can_leave_network

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA = json.loads(Path(external.__file__).with_suffix(".schema.json").read_text())
CHECK = Request(STRUCTURAL_CHECK, ("a.sysml",))
HELLO = {"protocol": 1, "version": "1", "abilities": {"methods": [CONSTRAINT_EVAL], "phases": []}}
GOOD_HELLO = f"say({json.dumps(HELLO)!r})"
SECRET = 'k3y "é/<9>=+'

# Runs each request's expression as Python, so that a test says in place how the tool behaves.
PUPPET = """
import json, os, socket, subprocess, sys, time, urllib.parse
def say(text): sys.stdout.buffer.write(text.encode() + b"\\n"); sys.stdout.flush()
def reply(**fields): say(json.dumps({"id": request["id"], **fields}))
def value(it): reply(kind="evaluated", value=it)
def log(text): os.write(2, text.encode()); time.sleep(0.1)
greeting = json.loads(input())
%s
for line in sys.stdin:
    request = json.loads(line)
    exec(request["expression"])
"""


def is_valid(kind, message):
    schema = {"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{kind}"}
    return jsonschema.Draft202012Validator(schema).is_valid(message)


class Started:
    def __init__(self, build, sandbox):
        self.build, self.sandbox = build, sandbox
        self.worker = build.adapter.start(build.tool, sandbox)

    def ask(self, request, files, timeout=30):
        with self.sandbox.staged(files) as folder:
            self.output = self.worker.ask(request, folder, timeout)
        return self.build.adapter.observe(request, self.output)

    def do(self, code, timeout=30):
        request = Request(CONSTRAINT_EVAL, ("a.sysml",), expression=textwrap.dedent(code))
        return self.ask(request, {"a.sysml": b""}, timeout)


@pytest.fixture
def start():
    with contextlib.ExitStack() as stack:
        yield lambda build: Started(build, stack.enter_context(build.sandbox()))


@pytest.fixture
def declare(tmp_path, monkeypatch):
    def write(settings="", hello=GOOD_HELLO):
        (tmp_path / "tool").mkdir(exist_ok=True)
        (tmp_path / "tool" / "puppet.py").write_text(PUPPET % hello)
        (tmp_path / "config.toml").write_text(
            '[implementations.puppet]\ncommand = ["{python}", "{pin}/puppet.py"]\npin = "tool"\n'
            + settings
        )
        monkeypatch.setenv("SVT_CONFIG", str(tmp_path / "config.toml"))
        return locate(BuildRequest("puppet"))

    return write


@pytest.fixture
def puppet(declare, start):
    return lambda *arguments, **named: start(declare(*arguments, **named))


@pytest.fixture
def example(tmp_path, monkeypatch):
    shutil.copytree(DOCS / "examples", tmp_path / "examples")
    monkeypatch.setenv("SVT_CONFIG", str(tmp_path / "examples" / "brackets.toml"))
    return locate(BuildRequest("brackets", "1.0"))


def test_the_worked_example_passes_its_controls_and_keeps_its_pin(example, start):
    pinned, tool = example.measure(), start(example)
    controls = controls_for(tool.worker.abilities)
    assert len(controls) == 2
    for control in controls:
        assert (
            control.fault(tool.worker.abilities, tool.ask(control.request, control.files)) is None
        )
        assert is_valid("reply", json.loads(tool.output.stdout))
    assert tool.worker.runtime.startswith("brackets 1.0 (python")
    assert tool.worker.runtime.endswith(" brackets/brackets.py)")
    assert example.measure() == pinned
    (example.tool.binary / "plugin.py").write_text("")
    assert example.measure() != pinned


def test_the_manual_shows_the_examples_own_configuration_and_words(example, start):
    manual = (DOCS / "adapters.md").read_text(encoding="utf-8")
    assert (DOCS / "examples" / "brackets.toml").read_text() in manual
    lines = [json.loads(line) for line in re.findall(r"^(?:svt|tool)> +(.*)", manual, re.MULTILINE)]
    for kind, message in zip(("greeting", "hello", "request", "reply"), lines, strict=True):
        assert is_valid(kind, message)
    tool = start(example)
    tool.ask(CHECK, {"a.sysml": b"package P {"})
    assert json.loads(tool.output.stdout) == lines[-1]


def test_svts_own_lines_follow_the_schema(puppet, tmp_path):
    (tmp_path / "lib").mkdir()
    tool = puppet('library = "lib"')
    code = "value([json.dumps(greeting), line, os.path.isdir(greeting['library'])])"
    request = Request(CONSTRAINT_EVAL, ("a b'.sysml",), "P", code, ("Go",), (Lookup("P::a"),))
    greeting, line, has_library = tool.ask(request, {"a b'.sysml": b""}).value
    assert has_library is True
    assert is_valid("greeting", json.loads(greeting))
    assert is_valid("request", json.loads(line))
    assert wire.request_from_json(json.loads(line)) == request


@pytest.mark.parametrize(
    ("reply", "valid"),
    [
        ({"kind": "checked", "diagnostics": [{"severity": "warning", "message": "m"}]}, True),
        ({"kind": "evaluated", "value": [1.5, {"number": "1/3"}, "s", True]}, True),
        ({"kind": "visited", "states": ["a"], "extra": 1}, True),
        (
            {"kind": "evaluated", "value": [{"quantity": 2.5, "unit": "m"}, {"element": "A::b"}]},
            True,
        ),
        ({"kind": "evaluated", "value": [{"vector": [1, 2]}, {"complex": [1, 0.5]}]}, True),
        ({"kind": "evaluated", "value": {"quantity": True, "unit": "m"}}, False),
        ({"kind": "evaluated", "value": {"quantity": 1}}, False),
        ({"kind": "evaluated", "value": {"complex": [1]}}, False),
        ({"kind": "simulated", "entered": ["a"], "active": [], "values": {"n": [1]}}, True),
        ({"kind": "simulated", "entered": ["a"]}, False),
        ({"kind": "completed", "values": {"n": {"number": "1/3"}}}, True),
        ({"kind": "completed", "values": {"n": None}}, False),
        ({"kind": "decided", "verdict": "inconclusive"}, True),
        ({"kind": "decided", "verdict": "true"}, False),
        ({"kind": "resolved", "targets": [None, [], ["A::b"]]}, True),
        ({"kind": "exported", "content": ""}, True),
        ({"kind": "crashed", "reason": "r"}, True),
        ({"kind": "checked"}, False),
        ({"kind": "checked", "diagnostics": [{"severity": "fatal", "message": "m"}]}, False),
        ({"kind": "evaluated", "value": None}, False),
        ({"kind": "evaluated", "value": [[1]]}, False),
        ({"kind": "declined"}, False),
        ({"kind": "passed"}, False),
    ],
)
def test_the_schema_and_the_reader_agree(reply, valid):
    message = {"id": "x", **reply}
    request = Request("any-method", (), lookups=(Lookup("a"),) * 3)
    seen = ExternalAdapter().observe(request, Output('{"id":"x"}', 0, json.dumps(message).encode()))
    assert is_valid("reply", message) is valid
    assert isinstance(seen, Inconclusive) is not valid


def observed(request, exit_code=0, **reply):
    stdout = json.dumps({"id": "x", **reply}).encode()
    return ExternalAdapter().observe(request, Output('{"id":"x"}', exit_code, stdout))


@pytest.mark.parametrize(
    "fields",
    [
        '"diagnostics": [{"severity": "error", "message": "m"}], "diagnostics": []',
        '"diagnostics": [{"severity": "error", "severity": "warning", "message": "m"}]',
        '"diagnostics": [], "\\u0069d": "x"',
    ],
)
def test_a_reply_with_a_key_given_twice_is_inconclusive(fields):
    reply = f'{{"id": "x", "kind": "checked", {fields}}}'.encode()
    seen = ExternalAdapter().observe(CHECK, Output('{"id":"x"}', 0, reply))
    assert isinstance(seen, Inconclusive)
    assert "given twice" in seen.reason


def test_an_answer_to_another_question_is_inconclusive():
    lookups = Request(REFERENCE_RESOLUTION, (), lookups=(Lookup("a"), Lookup("b")))
    assert observed(CHECK, kind="checked", diagnostics=[]) == Checked()
    for observation in (
        observed(CHECK, kind="evaluated", value=True),
        observed(CHECK, kind="checked", diagnostics=[], id="y"),
        observed(CHECK, 1, kind="checked", diagnostics=[]),
        observed(lookups, kind="resolved", targets=[[]]),
    ):
        assert isinstance(observation, Inconclusive)


def test_a_line_in_another_file_is_no_place_in_the_case():
    error = {"severity": "error", "message": "m", "phase": "syntax", "file": "lib.kerml", "line": 3}
    assert observed(CHECK, kind="checked", diagnostics=[error]) == Checked(
        (Diagnostic(True, "m", Phase.SYNTAX),)
    )


WORDS = st.sampled_from(
    re.findall(
        r"\w+", "checked evaluated resolved error syntax number severity message file line 1"
    )
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=8,
)


@given(WORDS, JSON, st.binary(max_size=4), st.integers(0, 200), st.sampled_from(['{"id":"x"}', ""]))
def test_observe_never_raises(kind, field, noise, at, command):
    fields = dict.fromkeys(("diagnostics", "value", "targets"), field)
    line = json.dumps({"id": "x", "kind": kind, **fields}).encode()
    for stdout in (line, line[:at] + noise + line[at:], noise):
        assert isinstance(ExternalAdapter().observe(CHECK, Output(command, 0, stdout)), Observation)


@pytest.mark.parametrize(
    "misbehaviour",
    [
        "say('garbage')",
        "say('loading...'); time.sleep(0.2); value('late')",
        "say('one\\ntwo\\nthree')",
        "say(json.dumps({'kind': 'evaluated', 'value': 'no id'}))",
        "say(json.dumps({'id': request['id'], 'kind': 'evaluated', 'value': 1}, indent=1))",
        "say('[' * 100_000)",
        "os.write(1, b'\\xff\\xfe\\n')",
    ],
)
def test_an_unreadable_reply_is_inconclusive_and_ends_the_worker(puppet, misbehaviour):
    tool = puppet()
    with pytest.raises(Interrupted, match="unreadable") as stopped:
        tool.do(misbehaviour)
    request = Request(CONSTRAINT_EVAL, ("a.sysml",))
    assert isinstance(tool.build.adapter.observe(request, stopped.value.output), Inconclusive)


def test_a_second_reply_is_never_the_answer_to_the_next_request(puppet):
    tool = puppet()
    assert tool.do("value(1); time.sleep(0.3); value(1)") == Evaluated(1)
    with pytest.raises(Interrupted):
        tool.do("value(2)")


def test_blank_lines_a_byte_order_mark_and_crlf_do_no_harm(puppet):
    code = "say('\\r\\n'); os.write(1, b'\\xef\\xbb\\xbf'); value(os.getpid()); say('\\r')"
    tool = puppet()
    first = tool.do(code)
    assert isinstance(first, Evaluated)
    assert tool.do(code) == first


def test_output_holds_no_absolute_path_and_is_the_same_in_any_order(puppet, tmp_path):
    code = """
        place = os.path.join(request["folder"], "a.sysml")
        log(f"{place} {os.environ['HOME']} {__file__}"); value(place)
    """
    first, second = puppet(), puppet()
    second.do("value(0)")
    assert first.do(code) == second.do(code) == Evaluated("a.sysml")
    assert first.output == second.output
    assert first.output.stderr == b"a.sysml ~ tool/puppet.py"


@pytest.mark.parametrize(
    ("hello", "message"),
    [
        ("sys.exit('no licence')", "sent no hello: .* exit code 1; it said: no licence"),
        ("say('Welcome!')", "cannot use.*it said: Welcome!"),
        ({"protocol": 2}, "speaks protocol 2, and svt speaks 1"),
        ({"version": " "}, "no 'version'"),
        ({"abilities": None}, "no 'abilities'"),
        ({"abilities": {"methods": [], "phases": []}}, "no method"),
        ({"abilities": {"methods": [STRUCTURAL_CHECK], "phases": []}}, "at least one phase"),
        ({"abilities": {"methods": [STRUCTURAL_CHECK], "phases": ["lexing"]}}, "'lexing'"),
    ],
)
def test_a_tool_without_a_proper_hello_is_unavailable(puppet, hello, message):
    if isinstance(hello, dict):
        assert not is_valid("hello", {**HELLO, **hello})
        hello = f"say({json.dumps({**HELLO, **hello})!r})"
    with pytest.raises(ToolUnavailable) as refusal:
        puppet(hello=hello)
    assert re.search(message, refusal.value.message)


def test_a_death_is_reported_with_the_last_words(puppet):
    with pytest.raises(Died) as death:
        puppet().do("log(request['folder'] + '/a.sysml broke me'); os._exit(3)")
    assert (death.value.output.exit_code, death.value.output.stderr) == (3, b"a.sysml broke me")


@pytest.fixture
def licensed(puppet, tmp_path, monkeypatch):
    (tmp_path / "licence.txt").write_text("customer: 0123456789\nseats: 3\n")
    monkeypatch.setenv("ACME_KEY", SECRET)
    monkeypatch.setenv("ACME_FILE", str(tmp_path / "tool" / "customer-77.dat"))
    monkeypatch.setenv("OTHER", "not let through")
    settings = """
        variables = ["ACME_KEY", "ACME_FILE", "ACME_UNSET"]
        environment = { QUIET = "1" }
        files = { ".acme/licence" = "licence.txt" }
    """
    return lambda **named: puppet(settings, **named)


def test_only_what_is_named_is_let_through(licensed):
    tool = licensed()
    assert tool.build.passed == ("ACME_FILE", "ACME_KEY", "QUIET", "~/.acme/licence")
    code = """value([
        len(os.environ["ACME_KEY"]), os.environ["QUIET"], "OTHER" in os.environ,
        "seats" in open(os.path.expanduser("~/.acme/licence")).read(),
    ])"""
    assert tool.do(code) == Evaluated((len(SECRET), "1", False, True))
    assert "k3y" not in repr(tool.build)


def test_what_is_let_through_never_reaches_an_output(licensed):
    tool = licensed(hello=f"say(json.dumps({{**{HELLO!r}, 'version': os.environ['ACME_KEY']}}))")
    assert tool.worker.runtime.startswith("<ACME_KEY>")
    leak = """
        key, file = os.environ["ACME_KEY"], open(os.path.expanduser("~/.acme/licence"))
        forms = [key, json.dumps(key).replace("<", "\\\\u003C"), urllib.parse.quote(key)]
        log(" ".join([*forms, os.environ["ACME_FILE"], file.readline()]))
    """
    hidden = b'<ACME_KEY> "<ACME_KEY>" <ACME_KEY> tool/<ACME_FILE> <.acme/licence>\n'
    assert tool.do(f"{leak}    reply(kind='declined', reason=key)") == Declined("<ACME_KEY>")
    assert tool.output.stderr == hidden
    with pytest.raises(Died) as death:
        tool.do(f"{leak}    os._exit(1)")
    assert death.value.output.stderr == hidden
    with pytest.raises(ToolUnavailable, match="it said: <ACME_KEY>"):
        licensed(hello="sys.exit(os.environ['ACME_KEY'])")


def test_an_answer_that_hiding_would_change_is_not_scored(licensed):
    with pytest.raises(LimitReached, match="must stay out of records") as limit:
        licensed().do("value(os.environ['ACME_KEY'])")
    assert b"k3y" not in limit.value.output.stdout


def test_a_value_too_short_to_hide_is_refused(declare, monkeypatch):
    monkeypatch.setenv("QUIET", "1")
    with pytest.raises(Refusal, match="QUIET is too short"):
        declare('variables = ["QUIET"]')


FAMILY = """
sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], %s)
value([os.getpid(), sleeper.pid])
"""


def family(tool, settings=""):
    return [psutil.Process(int(pid)) for pid in tool.do(FAMILY % settings).value]


def survivors(processes):
    """Those that do not end soon, which are then ended here."""

    def lives(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    deadline = time.monotonic() + 10
    while (left := [each for each in processes if lives(each)]) and time.monotonic() < deadline:
        time.sleep(0.02)
    for process in left:
        process.kill()
    return left


@pytest.mark.parametrize("hang", ["time.sleep(60)", "while True: say(''); time.sleep(0.01)"])
def test_no_child_or_grandchild_is_left_after_a_time_out(puppet, hang):
    tool = puppet()
    processes = family(tool)
    with pytest.raises(LimitReached, match="time limit"):
        tool.do(hang, timeout=0.2)
    assert survivors(processes) == []


def test_closing_the_sandbox_ends_a_waiting_request(puppet):
    tool = puppet()
    processes = family(tool)
    closer = threading.Timer(0.3, tool.sandbox.close)
    closer.start()
    with pytest.raises(Died):
        tool.do("time.sleep(60)")
    closer.join()
    assert survivors(processes) == []
    assert not tool.sandbox.folder.exists()


PARENT = """
import sys, time
from svt.toolchain.locate import BuildRequest, locate
from svt_adapters.protocol import Request
build = locate(BuildRequest("puppet"))
sandbox = build.sandbox()
worker = build.adapter.start(build.tool, sandbox)
worker.ask(Request("constraint-eval", (), expression=sys.argv[1]), sandbox.home, 30)
print(sandbox.folder, flush=True)
time.sleep(60)
"""


def test_nothing_is_left_after_svt_is_killed(declare):
    declare()
    command = [sys.executable, "-c", PARENT, FAMILY % "" + "time.sleep(60)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        folder = Path(parent.stdout.readline().strip())
        processes = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(processes) >= 3, "the watchdog, the tool and the tool's child"
    assert survivors(processes) == []
    assert not folder.exists()


@pytest.mark.parametrize("allowed", [False, True])
def test_a_tool_reaches_the_network_only_if_it_is_allowed(puppet, allowed):
    if not allowed and not can_leave_network():
        pytest.skip("this system does not let a process give up the network")
    tool = puppet(f"network = {json.dumps(allowed)}")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reached = tool.do(f"value(socket.socket().connect_ex({listener.getsockname()!r}) == 0)")
    assert reached == Evaluated(allowed)
    assert tool.sandbox.has_network is allowed


@pytest.mark.parametrize("stream", [1, 2])
def test_a_flood_is_cut_off_at_the_cap(puppet, stream):
    tool = puppet()
    processes = family(tool)
    with pytest.raises(LimitReached, match="cap of 16 MB") as limit:
        tool.do(f"while True: os.write({stream}, b'x' * 65536)")
    assert len(limit.value.output.stdout + limit.value.output.stderr) == OUTPUT_CAP
    assert survivors(processes) == []


@pytest.mark.parametrize(("declared", "sent"), [({}, None), ({"details": ["implied"]}, [])])
def test_details_are_sent_only_to_a_program_that_declares_some(declare, start, declared, sent):
    hello = {**HELLO, "abilities": {**HELLO["abilities"], **declared}}
    assert is_valid("hello", hello)
    tool = start(declare(hello=f"say({json.dumps(hello)!r})"))
    code = "reply(kind='exported', content=json.dumps(request), places={'x': 'a.sysml:1'})"
    request = Request(CONVERT, ("a.sysml",), expression=code, export=Format.JSON, details=())
    exported = tool.ask(request, {"a.sysml": b""})
    assert json.loads(exported.content).get("details") == sent
    assert is_valid("request", json.loads(exported.content))
    assert is_valid("reply", json.loads(tool.output.stdout))
    assert exported.places == {"x": "a.sysml:1"}


def test_a_request_with_no_files_is_read_back_as_it_was_stored():
    request = Request("convert", ())
    assert wire.request_from_json(wire.request_to_json(request)) == request
