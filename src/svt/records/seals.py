"""Sealed cases: a commitment, what its keeper attests of it, and the reveal that proves it."""

from dataclasses import dataclass
from typing import Annotated

from svt.records.base import Form, Key, Record, Term, Time, link, record, sha256
from svt.records.review import Who


def commitment_to(salt: str, claim_digest: str) -> str:
    return sha256(f"svt sealed claim 1\n{salt}\n{claim_digest}\n")


def output_hash(salt: str, time: str, output_digest: str) -> str:
    """The time is in it so that no one can tell which runs gave the same output."""
    return sha256(f"svt sealed output 1\n{salt}\n{time}\n{output_digest}\n")


@record("seal", "svtx:Seal")
class Seal(Record):
    """It omits the case's id, because an id reveals what a case is about."""

    commitment: Annotated[str, Term("svtx:commitment")]
    keeper: Who


@dataclass(frozen=True, kw_only=True)
class AboutSeal(Record):
    seal: Annotated[Key, link("svtx:concernsSeal")]
    time: Time

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.seal,)


@record("sealconfirmation", "svtx:SealConfirmation")
class SealConfirmation(AboutSeal):
    """The keeper read the hidden claim, and confirmed it against the specification."""

    person: Who
    manner: Annotated[str, Term("svtx:manner")]


@record("sealedrun", "svtx:SealedRun")
class SealedRun(AboutSeal):
    version: Annotated[Key, link("earl:subject")]
    options: Annotated[tuple[str, ...], Term("svtx:option")] = ()
    setups: Annotated[tuple[Key, ...], link("svtx:usedSetup")]
    outcome: Annotated[str, Term("earl:outcome", Form.EARL)]
    output_hash: Annotated[str, Term("svtx:saltedOutputDigest")]


@record("reveal", "svtx:Reveal")
class Reveal(AboutSeal):
    """The salt, and the revisions that make the claim that was committed to."""

    salt: Annotated[str, Term("svtx:salt")]
    case: Annotated[Key, link("svtx:concernsCase")]
    basis: Annotated[tuple[Key, ...], link("prov:used")]


@record("opening", "svtx:Opening")
class Opening(Record):
    """Ties a sealed run to the ordinary one that holds its output, scored again."""

    sealed_run: Annotated[Key, link("svtx:opens")]
    execution: Annotated[Key, link("prov:generated")]

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.sealed_run, self.execution)
