"""Export recorded results as EARL, in Turtle and JSON-LD, for the W3C's roll-up report tool.

The roll-up cannot choose between runs, so each column gets a file with one assertion per test.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from svt.ledger import terms, turtle
from svt.methods.wording import expectation_in_words
from svt.records.base import Key, sha256
from svt.records.claims import Apart, Claim, claim_of
from svt.records.results import Cell, Column, Mark, Result
from svt.records.runs import ASSERTOR
from svt.records.store import current
from svt.records.tools import Implementation, ImplementationRevision
from svt.reports.escaping import is_web_address
from svt.reports.folder import stem_of
from svt.reports.report import NO_CERTIFICATION
from svt.reports.witnesses import Witnesses
from svt.reports.wording import MARK_MEANINGS
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel

NAMESPACES = terms.NAMESPACES | {
    "dct": "http://purl.org/dc/terms/",
    "doap": "http://usefulinc.com/ns/doap#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "mf": "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#",
}
_TITLE = "SysML v2 test cases"


class Link(NamedTuple):
    """A prefixed name."""

    name: str


class Typed(NamedTuple):
    text: str
    datatype: str


class Ordered(NamedTuple):
    links: Sequence[Link]


Value: TypeAlias = str | Link | Typed | Ordered
Statements: TypeAlias = Mapping[str, Sequence[Value | None]]


class RdfNode(NamedTuple):
    link: Link
    types: Sequence[str]
    stated: Statements

    @property
    def present(self) -> dict[str, list[Value]]:
        given = {p: [v for v in values if v is not None] for p, values in self.stated.items()}
        return {predicate: values for predicate, values in sorted(given.items()) if values}


def files(scope: Scope) -> Iterator[tuple[str, bytes]]:
    """The manifest and then each column, in both forms."""
    if scope.trial:
        raise ValueError("trial results cannot be exported as EARL")
    store = scope.ledger.store
    notice = f"Compiled from the ledger at head {', '.join(store.heads())}. {NO_CERTIFICATION}"
    claims = [claim_of(store, summary.key) for summary in scope.live]
    yield from _files_of("manifest", _manifest(claims, notice))

    runs: dict[tuple[Key, Column], list[Result]] = defaultdict(list)
    for done, claim in enumerate(scope.live, 1):
        for result in scope.results(claim.key):
            if result.digest == claim.digest:
                runs[claim.key, result.column].append(result)
        scope.ledger.progress("reading runs", done, len(scope.live))
    stems = Counter(map(stem_of, scope.headings))
    names = _column_names(scope)
    for heading in scope.headings:
        suffix = sha256(" ".join(heading.column))[:16]
        stem = stem_of(heading) + (f"-{suffix}" if stems[stem_of(heading)] > 1 else "")
        subject = _link(f"project-{suffix}")
        nodes = _project(scope, heading, subject, names[heading.column], notice)
        for claim in scope.live:
            cell = scope.cell(claim.key, heading.column)
            counts = (claim.key, heading.column) in scope.cells
            evidence = runs[claim.key, heading.column] if counts else []
            models = _witness_models(scope, evidence[-1]) if evidence else []
            nodes += [*_assertion(subject, claim.digest, cell, evidence, models), *models]
        yield from _files_of(stem, list({node.link: node for node in nodes}.values()))


def _column_names(scope: Scope) -> dict[Column, str]:
    """Unique names, since the roll-up labels a column with only its project's name."""
    names = {label.column: f"{_tool(scope, label).name} {label.short}" for label in scope.headings}
    counts = Counter(names.values())
    return {
        column: name if counts[name] == 1 else f"{name} ({sha256(' '.join(column))[:8]})"
        for column, name in names.items()
    }


def _tool(scope: Scope, heading: ColumnLabel) -> ImplementationRevision:
    key = Implementation(id=heading.version.implementation).key
    return current(scope.ledger.store, key, ImplementationRevision)


def _link(key: Key) -> Link:
    return Link(f"svtid:{key}")


