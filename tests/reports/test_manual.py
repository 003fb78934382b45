"""The manual says what svt does. With SVT_RENEW=1, these tests write its generated parts anew."""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import yaml

from desk import Desk
from report_support import RENEW, broken_links, contents
from svt.cli import COMMANDS, svt
from svt.reports.escaping import inline
from svt.reports.sparql import shipped_queries

DOCS = Path(__file__).parents[2] / "docs"
WORKFLOW = DOCS / "examples" / "nightly.yml"
STALE = "the manual is out of date; renew it: SVT_RENEW=1 pytest tests/reports/test_manual.py"
WITH_SVT = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def program(name):
    if not (found := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {name} on PATH")
    return found


def masked(text):
    """Without what differs from one replay, or one machine, to the next."""
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME", text)
    text = re.sub(r"(?<= )\d{4}-\d\d-\d\d\b", "DATE", text)
    text = re.sub(r"\b([0-9a-f]{16}|[0-9a-f]{64})\b", "HASH", text)
    text = re.sub(r"(Linux|Darwin|macOS|Windows) \w+", "PLATFORM", text)
    return re.sub(r'(no|had the) network|"had_network": \w+', "NETWORK", text)


def replayed(page, desk, home):
    """The page, with what each of its commands really prints. A YAML block is saved as it says."""

    def command(match):
        words = shlex.split(match[1].replace("\\\n", " "))
        if words[0] == "cd":
            os.chdir(words[1])
            return f"$ {match[1]}\n"
        assert words[0] == "svt"
        # A slow machine adds lines of progress.
        printed = re.sub(r"(?m)^[a-z ]+: \d+ of \d+\n", "", desk(*words[1:], exits=None).output)
        return f"$ {match[1]}\n{printed.replace(str(home), '~')}"

    def block(match):
        if match[1] == "yaml":
            name = re.findall(r"Save this as `(.+?)`", page[: match.start()])[-1]
            Path(name).write_text(match[2], encoding="utf-8")
            return match[0]
        commands = re.sub(r"\$ ((?:.*\\\n)*.*)\n(?:(?!\$ ).*\n)*", command, match[2])
        return f"```console\n{commands}```"

    return re.sub(r"^```(console|yaml)\n(.*?)^```", block, page, flags=re.MULTILINE | re.DOTALL)


def test_the_tutorial_and_its_snapshots_are_what_really_happens(real_build, tmp_path, monkeypatch):
    for label in ("0.10.1", "0.11.0"):
        real_build("opensysml", label)
    desk = Desk(tmp_path, tmp_path / "absent.toml")
    desk.env["SVT_ROOT"] = None
    monkeypatch.chdir(tmp_path)
    path, snapshots = DOCS / "tutorial.md", DOCS / "tutorial-reports"
    page = replayed(path.read_text(encoding="utf-8"), desk, tmp_path.resolve())
    reports = tmp_path / "demo" / "reports"
    if RENEW:
        path.write_bytes(page.encode())
        shutil.rmtree(snapshots, ignore_errors=True)
        shutil.copytree(reports, snapshots)

    def texts(folder):
        files = contents(folder).items()
        return {name: masked(data.decode().replace("\r\n", "\n")) for name, data in files}

    assert masked(path.read_text(encoding="utf-8")) == masked(page), STALE
    assert texts(snapshots) == texts(reports), STALE
    # The prose tells this story, and renewing cannot fix prose.
    assert re.search(r"(?m)^two-individual-definitions +failed +failed$", page)
    assert (page.count("\nerror: "), page.count("VERDICT: PASS")) == (1, 1)


def reference():
    root = click.Context(svt, info_name="svt", terminal_width=200, max_content_width=200)
    lines = ["## Commands", "", "| Command | Does |", "|---|---|"]
    summaries = {name: text for group in COMMANDS.values() for name, (_, text) in group.items()}
    lines += [f"| [`svt {name}`](#svt-{name}) | {text} |" for name, text in summaries.items()]
    return "\n".join([*lines, *described(root)]) + "\n"


def described(context):
    command, path = context.command, context.command_path
    yield from ("", f"{'#' * max(2, len(path.split()))} {path}", "")
    yield inspect.cleandoc(command.help).replace("\b\n", "")
    yield from ("", "```", " ".join([path, *command.collect_usage_pieces(context)]), "```")
    options = [each for each in command.params if isinstance(each, click.Option)]
    if rows := list(filter(None, (each.get_help_record(context) for each in options))):
        yield from ("", "| Option | Meaning |", "|---|---|")
        for names, meaning in rows:
            yield "| `{}` | {} |".format(names.replace("|", "\\|"), inline(meaning))
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        child = command.get_command(context, name)
        if not child.hidden:
            yield from described(click.Context(child, context, name))


def test_the_command_reference_is_that_of_the_commands():
    path = DOCS / "commands.md"
    page = path.read_text(encoding="utf-8").partition("## Commands\n")[0] + reference()
    if RENEW:
        path.write_bytes(page.encode())
    assert path.read_text(encoding="utf-8") == page, STALE


@pytest.mark.parametrize("pages", ["README.md", "docs/**/*.md"])
def test_every_link_resolves(pages):
    assert broken_links(DOCS.parent, pages) == []


def test_every_shipped_query_is_in_the_manual():
    page = (DOCS / "formats.md").read_text(encoding="utf-8")
    assert [name for name in shipped_queries() if f"`{name}`" not in page] == []


# Each loads the completion as the manual says, and then completes the line in $LINE.
COMPLETING = {
    "bash": """{}
        read -ra COMP_WORDS <<< "$LINE"; COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        $(complete -p svt | sed 's/.*-F //; s/ .*//') svt; printf '%s\\n' "${{COMPREPLY[@]}}" """,
    "fish": '{}; complete --do-complete "$LINE"',
    # zsh completes only in its line editor, so the calls that would offer the words print them.
    "zsh": """autoload -U compinit; compinit -u -D; {}
        _describe() {{ print -l -- ${{completions_with_descriptions%%:*}} }}
        compadd() {{ print -l -- $completions }}
        words=(${{=LINE}}); CURRENT=$#words; $_comps[svt]; true""",
}


@pytest.mark.parametrize("shell", COMPLETING)
@pytest.mark.parametrize(
    ("line", "offered"), [("svt ve", ["verify", "version"]), ("svt diff --fr", ["--from"])]
)
def test_the_shells_complete_commands_and_options(shell, line, offered, tmp_path):
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    loading = re.search(rf"^\| {shell} \|.*?\| `(.*)` \|$", page, re.MULTILINE)[1]
    script = COMPLETING[shell].format(loading.replace("\\|", "|"))
    environment = os.environ | WITH_SVT | {"LINE": line, "HOME": str(tmp_path)}
    command = [program(shell), "-c", script]
    said = subprocess.run(command, env=environment, capture_output=True, text=True)
    if "bash versions older than" in said.stderr.lower():
        pytest.skip("this bash is too old to complete")
    assert sorted(each.split()[0] for each in said.stdout.splitlines()) == offered


def test_the_workflow_passes_actionlint():
    said = subprocess.run([program("actionlint"), WORKFLOW], capture_output=True, text=True)
    assert (said.returncode, said.stdout) == (0, "")


def test_the_workflows_steps_find_a_regression_and_report_it(real_build, tmp_path):
    jobs = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]
    scripts = {step.get("name"): step.get("run") for job in jobs.values() for step in job["steps"]}
    (tmp_path / "bin").mkdir()
    shutil.copy(real_build("opensysml", "0.11.0").tool.binary, tmp_path / "bin")
    case = "occurrence-two-individual-defs-rejected"
    (tmp_path / "sysml-baseline.yaml").write_text(f"opensysml: {{results: {{{case}: passed}}}}")
    desk = Desk(tmp_path, tmp_path / "absent.toml")
    desk.env |= WITH_SVT | {"SVT_ROOT": None, "GITHUB_STEP_SUMMARY": "job.md"}

    def step(name, **variables):
        script = scripts[name].replace("--all", "--testcase 'occurrence-*'")
        command = [program("bash"), "-e", "-c", script]
        return subprocess.run(command, cwd=tmp_path, env=desk.environment() | variables).returncode

    assert sorted(step("Test it", SHARD=shard) for shard in "12") == [0, 1]
    shutil.rmtree(tmp_path / ".svt" / "trials")
    assert step("Combine the shards") == 0
    assert f"**regression** {case}" in (tmp_path / "job.md").read_text(encoding="utf-8")
    assert {"junit.xml", "trial-all.md"} <= set(contents(tmp_path / "results"))
    assert list(tmp_path.glob(f"results/bundles/*/{case}-*/ISSUE.md"))
