"""An edit that a reviewer proposes. It is kept with their dispute, and revises nothing."""

import tempfile
from dataclasses import replace
from pathlib import Path

from svt.claims.authoring import Author
from svt.claims.exporting import export_cases
from svt.claims.importing import import_cases
from svt.errors import Refusal, SvtError
from svt.ledger.ledger import Ledger
from svt.records.claims import Claim, claim_of
from svt.records.store import Draft

FILE_NAME = "case.yaml"


def checked_proposal(ledger: Ledger, claim: Claim, text: str, by: str) -> str:
    """The edited case file, as `svt` would export it, with `by` among its authors.

    Raises what its import would.
    """
    draft = Draft(ledger.store)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, FILE_NAME)).write_bytes(text.encode(errors="surrogateescape"))
        try:
            cases = import_cases(
                ledger, Author(ledger, draft, update=True), [path], for_the_record=True
            )
        except SvtError as error:
            error.message = error.message.replace(str(path), FILE_NAME)
            error.details = [line.replace(str(path), FILE_NAME) for line in error.details]
            raise
    if [case.key for case in cases] != [claim.key]:
        raise Refusal(f"a proposed edit holds the case {claim.id!r}, and no other")
    ledger.contents.unwritten |= draft.contents
    edited = claim_of(draft, claim.key)
    if export_cases(ledger, [edited]) == export_cases(ledger, [claim]):
        raise Refusal("the proposed edit changes nothing")
    case = edited.case.but(authors=(*edited.case.authors, by))
    return export_cases(ledger, [replace(edited, case=case)])
