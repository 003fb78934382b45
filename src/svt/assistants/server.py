"""A read-only MCP server over a corpus, with four tool sets.

As a program it takes a `ServedCorpus` in a JSON file, and the name of a tool set.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from svt.assistants.corpus_index import CorpusIndex, ServedCorpus
from svt.assistants.settings import TOOL_SETS
from svt.corpus_files import ModelCorpus

VERSION = "1"
"""Raise it whenever a call could get another answer: it is part of a condition."""
_LINES, _WIDTH = 100, 400


def _listed(lines: Iterable[str], nothing: str, start: int = 0) -> str:
    every = list(lines)
    shown = [line[:_WIDTH] for line in every[max(start, 0) :][:_LINES]]
    end = max(start, 0) + len(shown)
    more = [f"({len(every) - end} more; go on with start={end})"] if end < len(every) else []
    return "\n".join([*shown, *more]) or nothing


class CorpusTools:
    """Each public method is a tool, and its docstring is what a model is told of it."""

    def __init__(self, corpus: ServedCorpus) -> None:
        self._index = CorpusIndex(corpus)

    def search(self, text: str, start: int = 0) -> str:
        """Find the lines and the file names that contain a text, in any letter case."""
        wanted, files = text.casefold(), self._index.files
        lines = (
            f"{path}:{number}: {line.strip()}"
            for path, content in files.items()
            for number, line in enumerate(content.split("\n"), 1)
            if wanted and wanted in line.casefold()
        )
        return _listed([*(e for e in files if wanted in e.casefold()), *lines], "No match.", start)

    def read_file(self, path: str, first_line: int = 1) -> str:
        """Read a file of the model, from a line on."""
        lines = self._index.files[self._path(path)].split("\n")
        return "\n".join(lines[max(first_line, 1) - 1 :]) or "The file has no text there."

    def query(self, kind: str = "", name: str = "", start: int = 0) -> str:
        """List the elements of a kind, such as PartDefinition, or with a text in their name."""
        found = (
            f"{subject}: {value}"
            for subject, aspect, value in self._index.graph.facts
            if aspect == "kind"
            and kind.lower() in ("", value.lower())
            and name.lower() in subject.lower()
        )
        kinds = sorted({value for _, aspect, value in self._index.graph.facts if aspect == "kind"})
        nothing = f"No such element. The model has these kinds: {', '.join(kinds)}."
        return _listed(found, nothing, start) + self._caveat()

    def inspect(self, name: str, start: int = 0) -> str:
        """Show an element: where it is declared, its kind, type and value, and its members."""
        index, lines = self._index, []
        for element in self._elements(name):
            lines += [str(e) for e in index.declared if e.name == element] or [element]
            lines += (f"  {aspect}: {value}" for aspect, value in index.facts_about[element])
            members = (
                subject for aspect, subject in index.references_to[element] if aspect == "owner"
            )
            lines += (f"  member: {member}" for member in members)
        return _listed(lines, "", start) + self._caveat()

    def trace(self, name: str, depth: int = 1, start: int = 0) -> str:
        """Follow the relationships from and to an element, such as typing and specialization."""
        index, edges = self._index, dict[tuple[str, str, str], None]()
        reached = self._elements(name)
        for _ in range(min(max(depth, 1), 5)):
            for element in reached:
                outgoing = ((element, *fact) for fact in index.facts_about[element])
                edges |= dict.fromkeys(e for e in outgoing if index.facts_about.get(e[2]))
                incoming = (e for e in index.references_to[element] if e[0] != "owner")
                edges |= dict.fromkeys((subject, aspect, element) for aspect, subject in incoming)
            reached = list(dict.fromkeys(end for edge in edges for end in edge[::2]))
        lines = (f"{subject} --{aspect}--> {target}" for subject, aspect, target in edges)
        return _listed(lines, "No relationship.", start) + self._caveat()

    def check(self, text: str = "", start: int = 0) -> str:
        """List the errors and warnings that a SysML tool finds, or those with a text."""
        graph = self._index.graph
        found = (line for line in graph.diagnostics if text.casefold() in line.casefold())
        return _listed(found, f"{graph.tool} reports none.", start)

    def outline(self, path: str = "", start: int = 0) -> str:
        """Show a file's declarations as a tree, or with no path the top level of every file."""
        declared = self._index.declared
        if not path:
            return _listed((str(e) for e in declared if not e.depth), "No declaration.", start)
        path = self._path(path)
        lines = (f"{e.line}: {'  ' * e.depth}{e.text}" for e in declared if e.path == path)
        return _listed(lines, "No declaration.", start)

    def statistics(self) -> str:
        """Count the files, the lines, the diagnostics and the elements of each kind."""
        files, graph = self._index.files, self._index.graph
        kinds = Counter(value for _, aspect, value in graph.facts if aspect == "kind")
        counts = {
            "files": len(files),
            "lines": sum(len(text.splitlines()) for text in files.values()),
        }
        counts |= {"diagnostics": len(graph.diagnostics), **dict(kinds.most_common())}
        return "\n".join(f"{name}: {count}" for name, count in counts.items()) + self._caveat()

    def plan(self, question: str) -> str:
        """Suggest the calls that may answer a question, from the elements that it names."""
        words = {*re.findall(r"\w+(?:::\w+)*", question), *re.findall(r"'[^']+'", question)}
        endings = tuple(f"::{word}" for word in words)
        named = [
            e
            for e in self._index.declared
            if f"::{e.name}".endswith(endings) or words & {*e.spellings}
        ][:10]
        steps = [f"{tool}(name={e.name!r})" for e in named for tool in ("inspect", "trace")]
        steps += (f"outline(path={element.path!r})" for element in named)
        return "\n".join(dict.fromkeys(steps)) or "It names no element. Try outline() or search()."

    def _path(self, name: str) -> str:
        if path := ModelCorpus(self._index.files).find(name):
            return path
        raise ToolError(f"No single file is named {name}. search finds files by name.")

    def _elements(self, name: str) -> list[str]:
        if found := self._index.named(name.strip()):
            return found
        raise ToolError(f"No element is named {name}. query and search find elements.")

    def _caveat(self) -> str:
        graph = self._index.graph
        if graph.left_out:
            some = ", ".join(graph.left_out[:5])
            return f"\n(This leaves out {len(graph.left_out)} files with errors, such as {some}.)"
        return (
            "\n(The model has errors, so this may be incomplete.)"
            if any(e.startswith("error") for e in graph.diagnostics)
            else ""
        )


def corpus_server(corpus: ServedCorpus, tool_set: str) -> MCPServer:
    tools, server = CorpusTools(corpus), MCPServer("svt", version=VERSION, log_level="ERROR")
    added = (
        (tools.search, tools.read_file),
        (tools.query, tools.inspect, tools.trace, tools.check),
        (tools.outline,),
        (tools.statistics, tools.plan),
    )
    for group in added[: TOOL_SETS.index(tool_set) + 1]:
        for tool in group:
            server.add_tool(
                tool, annotations=ToolAnnotations(read_only_hint=True), structured_output=False
            )
    return server


if __name__ == "__main__":
    file, chosen = sys.argv[1:]
    corpus_server(msgspec.json.decode(Path(file).read_bytes(), type=ServedCorpus), chosen).run()
