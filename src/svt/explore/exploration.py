"""One exploration: search, confirm each finding in fresh processes, and write it as a draft."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from svt.errors import SvtError
from svt.explore.drafts import CASES_SHOWN, nearest_as_data, write_draft
from svt.explore.findings import Finding
from svt.explore.grammar.parsing import parser_for
from svt.explore.grammar.reading import Grammar
from svt.explore.nearest import CaseIndex
from svt.explore.probes import RewriteProbe
from svt.explore.reducing.reduction import plainly_named
from svt.explore.search import Search
from svt.explore.source import Files, suffix_of
from svt.explore.warm import ReadyTools, WarmTool, warm_tools
from svt.progress import Progress
from svt.records.ids import slug
from svt.text import one_line
from svt_adapters.model.tokens import decode
from svt_adapters.protocol import Diagnostic

Row = dict[str, Any]
_CONFIRMED_AT_ONCE = 10


@dataclass(frozen=True, kw_only=True)
class Exploration:
    """`printed` are the grammars without their repairs. With no grammars, no sentence is made."""

    grammars: Mapping[str, Grammar]
    printed: Mapping[str, Grammar]
    models: Sequence[Files]
    library: Collection[str]
    index: CaseIndex
    seed: int
    seconds: float
    limit: int | None
    out: Path

    def run(
        self, ready: ReadyTools, timeout: float, progress: Progress
    ) -> tuple[Row, BaseException | None]:
        """The summary, and what stopped it early, if anything did. Findings are written anyway."""
        stop, answers = None, list[Mapping[str, Diagnostic]]()
        with warm_tools(ready, timeout, verified=False) as tools:
            search = Search(tools, self.seed, self.limit)
            search.each(lambda tool: tool.abilities)
            strands = [search.sentences(self.grammars)] if self.grammars else []
            strands += [search.rewrites(self.models, self.library)] if self.models else []
            try:
                search.run(strands, self.seconds, progress)
            except (KeyboardInterrupt, SvtError) as error:
                stop = error
        findings = sorted(
            search.causes.findings, key=lambda f: (f.is_rewrite, f.origin, *f.files.values())
        )
        left = [(target, builds) for target, builds in ready if str(target) not in search.dropped]
        try:
            answers += () if stop else _confirmed(findings, left, timeout, progress)
        except (KeyboardInterrupt, SvtError) as error:
            stop = error
        numbered = enumerate(itertools.zip_longest(findings, answers), 1)
        rows = [self._write(number, finding, said) for number, (finding, said) in numbered]
        productions = {
            grammar.notation: {
                "reachable": len(grammar.bodies),
                "tried": sum(tried == suffix for tried, _ in search.productions),
            }
            for suffix, grammar in self.grammars.items()
        }
        return {
            "seed": self.seed,
            **{kind: search.tried[kind] for kind in ("sentences", "rewrites", "rewrites_skipped")},
            "productions": productions,
            "unanswered": dict(+search.unanswered),
            "dropped": search.dropped,
            "findings": rows,
        }, stop

    def _write(self, number: int, finding: Finding, fresh: Mapping[str, Diagnostic] | None) -> Row:
        files, more, probe = plainly_named(finding.files), {}, finding.probe
        if isinstance(probe, RewriteProbe):
            rewrite = probe.rewrite
            files, more = probe.rewritten(files) or files, {"original": files}
            notes = [f"The rewrite must change nothing. {rewrite.why_safe} See {rewrite.clause}."]
        else:
            notes = self._derivation(files)
        notes += [] if finding.is_reduced else ["Its reduction was cut short."]
        merged = [one_line(decode(text)) for model in finding.variants for text in model.values()]
        notes += (f"Merged into it: {text}" for text in merged)
        answers, name = (
            {**finding.complaints, **(fresh or {})},
            f"{number:03}-{slug(finding.origin)}",
        )
        row = {
            "title": f"{'A rewrite' if finding.is_rewrite else 'A sentence'}: {finding.origin}",
            "folder": str(self.out / name),
            "kind": "rewrite" if finding.is_rewrite else "sentence",
            "origin": finding.origin,
            "files": {file: content.decode() for file, content in files.items()},
            "count": finding.count,
            "reduced": finding.is_reduced,
            "confirmed": finding.shows_in(fresh or {}),
            "found_on": [tool for tool, said in answers.items() if said.is_error],
            "answers": {tool: said.message for tool, said in answers.items()},
            "notes": notes,
            **nearest_as_data(self.index.nearest(files, (), CASES_SHOWN), (), ()),
        }
        write_draft(self.out / name, f"finding-{name}", files, row, more)
        return row

    def _derivation(self, files: Files) -> list[str]:
        """The productions to read, and the repairs that the sentence needs, if it needs any."""
        ((file, content),) = files.items()
        grammar, printed = self.grammars[suffix_of(file)], self.printed[suffix_of(file)]
        used = {
            name: grammar.productions[name]
            for name in parser_for(grammar).productions_in(content) or ()
        }
        path = ", ".join(f"{name} ({each.notation} {each.clause})" for name, each in used.items())
        if parser_for(printed).productions_in(content) is not None:
            return [f"The grammar derives it as printed, through {path}."]
        repairs = [f"{name}: {support}" for name, each in used.items() for support in each.repairs]
        return [f"The grammar derives it only with svt's repairs, through {path}.", *repairs]


def _confirmed(
    findings: Sequence[Finding], ready: ReadyTools, timeout: float, progress: Progress
) -> Iterator[dict[str, Diagnostic]]:
    """Every tool's answer on each finding, from new processes that then pass their controls."""

    def ask(tool: WarmTool, group: Sequence[Finding]) -> list[Diagnostic]:
        return tool.verified(lambda: [f.probe(tool, plainly_named(f.files)) for f in group])

    with warm_tools(ready, timeout, verified=False) as tools:
        for start in range(0, len(findings), _CONFIRMED_AT_ONCE):
            group = findings[start : start + _CONFIRMED_AT_ONCE]
            for said in zip(*tools.each(partial(ask, group=group)), strict=True):
                yield dict(zip(map(str, tools), said, strict=True))
            progress("confirming", start + len(group), len(findings))
