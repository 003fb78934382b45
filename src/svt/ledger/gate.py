"""The checks that every record passes: before it is written, and again in `verify`."""

from collections.abc import Container, Iterator, Sequence

from svt.errors import CheckFailed, Refusal
from svt.ledger import shapes, turtle
from svt.ledger.faults import Fault
from svt.ledger.signatures import is_genuine
from svt.progress import Progress
from svt.records.base import Key, Record
from svt.records.inherited import inherited_key
from svt.records.policy import Signable
from svt.records.review import Confirmation
from svt.records.rules import Rules
from svt.records.store import Store

BAD_SIGNATURE = "bad signature"
_BATCH = 1000


def linked(store: Store, key: Key) -> Record | None:
    return store.find(key) or store.find(inherited_key(key))


def broken_rules(store: Store, rules: Rules, record: Record) -> Iterator[Fault]:
    """What shapes cannot check: link targets, rules about sets of records, and signatures."""
    if missing := [key for key in record.links() if not linked(store, key)]:
        yield Fault("LinkRule", record.iri, f"it links to {missing[0]}, which the ledger lacks")
        return
    try:
        for rule, message in rules.breaches(record):
            yield Fault(rule, record.iri, message)
    except CheckFailed as error:
        yield Fault("LinkRule", record.iri, error.message)
    if isinstance(record, Signable) and not signature_holds(record):
        yield Fault("SignatureRule", record.iri, "its signature is not of this record by its key")


def signature_holds(act: Signable) -> bool:
    if not (act.signature and act.signing_key):
        return not (act.signature or act.signing_key)
    return is_genuine(act.signed_text, act.signature, act.signing_key)


def checked_manner(confirmation: Confirmation) -> str:
    """How the confirmation was made. It is reported as signed only if the signature verifies."""
    try:
        return confirmation.manner if signature_holds(confirmation) else BAD_SIGNATURE
    except Refusal:
        return "signature not checked"


def stubs_for(
    store: Store, records: Sequence[Record], present: Container[Key] = ()
) -> dict[Key, str]:
    """Stubs of what the records link to, other than each other and those already `present`."""
    targets = {key for record in records for key in record.links() if key not in present}
    outside = targets - {record.key for record in records}
    return {key: shapes.stub(key, target) for key in outside if (target := linked(store, key))}


def faults_in(
    store: Store, records: Sequence[Record], blocks: Sequence[str], progress: Progress
) -> list[Fault]:
    """Check new records and their Turtle `blocks`. `store` must already hold them."""
    faults = []
    for start in range(0, len(records), _BATCH):
        part = slice(start, start + _BATCH)
        stubs = stubs_for(store, records[part]).values()
        faults += shapes.with_pyshacl(shapes.Batch(blocks[part], stubs))
        progress("checking shapes", min(part.stop, len(records)), len(records))
    if faults:
        return faults
    rules = Rules(store)
    for record, block in zip(records, blocks, strict=True):
        try:
            turtle.read(block)
        except ValueError as error:
            faults.append(Fault("RecordRule", record.iri, str(error)))
        faults += broken_rules(store, rules, record)
    return faults
