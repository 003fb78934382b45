"""A small corpus, tasks about it, and a desk whose provider is a scripted model."""

import json
import os
import threading

import pytest

from assistants.scripted_model import ScriptedProvider
from desk import Desk

MODELS = {
    "parts/kiln.sysml": """\
package Kilns {
    private import ScalarValues::Real;
    part def Oven { attribute heat : Real = 900.5; }
    part def Kiln :> Oven {
        attribute width : Real = 2.5;
        part door : Door;
    }
    part def Door;
}
""",
    "yard.sysml": "package Yard {\n    private import Kilns::*;\n    part spare : Door;\n}\n",
}
TASKS = """\
tasks:
  - id: width
    question: Which number is the value of Kilns::Kiln::width?
    answer_schema:
      value: {type: Float, expected: 2.5}
      names: {type: Enum, allowed: [SecretKey]}
"""
CONDITIONS = """\
provider = "local"
model = "script"
corpus = "corpus"
{top}
[conditions.plain]
{own}
"""


def write_corpus(folder, models):
    for name, text in models.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


class Lab(Desk):
    def __init__(self, desk, url):
        super().__init__(desk.root, desk.config)
        self.folder = folder = self.config.parent
        self.env |= {name: None for name in os.environ if name.lower().endswith("_proxy")}
        self.corpus = write_corpus(folder / "corpus", MODELS)
        self.tasks, self.out = folder / "tasks.yaml", folder / "answers.jsonl"
        self.conditions = folder / "conditions.toml"
        self.tasks.write_text(TASKS)
        self.configure(f'[providers.local]\nurl = "{url}"')
        self.set_conditions()

    def configure(self, text):
        with self.config.open("a") as file:
            file.write(text + "\n")

    def set_conditions(self, own="", top=""):
        self.conditions.write_text(CONDITIONS.format(own=own, top=top))

    def words(self, *options, from_ledger=False):
        tasks = [] if from_ledger else [self.tasks]
        return [
            "answers",
            "produce",
            *tasks,
            "--conditions",
            self.conditions,
            "--out",
            self.out,
            *options,
        ]

    def produce(self, *options, from_ledger=False, exits=0):
        return self(*self.words(*options, from_ledger=from_ledger), exits=exits)

    def rows(self):
        return [json.loads(line) for line in self.out.read_text().splitlines()]

    def written(self):
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return b"".join(path.read_bytes() for path in files)

    def study(self, limit):
        """Drafts tasks, and registers a study of the graph tools against search alone."""
        self.set_conditions(
            'tool_set = "search"\n[conditions.graph]\ntool_set = "graph"', self.limits
        )
        self("answers", "tasks", self.corpus, "--out", self.tasks, "--limit", limit)
        self("testcase", "import", self.tasks, "--corpus", self.corpus)
        self.confirm(*(case["id"] for case in self.json("testcase", "list")))
        self("suite", "add", "--id=drafted", "--confirmed")
        self("answers", "condition", "pin", self.conditions)
        self(
            *("study", "register", "--id=tools", "--hypothesis=A graph helps.", "--suite=drafted"),
            *("--treatment=graph", "--control=plain", "--direction=greater"),
        )

    limits = ""


@pytest.fixture
def provider():
    server = ScriptedProvider()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def lab(desk, provider):
    return Lab(desk, provider.url)


@pytest.fixture
def exporters(real_build):
    for name in ("opensysml", "sysml-toolkit-sdk"):
        real_build(name)
