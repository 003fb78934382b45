"""The models of a survey: reading them, and writing out what tools export of them."""

from collections.abc import Sequence
from pathlib import Path

from svt import atomic
from svt.errors import Refusal
from svt.interchange.survey import Model, Trip
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import note
from svt.methods.cycle.carrying import hop_of
from svt.methods.cycle.method import INTERCHANGE_CYCLE
from svt.methods.steps import Step
from svt.records.claims import claim_of
from svt.records.judgement import VIOLATED
from svt.running.models import read_model, safe_name
from svt.text import plural
from svt_adapters.protocol import Exported


def model_at(path: Path) -> Model:
    return Model(str(path), read_model(path).files)


def models_of_cases(ledger: Ledger, selection: Selection) -> list[Model]:
    chosen = selection.choose(ledger.store)
    if not selection:
        chosen = [summary for summary in chosen if summary.method == INTERCHANGE_CYCLE]
    valid = [summary for summary in chosen if summary.expected != VIOLATED]
    if len(valid) < len(chosen):
        note(f"skipped {plural(len(chosen) - len(valid), 'case')} whose model must be rejected")
    if not valid:
        hint = "name a model file, or choose cases with --testcase"
        raise Refusal("there is no model to send between tools", hint)
    return [Model(case.id, ledger.files_of(claim_of(ledger.store, case.key))) for case in valid]


class ExportWriter:
    """A folder for each model, and in it one for each cycle, numbered as they are printed."""

    def __init__(self, folder: Path, models: Sequence[str]) -> None:
        self._folders = {
            name: folder / f"{number}-{safe_name(Path(name).stem)}"
            for number, name in enumerate(models, 1)
        }

    def write(self, trip: Trip, number: int, steps: Sequence[Step]) -> None:
        folder = self._folders[trip.model] / f"cycle-{number}"
        atomic.require_inside(folder.parents[1], [f"{folder.parent.name}/{folder.name}/export"])
        for step in steps:
            if isinstance(step.observation, Exported):
                hop = hop_of(step)
                tool = safe_name(trip.cycle[hop % len(trip.cycle)].writer)
                content = step.observation.content.encode(errors="replace")
                atomic.write(folder / f"{hop}-{tool}.{step.request.export}", content, lasting=False)
