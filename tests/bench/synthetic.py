"""Large ledgers of made-up runs, of the size that real ones have.

They are written straight to disk, which takes seconds and not minutes; `verify` then proves
that the gate would have let them in.
"""

import json

from svt.ledger import segments, signatures, turtle
from svt.ledger.ledger import Ledger
from svt.ledger.terms import PREFIXES
from svt.records import claims, review, runs, sources, tools
from svt.records.base import sha256
from svt.records.store import Draft

VERSIONS, REVIEWERS, TIME = 20, 20, "2026-01-02T03:04:05.678Z"
REVIEWER = "Tess Fictional"
QUOTE = "A Kiln must have at most one ownedMembership that is a DoorMembership, and it must be {}."


def model(number, mended=False):
    parts = "".join(f"    part tray{n} : Tray;\n" for n in range(5))
    door = "Door" if mended else "Missing"
    return f"package Kiln{number} {{\n    part def Tray;\n{parts}    part front : {door};\n}}\n"


def transcript(number, mended=False):
    settings = "".join(f"> %{word} off\n| {word} is off\n" for word in ("strict", "trace", "lint"))
    fault = "| model.sysml:8:18: error[unresolved]: unresolved reference: Missing\n" * (not mended)
    fault += "|     part front : Missing;\n|                  ^~~~~~~\n" * (not mended)
    return (
        f'> %clear\n| cleared\n{settings}> %load "model.sysml"\n{fault}| ✓ package Kiln{number}\n'
    )


def observation(mended):
    fault = {"code": "unresolved", "file": "model.sysml", "line": 8, "phase": "resolution"}
    fault |= {"message": "unresolved reference: Missing", "severity": "error"}
    return json.dumps({"diagnostics": [fault] * (not mended), "kind": "checked"})


def case_file(count):
    """Cases, each with its own citation and intent. Every other one has a twin."""
    cases = []
    for n in range(count):
        citation = {
            "id": f"quote-{n}",
            "document": "kerml-1-1-beta2",
            "section": "8.3",
            "page": "9",
        }
        case = {
            "id": f"case-{n}",
            "description": f"A kiln whose door number {n} is of no known type must be rejected.",
            "intent": {"id": f"door-{n}", "question": "Is it?", "concerns": "admissibility"},
            "grounds": [citation | {"quote": QUOTE.format(n)}],
            "method": "structural-check",
            "expected": "violated",
            "files": {"model.sysml": model(n)},
        }
        cases.append(case | ({"twin": {"model.sysml": model(n, True)}} if n % 2 else {}))
    return json.dumps({"cases": cases}, indent=1)


class _Writer:
    def __init__(self, root):
        self.root, self.heads = root, ()
        (root / segments.FOLDER).mkdir(parents=True)

    def append(self, kind, records):
        header = segments.Header(format=1, ledger="1" * 32, parents=self.heads, time=TIME)
        name, content = segments.compose(kind, header, map(turtle.write, records))
        (self.root / segments.path_of(name)).write_bytes(content)
        self.heads = (segments.digest_in(name),)

    def finish(self):
        with Ledger(self.root) as written:
            written.renew_register()


def _claim(draft, root, n, more_files=0):
    citation, intent = sources.Citation(id=f"quote-{n}"), claims.Intent(id=f"door-{n}")
    case = claims.Case(id=f"case-{n}")
    folder = root / "ledger" / "fixtures" / case.id
    files = {}
    for field, place in {"files": folder, "twin": folder / "twin"}.items():
        if field == "files" or n % 2:
            place.mkdir(parents=True)
            names = ["model.sysml", *(f"more-{k}.sysml" for k in range(more_files))]
            contents = {e: model(n + k, field == "twin").encode() for k, e in enumerate(names)}
            for name, content in contents.items():
                (place / name).write_bytes(content)
            files[field] = tuple(f"{sha256(text)}  {name}" for name, text in contents.items())
    draft.add(
        *(citation, intent, case),
        sources.CitationRevision(
            of=citation.key, document="spec-kiln", section="8.3.1", page="9", quote=QUOTE.format(n)
        ),
        claims.IntentRevision(of=intent.key, question="Is it?", concerns="admissibility"),
        claims.CaseRevision(
            of=case.key,
            description=f"A kiln whose door number {n} is of no known type must be rejected.",
            intent=intent.key,
            grounds=(citation.key,),
            method="structural-check",
            expected="violated",
            phase="resolution",
            places=("model.sysml:8",),
            **files,
        ),
    )
    return claims.claim_of(draft, case.key)


def _confirmation(claim, person):
    return review.Confirmation(
        case=claim.key,
        digest=claim.digest,
        basis=tuple(part.key for part in claim.basis),
        person=person,
        manner="scripted",
        time=TIME,
    )


def _version(draft, number):
    version = tools.Version(implementation="implementation-acme", commit=sha256(str(number))[:40])
    setup = runs.Setup(
        **dict.fromkeys(("route", "adapter_version", "abilities", "runtime", "platform"), "1"),
        version=version.key,
        tool_digest=sha256(version.key),
    )
    pin = tools.Pin(version=version.key, artifacts=(setup.tool_digest,))
    draft.add(version, tools.VersionRevision(of=version.key, label=f"1.{number}"), pin, setup)
    return setup


