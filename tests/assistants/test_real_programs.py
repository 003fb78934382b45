"""A real model, another maker's MCP server, and sysml-bench's own tasks."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from assistants import small_model
from assistants.conftest import Lab
from slowness import slow

pytestmark = [slow, pytest.mark.xdist_group("assistants")]
INSTALLED = Path(sys.prefix)
"""These programs are kept in the tests' own virtual environment."""


def test_a_real_model_takes_a_study_from_end_to_end(desk, exporters):
    with small_model.serving(INSTALLED) as url:
        lab = Lab(desk, url)
        lab.limits = "limits = {turns = 2, reply_tokens = 60}"
        lab.study(limit=4)
        lab.produce("--suite=drafted", from_ledger=True)
    rows = lab.rows()
    assert [row.get("error") for row in rows] == [None] * 8
    assert {row["condition"] for row in rows if row["produced"]["tool_calls"]} == {"plain", "graph"}
    assert any(row["answer"] for row in rows)
    assert len(lab.lines("answers", "score", lab.tasks, lab.out)) == 8
    lab("answers", "import", lab.out)
    analysis = lab.json("study", "analyse", "--id=tools")
    assert (analysis["status"], len(analysis["scores"])) == ("confirmatory", 4)
    lab("export", "dataset", "--out", lab.folder / "data")
    lab("verify")


def test_the_mcp_server_of_sysml2kit_works_as_a_condition(lab, provider):
    program, uv = (
        INSTALLED / "sysml2kit" / "bin" / "sysml2kit",
        [sys.executable, "-m", "uv", "--quiet"],
    )
    if not program.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, program.parents[1]], check=True)
        subprocess.run(
            [*uv, "pip", "install", "--python", program.parents[1], "sysml2kit[mcp,parse]==0.4.0"],
            check=True,
        )
    command = json.dumps([str(program), "mcp", "serve"])
    lab.configure(f'[mcp_servers.kit]\ncommand = {command}\nallow = ["model_show"]')
    lab.set_conditions('servers = ["kit"]\nlimits.tool_seconds = 300')
    calls = [("model_show", {"path": "parts/kiln.sysml"})]
    provider.script = lambda _: calls.pop() if calls else '{"value": 2.5}'
    lab.produce()
    assert [tool["function"]["name"] for tool in provider.requests[0]["tools"]] == ["model_show"]
    assert "Oven" in provider.requests[1]["messages"][-1]["content"]
    assert lab.lines("answers", "score", lab.tasks, lab.out)[0]["score"] == 0.5


def test_the_132_tasks_of_sysml_bench_import_and_none_scores_on_an_empty_answer(lab):
    download = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--quiet",
        "--no-deps",
        "--only-binary=:all:",
    ]
    subprocess.run(
        [*download, "--python-version=3.12", f"--dest={lab.folder}", "sysml-bench==0.1.1"],
        check=True,
    )
    with zipfile.ZipFile(next(lab.folder.glob("*.whl"))) as wheel:
        wheel.extractall(lab.folder / "bench")
    files = sorted(lab.folder.glob("bench/eval/tasks/*.yaml"))
    lab("testcase", "import", *files)
    lab("testcase", "export", "--out", lab.tasks)
    ids = [case["id"] for case in lab.json("testcase", "list")]
    assert len(ids) == 132
    rows = (
        {"case": id_, "condition": "a", "repetition": 1, "answer": {"parses": True}} for id_ in ids
    )
    lab.out.write_text("\n".join(map(json.dumps, rows)))
    assert {row["score"] for row in lab.lines("answers", "score", lab.tasks, lab.out)} == {0}
