import shutil

import pytest

from desk import REVIEWER, UNRESOLVED, VALID, Desk


@pytest.fixture(scope="session")
def _history(_furnished, tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    desk = Desk(_furnished.copy(folder / "root").root, shutil.copy(_furnished.config, folder))
    switch = folder / "switch"
    switched = f"{VALID}// reject if {switch}\n"
    reject = {"expected": "violated", "phase": "resolution", "places": ["model.sysml:3"]}
    cases = {
        "sound": {},
        "rejected": {
            "files": {"model.sysml": UNRESOLVED},
            "twin": {"model.sysml": VALID},
            **reject,
        },
        "broken": {"files": {"model.sysml": UNRESOLVED}},
        "shaky": {"files": {"model.sysml": switched}},
        "open": {"expected": None},
        "reworded": {"description": "The first wording."},
        "doubted": {},
        "gone": {},
        "unread": {},
    }
    desk("testcase", "import", desk.case_file(*({"id": id_, **c} for id_, c in cases.items())))
    desk.confirm(*(id_ for id_ in cases if id_ != "unread"))
    desk("suite", "add", "--id", "first", "--all", "--description", "The first suite.")
    for party in ("north", "south"):
        desk("party", "add", "--id", party, "--label", f"The {party} bench")
    desk.run("--as", "north")
    switch.touch()
    desk.lines("run", "--testcase", "s*", "--implementation", "mini", "--as", "south")
    desk("testcase", "set-description", "--id", "reworded", "--description", "The second wording.")
    desk(
        "testcase",
        "dispute",
        "--id",
        "doubted",
        "--by",
        REVIEWER,
        "--reason",
        "It is a misreading.",
    )
    desk("testcase", "retire", "--id", "gone")
    desk.run(verb="try")
    return desk


@pytest.fixture
def history(_history, tmp_path):
    """A ledger in which `mini 1` has a result of every kind, and a trial of every case.

    Passed: `sound` (reproduced) and `rejected`. Failed: `broken`. cantTell: `shaky` (unstable) and
    `open`. Untested: `reworded` (superseded) and `unread`. Not live: `doubted` and `gone`.
    """
    root = shutil.copytree(_history.root, tmp_path / "history")
    return Desk(root, shutil.copy(_history.config, tmp_path / "history.toml"))
