"""The kernel route under limits, deaths and damaged output."""

import dataclasses
import subprocess
import sys
import threading

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.opensysml_support import Running, damaged
from svt.methods import controls_for
from svt_adapters.protocol import (
    STRUCTURAL_CHECK,
    Checked,
    Died,
    Inconclusive,
    LimitReached,
    Observation,
    Output,
    Request,
    Tool,
    ToolUnavailable,
)
from svt_adapters.tools.opensysml import channel, transcript
from svt_adapters.tools.opensysml import kernel as route

ENDLESS = """package P {
    calc def Tree { in n; in k; if n == 0 ? k else Tree(n - 1, 2 * k) + Tree(n - 1, 2 * k + 1) }
}"""
ADAPTER = route.KernelAdapter()


@pytest.fixture
def kernel(real_build):
    # With its usual budget of steps, the tool gives up on an endless calculation by itself.
    unbounded = {"OPENSYSML_MAX_STEPS": str(10**15)}
    with Running(ADAPTER, real_build("opensysml", "0.11.0").tool, variables=unbounded) as running:
        yield running


def process_of(kernel):
    folder = kernel.sandbox.folder.name
    (process,) = [
        each
        for each in psutil.Process().children(recursive=True)
        if each.status() != psutil.STATUS_ZOMBIE
        and "kernel.json" in str(each.cmdline())
        and folder in str(each.cmdline())
        and "launcher.py" not in str(each.cmdline())
    ]
    return process


def test_the_time_limit_ends_the_kernel_and_keeps_what_was_said(kernel):
    process = process_of(kernel)
    with pytest.raises(LimitReached, match="time limit of 1 s") as raised:
        kernel.evaluate(ENDLESS, "P", "Tree(50, 1)", timeout=1)
    assert raised.value.output.stdout.startswith(b'> %load "m.sysml"\n')
    assert isinstance(ADAPTER.observe(kernel.request, raised.value.output), Inconclusive)
    assert not process.is_running()


@pytest.mark.parametrize("module", [channel, route])
def test_the_output_cap_ends_the_kernel(kernel, monkeypatch, module):
    monkeypatch.setattr(module, "OUTPUT_CAP", 2000)
    process = process_of(kernel)
    with pytest.raises(LimitReached, match="cap"):
        kernel.evaluate("", None, "1..2000")
    assert not process.is_running()


def test_a_kernel_that_dies_in_a_request_is_noticed_with_its_last_words(kernel):
    # On SIGQUIT a Go program prints its stacks and exits with 2, as it does when it crashes.
    signal = 15 if sys.platform == "win32" else 3
    threading.Timer(0.3, process_of(kernel).send_signal, [signal]).start()
    with pytest.raises(Died) as raised:
        kernel.evaluate(ENDLESS, "P", "Tree(50, 1)")
    assert raised.value.output.exit_code != 0
    assert sys.platform == "win32" or b"goroutine" in raised.value.output.stderr


def test_a_kernel_that_died_between_requests_is_noticed(kernel):
    process_of(kernel).kill()
    with pytest.raises(Died):
        kernel.check("")


def test_closing_the_sandbox_ends_a_request(kernel):
    threading.Timer(0.3, kernel.sandbox.close).start()
    with pytest.raises(Died):
        kernel.evaluate(ENDLESS, "P", "Tree(50, 1)")


def test_a_binary_that_is_no_kernel_is_unavailable(tmp_path):
    with pytest.raises(ToolUnavailable, match=r"did not start|cannot start"):
        Running(ADAPTER, Tool(tmp_path / "absent"))


