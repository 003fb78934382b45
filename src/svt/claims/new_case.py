"""The text of a new case file, with comments. It never holds an expectation."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from svt import plainyaml
from svt.methods.base import BlankField, Method
from svt.records.claims import ADMISSIBILITY, POSTERIOR_STATE
from svt.records.inputs import PLACEHOLDER, CitationInput, IntentInput
from svt.text import one_line
from svt_adapters.protocol import STRUCTURAL_CHECK

_MODEL = "model.sysml"
_INDENT = "  "


def blank_intent(id_: str, method: Method) -> IntentInput:
    concerns = ADMISSIBILITY if method.name == STRUCTURAL_CHECK else POSTERIOR_STATE
    return IntentInput(id=id_, question=PLACEHOLDER, concerns=concerns)


def new_case_file(
    id_: str,
    method: Method,
    intent: IntentInput | str,
    grounds: Sequence[CitationInput],
    models: Sequence[str],
    description: str = PLACEHOLDER,
    *,
    is_open: bool = False,
) -> str:
    """`models` are paths from the case file's folder. Without any, the model is to be filled in.

    A case that `is_open` can be tried as it is, with no expectation.
    """
    file = models[0].rpartition("/")[2] if models else _MODEL
    own = method.blank_fields(file)
    subject = " with the model" if method.has_files else ""
    case = [
        *_field("id", id_),
        *_field("description", description, f"What a tool must do{subject}, in a sentence."),
        *_intent(intent),
        *_grounds(grounds),
        *_field("method", method.name),
        *(_files(models) if method.has_files else []),
        "",
        "# Take what follows from the specification, never from a tool. An empty field is absent.",
        "",
        *(line for field in own for line in _blank(field, is_open)),
    ]
    if is_open:
        notice = "# A draft. Add `grounds` and `expected`, then: svt try THIS-FILE"
    else:
        notice = f"# Replace each {PLACEHOLDER}, then: svt try THIS-FILE"
    author = [
        "# Write model here if a language model drafts the case. Default: person.",
        "written_by:",
    ]
    return "\n".join([notice, "", *author, "cases:", *_indented(_item(case)), ""])


def _intent(intent: IntentInput | str) -> list[str]:
    if isinstance(intent, str):
        return _field("intent", intent)
    concerns = f"{ADMISSIBILITY} (is the model valid?) or {POSTERIOR_STATE} (what results?)."
    fields = [
        *_field("id", intent.id),
        *_field(
            "question",
            intent.question,
            "What the case helps to answer. It ends in a question mark.",
        ),
        *_field("concerns", intent.concerns, concerns),
    ]
    return ["intent:", *_indented(fields)]


def _grounds(grounds: Sequence[CitationInput]) -> Iterator[str]:
    if not grounds or any(citation.quote == PLACEHOLDER for citation in grounds):
        yield "# The sentence that decides the case. Find it with: svt citation search WORDS"
    yield "grounds:"
    for citation in grounds:
        stated = {name: value for name, value in asdict(citation).items() if value}
        lines = [line for name, value in stated.items() for line in _field(name, value)]
        yield from _indented(_item(lines))


def _files(models: Sequence[str]) -> list[str]:
    if models:
        return _field("files", list(models), "Paths from this file's folder.")
    comment = "# The smallest model that shows it, with at most one error. For KerML: model.kerml."
    return [comment, "files:", *_indented([f"{_MODEL}: |", _INDENT + PLACEHOLDER])]


def _blank(field: BlankField, is_open: bool) -> list[str]:
    comment = [f"# {one_line(field.comment)}"] if field.comment else []
    if field.parts:
        parts = [line for part in field.parts for line in _blank(part, is_open)]
        return [*comment, f"{field.name}:", *_indented(_item(parts))]
    value = f" {PLACEHOLDER}" if field.is_needed and not is_open else ""
    return [*comment, f"{field.name}:{value}"]


def _field(name: str, value: object, comment: str = "") -> list[str]:
    lines = plainyaml.dump({name: value}, width=84).removesuffix("\n").split("\n")
    return [f"# {comment}", *lines] if comment else lines


def _item(lines: list[str]) -> list[str]:
    """As an item of a list. Comments at its start stay above the dash."""
    first = next(number for number, line in enumerate(lines) if not line.startswith("#"))
    return [*lines[:first], f"- {lines[first]}", *_indented(lines[first + 1 :])]


def _indented(lines: Sequence[str]) -> list[str]:
    return [line and _INDENT + line for line in lines]
