"""An answer counts only if the very process that gave it passes its controls afterwards."""

import sys

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from desk import MINIATURE, UNRESOLVED, VALID
from slowness import IS_FULL, slow
from svt.methods import controls_for
from svt.methods.steps import MODEL, Task
from svt.records.tools import PinnedVersion
from svt.results.runs import Target
from svt.running.runners import Assignment, TargetRunner
from svt.toolchain.build import Build
from svt_adapters.external import ExternalAdapter, ExternalWorker
from svt_adapters.protocol import Abilities, Phase, Request, Tool

# Each kind of case: its fields, and the outcome that a sound process would give it.
ORDINARY = {
    "right": ({"files": {"a.sysml": VALID}}, "passed"),
    "wrongly-valid": ({"files": {"a.sysml": UNRESOLVED}}, "failed"),
    "wrongly-invalid": ({"files": {"a.sysml": VALID}, "expected": "violated"}, "failed"),
}
# None stands for no result at all.
FAULTS = {
    "become accepts-all": None,
    "become rejects-all": None,
    "crash": "failed",
    "throw": "failed",
    "garbage": "cantTell",
    "hang": "cantTell",
    "twice": "cantTell",
    "exit": "cantTell",
}
KINDS = ORDINARY | {
    fault.replace(" ", "-"): ({"files": {"a.sysml": f"{VALID}// {fault}\n"}}, outcome)
    for fault, outcome in FAULTS.items()
}
KINDS["twin-crashes"] = (
    {
        "expected": "violated",
        "files": {"a.sysml": UNRESOLVED},
        "twin": {"a.sysml": f"{VALID}// crash\n"},
    },
    "cantTell",
)


def cases_of(schedule):
    return [{"id": f"c{n}-{kind}", **KINDS[kind][0]} for n, kind in enumerate(schedule)]


def right_outcomes(schedule):
    outcomes = {f"c{n}-{kind}": KINDS[kind][1] for n, kind in enumerate(schedule)}
    return [(case, outcome) for case, outcome in outcomes.items() if outcome]


@pytest.fixture(params=["local", pytest.param("cluster", marks=slow)])
def path_options(request):
    if request.param == "local":
        yield []
        return
    from distributed import LocalCluster

    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(processes=False, **options) as cluster:
        yield ["--scheduler", cluster.scheduler_address]


@settings(
    max_examples=10 if IS_FULL else 2, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.sampled_from(sorted(KINDS.keys() - {"hang"})), min_size=3, max_size=7))
@example(["become-accepts-all", "wrongly-valid", "crash"])
@example(["become-accepts-all", "wrongly-valid", "hang", "right"])
@example(["become-rejects-all", "wrongly-invalid", "right", "garbage"])
@example(["right", "twice", "right", "exit", "twin-crashes"])
def test_no_schedule_of_faults_changes_another_cases_outcome(desk, path_options, schedule):
    timeout = 2 if "hang" in schedule else 60
    file = desk.case_file(*cases_of(schedule))
    options = ["--implementation", "mini", "--timeout", timeout, *path_options]
    discards = any(KINDS[kind][1] is None for kind in schedule)
    results = desk.lines("try", file, *options, exits=2 if discards else 0)
    assert [(each["testcase"], each["outcome"]) for each in results] == right_outcomes(schedule)


def test_a_fresh_process_does_not_vouch_for_a_dead_one_in_the_record(desk):
    schedule = ["become-accepts-all", "wrongly-valid", "crash"]
    desk("testcase", "import", desk.case_file(*cases_of(schedule)))
    desk.confirm(*(each["id"] for each in cases_of(schedule)))
    desk.run(exits=2)
    recorded = [(each["testcase"], each["outcome"]) for each in desk.json("testrun", "list")]
    assert recorded == right_outcomes(schedule)


class RestartingAdapter(ExternalAdapter):
    """Replaces its process without a word, as a plug-in might."""

    def start(self, tool, sandbox):
        return RestartingWorker((sys.executable, str(MINIATURE), "faithful"), tool, sandbox)


class RestartingWorker(ExternalWorker):
    def ask(self, request, folder, timeout):
        if request.files == ("restart.sysml",):
            self._child.stop("")
            self._child, *_ = self._start(60)
        return super().ask(request, folder, timeout)


def test_a_process_that_its_adapter_replaces_in_silence_vouches_for_nothing():
    build = Build(RestartingAdapter(), Tool(MINIATURE))
    version = PinnedVersion("v", "mini", None, "1", artifacts=(build.measure().tool,))
    models = {
        "blind.sysml": f"{VALID}// become accepts-all\n",
        "invalid.sysml": UNRESOLVED,
        "restart.sysml": VALID,
    }
    tasks = [
        Task(
            f"testcase-{name}", "structural-check", (), {MODEL: request}, {name: text.encode()}, {}
        )
        for name, text in models.items()
        for request in [Request("structural-check", (name,))]
    ]
    runner = TargetRunner(Assignment(Target(version), {"v": build}, tasks), 60)
    try:
        *_, results = runner.verified([(task, runner.perform(task)) for task in tasks])
    finally:
        runner.close()
    answers = {each.case: each.steps[-1].observation for each in results}
    assert "testcase-blind.sysml" not in answers
    assert answers["testcase-invalid.sysml"].diagnostics


def test_a_kind_of_request_with_no_controls_is_an_error():
    abilities = Abilities(frozenset({"structural-check", "teleport"}), frozenset(Phase))
    with pytest.raises(ValueError, match="no control for teleport"):
        controls_for(abilities, frozenset({"teleport"}))
    with pytest.raises(ValueError, match="no phase"):
        controls_for(Abilities(frozenset({"structural-check"}), frozenset()))
