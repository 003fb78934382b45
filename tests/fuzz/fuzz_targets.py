"""Our own readers, each as a function of bytes that may fail only in the way that it promises.

    python tests/fuzz/fuzz_targets.py TARGET [CORPUS] [-runs=N] [-seed=N]

fuzzes one with atheris. Save an input that crashes it under `crashes/TARGET/`, where a test
replays it.
"""

import contextlib
import functools
import gzip
import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

with contextlib.ExitStack() as _stack:
    if __name__ == "__main__":
        import atheris

        _stack.enter_context(atheris.instrument_imports(include=["svt", "svt_adapters"]))

    from rule_support import EVERY_DETAIL, as_json, package, refs
    from samples import samples
    from svt.claims.casefile import CaseFiles
    from svt.errors import SvtError
    from svt.ledger import turtle
    from svt.methods.archives import read_archive
    from svt.methods.cycle.facts import extract
    from svt.methods.rules.judging import judgement_of
    from svt.methods.validation import validated
    from svt.records.inputs import CaseInput
    from svt.results.packing import unpacked
    from svt.running.reference import reference
    from svt.toolchain.archives import unpack
    from svt_adapters.model import elements
    from svt_adapters.model.library import element_ids
    from svt_adapters.protocol import Exported


def _model():
    part = element_ids(("Parts", "Part"))[1]
    model = package(
        D=("PartDefinition", {"ownedRelationship": refs("s", "fm"), "ownedFeature": refs("f")}),
        c=("Comment", {"body": "Text.", "annotatedElement": refs("D")}),
    )
    return model | {
        "s": {"@type": "Subclassification", "specific": {"@id": "D"}, "general": {"@id": part}},
        "fm": {"@type": "FeatureMembership", "ownedRelatedElement": refs("f")},
        "f": {"@type": "PartUsage", "name": "f", "isEnd": True, "ownedRelationship": refs("r")},
        "r": {"@type": "Redefinition", "specific": {"@id": "f"}, "general": {"@id": "f"}},
    }


@functools.cache
def _vocabulary():
    classes = reference().oracle().rulebook.metamodel.classes
    return sorted(classes), {name: sorted(each.properties) for name, each in classes.items()}


def exports(data):
    oracle, content = reference().oracle(), data.decode(errors="replace")
    with contextlib.suppress(elements.Unreadable):
        extract(elements.parse(content))
    details = frozenset(sorted(EVERY_DETAIL)[: len(data) % 4])
    judging = oracle.judging(Exported(content), details, time_limit=5)
    for name, rule in oracle.rulebook.metamodel.rules.items():
        if judging.export and judging.export.of_kind(rule.context):
            judgement_of({"model": judging.find(oracle.rulebook.rule(name))})


def graphs(data):
    """Exports that are still JSON: each three bytes change one property of a small model."""
    model, (kinds, properties) = _model(), _vocabulary()
    ids = [*model, "nowhere"]
    values = [None, True, False, 0, "", "in", [], [None], {}, refs(*ids[:-1])]
    values += [*refs(*ids), *map(refs, ids)]
    for which, key, value in zip(data[::3], data[1::3], data[2::3], strict=False):
        element = model[ids[which % (len(ids) - 1)]]
        names = properties[element["@type"]]
        if key < 32:
            element["@type"] = kinds[value % len(kinds)]
        else:
            element[names[key % len(names)]] = values[value % len(values)]
    exports(as_json(model).encode() + b" " * (len(data) % 4))


def archives(data):
    with contextlib.suppress(SvtError):
        read_archive(data)
    with contextlib.suppress(ValueError):
        unpacked.__wrapped__(data)
    with tempfile.TemporaryDirectory() as name:
        for suffix in (".zip", ".tar.gz"):
            (archive := Path(name, f"tool{suffix}")).write_bytes(data)
            with contextlib.suppress(SvtError):
                unpack(archive, Path(name, f"into{suffix}"))
        assert len(list(Path(name).iterdir())) == 4, "a member landed outside its folder"


def records(data):
    try:
        record = turtle.read(data.decode(errors="replace"))
    except ValueError:
        return
    assert turtle.read(turtle.write(record)) == record


def case_files(data):
    # A case file may name files to read, and this must reach none outside its own folder.
    if b"/" in data or b"\\" in data or b"\0" in data:
        return
    with tempfile.TemporaryDirectory() as name, contextlib.suppress(SvtError):
        (path := Path(name, "cases.yaml")).write_bytes(data)
        for case, _ in CaseFiles([path], lambda *_: b"").of_kind(CaseInput):
            validated(case)


def _zip():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        file.writestr(".project.json", '{"name": "Kiln"}')
        file.writestr("a/model.sysml", "package Kiln;" * 9, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _cases():
    usual = {"id": "a", "description": "A.", "intent": "i", "files": {"m.sysml": "package P;"}}
    for fields in (
        {"method": "structural-check", "expected": "rejected", "places": ["m.sysml:1"]},
        {"method": "constraint-eval", "expression": "1", "expected": "1.0", "tolerance": "0.1"},
        {"method": "reference-resolution", "resolves": [{"subject": "P::@0", "targets": ["P"]}]},
        {"method": "interchange-cycle", "via": "json", "facts": ["P::a typing P::B"]},
        {"method": "state-execution", "subject": "P", "events": ["Go"], "expected": ["a"]},
        {"method": "export-facts", "subject": "P", "property": "name", "exactly": ["P"]},
        {"method": "rule-check", "files": None, "rule": "r", "rests_on": {"readings": "0"}},
    ):
        yield json.dumps({"cases": [usual | fields]}, indent=1).replace("null", "").encode()


SEEDS = {
    exports: lambda: [as_json(_model()).encode()],
    graphs: lambda: [bytes(range(30, 90))],
    archives: lambda: [_zip(), gzip.compress(bytes(1024), mtime=0)],
    records: lambda: [turtle.write(record).encode() for record in samples()],
    case_files: _cases,
}
TARGETS = {target.__name__: target for target in SEEDS}

if __name__ == "__main__":
    target = TARGETS[sys.argv.pop(1)]
    with tempfile.TemporaryDirectory() as seeds:
        for number, seed in enumerate(SEEDS[target]()):
            Path(seeds, str(number)).write_bytes(seed)
            target(seed)
        atheris.Setup([*sys.argv, seeds], target)
        atheris.Fuzz()
