"""Quotes, names, comments and tool output stay text in every output."""

import csv
import io
import json
import re
import shutil
from xml.etree import ElementTree

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk import UNRESOLVED, Desk
from report_support import MARKDOWN, build, links, plain, shown, tokens
from svt.reports.escaping import fenced, inline, web_link
from svt.text import one_line, visible

MARKUP = '=1+1 ``` a|b <script>alert(1)</script> ]]> </details> [x](https://evil.example) **b** """'
HOSTILE = f"{MARKUP} \x1b[31m\x1b]0;title\x07\x9b\u202e\n# heading\n```\n| a |\n|---|\n\\"
NAME = f"{MARKUP} Tess"
RUN = ("--testcase", "hostile", "--implementation", "mini", "--version", MARKUP)
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture(scope="module")
def hostile(_furnished, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    desk = Desk(_furnished.copy(folder / "root").root, shutil.copy(_furnished.config, folder))
    citation = {"id": "odd", "document": "kiln", "section": MARKUP, "page": "1", "quote": HOSTILE}
    case = {
        "id": "hostile",
        "description": HOSTILE,
        "intent": {"id": "odd", "question": f"{HOSTILE}?", "concerns": "admissibility"},
        "grounds": [citation | {"rationale": HOSTILE}],
        "files": {"model.sysml": f"{UNRESOLVED}// say {HOSTILE.encode().hex()}ff\n{HOSTILE}"},
    }
    desk("testcase", "import", desk.case_file(case))
    desk("testcase", "confirm", "--id", "hostile", "--by", NAME, "--note", HOSTILE)
    desk("suite", "add", "--id", "odd", "--all", "--description", HOSTILE)
    desk("party", "add", "--id", "odd", "--label", HOSTILE)
    binary = build(folder, "odd.py", "Odd")
    source = binary.read_text(encoding="utf-8").replace('f"a {phase} fault"', ascii(HOSTILE))
    binary.write_text(source, encoding="utf-8")
    desk("version", "pin", "--implementation", "mini", "--label", MARKUP, "--binary", binary)
    desk.run()
    files = ("--junit", folder / "out" / "run.xml", "--summary", folder / "out" / "run.md")
    desk.said = [
        desk("run", *RUN, "--binary", binary, "--as", "odd", *files).output,
        desk("try", *RUN, "--binary", binary, "--write-baseline", folder / "out" / "b.yaml").output,
    ]
    said = ("--comment", HOSTILE, "--finding", "tool", "--reply", HOSTILE)
    desk("testrun", "annotate", *RUN, "--by", NAME, *said)
    link = ("--url", "https://example.org/a)<b>|c", "--label", HOSTILE)
    desk("testrun", "link-issue", *RUN, "--by", NAME, *link)
    desk.out = folder / "out"
    for command in (["view", "--suite", "odd"], ["view", "--trial"], ["export", "earl"]):
        desk(*command, "--out", desk.out)
    desk("export", "junit", "--out", desk.out)
    desk("testrun", "bundle", *RUN, "--out", desk.out / "bundle")
    return desk


@pytest.mark.parametrize(
    "name",
    ["suite-odd.md", "trial-all.md", "summary.md", "run.md", "bundle/ISSUE.md", "bundle/README.md"],
)
def test_markdown_shows_it_and_makes_no_markup_of_it(hostile, name):
    page = (hostile.out / name).read_text(encoding="utf-8")
    assert one_line(HOSTILE) in shown(page)
    assert not CONTROLS.search(page)
    html = {each.content.strip() for each in tokens(page) if each.type.startswith("html")}
    assert html <= {"<details><summary>", "</summary>", "</details>"}
    rendered = MARKDOWN.render(page)
    assert rendered.count("<details>") == rendered.count("</details>")
    assert not re.search("<script|<strong>b<|<h1>heading|<th>a<", rendered)
    assert {each for each in links(page) if ":" in each} <= {"https://example.org/a%29%3Cb%3E%7Cc"}


@pytest.mark.parametrize("name", ["junit.xml", "run.xml"])
def test_junit_holds_it_as_text(hostile, name):
    root = ElementTree.parse(hostile.out / name).getroot()
    suite = root.findall("testsuite")[-1]
    assert suite.get("name") == f"mini {MARKUP}"
    assert visible(HOSTILE) in suite.find("testcase/failure").get("message")


@pytest.mark.parametrize("suffix", ["ttl", "jsonld"])
def test_earl_holds_it_unaltered(hostile, suffix):
    files = list(hostile.out.glob(f"*.{suffix}"))
    assert not any(CONTROLS.search(each.read_text(encoding="utf-8")) for each in files)
    quads = [quad for each in files for quad in pyoxigraph.parse(path=each)]
    stated = {(quad.predicate.value.partition("#")[2], quad.object.value) for quad in quads}
    assert {("quote", HOSTILE), ("comment", HOSTILE), ("revision", MARKUP)} <= stated


def test_a_bundle_keeps_the_tools_own_bytes(hostile):
    said = hostile.out / "bundle" / "output" / "1-model.stderr.txt"
    assert said.read_bytes() == HOSTILE.encode() + b"\xff"


@pytest.mark.parametrize(
    "command",
    [
        ["report", "--matrix"],
        ["report", "--matrix", "--trial"],
        ["testcase", "show", "--id", "hostile"],
        ["testrun", "show", *RUN],
        ["testrun", "list"],
        ["testrun", "failures"],
        ["trial", "list"],
        ["query", "findings"],
        ["query", "DESCRIBE svtid:citation-odd"],
    ],
    ids=lambda command: " ".join(command[:3]),
)
def test_no_control_character_reaches_the_terminal(hostile, command):
    for form in ("text", "json"):
        printed = hostile(*command, "--format", form).output
        assert "<script>" in printed
        assert not CONTROLS.search(printed)


def test_a_batch_prints_no_control_character(hostile):
    assert "\\x1b[31m" in hostile.said[1]
    assert not any(map(CONTROLS.search, hostile.said))


def test_a_query_keeps_it_whole_in_json_and_inert_in_csv(hostile):
    assert (
        json.loads(hostile("query", "findings", "--format", "json").stdout)[0]["reply"] == HOSTILE
    )
    (row,) = csv.DictReader(io.StringIO(hostile("query", "findings", "--format", "csv").stdout))
    assert (row["by"], row["reply"]) == (f"'{NAME}", f"'{visible(HOSTILE)}")


PIECES = [
    *"\\`*_[]()<>&|~$#!-+=:@./1a \n\t\x1b",
    "```",
    "&amp;",
    "://",
    "www.",
    ":x:",
    "1. ",
    "---",
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip)


@given(texts)
def test_any_text_is_itself_in_a_paragraph_an_item_a_heading_or_a_cell(text):
    for frame in ("{}", "- {}", "> {}", "# {}", "| {} |\n|---|"):
        blocks = MARKDOWN.parse(frame.format(inline(text)))
        assert [e.type for e in blocks] == [e.type for e in MARKDOWN.parse(frame.format("x"))]
        (content,) = (each for each in blocks if each.type == "inline")
        assert {each.type for each in content.children} <= {"text", "code_inline"}
        assert plain(content) == one_line(text)


@given(texts)
def test_any_text_stays_inside_its_code_block(text):
    (block,) = MARKDOWN.parse(fenced(text))
    assert block.content == visible(text).rstrip("\n") + "\n"


@pytest.mark.parametrize(
    "word",
    [
        "Road::car::wheel",
        "@someone",
        "Owner::@0",
        "#12",
        "www.1.org",
        "www.example.org",
        "https://a.b/c",
    ],
)
def test_what_github_would_turn_into_a_picture_a_mention_or_a_link_is_code(word):
    assert inline(f"see {word}.") == f"see `{word}`."


def test_only_a_web_address_becomes_a_link():
    assert links(web_link("x", "javascript:alert(1)")) == []
    assert links(web_link("x", "https://a.b/?c&lt;d&e=f")) == ["https://a.b/?c&lt;d&e=f"]
