"""The shapes, the vocabulary and the records say the same, and both engines hold them."""

import functools
import json
import random
import re

import pytest
import rdflib
from rdflib import RDF, RDFS, SH

import old_ledger
import samples
import study_samples
from svt.ledger import shapes, turtle
from svt.ledger.statements import blocks_of
from svt.ledger.terms import NAMESPACES, PREFIXES, compact, parsed, quoted
from svt.records.kinds import KINDS
from svt.resources import shipped

ENGINES = (shapes.with_pyshacl, shapes.natively)
WRONG = ['"Not Right"', '""', '"0"^^xsd:integer', '"1.5"^^xsd:decimal', "svtid:nowhere", '"x"@en']


@functools.cache
def shapes_graph(inherited):
    return rdflib.Graph().parse(data=shapes.shapes_text(inherited=inherited), format="turtle")


@functools.cache
def world(inherited):
    """Valid statements: by subject, then by predicate, as they are written."""
    records = {each.key: each for each in (*samples.samples(), *study_samples.samples())}
    blocks = map(turtle.write, records.values())
    found = {}
    for block in blocks_of(parsed(old_ledger.TURTLE)) if inherited else blocks:
        subject, _, body = block.removesuffix(" .").partition("\n    ")
        lines = (line.partition(" ") for line in body.split(" ;\n    "))
        found[subject] = {p: objects.split(",\n        ") for p, _, objects in lines}
    return found


def batch(changed, inherited):
    """Only the changed subjects are in focus; the rest of the world stands by."""
    others = [turtle.block(s, stated) for s, stated in world(inherited).items() if s not in changed]
    blocks = [turtle.block(s, {p: o for p, o in said.items() if o}) for s, said in changed.items()]
    return shapes.Batch(blocks, others, inherited)


def instance(inherited, rdf_type):
    """The fullest sample of a type."""
    found = [(s, stated) for s, stated in world(inherited).items() if rdf_type in stated["a"]]
    return max(found, key=lambda each: len(each[1]))


def counterexamples(inherited, node):
    """For a node shape and each of its property shapes: a name, and statements that break it."""
    graph = shapes_graph(inherited)
    _, good = instance(inherited, compact(str(graph.value(node, SH.targetClass))))
    if graph.value(node, SH.closed):
        yield node, good | {"rdfs:seeAlso": ['"x"']}
    for shape in graph.objects(node, SH.property):
        path = graph.value(shape, SH.path)
        predicate = compact(str(graph.value(path, RDF.first) or path))
        has = functools.partial(graph.value, shape)
        if has(SH.minCount):
            yield shape, good | {predicate: []}
        if has(SH.maxCount):
            yield shape, good | {predicate: [*good[predicate], '"another"']}
        if has(SH.datatype) or has(SH["class"]) or has(SH["in"]) or has(SH.equals):
            yield shape, good | {predicate: ["svtid:nowhere"]}
        if has(SH.nodeKind) == SH.IRI:
            yield shape, good | {predicate: ['"text"']}
        if has(SH.pattern):
            yield shape, good | {predicate: ['" "']}
        if has(SH.minInclusive) is not None:
            yield shape, good | {predicate: ['"-1"^^xsd:integer']}


NODES = [
    pytest.param(inherited, node, id=f"{int(not inherited)}-{node.fragment}")
    for inherited in (False, True)
    for node in sorted(shapes_graph(inherited).subjects(RDF.type, SH.NodeShape))
]


@pytest.mark.parametrize("inherited", [False, True])
@pytest.mark.parametrize("engine", ENGINES)
def test_the_samples_conform(engine, inherited):
    assert engine(batch(world(inherited), inherited)) == []


@pytest.mark.parametrize(("inherited", "node"), NODES)
def test_every_shape_refuses_its_counterexamples_in_both_engines(inherited, node):
    examples = list(counterexamples(inherited, node))
    assert set(shapes_graph(inherited).objects(node, SH.property)) <= {s for s, _ in examples}
    broken = batch({f"svtid:bad-{n}": bad for n, (_, bad) in enumerate(examples)}, inherited)
    slow, quick = ({(f.rule, f.focus) for f in engine(broken)} for engine in ENGINES)
    assert slow == quick
    for number, (shape, _) in enumerate(examples):
        assert (shape.fragment, f"{NAMESPACES['svtid']}bad-{number}") in slow


@pytest.mark.parametrize("inherited", [False, True])
def test_the_engines_agree_on_seeded_mutations(inherited):
    chance = random.Random(11)
    everything = list(world(inherited).values())
    pool = [value for stated in everything for p in stated if p != "a" for value in stated[p]]
    mutants = {}
    for number in range(400):
        stated = dict(chance.choice(everything))
        predicate = chance.choice(
            [each for each in chance.choice([stated] * 9 + everything[:1]) if each != "a"]
        )
        value = chance.choice(chance.choice([WRONG, pool]))
        stated[predicate] = chance.choice([[], [value], [value, *stated.get(predicate, [])]])
        mutants[f"svtid:mutant-{number}"] = stated
    slow, quick = ({(f.rule, f.focus) for f in e(batch(mutants, inherited))} for e in ENGINES)
    assert slow == quick
    assert 100 < len({focus for _, focus in slow}) < 400


