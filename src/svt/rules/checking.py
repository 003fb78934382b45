"""Has each tool export each model, and runs every rule on the exports."""

import contextlib
import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from svt.errors import Refusal, SvtError
from svt.messages import report_error, warn
from svt.methods.exports import cannot_export, export_of, export_request
from svt.methods.rules.judging import judgement_of, obstacle
from svt.methods.steps import MODEL, Step, Task
from svt.ocl.findings import OUT_OF_TIME, Findings
from svt.ocl.oracle import Oracle
from svt.progress import Progress
from svt.records.base import Key
from svt.records.claims import RULE_CHECK
from svt.records.judgement import Judgement, Outcome
from svt.results.runs import Target
from svt.running.batch import BatchOptions
from svt.running.models import UserModel
from svt.running.runners import Assignment, run_here
from svt.toolchain.build import Build


@dataclass
class ToolResults:
    """`evidence` is by rule and then by model. `settled` are the rules that need none."""

    target: Target
    rules: Sequence[str]
    evidence: dict[str, dict[str, Findings | str]] = field(default_factory=dict)
    settled: dict[str, Judgement] = field(default_factory=dict)
    not_exported: dict[str, str] = field(default_factory=dict)
    out_of_time: set[str] = field(default_factory=set)

    def add(self, oracle: Oracle, model: UserModel, step: Step, time_limit: float) -> None:
        abilities, exported = step.abilities, export_of(step)
        if reason := cannot_export(abilities):
            self.settled = dict.fromkeys(self.rules, Judgement(Outcome.INAPPLICABLE, None, reason))
            self.not_exported[model.name] = reason
            return
        judging = None
        if isinstance(exported, str):
            self.not_exported[model.name] = exported
        else:
            judging = oracle.judging(exported, abilities.details, time_limit)
            if not judging.export:
                why = judging.unusable
                self.not_exported[model.name] = why if isinstance(why, str) else str(why.undecided)
        for name in self.rules:
            rule = oracle.rulebook.rule(name)
            if name not in self.evidence and (settled := obstacle(oracle, rule, abilities.details)):
                self.settled[name] = settled
            by_model = self.evidence.setdefault(name, {})
            if name not in self.settled:
                found = judging and _in_users_files(judging.find(rule), model)
                by_model[model.name] = found or self.not_exported[model.name]
                if isinstance(found, Findings) and found.undecided == OUT_OF_TIME:
                    self.out_of_time.add(model.name)

    @cached_property
    def judgements(self) -> dict[str, Judgement]:
        """Models are taken by name, so the order in which they finished makes no difference."""
        return {
            name: self.settled.get(name) or judgement_of(self.evidence_on(name))
            for name in self.rules
        }

    def evidence_on(self, rule: str) -> dict[str, Findings | str]:
        return dict(sorted(self.evidence.get(rule, {}).items()))


def _in_users_files(findings: Findings | str, model: UserModel) -> Findings | str:
    if isinstance(findings, Findings) and (violation := findings.violation):
        file, colon, line = (violation.place or "").rpartition(":")
        place = f"{model.paths[file]}{colon}{line}" if file in model.paths else model.name
        findings.violation = violation._replace(place=place)
    return findings


def check(
    oracle: Oracle,
    rules: Sequence[str],
    models: Sequence[UserModel],
    tools: Sequence[tuple[Target, Mapping[Key, Build]]],
    options: BatchOptions,
    progress: Progress,
) -> tuple[list[ToolResults], bool]:
    """Also says whether any tool was refused. Each export is judged as it comes, then dropped."""
    requests = {MODEL: export_request(())}
    tasks = [Task(str(n), RULE_CHECK, (), requests, m.files, {}) for n, m in enumerate(models)]
    assignments = [Assignment(target, builds, tasks) for target, builds in tools]
    results = {target.column: ToolResults(target, rules) for target, _ in tools}
    total, done, refused = len(tasks) * len(tools), itertools.count(1), False
    jobs = options.jobs or min(len(tools), os.cpu_count() or 1)
    progress("checking", 0, total)
    with contextlib.closing(run_here(assignments, jobs, options.timeout, lambda: None)) as reports:
        for report in reports:
            if isinstance(report, str):
                warn(report)
            elif isinstance(report, SvtError):
                report_error(report)
                refused = True
            for run in report if isinstance(report, list) else ():
                model = models[int(run.case)]
                results[run.target.column].add(oracle, model, run.steps[-1], options.timeout)
                progress("checking", next(done), total)
    answered = [each for each in results.values() if each.evidence or each.settled]
    if not answered:
        raise Refusal("no tool gave an answer", "see why: svt doctor")
    return answered, refused
