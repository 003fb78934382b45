"""The MCP server over a corpus, as any client sees it."""

import asyncio
import sys

import mcp
import pytest

from assistants.conftest import MODELS, write_corpus
from svt.assistants.corpus_index import CorpusGraph, ServedCorpus
from svt.assistants.server import corpus_server
from svt.assistants.settings import TOOL_SETS
from svt.corpus_files import read_corpus
from svt.errors import Refusal

pytestmark = pytest.mark.xdist_group("assistants")
INVALID = {
    "unresolved.sysml": "package Shed { part lid : Missing; part hatch : Kilns::Door; }",
    "broken.sysml": "package Broken { part def Half",
}


def talk(server, *calls):
    """The names of its tools, and the text of each call's result."""

    async def run():
        async with mcp.Client(server, read_timeout_seconds=120) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            return names, [(await client.call_tool(*call)).content[0].text for call in calls]

    return asyncio.run(run())


def test_each_tool_set_adds_to_the_one_before():
    sets = [talk(corpus_server(ServedCorpus(MODELS), name))[0] for name in TOOL_SETS]
    assert [names[len(before) :] for before, names in zip([[], *sets], sets, strict=False)] == [
        ["search", "read_file"],
        ["query", "inspect", "trace", "check"],
        ["outline"],
        ["statistics", "plan"],
    ]


def test_every_tool_works_on_an_invalid_corpus(lab, exporters):
    write_corpus(lab.corpus, INVALID)
    words = ["-m", "svt", "answers", "serve", str(lab.corpus)]
    server = mcp.StdioServerParameters(command=sys.executable, args=words, env=lab.environment())
    expected = [
        ("search", {"text": "WIDTH"}, "parts/kiln.sysml:5: attribute width"),
        ("read_file", {"path": "kiln.sysml", "first_line": 8}, "    part def Door;"),
        ("query", {"kind": "partdefinition"}, "Kilns::Oven: PartDefinition"),
        ("query", {}, "leaves out 1 files with errors, such as broken.sysml"),
        ("inspect", {"name": "Kiln"}, "member: Kilns::Kiln::door"),
        ("inspect", {"name": "width"}, "typing: ScalarValues::Real"),
        ("inspect", {"name": "Half"}, "Broken::Half (broken.sysml:1): part def Half"),
        ("inspect", {"name": "Nobody"}, "No element is named Nobody"),
        ("trace", {"name": "Door"}, "Shed::hatch --typing--> Kilns::Door"),
        ("check", {}, "error: broken.sysml"),
        ("check", {"text": "missing"}, "'Missing' did not resolve"),
        ("outline", {"path": "yard.sysml"}, "1: package Yard\n3:   part spare : Door"),
        ("statistics", {}, "files: 4"),
        ("plan", {"question": "What is in a Kiln?"}, "inspect(name='Kilns::Kiln')"),
    ]
    _, results = talk(server, *(call[:2] for call in expected))
    assert [(c, e) for c, e in zip(expected, results, strict=True) if c[2] not in e] == []


def test_a_short_name_finds_its_element_and_an_unknown_kind_gets_the_known_ones():
    graph = CorpusGraph("a tool", (("P::Safe", "kind", "RequirementDefinition"),), (), ())
    corpus = ServedCorpus({"p.sysml": "package P { requirement def <R3> Safe; }"}, graph)
    _, (inspected, planned, queried) = talk(
        corpus_server(corpus, "full"),
        ("inspect", {"name": "R3"}),
        ("plan", {"question": "What verifies R3?"}),
        ("query", {"kind": "requirement def"}),
    )
    assert "kind: RequirementDefinition" in inspected
    assert "inspect(name='P::Safe')" in planned
    assert "these kinds: RequirementDefinition" in queried


def test_nothing_but_the_models_of_the_corpus_can_be_read(lab):
    (secret := lab.folder / "secret.sysml").write_text("package Secret;")
    (lab.corpus / "keys.yaml").write_text("Secret")
    server = corpus_server(ServedCorpus(read_corpus(lab.corpus).files), "search")
    paths = ("../secret.sysml", str(secret), "keys.yaml")
    _, results = talk(server, *(("read_file", {"path": path}) for path in paths))
    assert all("No single file is named" in text for text in results)
    (lab.corpus / "link.sysml").symlink_to(secret)
    with pytest.raises(Refusal, match="not a file inside the corpus"):
        read_corpus(lab.corpus)


def test_the_digest_covers_every_model_and_ignores_how_it_was_saved(tmp_path):
    def digest(name, models):
        return read_corpus(write_corpus(tmp_path / name, models)).digest

    windows = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in MODELS.items()}
    assert digest("a", MODELS) == digest("b", windows | {"README.md": "", ".git/old.sysml": ""})
    assert digest("a", MODELS) != digest("c", MODELS | {"more.kerml": ""})
