"""A claim with its files from the ledger, ready to be asked and judged."""

from svt.ledger.ledger import Ledger
from svt.methods import method_named
from svt.methods.file_mistakes import Mistake
from svt.methods.mistakes import mistakes_of
from svt.methods.steps import Task
from svt.records.claims import Claim
from svt.running.reference import reference


def task_for(ledger: Ledger, claim: Claim) -> Task:
    files, twin = ledger.files_of(claim), ledger.files_of(claim, twin=True)
    return method_named(claim.case.method).using(reference()).task(claim, files, twin)


def mistakes_for(ledger: Ledger, claim: Claim) -> list[Mistake]:
    return mistakes_of(claim, ledger.files_of(claim), ledger.files_of(claim, twin=True))
