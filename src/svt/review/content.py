"""What a reviewer is shown of one claim, and what is left out because they have read it."""

import re
from collections.abc import Iterator, Set

from rich.text import Text

from svt.methods import METHODS, method_named
from svt.methods.mistakes import mistakes_of
from svt.methods.wording import inputs_of, why_apart
from svt.records.claims import Claim
from svt.reports.wording import SIGNS, answer_in_words, caution_label
from svt.review.blocks import Block, Kind, Line
from svt.review.brief import Brief
from svt.review.changes import changes
from svt.review.listing import difference, listings
from svt.review.queue import Group
from svt.review.quoting import quote_block
from svt.review.typesetting import FAULT, WARNING, plain, spelt_out
from svt.text import plural

_OUTCOME_STYLES = {"passed": "green", "failed": "red", "cantTell": "yellow"}
_INPUT_LABELS = {"expression": "Evaluate", "prior state": "Before"}
_QUESTION_WORDS = frozenset(["a", "an", "the", "be", "is", "are", "do", "doe", "should", "must"])


def claim_blocks(brief: Brief, read: Set[str], *, whole: bool = False) -> list[Block]:
    """Shared premises come first, and the claim last, where the reviewer is looking as they answer.

    `read` are the premises to leave out. `whole` leaves out nothing, and adds the quotes' context.
    """
    read = frozenset() if whole else read
    blocks = [
        *_damage(brief),
        *([changes(brief, brief.earlier)] if brief.earlier else []),
        *_premises(brief, read),
        *_quotes(brief, read, whole),
        *listings(brief.files, brief.claim.case.marked_places),
        *_twin(brief),
        _statement(brief, read, whole),
    ]
    return [block for block in blocks if block.lines]


def blind_blocks(brief: Brief, *, whole: bool = False) -> list[Block]:
    """Its own passages, the model and a question. All else could give the expectation away."""
    group = Group.of_claim(brief.claim)
    asked = Line(Text(spelt_out(brief.blind_question.text), "bold cyan"), "Asked")
    return [
        *(
            quote_block(p, group, whole=whole, is_blind=True)
            for p in brief.passages
            if not p.is_shared
        ),
        *listings(brief.files, ()),
        Block(Kind.CLAIM, [*_inputs(brief.claim), asked]),
    ]


def _damage(brief: Brief) -> Iterator[Block]:
    if brief.damage:
        problem = "; ".join(filter(None, [brief.damage.message, brief.damage.hint]))
        yield Block(Kind.NOTE, [Line(plain(problem, FAULT), "Damaged")])


def _premises(brief: Brief, read: Set[str]) -> Iterator[Block]:
    unread = [(label, text) for label, text in brief.premises if text not in read]
    lines = [Line(plain(text), label) for label, text in unread]
    texts = frozenset(text for _, text in unread)
    yield Block(Kind.PREMISE, lines, "This claim and others rest on", premises=texts)


def _quotes(brief: Brief, read: Set[str], whole: bool) -> Iterator[Block]:
    group = Group.of_claim(brief.claim)
    for passage in sorted(brief.passages, key=lambda passage: not passage.is_shared):
        block = quote_block(passage, group, whole=whole)
        if not passage.is_shared:
            yield block
        elif passage.key not in read:
            yield block._replace(kind=Kind.PREMISE)


def _twin(brief: Brief) -> Iterator[Block]:
    for name, content in brief.twin.items():
        title = "Twin" if len(brief.files) == 1 else f"Twin of {name}"
        lines = difference(name, brief.files.get(name, b""), content)
        yield Block(Kind.CODE, lines, title, Text("must be accepted", "dim"))


def _statement(brief: Brief, read: Set[str], whole: bool) -> Block:
    claim, question = brief.claim, brief.claim.intent.question
    asks = whole or not (question in read or _repeats(question, claim.case.description))
    lines = [
        *_read_earlier(brief, read),
        *_flags(brief),
        *([Line(plain(question), "Question")] if asks else []),
        Line(plain(claim.case.description.strip(), "bold"), "Claim"),
        *_inputs(claim),
        Line(Text(spelt_out(brief.expectation), "bold cyan"), "Expects"),
    ]
    if (own := brief.blind_answer) is not None:
        differs = brief.blind_question.ours not in (None, own)
        said = plain(f"{own}: the claim disagrees", FAULT) if differs else plain(own)
        lines.append(Line(said, "You said"))
    return Block(Kind.CLAIM, lines, premises=frozenset([question] if asks else []))


def _repeats(question: str, description: str) -> bool:
    """Whether the question has no word that the claim lacks, but for those that make it one."""

    def words(text: str) -> set[str]:
        return {word.removesuffix("s") or word for word in re.findall(r"\w+", text.lower())}

    return words(question) - words(" ".join(_QUESTION_WORDS)) <= words(description)


def _read_earlier(brief: Brief, read: Set[str]) -> Iterator[Line]:
    names = [p.short_clause for p in brief.passages if p.is_shared and p.key in read]
    if count := sum(text in read for _, text in brief.premises):
        names.append(plural(count, "premise"))
    if names:
        yield Line(plain(f"{', '.join(dict.fromkeys(names))} (read earlier)", "dim"), "Rests on")


def _flags(brief: Brief) -> Iterator[Line]:
    mistakes = [] if brief.damage else mistakes_of(brief.claim, brief.files, brief.twin)
    credit = caution_label(brief.claim.case).removeprefix("Caution")
    for label, text in (
        *(("Warning", str(mistake)) for mistake in mistakes),
        ((brief.claim.case.apart or "").capitalize(), why_apart(brief.claim)),
        ("Caution", brief.caution and brief.caution + credit),
        ("Weak", method_named(brief.claim.case.method).caveat(brief.claim)),
        *(("Disputed", dispute) for dispute in brief.past_disputes),
    ):
        if text:
            yield Line(plain(text, "yellow"), label)


def _inputs(claim: Claim) -> Iterator[Line]:
    for name, value in inputs_of(claim).items():
        yield Line(Text(spelt_out(value)), _INPUT_LABELS.get(name, name.capitalize()))


def results_block(brief: Brief) -> Block:
    """What tools did is shown only on request, so that the specification decides."""
    lines = []
    for tool, is_trial, cell, _ in brief.results:
        style = _OUTCOME_STYLES.get(cell.outcome, "dim")
        row = Text.assemble((f"{SIGNS[cell.outcome]} ", style), plain(f"{tool}: "))
        row += plain(answer_in_words(cell), style)
        lines.append(Line(row.append("  trial, unconfirmed" if is_trial else "  recorded", "dim")))
        if cell.reason and cell.outcome != "passed":
            lines.append(Line(plain(cell.reason[:400], "dim"), " "))
    if not brief.results:
        none = f"No tool has seen this wording. To try it: svt try --testcase {brief.claim.id}"
        lines.append(Line(plain(none)))
    if brief.is_suspect:
        suspect = "every tool that could answer fails it, so the claim may be at fault"
        lines.append(Line(plain(suspect, WARNING), "Suspect"))
    if (caution := brief.claim.case.caution) and not brief.caution:
        lines.append(Line(plain(caution, "yellow"), "Caution"))
    remark = Text("the specification decides", "dim")
    return Block(Kind.NOTE, lines, "What the tools answered", remark)


def method_blocks(brief: Brief) -> Iterator[Block]:
    if method := METHODS.get(brief.claim.case.method):
        lines = [Line(Text(method.establishes), "Shows"), Line(Text(method.leaves_open), "But not")]
        yield Block(Kind.NOTE, lines, f"A {method.name}")
