"""Lay out the review's pages as lines of a given width."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from rich.text import Text

from svt.errors import SvtError
from svt.methods import METHODS, method_named
from svt.methods.mistakes import mistakes_of
from svt.methods.wording import contest_in_words, expectation_in_words, inputs_of
from svt.records.base import id_in
from svt.records.claims import Claim
from svt.records.sources import FOUND
from svt.reports.clauses import ClauseRef
from svt.reports.wording import SIGNS, answer_in_words
from svt.review.brief import Brief, Earlier, Passage
from svt.review.listing import difference, listings
from svt.review.typesetting import (
    Lines,
    contrast,
    heading,
    labelled,
    plain,
    side_by_side,
    spelt_out,
    wrapped,
)
from svt.specs.context import AROUND, ELIDED, QUOTED
from svt.text import one_line

_TWO_COLUMNS, _GAP = 110, 3
_WHOLE, _USUAL = 1000, 60
_CONTEXT_SIZES = (_WHOLE, 160, _USUAL, 20)
"""Characters of context on each side of a quote. The largest that fits on one screen is used."""
_SENTENCE_END = re.compile(r"(?<=[.:]) (?=[A-Z]|\Z)|\n")
_WARNING, _FAULT = "bold yellow", "bold red"
_OUTCOME_STYLES = {"passed": "green", "failed": "red", "cantTell": "yellow"}
_KEYS = (
    ("c", "confirm: the cited text does say what this claim says"),
    ("d", "dispute it, with a reason; it leaves runs and counts until it is settled"),
    ("s", "skip it; it stays in your queue"),
    ("u", "undo your last answer, and go back to that claim"),
    ("t", "show or hide what the tools answered"),
    ("m", "more or less of the text around each quote"),
    ("space b", "a page down or up; also ↓ ↑ j k, Home and End"),
    ("q", "quit; every answer is already saved"),
)


def claim_page(brief: Brief, width: int, rows: int, *, more_context: bool) -> Lines:
    """On a wide screen the specification is beside the model.

    On a narrow one the model follows the first quote, so that both are visible.
    """
    head = [*_flags(brief, width), *_statement(brief, width)]
    if brief.earlier:
        head += _changes(brief, brief.earlier, width)
    model, left = _model(brief, width), width
    if width >= _TWO_COLUMNS:
        # Size the model's column to its longest line, since prose wraps better than code.
        longest = max((len(line.plain.rstrip("─ ")) for line in model), default=0)
        right = min(max(longest, width * 2 // 5), width * 4 // 7)
        model, left = _model(brief, right), width - right - _GAP

    def page(context: int) -> Lines:
        cited = [list(_passage(passage, left, context)) for passage in brief.passages]
        if left == width:
            return list(chain(head, *cited[:1], model, *cited[1:]))
        columns: tuple[Lines, Lines] = ([], [Text(), *model])
        for passage, lines in zip(brief.passages, cited, strict=True):
            if len(columns[0]) <= len(columns[1]) or len(columns[0] + lines) < rows - len(head):
                columns[0].extend([Text(), *lines])
            else:
                columns[1].extend([Text(), *_passage(passage, width - left - _GAP, context)])
        return head + side_by_side(*columns, left + _GAP)

    if more_context:
        return page(_WHOLE)
    fitting = (lines for lines in map(page, _CONTEXT_SIZES) if len(lines) <= rows)
    return next(fitting, None) or page(_USUAL)


def _flags(brief: Brief, width: int) -> Iterator[Text]:
    if brief.damage:
        problem = "; ".join(filter(None, [brief.damage.message, brief.damage.hint]))
        yield from labelled("Damaged", plain(problem, _FAULT), width, _FAULT)
    suspect = "every tool that could answer fails it, so the claim may be at fault"
    mistakes = [] if brief.damage else mistakes_of(brief.claim, brief.files, brief.twin)
    for label, text in (
        *(("Warning", str(mistake)) for mistake in mistakes),
        ("Suspect", brief.is_suspect and suspect),
        ("Contested", contest_in_words(brief.claim)),
        ("Caution", brief.claim.case.caution),
        ("Weak", method_named(brief.claim.case.method).caveat(brief.claim)),
        *(("Disputed", dispute) for dispute in brief.past_disputes),
    ):
        if text:
            yield from labelled(label, plain(text, "yellow"), width, _WARNING)


def _statement(brief: Brief, width: int) -> Iterator[Text]:
    claim = brief.claim
    yield from labelled("Question", plain(claim.intent.question), width)
    yield from labelled("Claim", plain(claim.case.description.strip(), "bold"), width)
    for name, value in inputs_of(claim).items():
        label = {"expression": "Evaluate", "prior state": "Before"}.get(name, name.capitalize())
        yield from labelled(label, Text(spelt_out(value)), width)
    yield from labelled("Expects", Text(spelt_out(brief.expectation), "bold cyan"), width)


def reminder(brief: Brief) -> Text:
    """The expectation in one line, for when it has scrolled out of sight."""
    expectation = one_line(brief.expectation)
    return Text.assemble(("Expects  ", "dim"), (expectation, "cyan"))


def _passage(passage: Passage, width: int, context: int) -> Iterator[Text]:
    citation, check = passage.source.citation, passage.check
    title = f"{ClauseRef(id_in(citation.document), ()).document_name} {citation.section}"
    if check and check.title and check.section == citation.section:
        title += f" {check.title}"
    force = None
    if check and check.normative is not None:
        force = Text("normative", "dim") if check.normative else Text("informative", _WARNING)
    yield from heading(f"{title}, p.{citation.page}", width, force)
    pieces = check.context if check and check.context else ((QUOTED, citation.quote),)
    text = _in_context(pieces, context)
    if citation.rule and citation.rule not in text.plain:
        yield from wrapped(plain(citation.rule, "dim"), width)
    yield from wrapped(text, width)
    if check is None:
        absent = f"the PDF is not here; the ledger says: {passage.recorded}"
        yield from wrapped(plain(absent, "yellow"), width, Text("! ", _WARNING))
    elif check.status != FOUND:
        problem = f"{check.status.replace('-', ' ')}: {check.explanation}"
        yield from wrapped(plain(problem, _FAULT), width, Text("! ", _FAULT))
    for warning in check.warnings if check else ():
        yield from wrapped(plain(warning, _WARNING), width, Text("! ", _WARNING))
    if citation.rationale:
        why = plain(citation.rationale.strip(), "italic")
        yield from wrapped(why, width, Text("Author: ", "dim"), Text("        "))


def _in_context(pieces: Sequence[tuple[str, str]], context: int) -> Text:
    """The quote is set off by marks as well as styles, for screens without colour."""
    text = Text()
    for number, (tag, words) in enumerate(pieces):
        if tag == AROUND:
            follows_quote = number > 0 and pieces[number - 1][0] == QUOTED
            text += plain((_after if follows_quote else _before)(words, context), "dim")
        elif tag == ELIDED:
            before, after = ("\n" if end == "\n" else " " for end in (words[0], words[-1]))
            text += plain(f"{before}[left out: {words.strip()}]{after}", "yellow")
        else:
            text += plain(f"«{words}»", "bold")
    return text


def _after(words: str, context: int) -> str:
    """The words that follow a quote. The rest of the quote's own sentence is never cut."""
    ends = [match.start() for match in _SENTENCE_END.finditer(f".{words}")]
    if len(words) <= context or not ends:
        return words
    within = [end - 1 for end in ends if 2 < end <= context]
    cut = within[-1] if within else ends[0] - 1 if ends[0] > 2 else words.find(" ", context)
    return words if cut < 0 else f"{words[:cut]} …"