def _run(n, confirmation, setup):
    invocations = [
        runs.Invocation(
            order=order,
            role=("model", "twin")[order],
            setup=setup.key,
            request='{"files":["model.sysml"],"method":"structural-check"}',
            input_digest=sha256(model(n, order)),
            command='%load "model.sysml"',
            exit_code=0,
            stdout=transcript(n, order),
            stderr="",
            observation=observation(order),
        )
        for order in range(1 + n % 2)
    ]
    run = runs.Run(
        case=confirmation.case,
        digest=confirmation.digest,
        confirmation=confirmation.key,
        version=setup.version,
        invocations=tuple(each.key for each in invocations),
        output_digest=sha256(invocations[0].key),
        time=TIME,
    )
    outcome, actual = ("failed", "clean") if run.key[-1] == "0" else ("passed", "violated")
    reason = "it reported the fault: unresolved reference: Missing"
    verdict = runs.Verdict(
        execution=run.key, outcome=outcome, actual=actual, reason=reason, rules="1/1"
    )
    return [*invocations, run, verdict]


def _suite(root, count, more_files=0):
    """A draft that holds a tool, a document and `count` cases, and the cases' claims."""
    draft, tool, document = Draft(), tools.Implementation(id="acme"), sources.Document(id="kiln")
    draft.add(
        *(tool, document, runs.ASSERTOR),
        tools.ImplementationRevision(of=tool.key, name="acme", repository="-", language="Go"),
        sources.DocumentRevision(of=document.key, number="1", local_path="-", sha256="a" * 64),
    )
    return draft, [_claim(draft, root, n, more_files) for n in range(count)]


def ledger(root, count, runs_a_segment=1000, more_files=0):
    """`count` runs: a twentieth as many confirmed cases, on each of twenty versions."""
    writer, (draft, suite) = _Writer(root), _suite(root, count // VERSIONS, more_files)
    setups = [_version(draft, number) for number in range(VERSIONS)]
    person = review.person_named(draft, REVIEWER)
    confirmations = [_confirmation(claim, person) for claim in suite]
    writer.append("import", [*draft.records, *confirmations])
    todo = [(n, each, setup) for setup in setups for n, each in enumerate(confirmations)]
    for start in range(0, count, runs_a_segment):
        writer.append(
            "run", [r for each in todo[start : start + runs_a_segment] for r in _run(*each)]
        )
    writer.finish()


def reviewed_ledger(root, count, key_file=None):
    """`count` confirmations, a segment each: twenty people confirm a twentieth as many cases."""
    writer, (draft, suite) = _Writer(root), _suite(root, count // REVIEWERS)
    people = [review.person_named(draft, f"{REVIEWER} {n}") for n in range(REVIEWERS)]
    writer.append("import", draft.records)
    for person in people:
        for claim in suite:
            act = _confirmation(claim, person)
            if key_file:
                signature, key = signatures.sign(act.signed_text, key_file)
                act = act.but(manner="signed", signature=signature, signing_key=key)
            writer.append("confirmation", [act])
    writer.finish()


def old_ledger(root, count):
    """The same, as sysmlv2-testing would hold it."""
    at = 'prov:startedAtTime "2026-01-02T03:04:05+00:00"^^xsd:dateTime'
    lines = [
        PREFIXES,
        'svtid:implementation-acme a svt:Implementation ; svt:name "acme" ;',
        '  svt:repositoryURL "-" ; svt:primaryLanguage "Go" .',
        'svtid:intent-i a svt:TestIntent ; svt:question "Is it?" ; svt:concerns "admissibility" .',
    ]
    for v in range(VERSIONS):
        lines.append(
            f"svtid:version-{v} a svt:Version ; svt:ofImplementation svtid:implementation-acme ;"
            f' svt:commitHash "{sha256(str(v))[:40]}" .'
        )
    for n in range(count // VERSIONS):
        (folder := root / "ledger" / "fixtures" / f"case-{n}").mkdir(parents=True)
        (folder / "model.sysml").write_bytes(model(n).encode())
        lines.append(
            f'svtid:testcase-case-{n} a svt:TestCase ; svt:description "Case {n}." ;'
            ' svt:realizesIntent svtid:intent-i ; svt:method "structural-check" ;'
            ' svt:hasInputFile "model.sysml" .'
        )
        lines += (
            f"svtid:run-{n}-{v} a svt:TestRun ; {at} ; earl:test svtid:testcase-case-{n} ;"
            f" earl:subject svtid:version-{v} ; earl:assertedBy svtid:agent-svt-cli ;"
            f" earl:mode earl:automatic ; earl:result svtid:result-{n}-{v} ;"
            f" svt:hasInvocation svtid:invocation-{n}-{v} .\n"
            f"svtid:result-{n}-{v} a earl:TestResult ; earl:outcome earl:cantTell ;"
            ' svt:actual "clean" .\n'
            f'svtid:invocation-{n}-{v} a svt:Invocation ; {at} ; svt:command "acme check" ;'
            f' svt:exitCode 0 ; svt:stdout {json.dumps(transcript(n))} ; svt:stderr "" ;'
            f' svt:inputDigest "{sha256(model(n))}" .'
            for v in range(VERSIONS)
        )
    (root / "ledger" / "testcases.ttl").write_text("\n".join(lines), encoding="utf-8")
