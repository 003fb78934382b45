"""A sitting and its claims as JSON. The page's script only ever shows these as text."""

from rich.text import Text

from svt.api.shapes import Data
from svt.review import content
from svt.review.blocks import Block
from svt.review.brief import Passage
from svt.review.sitting import OpenClaim, Sitting
from svt.review.typesetting import styled_pieces
from svt.specs.rendering import PdfPages
from svt.text import one_line, visible


class SittingData:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self.pdfs: dict[str, PdfPages] = {}
        """The documents that have been shown, by their hashes."""

    def last_answer(self) -> str | None:
        """Its key, which no other answer of this sitting has."""
        if not (answers := self._sitting.answers):
            return None
        last = answers[-1]
        return last.act.key if last.act else f"{last.word} {last.position}"

    def progress(self) -> Data:
        sitting, reviewer = self._sitting, self._sitting.reviewer
        problems = (
            f"{problem.message}\n{problem.hint or ''}" for problem in sitting.briefing.problems
        )
        return {
            "reviewer": one_line(reviewer.name),
            "key": reviewer.key_file and one_line(reviewer.key_file.name),
            "total": len(sitting.claims),
            "counts": sitting.counts,
            "last": self.last_answer(),
            "problems": list(map(visible, problems)),
        }

    def row(self, row: OpenClaim) -> Data:
        sitting, words = self._sitting, self._sitting.words
        return {
            "position": row.position,
            "name": sitting.name_at(row.position),
            "heading": one_line(sitting.briefing.heading(row.brief.claim)),
            "group": [
                {"position": n, "name": sitting.name_at(n), "word": words.get(n)}
                for n in sitting.neighbours(row.position)
            ],
            "choices": row.brief.blind_question.choices if row.is_blind else None,
            "digest": None if row.is_blind else row.brief.claim.digest,
            "damaged": bool(row.brief.damage),
            "blocks": self._blocks(row, row.blocks()),
            "whole": self._blocks(row, row.blocks(whole=True)),
            "passages": list(map(self._place, row.brief.passages)),
            "method": list(map(block_as_data, content.method_blocks(row.brief))),
        }

    def _blocks(self, row: OpenClaim, blocks: list[Block]) -> list[Data]:
        passages = row.brief.passages
        return [
            block_as_data(block) | {"passage": block.passage and passages.index(block.passage)}
            for block in blocks
        ]

    def _place(self, passage: Passage) -> Data | None:
        """Where the quote is printed. None without the PDF, or if the quote is not in it."""
        if not (passage.check and passage.check.spans):
            return None
        document, store = passage.source.document, self._sitting.briefing.pdfs
        if document.sha256 not in self.pdfs:
            if not (path := store.path_of(document)):
                return None
            self.pdfs[document.sha256] = PdfPages(path, store.required(document))
        pages, spans = self.pdfs[document.sha256], passage.check.spans
        shown = sorted({index for span in spans for index in pages.spec.pages_of(span)})
        return {
            "document": document.sha256,
            "title": one_line(document.title or document.number),
            "length": len(pages.spec.pages),
            "label": passage.check.page,
            "pages": shown,
            "boxes": [box._asdict() for box in pages.boxes(spans)],
        }


def block_as_data(block: Block) -> Data:
    return {
        "kind": block.kind,
        "title": one_line(block.title),
        "remark": styled_pieces(block.remark or Text()),
        "lines": [[line.label, line.number, styled_pieces(line.text)] for line in block.lines],
    }
