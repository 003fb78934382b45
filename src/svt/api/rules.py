"""Use cases on the specification's OCL rules. None needs a ledger."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svt.api.reports import open_scope
from svt.api.shapes import Data
from svt.claims.registering import known_tools
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import warn
from svt.methods import method_named
from svt.ocl.errata import READINGS
from svt.progress import Progress
from svt.records.claims import RULE_CHECK
from svt.records.judgement import Outcome
from svt.reports.rule_labels import is_suspect, labels, labels_for
from svt.rules import cases, errata
from svt.rules.causes import causes
from svt.rules.checking import ToolResults, check
from svt.running.batch import BatchOptions
from svt.running.models import UserModel, read_model
from svt.running.reference import reference
from svt.running.targets import ToolSelection, targets_for, with_builds
from svt.specs.rules import Rule, catalogue, find_rule


@dataclass
class CheckedRules:
    """A row for each rule and tool. `has_unchecked` is set if some model has no export at all."""

    rows: list[Data]
    refused: bool
    has_unchecked: bool

    @property
    def exit_code(self) -> int:
        failed = any(row["outcome"] == Outcome.FAILED and not row["contested"] for row in self.rows)
        return Refusal.exit_code if self.refused else int(failed or self.has_unchecked)


def check_rules(
    ledger: Ledger | None,
    paths: Sequence[Path],
    names: Sequence[str],
    tools: ToolSelection,
    options: BatchOptions,
    progress: Progress,
) -> CheckedRules:
    """With no paths, the models are the witnesses. A ledger only adds its own builds."""
    rules = [rule.name for rule in _chosen(names)]
    models = [read_model(path) for path in dict.fromkeys(paths)] or [
        UserModel(name, files, {file: Path(file) for file in files})
        for name, files in reference().witnesses.items()
    ]
    if not (
        ready := with_builds(targets_for(ledger.store if ledger else known_tools(), tools), tools)
    ):
        raise Refusal("no tool could be installed", "see why: svt doctor")
    oracle = reference(tools.offline).oracle()
    library = oracle.library_digest
    results, refused = check(oracle, rules, models, ready, options, progress)
    for tool in results:
        for model, why in sorted(tool.not_exported.items()):
            warn(f"{tool.target} gave no usable export of {model}: {why}")
        for model in sorted(tool.out_of_time):
            warn(f"some rules ran out of time on {tool.target}'s export of {model}; see --timeout")
    suspect = {
        rule
        for rule in rules
        if is_suspect((t.target.version.implementation, t.judgements[rule].actual) for t in results)
    }
    rows = [row for tool in results for row in _rows(tool, suspect, library, not paths)]
    unchecked = (all(model.name in tool.not_exported for tool in results) for model in models)
    return CheckedRules(rows, refused, bool(paths) and any(unchecked))


def _rows(tool: ToolResults, suspect: set[str], library: str, on_witnesses: bool) -> list[Data]:
    version, contested = tool.target.version, cases.contested()
    cause_of = {rule: cause for cause in causes(tool) for rule in cause.rules}
    rows = []
    for rule, judgement in tool.judgements.items():
        cause = cause_of.get(rule)
        known = labels_for(rule, version.as_word) if cause and on_witnesses else []
        rows.append(
            {
                "rule": rule,
                "implementation": version.implementation,
                "version": version.short,
                "outcome": judgement.outcome.value,
                "reason": judgement.reason,
                "unchecked": judgement.unchecked,
                "cause": str(known[0])
                if known
                else cause and f"{cause.rules[0]} is false for {cause.example.where}",
                "contested": contested.get(rule, {}).get("kind"),
                "suspect": rule in suspect,
                "options": tool.target.column.options,
                "library": library,
            }
        )
    return rows


def counts(rows: Sequence[Data]) -> dict[str, Counter[str]]:
    """Outcomes by kind of rule. Contested rules are counted apart."""
    kinds = {rule.name: rule.kind for rule in catalogue()}
    tallies: dict[str, Counter[str]] = {}
    for row in rows:
        kind = "contested" if row["contested"] else kinds[row["rule"]]
        tallies.setdefault(kind, Counter())[row["outcome"]] += 1
    return dict(sorted(tallies.items(), key=lambda item: item[0] == "contested"))


def show_rule(ledger: Ledger | None, name: str, offline: bool) -> Data:
    """An operation, named `Metaclass::operation`, has only its text and its repairs."""
    entry, oracle = None if "::" in name else find_rule(name), reference(offline).oracle()
    if not (body := oracle.rulebook.metamodel.bodies.get(entry.name if entry else name.strip())):
        raise Refusal(f"no operation is named {name!r}", "one is: Type::directionOf")
    rule, own = oracle.rulebook.compiled(body), oracle.rulebook.repairs.get(body.name, [])
    text = {
        "metaclass": body.context,
        "prose": body.prose,
        "ocl": body.printed,
        "repairs": [{k: v for k, v in r._asdict().items() if k != "of"} for r in own],
        "repaired": rule.text if own else None,
        "problem": rule.problem,
    }
    if not entry:
        return {"operation": body.name, **text}
    results = [r for t in (False, True) for r in _results(ledger, entry, trial=t)] if ledger else []
    return {
        "rule": entry.name,
        "document": entry.document,
        "clause": entry.clause,
        "page": entry.page,
        **text,
        "contested": cases.contested().get(entry.name),
        "needs": oracle.details_needed(rule),
        "rests_on_repairs_of": list(dict.fromkeys(r.of for r in oracle.shared_repairs(rule))),
        "readings": list(READINGS),
        "results": results,
        "suspect": is_suspect((row["implementation"], row["actual"]) for row in results),
        "known_causes": [
            {"build": label.build, "cause": str(label), "explanation": label.explanation}
            for label in labels()
            if entry.name in label.rules
        ],
    }


def _results(ledger: Ledger, rule: Rule, *, trial: bool) -> list[Data]:
    scope, method = open_scope(ledger, trial=trial), method_named(RULE_CHECK)
    candidates = (case for case in scope.live if case.method == RULE_CHECK)
    return [
        {
            "implementation": heading.version.implementation,
            "version": heading.version.short,
            "outcome": str(cell.outcome),
            "actual": cell.actual,
            "reason": cell.reason,
            "trial": trial,
        }
        for case in (candidates if scope.tested else ())
        if rule.name in method.rules_checked(scope.claim(case.key))
        for heading in scope.tested
        if (cell := scope.cell(case.key, heading.column)).outcome != Outcome.UNTESTED
    ]


def errata_text(offline: bool, *, as_json: bool) -> str:
    data = errata.as_data(reference(offline).oracle())
    return json.dumps(data) if as_json else errata.as_markdown(data)


def case_file(names: Sequence[str], offline: bool) -> str:
    return cases.case_file(reference(offline).oracle(), _chosen(names))


def _chosen(names: Sequence[str]) -> list[Rule]:
    return list(dict.fromkeys(map(find_rule, names)) or catalogue())
