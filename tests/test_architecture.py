"""Rules of the layout that import-linter cannot state."""

import ast
import functools
import re
from pathlib import Path

import grimp
import pytest

from svt.ledger.database import stamped_sources

CHECKOUT = Path(__file__).parents[1]
HEAVY = {
    "asyncio",
    "cryptography",
    "lark",
    "msgspec",
    "distributed",
    "filelock",
    "httpx",
    "importlib",
    "jinja2",
    "jsonschema",
    "numpy",
    "pypdfium2",
}
HEAVY |= {"pyoxigraph", "pyshacl", "rattler", "rdflib", "rich", "scipy", "shacl", "zmq"}
HEAVY |= {"anthropic", "mcp", "openai", "pydantic_ai"}


def modules():
    for root in ("src", "adapters"):
        for path in sorted((CHECKOUT / root).rglob("*.py")):
            name = ".".join(path.relative_to(CHECKOUT / root).with_suffix("").parts)
            yield name.removesuffix(".__init__"), path


MODULES = dict(modules())
TREES = {name: ast.parse(path.read_bytes()) for name, path in MODULES.items()}


def imported_by(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{each.name}" for each in node.names)
            yield from (each if each in MODULES else node.module for each in inner)


@functools.cache
def loads_a_heavy_library(name):
    if name not in MODULES:
        return name.partition(".")[0] in HEAVY
    return any(map(loads_a_heavy_library, imported_by(TREES[name].body)))


def test_an_import_inside_a_function_only_delays_a_heavy_library():
    # These are programs that load a tool's own package, which svt's environment lacks.
    needless = [
        (name, each)
        for name, tree in TREES.items()
        if not name.endswith((".bridge", ".longeron.serve"))
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        for each in imported_by(ast.walk(function))
        if not loads_a_heavy_library(each)
    ]
    assert needless == []


def test_the_index_stamp_covers_all_code_that_the_index_imports():
    graph = grimp.build_graph("svt", "svt_adapters", cache_dir=None)
    upstream = {"svt.ledger.index", *graph.find_upstream_modules("svt.ledger.index")}
    assert {MODULES[each] for each in upstream} <= set(stamped_sources())


def test_the_command_line_is_thin_and_writes_to_no_ledger():
    texts = [path.read_text() for name, path in MODULES.items() if name.startswith("svt.cli")]
    assert max(text.count("\n") for text in texts) <= 200
    assert not any(re.search(r"\.writing\(|\.store\b", text) for text in texts)


@pytest.mark.parametrize("package", ["svt.toolchain", "svt.ledger", "svt.specs", "svt.running"])
def test_no_tool_is_named_outside_its_own_folder(package):
    naming = re.compile(r"opensysml|pilot|sysml-toolkit|sysmlv2_|sysml-grpc", re.IGNORECASE)
    inside = (path for name, path in MODULES.items() if name.startswith(package))
    assert [path.name for path in inside if naming.search(path.read_text())] == []


def test_no_regular_expression_repeats_a_group_possessively():
    """Early releases of Python 3.11, such as Debian 12's, match those wrongly."""
    possessive = re.compile(r"(?<!\\)\)[*+?]\+")
    assert [name for name, path in MODULES.items() if possessive.search(path.read_text())] == []


def test_no_public_class_name_is_defined_twice():
    names = [
        node.name
        for tree in TREES.values()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    ]
    assert {name for name in names if names.count(name) > 1} == set()