def _manifest(claims: Sequence[Claim], notice: str) -> list[RdfNode]:
    """Each kind of case that is counted apart has its own manifest, for a roll-up's counts."""
    groups = {_TITLE: [claim for claim in claims if not claim.case.apart]}
    for kind in Apart:
        if apart := [claim for claim in claims if claim.case.apart is kind]:
            groups[f"{kind.capitalize()} {_TITLE}"] = apart
    nodes = []
    for title, group in groups.items():
        name = sha256(" ".join(f"{claim.id} {claim.digest}" for claim in group))[:16]
        entries = Ordered([_link(claim.key) for claim in group])
        # The roll-up puts a manifest's comment in its table of contents.
        about = {"mf:name": [title], "rdfs:comment": [title], "dct:rights": [notice]}
        stated: Statements = {**about, "mf:entries": [entries]}
        nodes.append(RdfNode(_link(f"manifest-{name}"), ["mf:Manifest"], stated))
    for claim in claims:
        case, action = claim.case, _link(f"action-{claim.digest[:16]}")
        test: Statements = {
            "mf:name": [claim.id],
            "mf:action": [action],
            "mf:result": [expectation_in_words(claim)],
            "rdfs:comment": [case.description],
            "svt:groundedIn": [_link(ground) for ground in case.grounds],
            "svtx:claimDigest": [claim.digest],
            "svtx:contestedKind": [case.contested],
            "svtx:contestedReference": [case.contested_reference],
            "svtx:origin": [case.origin],
            "svtx:licence": [case.licence],
            "svtx:modelWritten": [Typed("true", "xsd:boolean")] if case.model_written else [],
        }
        inputs: Statements = {
            "svt:method": [case.method],
            "svt:evalSubject": [case.subject],
            "svt:evalExpression": [case.expression],
            "svt:events": [case.events],
            "svtx:inputs": [case.inputs],
            "svtx:fixture": case.files,
            "svtx:twinFixture": case.twin,
        }
        nodes.append(RdfNode(_link(claim.key), ["earl:TestCase", "earl:TestCriterion"], test))
        nodes.append(RdfNode(action, ["prov:Entity"], inputs))
    for source in (source for claim in claims for source in claim.sources):
        citation = source.citation
        cited = {
            "dct:source": [source.document.number],
            "svt:section": [citation.section],
            "svt:page": [citation.page],
            "svt:quote": [citation.quote],
        }
        nodes.append(RdfNode(_link(citation.of), ["svt:SpecCitation"], cited))
    return list({node.link: node for node in nodes}.values())


def _project(
    scope: Scope, heading: ColumnLabel, subject: Link, name: str, notice: str
) -> list[RdfNode]:
    """Each column is a project of its own, or a roll-up of two versions would mix their results."""
    version, tool = heading.version, _tool(scope, heading)
    makers, release = _link(f"makers-{version.implementation}"), Link(f"{subject.name}-release")
    project: Statements = {
        "doap:name": [name],
        "doap:developer": [makers],
        "doap:homepage": [Link(tool.repository)] if _is_iri(tool.repository) else [],
        "doap:programming-language": [tool.language],
        "doap:release": [release],
        "prov:specializationOf": [_link(tool.of)],
    }
    build: Statements = {
        "doap:revision": [heading.short],
        "svt:commitHash": [version.commit],
        "svt:artifactDigest": version.artifacts,
        "svtx:option": heading.options.split(),
    }
    document: Statements = {"foaf:primaryTopic": [subject], "rdfs:comment": [notice]}
    return [
        RdfNode(Link(f"{subject.name}-report"), ["foaf:Document"], document),
        RdfNode(subject, ["doap:Project", "earl:Software", "earl:TestSubject"], project),
        RdfNode(release, ["doap:Version"], build),
        RdfNode(makers, ["foaf:Group"], {"foaf:name": [f"The makers of {tool.name}"]}),
        RdfNode(_link(ASSERTOR.key), ["earl:Assertor", "earl:Software"], {"foaf:name": ["svt"]}),
    ]