def _before(words: str, context: int) -> str:
    """The words that lead up to a quote. The start of its own sentence is never cut."""
    limit = len(words) - context
    if limit <= 0 or not (starts := [match.end() for match in _SENTENCE_END.finditer(words)]):
        return words
    within = [start for start in starts if limit <= start < len(words)]
    if not within and starts[-1] == len(words):
        within = [max(words.rfind(" ", 0, limit), words.rfind("\n", 0, limit)) + 1]
    cut = within[0] if within else starts[-1]
    return ("… " if cut > 0 else "") + words[cut:]


def _model(brief: Brief, width: int) -> Lines:
    lines = listings(brief.files, brief.claim.case.fault_places, width)
    for name, content in brief.twin.items():
        title = "Twin" if len(brief.files) == 1 else f"Twin of {name}"
        lines += heading(title, width, Text("must be accepted", "dim"))
        lines += difference(name, brief.files.get(name, b""), content, width)
    return lines


def _changes(brief: Brief, earlier: Earlier, width: int) -> Iterator[Text]:
    yield from heading(f"Changed {earlier.since}", width)
    old, new = _in_fields(earlier.claim), _in_fields(brief.claim)
    for name in dict.fromkeys([*old, *new]):
        if old.get(name) != new.get(name):
            before, after = plain(old.get(name, "(none)")), plain(new.get(name, "(none)"))
            contrast(before, after)
            yield from labelled(name, Text("- ", "bold red") + before, width)
            yield from labelled("", Text("+ ", "bold green") + after, width)
    pairs = (("", earlier.files, brief.files), ("twin of ", earlier.twin, brief.twin))
    for prefix, was, is_now in pairs if earlier.files else ():
        for name in sorted(was.keys() | is_now.keys()):
            if was.get(name) != is_now.get(name):
                state = " (new)" if name not in was else "" if name in is_now else " (removed)"
                yield from wrapped(plain(f"{prefix}{name}{state}", "dim"), width)
                if not state:
                    yield from difference(name, was[name], is_now[name], width)


