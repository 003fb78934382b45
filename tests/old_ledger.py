"""A small ledger in the layout of sysmlv2-testing, with a record of each of its classes."""

import hashlib

from desk import UNRESOLVED
from svt.ledger.terms import PREFIXES

DIGEST = hashlib.sha256(UNRESOLVED.encode()).hexdigest()
AT = 'prov:startedAtTime "2026-01-02T03:04:05+00:00"^^xsd:dateTime'

SOURCES = f"""
svtid:spec-kiln a svt:SpecDocument ; rdfs:label "Kiln Language" ; svt:docNumber "test/1" ;
    svt:localPath "sources/local/kiln.pdf" ; svt:sha256 "{"a" * 64}" .
svtid:citation-door a svt:SpecCitation ; svt:citesDocument svtid:spec-kiln ; svt:section "1.1" ;
    svt:page "1" ; svt:rationale "Doors must exist." ; svt:quote \"\"\"A kiln must have
a "door".\"\"\" .
"""
TOOLS = f"""
svtid:implementation-acme a svt:Implementation ; svt:name "acme" ; svt:primaryLanguage "Go" ;
    svt:repositoryURL "https://example.org/acme"^^xsd:anyURI ; svt:hasVersion svtid:version-1 .
svtid:version-1 a svt:Version ; svt:ofImplementation svtid:implementation-acme ;
    svt:commitHash "abcdef0" ; svt:versionLabel "v1" ; svt:artifactDigest "{"b" * 64}" ;
    svt:sourceURL "https://example.org/acme/1"^^xsd:anyURI ; rdfs:comment "Ofen"@de .
svtid:stability-1 a svt:StabilityDesignation ; {AT} ; svt:designates svtid:version-1 ;
    svt:forImplementation svtid:implementation-acme .
svtid:party-bench a svt:Party, prov:SoftwareAgent ; rdfs:label "The bench" .
"""
CASES = f"""
svtid:intent-doors a svt:TestIntent ; svt:question "Doors?" ; svt:concerns "admissibility" .
svtid:person-tess-fictional a prov:Person ; rdfs:label "Tess Fictional" .
svtid:resolutioncheck-1 a svt:ResolutionCheck ; svt:subjectFeature "A::@0" ;
    svt:expectedTarget "B::c" .
svtid:testcase-no-door a svt:TestCase ; svt:description "It must be rejected." ;
    svt:realizesIntent svtid:intent-doors ; svt:method "structural-check" ;
    svt:hasInputFile "model.sysml" ; svt:expected "violated" ; svt:priorState "cold" ;
    svt:evalExpression "x" ; svt:evalSubject "A" ; svt:events "Go" ;
    svt:groundedIn svtid:citation-door .
svtid:testcase-target a svt:TestCase ; svt:description "It must resolve." ;
    svt:realizesIntent svtid:intent-doors ; svt:method "reference-resolution" ;
    svt:hasInputFile "model.sysml" ; svt:checksResolution svtid:resolutioncheck-1 ;
    svt:groundedIn svtid:citation-door .
svtid:validation-1 a svt:Validation ; {AT} ; svt:validates svtid:testcase-no-door ;
    prov:wasAssociatedWith svtid:person-tess-fictional ; svt:note "Read twice." .
"""
RUNS = f"""
svtid:run-1 a svt:TestRun ; {AT} ; earl:test svtid:testcase-no-door ; earl:mode earl:automatic ;
    earl:subject svtid:version-1 ; earl:assertedBy svtid:agent-svt-cli ;
    earl:result svtid:result-1 ; svt:hasInvocation svtid:invocation-1 ;
    svt:ranBy svtid:party-bench ; svt:reconfirmedAt "2026-01-03T00:00:00+00:00"^^xsd:dateTime .
svtid:result-1 a earl:TestResult ; earl:outcome earl:passed ; svt:actual "violated" ;
    earl:info "expected='violated' actual='violated'" .
svtid:invocation-1 a svt:Invocation ; {AT} ; svt:command "acme check" ; svt:stdout "" ;
    svt:exitCode "001"^^xsd:integer ; svt:stderr "no door" ; svt:inputDigest "{DIGEST}" ;
    svt:toolVersion "v1" ; svt:toolDigest "{"b" * 64}" .
svtid:reproduction-1 a svt:Reproduction ; {AT} ; svt:concernsRun svtid:run-1 ;
    svt:ranBy svtid:party-bench ; svt:hasInvocation svtid:invocation-1 ;
    earl:result svtid:result-1 .
svtid:annotation-1 a svt:Annotation ; {AT} ; svt:concernsRun svtid:run-1 ; svt:comment "As hoped." ;
    prov:wasAssociatedWith svtid:person-tess-fictional .
svtid:issuelink-1 a svt:IssueLink ; {AT} ; svt:concernsRun svtid:run-1 ; svt:issueLabel "Doors" ;
    svt:issueURL "https://example.org/1"^^xsd:anyURI ;
    prov:wasAssociatedWith svtid:person-tess-fictional .
"""
TURTLE = PREFIXES + SOURCES + TOOLS + CASES + RUNS


def write_old_ledger(root):
    files = {
        "sources/sources.ttl": PREFIXES + SOURCES,
        "ledger/implementations.ttl": PREFIXES + TOOLS,
        "ledger/testcases.ttl": PREFIXES + CASES,
        "ledger/runs/acme.ttl": PREFIXES + RUNS,
        "ledger/fixtures/No_Door/model.sysml": UNRESOLVED,
        "ledger/fixtures/target/model.sysml": UNRESOLVED,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.replace("@prefix svtx: <urn:svt:ledger#> .\n", "").encode())
