"""People's decisions on claims: confirmations, disputes, withdrawals and retirements."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from svt.errors import Refusal
from svt.records.base import Key, Named, Record, Revision, Term, Time, flag, link, record
from svt.records.ids import checked_person, person_slug
from svt.records.store import Draft, Store, current, revise, tips

Who = Annotated[Key, link("prov:wasAssociatedWith")]
ClaimDigest = Annotated[str, Term("svtx:claimDigest")]
Signature = Annotated[str | None, Term("svtx:signature")]
SigningKey = Annotated[str | None, Term("svtx:signingKey")]
FromBrowser = Annotated[bool, flag("svtx:fromBrowser")]
BlindAnswer = Annotated[str | None, Term("svtx:blindAnswer")]
"""What the reviewer answered before they saw the claim's expectation."""


class Manner(StrEnum):
    """How a confirmation was made. No program can prove that a person typed."""

    TERMINAL = "terminal"
    BROWSER = "browser"
    SCRIPTED = "scripted"
    SIGNED = "signed"
    INHERITED = "inherited"


@record("person", "prov:Person")
class Person(Named):
    NOUN = "person"


@record("personrevision", "svtx:PersonRevision")
class PersonRevision(Revision):
    name: Annotated[str, Term("rdfs:label")]


def name_of(store: Store, person: Key) -> str:
    return current(store, person, PersonRevision).name


def person_named(draft: Draft, name: str) -> Key:
    """The person's key. Adds them to the draft if they are new."""
    name = checked_person(name)
    person = Person(id=person_slug(name))
    spellings = [revision.name for revision in tips(draft, person.key, PersonRevision)]
    if not spellings:
        draft.add(person)
        revise(draft, PersonRevision(of=person.key, name=name))
    elif name not in spellings:
        raise Refusal(
            f"{name!r} is a second spelling of {spellings[0]!r}, whom the ledger knows",
            "spell it that way, or add something that tells the two people apart",
        )
    return person.key


@dataclass(frozen=True, kw_only=True)
class AboutCase(Record):
    case: Annotated[Key, link("svtx:concernsCase")]
    time: Time

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.case,)


@record("validation", "svt:Validation")
class Confirmation(AboutCase):
    """A person read this exact claim, and confirmed it against the specification."""

    case: Annotated[Key, link("svt:validates")]
    digest: ClaimDigest
    basis: Annotated[tuple[Key, ...], link("prov:used")]
    person: Who
    manner: Annotated[str, Term("svtx:manner")]
    note: Annotated[str | None, Term("svt:note")] = None
    signature: Signature = None
    signing_key: SigningKey = None
    original: Annotated[Key | None, link("svtx:adopts")] = None
    from_browser: FromBrowser = False
    blind_answer: BlindAnswer = None

    @property
    def signed_text(self) -> str:
        """What a signature covers, so that it fits no other confirmation."""
        lines = (self.case, self.digest, self.person, self.time, self.note)
        if self.from_browser or self.blind_answer is not None:
            fields = json.dumps([*lines, self.from_browser, self.blind_answer])
            return f"svt confirmation 2\n{fields}\n"
        return "".join(f"{line or ''}\n" for line in ("svt confirmation 1", *lines))


@record("dispute", "svtx:Dispute")
class Dispute(AboutCase):
    """Takes a claim out of runs and counts, through any revision, until it is settled."""

    digest: ClaimDigest
    person: Who
    reason: Annotated[str, Term("svtx:reason")]
    proposal: Annotated[str | None, Term("svtx:proposal")] = None
    """The case file that the person would have instead."""
    from_browser: FromBrowser = False
    blind_answer: BlindAnswer = None


@dataclass(frozen=True, kw_only=True)
class Closing(AboutCase):
    """An act that closes other acts, or the case. It must be signed if confirmations must be."""

    signature: Signature = None
    signing_key: SigningKey = None

    @property
    def signed_text(self) -> str:
        bare = self.but(signature=None, signing_key=None)
        return f"svt {self.KIND} 1\n{bare.content_digest()}\n"


@record("settlement", "svtx:Settlement")
class Settlement(Closing):
    disputes: Annotated[tuple[Key, ...], link("svtx:settles")]
    person: Who
    note: Annotated[str | None, Term("svt:note")] = None


@record("withdrawal", "svtx:Withdrawal")
class Withdrawal(Closing):
    """A person takes back their own confirmations or disputes."""

    withdrawn: Annotated[tuple[Key, ...], link("svtx:withdraws")]
    person: Who
    note: Annotated[str | None, Term("svt:note")] = None
    from_browser: FromBrowser = False


@record("retirement", "svtx:Retirement")
class Retirement(Closing):
    person: Annotated[Key | None, link("prov:wasAssociatedWith")] = None
    note: Annotated[str | None, Term("svt:note")] = None
