"""A scratch ledger, and `svt` as a user at that desk would call it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from real_tools import TOOL_VARIABLES
from svt.cli import svt

REVIEWER = "Tess Fictional"
VALID = "package Kiln {\n    part def Door;\n}\n"
UNRESOLVED = "package Kiln {\n    part def Door;\n    part front : Missing;\n}\n"
REJECTED = {
    "description": "A door of no known type must be rejected.",
    "expected": "violated",
    "places": ["model.sysml:3"],
    "files": {"model.sysml": UNRESOLVED},
    "twin": {"model.sysml": UNRESOLVED.replace("Missing", "Door")},
}
QUOTE = "A kiln must have a door."
MINIATURE = Path(__file__).with_name("miniature.py")


class Desk:
    """Calling it runs `svt` in this process, and requires the exit code `exits`."""

    def __init__(self, root, config):
        self.root = Path(root)
        self.config = Path(config)
        self.env = {
            **dict.fromkeys((*TOOL_VARIABLES, "SVT_SPEC_DIR", "SVT_SIGNING_KEY")),
            "SVT_ROOT": str(root),
            "SVT_CONFIG": str(config),
        }

    def __call__(self, *arguments, exits=0, input=None):
        words = [str(each) for each in arguments]
        result = CliRunner().invoke(svt, words, env=self.env, input=input, catch_exceptions=False)
        assert exits is None or result.exit_code == exits, result.output
        return result

    def json(self, *arguments, exits=0):
        return json.loads(self(*arguments, "--format", "json", exits=exits).stdout)

    def lines(self, *arguments, exits=0):
        """The objects of a command that prints JSON Lines."""
        printed = self(*arguments, "--format", "json", exits=exits).stdout
        return [json.loads(line) for line in printed.splitlines()]

    def environment(self):
        return {key: value for key, value in (os.environ | self.env).items() if value is not None}

    def spawn(self, *arguments, **options):
        """`svt` in a process of its own."""
        command = [sys.executable, "-m", "svt", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=self.environment(), **pipes | options)

    def copy(self, root):
        shutil.copytree(self.root, root, ignore=shutil.ignore_patterns(".svt"))
        return Desk(root, self.config)

    def case_file(self, *cases, **top):
        """A case file. Each case is a valid model that must be accepted, but for what it says."""
        usual = {
            "description": "A kiln with a door must be accepted.",
            "intent": "doors",
            "grounds": ["door"],
            "method": "structural-check",
            "expected": "clean",
            "files": {"model.sysml": VALID},
        }
        path = self.config.with_name("cases.yaml")
        document = {**top, "cases": [usual | case for case in cases]}
        for case in document["cases"]:
            for key in [key for key, value in case.items() if value is None]:
                del case[key]
        path.write_text(yaml.safe_dump(document), encoding="utf-8")
        return path

    def add(self, id, model=VALID, *, confirmed=False, **fields):
        case = {"id": id, "files": {"model.sysml": model}, **fields}
        self("testcase", "import", "--update", self.case_file(case))
        if confirmed:
            self.confirm(id)

    def confirm(self, *ids, by=REVIEWER):
        for each in ids:
            self("testcase", "confirm", "--id", each, "--by", by)

    def declare(self, name, flaw="faithful", program=MINIATURE):
        """Tell this machine how to start a miniature tool."""
        with self.config.open("a", encoding="utf-8") as file:
            command = json.dumps(["{python}", "{pin}", flaw])
            file.write(f"[implementations.{name}]\ncommand = {command}\n")
            file.write(f"pin = {json.dumps(str(program))}\n")

    def tool(self, name="mini", flaw="faithful", program=MINIATURE):
        """A miniature tool, declared, registered and pinned as version 1."""
        self.declare(name, flaw, program)
        self("implementation", "add", "--name", name, "--repo", "-", "--language", "Python")
        self("version", "pin", "--implementation", name, "--label", "1")

    def run(self, *arguments, tool="mini", verb="run", exits=0):
        """The results of running every case, or those that the arguments choose."""
        return self.lines(verb, "--all", "--implementation", tool, *arguments, exits=exits)

    def files(self):
        """Everything but the caches, to compare before and after."""
        paths = (path for path in self.root.rglob("*") if ".svt" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in paths}

    def segments(self):
        return sorted((self.root / "ledger" / "records").iterdir())


@pytest.fixture(scope="session")
def _furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("furnished")
    desk = Desk(folder / "ledger-root", folder / "config.toml")
    desk.config.touch()
    desk("init", "--empty")
    desk(
        *("document", "add", "--id", "kiln", "--doc-number", "test/1", "--title", "Kiln Language"),
        *("--local-path", "sources/local/kiln.pdf", "--sha256", "a" * 64),
    )
    desk(
        *("citation", "add", "--id", "door", "--document", "kiln"),
        *("--section", "1.1", "--page", "1", "--quote", QUOTE),
    )
    for name, concerns in (("doors", "admissibility"), ("values", "posterior-state")):
        desk(
            "intent", "add", "--id", name, "--question", f"What of {name}?", "--concerns", concerns
        )
    desk.tool()
    return desk


@pytest.fixture
def desk(_furnished, tmp_path):
    """A ledger with no cases, but with the real tools' pins, the miniature tool `mini`, the
    citation `door` of the document `kiln`, and the intents `doors` and `values`."""
    copy = _furnished.copy(tmp_path / "ledger-root")
    return Desk(copy.root, shutil.copy(_furnished.config, tmp_path))
