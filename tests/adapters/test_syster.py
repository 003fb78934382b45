"""The adapter for syster, on the real program."""

import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.other_inputs import archive, requirement
from adapters.pilot_toolkit_support import Bench, damaged
from svt.methods import controls_for
from svt.toolchain import catalogue
from svt.toolchain.locate import locate
from svt_adapters import wire
from svt_adapters.plugin import BuildRequest
from svt_adapters.protocol import (
    Checked,
    Crashed,
    Died,
    Inconclusive,
    Phase,
    ToolUnavailable,
    Unsupported,
)

pytestmark = pytest.mark.xdist_group("syster")


@pytest.fixture(scope="module")
def build(real_build):
    return real_build("syster", "0.5.1a0")


@pytest.fixture(scope="module")
def small_library(build, tmp_path_factory):
    """Two files of the real library, since loading them all takes a second for each request."""
    folder = tmp_path_factory.mktemp("small library")
    for name in ("Base.kerml", "ScalarValues.kerml"):
        shutil.copy(next(build.tool.library.rglob(name)), folder)
    return folder


@pytest.fixture(scope="module")
def syster(build, small_library):
    with build.sandbox() as sandbox:
        yield Bench(build.adapter, replace(build.tool, library=small_library), sandbox)


@pytest.fixture(scope="module")
def real_outputs(syster):
    pairs = syster.real_outputs()
    syster.ask("package P { part a : Nope; }")
    return [*pairs, (syster.request, syster.output)]


def test_with_the_pinned_library_it_passes_only_the_controls_that_it_declares(build):
    with build.sandbox() as sandbox:
        bench = Bench(build.adapter, build.tool, sandbox)
        assert bench.worker.abilities.phases == {Phase.SYNTAX}
        more = replace(bench.worker.abilities, phases=frozenset(Phase))
        failed = [
            c.name for c in controls_for(more) if c.fault(more, bench.put(c.request, c.files))
        ]
        assert failed == ["rejects a resolution fault", "rejects a validation fault"]

        assert bench.ask("package P { part a : Views::View; }") == Checked()
        assert bench.output.exit_code == 1
        assert b'"file": "library/Domain Libraries/Geometry/ShapeItems' in bench.output.stdout
        assert str(build.tool.library).encode() not in bench.output.stdout


def test_the_pinned_library_is_the_one_that_it_is_given(build):
    release = catalogue.find_release("syster", "0.5.1a0")
    assert release.library_digests == (build.measure().library,)


def test_a_library_of_the_users_own_replaces_the_pinned_one(build, small_library):
    own = locate(BuildRequest("syster", binary=build.tool.binary, library=small_library))
    assert (own.tool.library, own.installations) == (small_library, ())


def test_a_folder_that_is_no_library_is_refused(build, tmp_path):
    with build.sandbox() as sandbox, pytest.raises(ToolUnavailable, match="holds no ScalarValues"):
        build.adapter.start(replace(build.tool, library=tmp_path), sandbox)


def test_an_answer_without_the_library_does_not_count(build, small_library, tmp_path):
    library = shutil.copytree(small_library, tmp_path / "library")
    with build.sandbox() as sandbox:
        bench = Bench(build.adapter, replace(build.tool, library=library), sandbox)
        (library / "ScalarValues.kerml").unlink()
        answer = bench.ask("package P { attribute a : ScalarValues::Real; }")
    assert bench.output.exit_code == 0
    assert answer == Inconclusive("syster did not load the standard library")


@pytest.mark.parametrize("name", ["m.sysml", "-a file.sysml", "library.kerml", "é.sysml"])
def test_a_syntax_error_is_read_from_stderr_though_it_exits_with_0(syster, name):
    error, *_ = syster.errors({"a.sysml": "package A;", name: "package P {\n\n  ] }"})
    assert (error.phase, error.file, error.line) == (Phase.SYNTAX, name, 3)
    assert syster.output.exit_code == 0


@pytest.mark.parametrize(
    ("model", "line"),
    [
        ("package P {\n part def A;\n", None),
        ("} package P;", 1),
        ('package P {\n part def "two\nlines"; }', 2),
    ],
)
def test_a_syntax_error_has_a_line_only_where_that_is_true(syster, model, line):
    assert {(e.phase, e.line) for e in syster.errors(model)} == {(Phase.SYNTAX, line)}


def test_other_errors_are_rejections_in_no_phase(syster):
    undefined, twice = syster.errors("package P {\n part a : Nope;\n part def A; part def A; }")
    assert (undefined.code, undefined.line, undefined.phase) == ("E0001", 2, None)
    assert (twice.code, twice.line, twice.phase) == ("E0004", 3, None)
    assert (undefined.rules, twice.rules) == ((), ("validateNamespaceDistinguishibility",))


def test_files_see_each_other_but_not_those_of_an_earlier_request(syster):
    user = {"u.sysml": "package U { part u : Gone::Thing; }", "empty.sysml": ""}
    assert syster.ask(user | {"g.kerml": "package Gone { struct Thing; }"}) == Checked()
    assert {error.file for error in syster.errors(user)} == {"u.sysml"}


def test_acceptance_needs_every_file_read(syster):
    assert syster.ask("package P;") == Checked()
    more = replace(syster.request, files=("model.sysml", "skipped.sysml"))
    assert isinstance(syster.adapter.observe(more, syster.output), Inconclusive)


def test_a_file_that_it_would_pass_over_is_not_sent(syster):
    for files in ({"m.txt": "}"}, requirement(subjects=1), archive({"m.sysml": "package P;"})):
        assert isinstance(syster.ask({"a.sysml": "package A;", **files}), Unsupported)


def test_a_file_that_it_cannot_read_is_no_rejection(syster):
    answer = syster.ask(b"package P; // \xff")
    assert isinstance(answer, Inconclusive)
    assert "valid UTF-8" in answer.reason


def test_a_stack_overflow_or_a_panic_is_a_crash_even_after_a_syntax_error(syster):
    with pytest.raises(Died) as died:
        syster.ask("package A {" * 20_000 + "}" * 20_000)
    assert b"overflowed its stack" in died.value.output.stderr
    assert syster.errors("part def }")
    panic = replace(syster.output, exit_code=101)
    assert isinstance(syster.adapter.observe(syster.request, panic), Crashed)


@pytest.mark.parametrize(
    "change", [{"stdout": b""}, {"exit_code": 1}, {"stderr": b"error: something new"}]
)
def test_output_that_does_not_add_up_is_never_acceptance(build, real_outputs, change):
    request, output = real_outputs[0]
    assert build.adapter.observe(request, output) == Checked()
    assert isinstance(build.adapter.observe(request, replace(output, **change)), Inconclusive)


@settings(max_examples=200)
@given(data=st.data())
def test_damaged_output_never_raises(build, real_outputs, data):
    request, output = data.draw(st.sampled_from(real_outputs))
    observation = build.adapter.observe(request, data.draw(damaged(output)))
    stored = wire.loads(wire.dumps(wire.observation_to_json(observation)))
    assert wire.observation_from_json(stored) == observation