@pytest.mark.parametrize("inherited", [False, True])
def test_the_engines_agree_on_every_pattern_at_the_edges_of_regular_expressions(inherited):
    graph, chance, mutants = shapes_graph(inherited), random.Random(5), {}
    odd = "\n\r\t\v\f \x1c\x1f\x85\xa0\u180e\u200b\u2028\u3000\ufeff\u0663\u212a\U0001f600"
    seeds = ["a" * 64 + "  a.sysml", "a" * 64 + " a", "a.sysml:1", "a=b", "a b c", "0.1"]
    for shape, pattern in sorted(graph.subject_objects(SH.pattern)):
        node = min(graph.subjects(SH.property, shape))
        _, good = instance(inherited, compact(str(graph.value(node, SH.targetClass))))
        predicate = compact(str(graph.value(shape, SH.path)))
        written = [each.partition("^^") for each in good.get(predicate, [])]
        texts = [*(json.loads(text) for text, _, _ in written), *seeds]
        valid = next(text for text in texts if re.search(str(pattern), text))
        datatype = "".join(written[0][1:]) if written else ""
        values = [valid, valid + "\n", valid + "\n\n", valid + "\x1c", valid[:-1] + "\n", "\x1f"]
        for _ in range(12):
            at = chance.choice([0, len(valid), chance.randrange(len(valid))])
            values.append(valid[:at] + chance.choice(odd) + valid[at + chance.randrange(2) :])
        for value in values:
            mutants[f"svtid:mutant-{len(mutants)}"] = good | {predicate: [quoted(value) + datatype]}
    slow, quick = ({(f.rule, f.focus) for f in e(batch(mutants, inherited))} for e in ENGINES)
    assert slow == quick
    assert len(mutants) / 2 < len({focus for _, focus in slow}) < len(mutants)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_stored_commit_that_ends_in_a_newline_still_verifies(engine):
    version = next(each for each in world(False).values() if "svt:commitHash" in each)
    assert not engine(batch({"svtid:old": version | {"svt:commitHash": ['"abcdef0\\n"']}}, False))


@pytest.mark.parametrize("inherited", [False, True])
def test_shapes_are_named_used_and_core_only(inherited):
    graph = shapes_graph(inherited)
    with_paths = set(graph.subjects(SH.path))
    assert with_paths == set(graph.objects(None, SH.property))
    assert all(isinstance(each, rdflib.URIRef) for each in with_paths)
    assert not [p for p in graph.predicates() if p in (SH.sparql, SH.rule, RDFS.subClassOf)]


@pytest.mark.parametrize("kind", KINDS.values(), ids=lambda kind: kind.__name__)
def test_each_kind_of_record_has_a_closed_shape_with_its_cardinalities(kind):
    graph = shapes_graph(False)
    (node,) = [s for s, o in graph.subject_objects(SH.targetClass) if compact(str(o)) == kind.TYPE]
    assert graph.value(node, SH.closed)
    by_path = {graph.value(each, SH.path): each for each in graph.objects(node, SH.property)}
    by_path = {compact(str(p)): each for p, each in by_path.items() if isinstance(p, rdflib.URIRef)}
    assert set(by_path) == {field.predicate for field in kind.FIELDS}
    for field in kind.FIELDS:
        assert bool(graph.value(by_path[field.predicate], SH.maxCount)) != field.many
        assert graph.value(by_path[field.predicate], SH.minCount) or not field.required


@functools.cache
def vocabulary():
    graph = rdflib.Graph()
    for file in shipped("vocabulary").glob("*.ttl"):
        graph.parse(file)
    return graph


def test_every_class_subclasses_earl_or_prov():
    graph = vocabulary()
    classes = {compact(str(each)): each for each in graph.subjects(RDF.type, RDFS.Class)}
    assert {each for each in KINDS if each.startswith("svt")} <= classes.keys()
    for name, each in classes.items():
        above = [compact(str(parent)) for parent in graph.transitive_objects(each, RDFS.subClassOf)]
        assert any(parent.startswith(("earl:", "prov:")) for parent in above), name


def test_every_term_of_ours_is_explained():
    explained = {compact(str(each)) for each in vocabulary().subjects(RDFS.comment)}
    used = {field.predicate for kind in KINDS.values() for field in kind.FIELDS}
    assert {each for each in used if each.startswith("svt")} <= explained


def test_a_run_must_link_to_a_confirmation_of_its_own_digest():
    subject, run = instance(False, "svt:TestRun")
    faults = shapes.with_pyshacl(
        batch({subject: run | {"svtx:claimDigest": [f'"{"c" * 64}"']}}, False)
    )
    assert [fault.rule for fault in faults] == ["ConfirmedDigestShape"]


def test_narrowing_the_targets_finds_what_the_published_shapes_find():
    import pyshacl

    subject, run = instance(False, "svt:TestRun")
    whole = world(False) | {subject: run | {"earl:subject": ["svtid:nowhere"]}}
    data = PREFIXES + "\n".join(turtle.block(s, stated) for s, stated in whole.items())
    graph = rdflib.Graph().parse(data=data, format="turtle")
    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes_graph(False))
    published = {each.fragment for each in report.objects(None, SH.sourceShape)}
    assert (
        published == {f.rule for f in shapes.with_pyshacl(batch(whole, False))} == {"SubjectShape"}
    )
