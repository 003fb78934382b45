"""What changed in a claim since the reviewer, or anyone, last answered it."""

from collections.abc import Iterator

from rich.text import Text

from svt.methods.wording import contest_in_words, expectation_in_words, inputs_of
from svt.records.claims import Apart, Claim
from svt.review.blocks import Block, Kind, Line
from svt.review.brief import Brief, Earlier
from svt.review.listing import difference
from svt.review.typesetting import contrast, plain


def changes(brief: Brief, earlier: Earlier) -> Block:
    lines = [*_in_fields(earlier.claim, brief.claim), *_in_files(brief, earlier)]
    return Block(Kind.NOTE, lines, f"Changed {earlier.since}")


def _in_fields(was: Claim, is_now: Claim) -> Iterator[Line]:
    old, new = _fields(was), _fields(is_now)
    for name in dict.fromkeys([*old, *new]):
        if old.get(name) != new.get(name):
            before, after = plain(old.get(name, "(none)")), plain(new.get(name, "(none)"))
            contrast(before, after)
            yield Line(Text.assemble(("- ", "bold red"), before), name)
            yield Line(Text.assemble(("+ ", "bold green"), after), " ")


def _in_files(brief: Brief, earlier: Earlier) -> Iterator[Line]:
    pairs = (("", earlier.files, brief.files), ("twin of ", earlier.twin, brief.twin))
    for prefix, was, is_now in pairs if earlier.files else ():
        for name in sorted(was.keys() | is_now.keys()):
            if was.get(name) != is_now.get(name):
                state = " (new)" if name not in was else "" if name in is_now else " (removed)"
                yield Line(plain(f"{prefix}{name}{state}", "dim"))
                if not state:
                    yield from difference(name, was[name], is_now[name])


def _fields(claim: Claim) -> dict[str, str]:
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
        "Advisory": "yes" if claim.case.apart is Apart.ADVISORY else "(no)",
        "Cites": "\n".join(sorted(cites)) or "(none)",
    }
