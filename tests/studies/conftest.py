"""Questions, conditions and answer files for a scratch ledger."""

import json
import shutil

import pytest

from desk import REVIEWER, Desk
from svt.claims import confirmations
from svt.ledger.ledger import Ledger
from svt.records.claims import Case, claim_of
from svt.records.review import Manner

SCHEMA = {"doors": {"type": "Float", "expected": "1"}, "hot": {"type": "Bool", "expected": "no"}}
ANSWERS = {1: {"doors": 1, "hot": False}, 0.5: {"doors": 1}, 0: {}}


class Quiz(Desk):
    cases = tuple(f"q{number}" for number in range(1, 7))

    def question(self, id, **fields):
        return {
            "id": id,
            "description": f"How many doors has the kiln {id}, and is it hot?",
            "intent": "values",
            "method": "model-query",
            "expected": None,
            "answer_schema": SCHEMA,
            **fields,
        }

    def confirm_all(self):
        with Ledger(self.root) as ledger, ledger.writing("confirmation") as draft:
            for case in draft.every(Case):
                confirmations.confirm(
                    draft, claim_of(draft, case.key), REVIEWER, manner=Manner.SCRIPTED
                )

    def answer_file(self, *rows):
        """Each row is a case, a condition, a repetition, and a score or the text of an error."""
        path = self.config.with_name("answers.jsonl")
        lines = (
            {"case": case, "condition": condition, "repetition": repetition}
            | ({"error": said} if isinstance(said, str) else {"answer": ANSWERS[said]})
            for case, condition, repetition, said in rows
        )
        path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        return path

    def answer(self, *rows, exits=0):
        return self("answers", "import", self.answer_file(*rows), exits=exits)

    def clone(self, name):
        return Quiz(self.copy(self.root.with_name(name)).root, self.config)

    def merge(self, other):
        shutil.copytree(other.root / "ledger", self.root / "ledger", dirs_exist_ok=True)


@pytest.fixture(scope="session")
def _quiz(_furnished, tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    quiz = Quiz(_furnished.copy(folder / "root").root, shutil.copy(_furnished.config, folder))
    questions = (quiz.question(id, category="early" if id < "q5" else "late") for id in quiz.cases)
    quiz("testcase", "import", quiz.case_file(*questions))
    quiz.confirm_all()
    quiz("suite", "add", "--id", "quiz", "--all")
    add = ("answers", "condition", "add", "--subject", "Fictional Assistant 1", "--id")
    quiz(*add, "aided", "--tool", "search")
    quiz(*add, "bare")
    return quiz


@pytest.fixture
def quiz(_quiz, tmp_path):
    """Six confirmed questions in the suite `quiz`, and the conditions `aided` and `bare`."""
    return Quiz(_quiz.copy(tmp_path / "root").root, shutil.copy(_quiz.config, tmp_path))