def _is_iri(url: str) -> bool:
    import pyoxigraph

    try:
        pyoxigraph.NamedNode(url)
    except ValueError:
        return False
    return is_web_address(url)


def _witness_models(scope: Scope, run: Result) -> list[RdfNode]:
    """One node, which all the runs on the same models and library export share."""
    library = run.verdict.library
    if not (used := library and Witnesses.of(run.verdict, scope.source.exchanges(run))):
        return []
    models = sorted(map(str, used.fixtures))
    link = _link(f"witnesses-{sha256(f'{models} {library}')[:16]}")
    stated: Statements = {"svtx:witnessFile": models, "svtx:libraryExport": [library]}
    return [RdfNode(link, ["prov:Entity"], stated)]


def _assertion(
    subject: Link, digest: str, cell: Cell, runs: Sequence[Result], models: Sequence[RdfNode]
) -> list[RdfNode]:
    name = sha256(f"{subject.name} {cell.case} {digest}")[:16]
    outcome = _link(f"outcome-{name}")
    assertion: Statements = {
        "earl:assertedBy": [_link(ASSERTOR.key)],
        "earl:subject": [subject],
        "earl:test": [_link(cell.case)],
        "earl:mode": [Link("earl:automatic")],
        "earl:result": [outcome],
        "prov:wasDerivedFrom": [_link(key) for key in sorted({r.repeats or r.key for r in runs})],
        "svtx:claimDigest": [digest],
    }
    result: Statements = {
        "earl:outcome": [Link(f"earl:{cell.outcome}")],
        "earl:info": [cell.reason or None],
        "svt:actual": [cell.actual],
        "prov:wasDerivedFrom": [node.link for node in models],
        "dct:date": [Typed(result.time, "xsd:dateTime") for result in runs[-1:]],
        "rdfs:comment": [f"{mark}: {MARK_MEANINGS[Mark(mark)]}" for mark in cell.marks],
    }
    return [
        RdfNode(_link(f"assertion-{name}"), ["earl:Assertion"], assertion),
        RdfNode(outcome, ["earl:TestResult"], result),
    ]


def _files_of(stem: str, nodes: Sequence[RdfNode]) -> Iterator[tuple[str, bytes]]:
    prefixes = "\n".join(f"@prefix {name}: <{iri}> ." for name, iri in sorted(NAMESPACES.items()))
    blocks, objects = [prefixes], []
    for node in nodes:
        as_turtle = {p: map(_as_turtle, values) for p, values in node.present.items()}
        blocks.append(turtle.block(_as_turtle(node.link), {"a": node.types, **as_turtle}))
        as_json = {p: list(map(_as_json, values)) for p, values in node.present.items()}
        objects.append(json.dumps({"@id": node.link.name, "@type": node.types, **as_json}))
    yield f"{stem}.ttl", ("\n\n".join(blocks) + "\n").encode()
    context, graph = json.dumps(NAMESPACES, sort_keys=True, indent=2), ",\n".join(objects)
    yield f"{stem}.jsonld", f'{{"@context": {context},\n"@graph": [\n{graph}\n]}}\n'.encode()


def _as_turtle(value: Value) -> str:
    match value:
        case Link(name) if name.startswith("svtid:"):
            return terms.reference(name.removeprefix("svtid:"))
        case Link(name):
            return name if name.partition(":")[0] in NAMESPACES else f"<{name}>"
        case Typed(text, datatype):
            return f"{terms.quoted(text)}^^{datatype}"
        case Ordered(links):
            return "(" + "".join(f"\n        {_as_turtle(link)}" for link in links) + "\n    )"
    return terms.quoted(str(value))


def _as_json(value: Value) -> object:
    match value:
        case Link(name):
            return {"@id": name}
        case Typed(text, datatype):
            return {"@value": text, "@type": datatype}
        case Ordered(links):
            return {"@list": [_as_json(link) for link in links]}
    return value
