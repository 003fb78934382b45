"""Writing segments behind the gate's back, with correct hashes, as a forger would."""

from svt.ledger import segments, turtle
from svt.ledger.ledger import Ledger
from svt.records.base import now


def stored(desk, kind):
    with Ledger(desk.root) as ledger:
        return ledger.store.every(kind)


def forge(desk, *records, **header):
    """Records, or blocks of text, as a new tip. Returns its path."""
    with Ledger(desk.root) as ledger:
        heads, ledger_id = tuple(ledger.store.heads()), ledger.store.ledger_id()
    usual = {"format": segments.FORMAT, "ledger": ledger_id, "parents": heads, "time": now()}
    blocks = [each if isinstance(each, str) else turtle.write(each) for each in records]
    name, content = segments.compose("forged", segments.Header(**usual | header), blocks)
    path = desk.root / segments.path_of(name)
    path.write_bytes(content)
    return path
