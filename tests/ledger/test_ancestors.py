"""What `verify` lets a segment see, against a plain model of ancestry."""

from hypothesis import given
from hypothesis import strategies as st

from svt.ledger import segments
from svt.ledger.ancestors import AncestorStore
from svt.records.base import sha256
from svt.records.claims import IntentRevision

RECORDS = [IntentRevision(of="intent-i", question=f"{n}?", concerns="") for n in range(6)]


def segment(number, parents):
    follows = tuple(sha256(str(parent)) for parent in parents)
    header = segments.Header(format=1, ledger="", parents=follows, time="")
    return segments.Segment(f"{sha256(str(number))}.ttl", header, "", ())


@given(st.data())
def test_a_segment_sees_exactly_what_it_and_its_ancestors_hold(data):
    store, seen_from, sights = AncestorStore(), [], {}
    for number in range(data.draw(st.integers(1, 12))):
        parents = data.draw(st.sets(st.integers(0, number - 1), max_size=3)) if number else ()
        held = data.draw(st.sets(st.sampled_from(RECORDS), max_size=2))
        before = set().union(*(seen_from[parent] for parent in parents))
        seen_from.append(seen := before | held)

        assert set(store.enter(segment(number, parents), held)) == held - before
        assert {record for record in RECORDS if store.find(record.key)} == seen
        assert set(store.about("intent-i", IntentRevision)) == seen
        assert set(store.every(IntentRevision)) == seen
        # Standings are cached for as long as this stays the same.
        assert sights.setdefault(store.claims_in_sight, seen) == seen
    store.see_all()
    assert set(store.every(IntentRevision)) == set().union(*seen_from)
