"""Puts requests to a started tool as the runner does, for the Pilot's and the toolkit's tests."""

import json
from dataclasses import replace

from hypothesis import strategies as st

from svt.methods import controls_for
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    STRUCTURAL_CHECK,
    Checked,
    Format,
    Lookup,
    Relation,
    Request,
)

LINKED = {
    "model.sysml": """\
package Yard {
    part def Crate { attribute mass; attribute size; ref items[*]; }
    part def Tub :> Crate;
    alias Box for Crate;
    port def Tap;
    part <h> 'heavy one' : Box {
        private attribute label : ScalarValues::String;
        ref :>> items;
        ref :>> items;
        attribute :>> mass, size;
    }
    part spare :> 'heavy one';
    ref part other ::> spare;
    attribute weight :> spare.mass;
    attribute drop :> ISQ::length;
    port inlet : ~Tap;
}
""",
    "more.kerml": """\
package Kit {
    classifier A;
    classifier B;
    specialization subclassifier A specializes B;
}
""",
}
LINKS = {
    Lookup("Yard::Tub", Relation.SPECIALIZATION): ("Yard::Crate",),
    Lookup("Yard::Crate", Relation.SPECIALIZATION): (),
    Lookup("Kit::A", Relation.SPECIALIZATION): ("Kit::B",),
    Lookup("Yard::'heavy one'", Relation.TYPING): ("Yard::Crate",),
    Lookup("Yard::h::label", Relation.TYPING): ("ScalarValues::String",),
    Lookup("Yard::inlet", Relation.TYPING): ("Yard::Tap::'~Tap'",),
    Lookup("Yard::h::@0"): ("Yard::Crate::items",),
    Lookup("Yard::h::@1"): ("Yard::Crate::items",),
    Lookup("Yard::h::@3"): ("Yard::Crate::size",),
    Lookup("Yard::h::@4"): None,
    Lookup("Yard::h::mass"): ("Yard::Crate::mass", "Yard::Crate::size"),
    Lookup("Yard::h::mass", Relation.SUBSETTING): (),
    Lookup("Yard::spare", Relation.SUBSETTING): ("Yard::'heavy one'",),
    Lookup("Yard::other", Relation.SUBSETTING): (),
    Lookup("Yard::weight", Relation.SUBSETTING): ("unnamed: Feature",),
    Lookup("Yard::drop", Relation.SUBSETTING): ("ISQBase::length",),
    Lookup("Yard::absent"): None,
}


class Bench:
    """One worker. `request` and `output` are those of the last question."""

    def __init__(self, adapter, tool, sandbox):
        self.adapter, self.sandbox = adapter, sandbox
        self.worker = adapter.start(tool, sandbox)

    def put(self, request, files, timeout=120):
        self.request = request
        with self.sandbox.staged(files) as folder:
            self.output = self.worker.ask(request, folder, timeout)
        return self.adapter.observe(request, self.output)

    def ask(self, files, method=STRUCTURAL_CHECK, timeout=120, **inputs):
        files = files if isinstance(files, dict) else {"model.sysml": files}
        files = {
            name: text.encode() if isinstance(text, str) else text for name, text in files.items()
        }
        return self.put(Request(method, tuple(files), **inputs), files, timeout)

    def errors(self, files):
        checked = self.ask(files)
        assert isinstance(checked, Checked), checked
        return [each for each in checked.diagnostics if each.is_error]

    def evaluate(self, files, subject, expression):
        return self.ask(files, CONSTRAINT_EVAL, subject=subject, expression=expression)

    def resolve(self, files, *lookups):
        return self.ask(files, REFERENCE_RESOLUTION, lookups=lookups)

    def export(self, files):
        return self.ask(files, CONVERT, export=Format.JSON)

    def detailed(self, files, *details):
        return self.ask(files, CONVERT, export=Format.JSON, details=details)

    def failed_controls(self):
        abilities = self.worker.abilities
        faults = {
            control.name: control.fault(abilities, self.put(control.request, control.files))
            for control in controls_for(abilities)
        }
        return {name: fault for name, fault in faults.items() if fault}

    def real_outputs(self):
        """A request and its output for every control but the bulky export."""
        pairs = []
        for control in controls_for(self.worker.abilities, frozenset()):
            self.put(control.request, control.files)
            pairs.append((self.request, self.output))
        return pairs


_JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@st.composite
def damaged(draw, output):
    """The output with a stretch of bytes replaced, or with one JSON value of the wrong shape."""
    stream = draw(st.sampled_from(["stdout", "stdout", "stderr"]))
    data = getattr(output, stream)
    try:
        holder = [json.loads(data)] if draw(st.booleans()) else None
    except ValueError:
        holder = None
    if holder is None:
        start = draw(st.integers(0, len(data)))
        end = draw(st.integers(start, len(data)))
        return replace(output, **{stream: data[:start] + draw(st.binary(max_size=8)) + data[end:]})
    parent, key = holder, 0
    while isinstance(parent[key], dict | list) and parent[key] and draw(st.integers(0, 5)):
        parent = parent[key]
        key = draw(
            st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
        )
    parent[key] = draw(_JUNK)
    return replace(output, **{stream: json.dumps(holder[0]).encode()})
