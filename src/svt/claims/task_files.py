"""Reading task files in the format of sysml-bench, as `model-query` cases."""

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from svt.claims.entries import CaseFileEntry
from svt.claims.sizes import check_paths
from svt.corpus_files import ModelCorpus
from svt.methods.query import with_normal_schema
from svt.plainyaml import Node
from svt.records.claims import CORPUS, MODEL_QUERY, POSTERIOR_STATE
from svt.records.inputs import MAX_FIXTURE_MB, CaseInput, IntentInput, as_field
from svt.text import read_bytes

TASKS_INTENT = IntentInput(
    id="questions-about-models",
    question="Is a question about a model answered correctly?",
    concerns=POSTERIOR_STATE,
)
ABSENT_MODELS = ("its models were not beside the task file", "its models are not in the corpus")
TASK_FIELDS = ("id", "name", "type", "question", "mcp_files", "answer_schema")
_NO_MODEL = "no-model.txt"


def tasks_in(document: Node) -> list[Node] | None:
    """The tasks of a task file; None for any other file."""
    top = document.value if isinstance(document.value, dict) else {}
    names = {name.lower(): name for name in top}
    if "tasks" not in names:
        return None
    if "cases" in names:
        raise document.refusal("a file holds tasks or cases, not both")
    if not (tasks := top[names["tasks"]].items()):
        raise document.refusal("the task file holds no task")
    return tasks


def task_as_read(task: Node) -> Node:
    """The task without the fields that only sysml-bench's harness reads."""
    own = {
        k: v
        for k, v in task.mapping("a task").items()
        if k.lower().replace("-", "_") in TASK_FIELDS
    }
    return replace(task, value=own)


class TaskOptions(NamedTuple):
    """The corpus that questions are about, and a prefix for the ids of tasks."""

    corpus: ModelCorpus | None = None
    prefix: str = ""


def task_as_case(
    task: CaseFileEntry, schema: str, options: TaskOptions, digest: str | None
) -> CaseInput:
    """A task has no citation, so its case is a draft unless `digest` pins its corpus."""
    names, id_ = task.texts("mcp_files"), task.text("id")
    if corpus := options.corpus:
        paths = {name: corpus.find(name) for name in names}
        files = {
            path.replace("/", "--"): corpus.files[path].encode() for path in paths.values() if path
        }
        absent = ", ".join(name for name, path in paths.items() if not path)
        # With none of its files, it is surely about another corpus.
        digest = corpus.digest if files or not names else None
    else:
        files, absent = _models(task.node.path.parent, names)
    case = CaseInput(
        id=options.prefix + id_,
        inputs=as_field({CORPUS: digest} if digest else {}),
        description=task.text("question"),
        category=task.optional("type") or None,
        intent=TASKS_INTENT.id,
        method=MODEL_QUERY,
        answer_schema=schema,
        origin=": ".join(filter(None, [f"task {id_}", task.optional("name")])),
        caution=f"{ABSENT_MODELS[bool(corpus)]}: {absent}" if absent else None,
        # A case has at least one file.
        files=files or {_NO_MODEL: b"The task came without a model.\n"},
    )
    return with_normal_schema(case, fold_case=True)


def _models(folder: Path, names: tuple[str, ...]) -> tuple[dict[str, bytes], str]:
    """The files that are in or below the folder, and the names of the others."""
    paths, absent = {}, []
    for name in names:
        relative = PurePosixPath(name.replace("\\", "/"))
        path = folder / relative
        if name.isprintable() and path.is_file() and folder.resolve() in path.resolve().parents:
            # A case's files share one folder, and a task's may share a base name.
            flat = "--".join(path.resolve().relative_to(folder.resolve()).parts)
            paths[flat] = path
        else:
            absent.append(name)
    check_paths(paths.values())
    files = {name: read_bytes(path, MAX_FIXTURE_MB, "the model") for name, path in paths.items()}
    return files, ", ".join(absent)