def _in_fields(claim: Claim) -> dict[str, str]:
    """Every reviewed field except the files, keyed by its label on the screen."""
    cites = (
        f"{e.document.number} {e.citation.section}, p. {e.citation.page}: {e.citation.quote}"
        for e in claim.sources
    )
    return {
        "Question": f"{claim.intent.question} ({claim.intent.concerns})",
        "Claim": claim.case.description,
        "Method": claim.case.method,
        **{name.split()[-1].capitalize()[:8]: v for name, v in inputs_of(claim).items()},
        "Expects": expectation_in_words(claim, in_full=True),
        "Contested": contest_in_words(claim) or "(no)",
        "Cites": "\n".join(sorted(cites)) or "(none)",
    }


def results_page(brief: Brief, width: int) -> Lines:
    lines = heading("What the tools answered", width, Text("the specification decides", "dim"))
    for tool, is_trial, cell, _ in brief.results:
        style = _OUTCOME_STYLES.get(cell.outcome, "dim")
        row = plain(f"{tool}: ") + plain(answer_in_words(cell), style)
        row.append("  trial, unconfirmed" if is_trial else "  recorded", "dim")
        lines += wrapped(row, width, Text(f"{SIGNS[cell.outcome]} ", style))
        if cell.reason and cell.outcome != "passed":
            lines += wrapped(plain(cell.reason[:400], "dim"), width, Text("    "))
    if not brief.results:
        none = f"No tool has seen this wording. To try it: svt try --testcase {brief.claim.id}"
        lines += wrapped(plain(none), width)
    return lines


def help_page(brief: Brief, width: int) -> Lines:
    lines = heading("Keys", width)
    for key, meaning in _KEYS:
        lines += labelled(key, Text(meaning), width, "bold")
    lines += heading("Marks", width)
    lines += labelled("«words»", Text("the quote, inside the text of the PDF"), width, "bold")
    lines += labelled("▶", Text("a line on which a tool must report the fault"), width, _FAULT)
    if method := METHODS.get(brief.claim.case.method):
        lines += heading(f"A {brief.claim.case.method}", width)
        lines += labelled("Shows", Text(method.establishes), width)
        lines += labelled("But not", Text(method.leaves_open), width)
    return lines


def problems_page(problems: Sequence[SvtError], width: int) -> Lines:
    lines: Lines = []
    for error in problems:
        lines += [Text(), *wrapped(plain(error.message, _WARNING), width)]
        for hint in [*error.details, *(error.hint or "").splitlines()]:
            lines += wrapped(plain(hint), width, Text("  "))
    return lines
