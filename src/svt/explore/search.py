"""A seeded search for sentences and rewrites on which a tool stumbles, within a time budget."""

import contextlib
import itertools
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import TypeVar

from svt.errors import Refusal
from svt.explore.answers import Acceptance, Complaint
from svt.explore.constructs import kinds_in
from svt.explore.findings import Causes, Finding, Probe
from svt.explore.grammar.parsing import GrammarParser
from svt.explore.grammar.reading import Grammar
from svt.explore.grammar.sentences import Sentence, SentenceMaker
from svt.explore.probes import NOT_ASKED, UNANSWERED, RewriteProbe, parse_probe
from svt.explore.reducing.reducer import Reducer
from svt.explore.rewrites import REWRITES
from svt.explore.source import Files, suffix_of
from svt.explore.warm import WarmTool, WarmTools
from svt.messages import warn
from svt.progress import Progress
from svt.waiting import result_of
from svt_adapters.protocol import Diagnostic

# Most sentences parse, and a tool takes about as long over several small files as over one.
_SENTENCES_A_REQUEST = 8
_MOST_TIMEOUTS = 3
T = TypeVar("T")


class Search:
    """`tried` counts sentences and rewrites. `productions` are those whose sentences were tried.

    By tool, `unanswered` counts inconclusive answers, and `dropped` says why it was left out.
    """

    def __init__(self, tools: WarmTools, seed: int, limit: int | None) -> None:
        self._tools, self._seed, self._limit = tools, seed, limit
        self.unanswered, self.dropped = Counter[str](), dict[str, str]()
        self._parsers: Mapping[str, GrammarParser] = {}
        self._deadline = 0.0
        self.causes, self.tried = Causes(), Counter[str]()
        self.productions: set[tuple[str, str]] = set()

    def run(self, strands: Sequence[Iterator[None]], seconds: float, progress: Progress) -> None:
        """The strands share the time equally. Each has its own order, whatever the others do."""
        start, spent = time.monotonic(), dict.fromkeys(strands, 0.0)
        self._deadline = start + seconds
        while spent and (now := time.monotonic()) < self._deadline:
            progress("seconds spent exploring", int(now - start), int(seconds))
            strand = min(spent, key=spent.__getitem__)
            try:
                next(strand)
                spent[strand] += time.monotonic() - now
            except StopIteration:
                del spent[strand]
        progress("seconds spent exploring", int(seconds), int(seconds))

    def sentences(self, grammars: Mapping[str, Grammar]) -> Iterator[None]:
        self._parsers = {suffix: GrammarParser(grammar) for suffix, grammar in grammars.items()}
        stream = itertools.islice(_sentences(grammars.values(), Random(self._seed)), self._limit)
        while group := list(itertools.islice(stream, _SENTENCES_A_REQUEST)):
            sentences = [sentence for sentence, _ in group]
            for tool, complaints in self.each(partial(_parse_all, sentences=sentences)):
                for sentence, said in complaints:
                    self._note(tool, said, sentence.production, parse_probe, sentence.files)
            self.tried["sentences"] += len(group)
            self.productions |= {(s.suffix, name) for s, names in group for name in names}
            yield

    def rewrites(self, models: Sequence[Files], library: Collection[str]) -> Iterator[None]:
        pairs = list(itertools.product(models, [RewriteProbe(r, library) for r in REWRITES]))
        Random(self._seed).shuffle(pairs)
        applicable = ((files, probe) for files, probe in pairs if probe.rewritten(files))
        for files, probe in itertools.islice(applicable, self._limit):
            answers = self.each(partial(probe, files=files))
            for tool, said in answers:
                self._note(tool, said, probe.rewrite.name, probe, files)
            is_asked = any(said.code != NOT_ASKED for _, said in answers)
            self.tried["rewrites" if is_asked else "rewrites_skipped"] += 1
            yield

    def each(self, work: Callable[[WarmTool], T]) -> list[tuple[WarmTool, T]]:
        """A tool that cannot start, fails a control or keeps hanging is left out from then on."""
        tools = [tool for tool in self._tools if str(tool) not in self.dropped]
        results = []
        for tool, future in [(tool, self._tools.pool.submit(work, tool)) for tool in tools]:
            try:
                results.append((tool, result_of(future)))
                if tool.timeouts >= _MOST_TIMEOUTS:
                    raise Refusal(f"it ran into a limit {tool.timeouts} times")
            except Refusal as refusal:
                self.dropped[str(tool)] = refusal.message
                warn(f"{tool} is left out of the rest of the search: {refusal}")
        if len(self.dropped) == len(self._tools):
            raise Refusal("no tool is left to search with", "see why: svt doctor")
        return results

    def _note(
        self, tool: WarmTool, said: Diagnostic, origin: str, probe: Probe, files: Files
    ) -> None:
        """Reduce a finding, unless its cause is known. Out of time, the best so far is kept."""
        finding = Finding(origin, probe is not parse_probe, probe, files, {str(tool): said})
        self.unanswered[str(tool)] += said.code == UNANSWERED
        if not said.is_error or self.causes.explains(finding):
            return
        complaint, kinds = Complaint(said, files), kinds_in(files)

        def holds(candidate: Files) -> bool:
            if time.monotonic() > self._deadline or tool.timeouts >= _MOST_TIMEOUTS:
                raise TimeoutError
            # Syntax errors are worded so alike that a new kind of member may hide a new cause.
            is_alike = finding.is_rewrite or (
                kinds_in(candidate) <= kinds and all(map(self._is_sentence, candidate.items()))
            )
            if is_alike and complaint.is_among([now := probe(tool, candidate)], candidate):
                finding.complaints[str(tool)] = now
                return True
            return False

        reducer, is_reduced = Reducer(files, holds), False
        try:
            with contextlib.suppress(TimeoutError, Refusal):
                reducer.run()
                is_reduced = True
        finally:
            self.causes.add(replace(finding, files=reducer.best, is_reduced=is_reduced))

    def _is_sentence(self, file: tuple[str, bytes]) -> bool:
        return self._parsers[suffix_of(file[0])].productions_in(file[1]) is not None


def _sentences(
    grammars: Collection[Grammar], chance: Random
) -> Iterator[tuple[Sentence, set[str]]]:
    """Each text once, with the productions that it was made for. The systematic ones come first."""
    makers = [SentenceMaker(g, named=named) for g in grammars for named in (False, True)]
    seen: dict[tuple[str, str], tuple[Sentence, set[str]]] = {}
    for sentence in itertools.chain(*(maker.systematic() for maker in makers)):
        _, productions = seen.setdefault((sentence.suffix, sentence.text), (sentence, set()))
        productions.add(sentence.production)
    yield from chance.sample(list(seen.values()), len(seen))
    # It ends only where a grammar has few sentences.
    repeats = 0
    while repeats < 1000:
        sentence = chance.choice(makers).random(chance)
        repeats = repeats + 1 if (key := (sentence.suffix, sentence.text)) in seen else 0
        if not repeats:
            seen[key] = (sentence, {sentence.production})
            yield seen[key]


def _parse_all(tool: WarmTool, sentences: Sequence[Sentence]) -> list[tuple[Sentence, Diagnostic]]:
    """Each is asked about alone only if they do not all parse."""
    together = {f"{n}{s.suffix}": s.text.encode() for n, s in enumerate(sentences)}
    if tool.check(together).at_syntax().verdict is Acceptance.ACCEPTED:
        return []
    asked = itertools.takewhile(lambda _: tool.timeouts < _MOST_TIMEOUTS, sentences)
    return [(sentence, parse_probe(tool, sentence.files)) for sentence in asked]