def test_the_users_environment_does_not_reach_the_kernel(real_build, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENSYSML_LIBRARY_PATH", str(tmp_path))
    with Running(ADAPTER, real_build("opensysml", "0.11.0").tool) as kernel:
        assert kernel.check("attribute a : ScalarValues::Real;") == Checked(())
        assert not [each for each in kernel.sandbox.home.rglob("*") if each.is_file()]


def test_a_kernel_without_its_library_fails_the_controls(real_build, tmp_path):
    tool = real_build("opensysml", "0.11.0").tool
    with Running(ADAPTER, tool, variables={"OPENSYSML_LIBRARY_PATH": str(tmp_path)}) as kernel:
        control = controls_for(kernel.worker.abilities)[0]
        assert control.fault(kernel.worker.abilities, kernel.put(control.request, control.files))


def test_loopback_tcp_serves_where_there_are_no_socket_files(real_build, monkeypatch):
    monkeypatch.setattr(channel, "TRANSPORT", "tcp")
    with Running(ADAPTER, real_build("opensysml", "0.11.0").tool, allow_network=True) as kernel:
        assert kernel.check("package P;") == Checked(())


def test_reading_stored_output_loads_no_client_library():
    code = (
        "import sys, svt_adapters.tools.opensysml.kernel, svt_adapters.tools.opensysml.grpc_route;"
        "print({'zmq', 'jupyter_client', 'grpc', 'opensysml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


CHECK = Request(STRUCTURAL_CHECK, ("m.sysml",))


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ('> %load "m.sysml"\n= ok\n', Checked),
        ('> %load "other.sysml"\n= ok\n', Inconclusive),
        ('> %load "m.sysml"\n| something new\n= ok\n', Inconclusive),
        ('> %load "m.sysml"\n| lib.sysml:1:1: error: expected a name\n= ok\n', Inconclusive),
        ('> %load "m.sysml"\n! interrupted\n= KeyboardInterrupt\n', Inconclusive),
        ("", Inconclusive),
    ],
)
def test_only_a_whole_understood_load_is_a_check(said, kind):
    output = Output("", 0, f"{said}> %clear\n= ok\n".encode())
    assert isinstance(ADAPTER.observe(CHECK, output), kind)


def test_a_wording_that_is_not_known_has_no_phase():
    said = b'> %load "m.sysml"\n| m.sysml:1:1: error: something new\n= ok\n> %clear\n= ok\n'
    assert [each.phase for each in ADAPTER.observe(CHECK, Output("", 0, said)).diagnostics] == [
        None
    ]


@given(printed=st.text(), error=st.text(), saved=st.text())
def test_no_text_can_pose_as_another_part_of_a_transcript(printed, error, saved):
    reply = transcript.Reply("%x", f"{printed}\n", f"{error}.", saved, "ok")
    assert transcript.read(transcript.write(reply) * 2) == [reply, reply]


@pytest.fixture(scope="module")
def exchanges(real_build):
    kept = []
    with Running(ADAPTER, real_build("opensysml", "0.11.0").tool) as kernel:
        for control in controls_for(kernel.worker.abilities):
            if control.request.export != "json":
                kernel.put(control.request, control.files)
                kept.append((kernel.request, kernel.output))
        kernel.resolve({"m.kerml": "package K { class A; class B; subtype A :> B; }"}, "K::A")
        return [*kept, (kernel.request, kernel.output)]


def test_output_that_is_cut_short_is_never_an_answer(exchanges):
    for request, output in exchanges:
        for length in range(0, len(output.stdout), 7):
            cut = dataclasses.replace(output, stdout=output.stdout[:length])
            assert isinstance(ADAPTER.observe(request, cut), Inconclusive)


@settings(max_examples=400)
@given(data=st.data())
def test_observing_damaged_output_never_raises(exchanges, data):
    request, output = data.draw(st.sampled_from(exchanges))
    assert isinstance(ADAPTER.observe(request, data.draw(damaged(output))), Observation)


@settings(max_examples=200)
@given(data=st.data(), text=st.text("ab:.'\\\"($){}@1 \n", max_size=12))
def test_observing_any_request_never_raises(exchanges, data, text):
    request, output = data.draw(st.sampled_from(exchanges))
    change = data.draw(
        st.sampled_from([{"subject": text}, {"expression": text}, {"events": (text,)}])
    )
    assert isinstance(ADAPTER.observe(dataclasses.replace(request, **change), output), Observation)
