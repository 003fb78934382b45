"""A record of each kind of the core, with every field set. They fit the shapes, not the rules."""

from svt.ledger.segments import Header
from svt.records import claims, inherited, policy, review, runs, sources, tools

HEX, TIME, KEY = "ab" * 32, "2026-01-02T03:04:05.678Z", "ssh-ed25519 AAAA"


def _twice(revision):
    """A first revision, and one that replaces it."""
    return [revision, revision.but(parents=(revision.key,))]


def samples():
    tool, party = tools.Implementation(id="acme"), tools.Party(id="bench")
    version = tools.Version(implementation=tool.key, commit="abcdef0")
    document, citation = sources.Document(id="kiln"), sources.Citation(id="door")
    intent, case, suite = claims.Intent(id="doors"), claims.Case(id="one"), claims.Suite(id="all")
    person = review.Person(id="测试-者")
    check = claims.ResolutionCheck(subject="A::b", relation="typing", targets=("C",))
    revision = claims.CaseRevision(
        **{f.name: "x" for f in claims.CaseRevision.FIELDS if not f.many}
        | {"of": case.key, "intent": intent.key, "phase": "syntax", "via": "json"}
        | {"warning_suffices": True, "model_written": True, "optional": True}
        | {"contested": "open-issue", "inputs": "{}", "expectation": "{}"},
        grounds=(citation.key,),
        files=(f"{HEX}  a.sysml",),
        twin=(f"{HEX}  a.sysml",),
        places=("a.sysml:1-2",),
        checks=(check.key,),
        facts=("x",),
        authors=("x",),
    )
    act = {"case": case.key, "person": person.key, "time": TIME}
    signed = {"signature": "x", "signing_key": KEY}
    blind = {"from_browser": True, "blind_answer": "x"}
    old = review.Confirmation(**act, digest=HEX, basis=(revision.key,), manner="scripted")
    confirmation = old.but(note="x", original=old.key, **signed, **blind)
    dispute = review.Dispute(**act, digest=HEX, reason="x", proposal="x", **blind)
    rules = policy.Policy(reviewers=2, not_author=True, signers=(f"x {KEY}",), time=TIME)
    setup = runs.Setup(
        **dict.fromkeys(("route", "adapter_version", "abilities", "runtime", "platform"), "x"),
        version=version.key,
        tool_digest=HEX,
        library_digest=HEX,
        library_pinned=True,
        options=("strict=on",),
        had_network=True,
        passed=("LICENCE",),
    )
    invocation = runs.Invocation(
        **dict.fromkeys(("role", "request", "command", "stdout", "stderr", "observation"), "x"),
        **dict.fromkeys(("input_digest", "stdout_blob", "stderr_blob", "observation_blob"), HEX),
        saved_blob=HEX,
        witness=(f"{HEX}  model.sysml",),
        order=0,
        setup=setup.key,
        exit_code=-1,
        interrupted=True,
    )
    execution = {
        "case": case.key,
        "digest": HEX,
        "confirmation": confirmation.key,
        "version": version.key,
        "through": (version.key,),
        "options": ("strict=on",),
        "invocations": (invocation.key,),
        "output_digest": HEX,
        "party": party.key,
        "time": TIME,
    }
    run = runs.Run(**execution)
    verdict = runs.Verdict(
        execution=run.key, outcome="passed", reason="x", rules="1/1", library=HEX
    )
    remark = {"run": run.key, "person": person.key, "time": TIME}
    quoted = {"section": "1", "page": "1"}
    revisions = (
        tools.ImplementationRevision(of=tool.key, name="x", repository="x", language="x"),
        tools.VersionRevision(of=version.key, label="1", source_url="x"),
        tools.Designation(of=tool.key, version=version.key, time=TIME),
        tools.PartyRevision(of=party.key, label="x"),
        sources.DocumentRevision(
            of=document.key, number="1", title="x", local_path="x", sha256=HEX
        ),
        sources.CitationRevision(
            of=citation.key, document=document.key, quote="x", rationale="x", rule="x", **quoted
        ),
        sources.Exemption(of=document.key, rule="x", reason="x", model_written=True),
        claims.IntentRevision(of=intent.key, question="Why?", concerns="admissibility"),
        claims.SuiteRevision(of=suite.key, description="x", members=(f"{HEX} one",)),
        review.PersonRevision(of=person.key, name="测试 者"),
        revision,
    )
    return [
        Header(format=1, ledger=HEX[:32], parents=(HEX,), time=TIME),
        *(tool, party, version, document, citation, intent, case, suite, person, runs.ASSERTOR),
        *(each for first in revisions for each in _twice(first)),
        *(check, old, confirmation, dispute, setup, invocation, run, verdict, rules),
        tools.Pin(version=version.key, artifacts=(HEX,), libraries=(HEX,)),
        sources.QuoteCheck(
            citation=citation.key,
            wording=HEX,
            against=HEX,
            status="found",
            normative=True,
            **quoted,
        ),
        review.Settlement(**act, disputes=(dispute.key,), note="x", **signed),
        review.Withdrawal(**act, withdrawn=(old.key,), note="x", from_browser=True, **signed),
        review.Retirement(**act, note="x", **signed),
        rules.but(parents=(rules.key,)),
        policy.Approval(
            policy=rules.key, policy_digest=HEX, person=person.key, time=TIME, **signed
        ),
        runs.Reconfirmation(**execution, run=run.key),
        runs.Reproduction(**execution, run=run.key),
        verdict.but(actual="x", unchecked=("twin",), score="0.5", supersedes=(verdict.key,)),
        runs.Annotation(**remark, comment="x", finding="tool", reply="x"),
        runs.IssueLink(**remark, url="https://example.org/1", label="x"),
        inherited.Adoption(case=case.key, digest=HEX, runs=(run.key,)),
    ]
