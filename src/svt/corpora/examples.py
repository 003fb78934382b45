"""The example models of SysML-v2-Release, each as a must-accept case with what it depends on.

Whole folders cannot be loaded, because some root names are declared twice. So a model's
dependencies are found by the root names that it mentions.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from svt.corpora import checkout
from svt.corpora.corpus import Corpus, CorpusCase, Unusable
from svt.corpora.declarations import root_names, statements
from svt.corpora.naming import case_ids, flat_names
from svt.errors import Refusal
from svt.records.judgement import CLEAN
from svt.text import one_line, plural
from svt_adapters.model.tokens import decode
from svt_adapters.protocol import STRUCTURAL_CHECK

NAME = "Example models of SysML-v2-Release"
CREDIT = "the authors of Systems-Modeling/SysML-v2-Release"
_PUBLISHED = re.compile(r"(kerml|sysml)/src/examples/|sysml/src/(training|validation)/")


@dataclass(frozen=True, eq=False)
class _Model:
    """`heads` are the names that start an import or a qualified name; `bare` stand alone."""

    path: Path
    content: bytes
    roots: frozenset[str]
    declared: frozenset[str]
    heads: frozenset[str]
    bare: frozenset[str]
    mentioned: frozenset[str]


def read(folder: Path) -> Corpus:
    """The examples under a checkout, or under any folder above or inside its `sysml/src`.

    A folder that is not laid out as a release is read as one collection of models. Only
    those in the release's own folders are credited to its authors.
    """
    folder = checkout.checked_folder(folder)
    trees, skipped = _trees(folder)
    if not trees:
        raise Refusal(
            f"there is no example model (.sysml, .kerml) under {folder}",
            "name a checkout of Systems-Modeling/SysML-v2-Release",
        )
    cases: dict[str, CorpusCase] = {}
    # Ids and dependencies are computed over the whole tree, so that they do not depend on `folder`.
    paths = {tree: _models_in(tree) for tree in trees}
    words = {
        checkout.origin_of(path, root): _words(path, root)
        for tree, root in trees.items()
        for path in paths[tree]
    }
    ids = case_ids("example", words)
    releases = {r for t, r in trees.items() if any(_is_published(p, r) for p in paths[t])}
    foreign = {}
    for tree, root in trees.items():
        models, unreadable = _load(paths[tree], root)
        skipped += [(checkout.origin_of(p, root), r) for p, r in unreadable if folder in p.parents]
        declarers = defaultdict(list)
        for model in models:
            for name in model.roots:
                declarers[name].append(model)
        for model in (model for model in models if folder in model.path.parents):
            origin = checkout.origin_of(model.path, root)
            needed = _closure(model, declarers)
            if ids[origin] in cases:
                skipped.append((origin, f"a second checkout has {ids[origin]} too"))
            elif len(needed) > checkout.MOST_FILES:
                skipped.append((origin, f"it needs more than {checkout.MOST_FILES:,} files"))
            else:
                cases[ids[origin]] = _case(ids[origin], origin, needed)
                if not _is_published(model.path, root):
                    foreign[origin] = checkout.own_licence(model.path, folder, releases)
                    if any(_is_published(model.path, root) for model in needed):
                        theirs = checkout.licence_of([[root]])
                        foreign[origin] += f"; for the files by {CREDIT}: {theirs}"
    licence = checkout.licence_of([root] for root in releases)
    return Corpus(NAME, CREDIT, licence, tuple(cases.values()), tuple(skipped), foreign)


def _is_published(path: Path, root: Path) -> bool:
    return bool(_PUBLISHED.match(checkout.origin_of(path, root)))


def _trees(folder: Path) -> tuple[dict[Path, Path], list[tuple[str, str]]]:
    """Each tree of examples with the root of its checkout, and the folders that hold none."""
    trees, strays = {}, []
    for path in checkout.files_under(folder, checkout.MODEL_SUFFIXES):
        if (tree := next(filter(_is_tree, path.parents), None)) and _is_example(path, tree):
            trees[tree] = tree.parents[1]
        else:
            strays.append(path)
    if not trees and _models_in(folder):
        trees[folder] = folder
        strays = [path for path in strays if not _is_example(path, folder)]
    tops = dict.fromkeys(checkout.origin_of(path, folder).partition("/")[0] for path in strays)
    return trees, [(top, "it holds models that are not among the examples") for top in tops]


def _is_tree(folder: Path) -> bool:
    return folder.name == "src" and folder.parent.name in ("sysml", "kerml")


def _is_example(path: Path, tree: Path) -> bool:
    folders = (tree.name, *path.relative_to(tree).parts[:-1])
    return not any(name == "sysml.library" or name.endswith(".xpect.tests") for name in folders)


def _models_in(tree: Path) -> list[Path]:
    return [p for p in checkout.files_under(tree, checkout.MODEL_SUFFIXES) if _is_example(p, tree)]


def _words(path: Path, root: Path) -> str:
    parts = path.relative_to(root).with_suffix("").parts
    if len(parts) > 2 and _is_tree(root.joinpath(*parts[:2])):
        return " ".join([parts[0], *(part for part in parts[2:] if part != "examples")])
    return f"{path.parent.name} {path.stem}"


def _load(paths: Iterable[Path], root: Path) -> tuple[list[_Model], list[tuple[Path, str]]]:
    models, unreadable = [], []
    for path in paths:
        try:
            models.append(_scan(path, checkout.read_model(path, root)))
        except Unusable as reason:
            unreadable.append((path, f"it {reason}"))
    return models, unreadable


def _scan(path: Path, content: bytes) -> _Model:
    model = statements(decode(content), path.suffix.lower())
    heads: set[str] = set()
    bare: set[str] = set()
    mentioned = set()
    for statement in model:
        texts = ["", "", *(token.text for token in statement.tokens), ""]
        for index, token in enumerate(statement.tokens):
            scope, before, _, after = texts[index : index + 4]
            if token.name:
                mentioned.add(token.name)
                if before not in ("::", ".") or scope == "$":
                    (heads if after == "::" or before == "import" else bare).add(token.name)
    declared = {name for statement in model if statement.name for name in statement.possible_names}
    sets = (root_names(model), declared, heads, bare, mentioned)
    return _Model(path, content, *map(frozenset, sets))


def _closure(model: _Model, declarers: dict[str, list[_Model]]) -> list[_Model]:
    """The model, and then every model that it needs, directly or not."""
    needed, roots = [model], set(model.roots)
    for user in needed:
        for name in sorted((user.heads | user.bare) - user.declared):
            # A name that stands alone is mostly an imported one, so only a neighbour may supply it.
            candidates = [
                other
                for other in declarers.get(name, ())
                if name in user.heads or other.path.parent == user.path.parent
            ]
            if candidates and name not in roots:
                needed.append(_likeliest(user, candidates))
                roots |= needed[-1].roots
    return needed


def _likeliest(user: _Model, candidates: list[_Model]) -> _Model:
    """The nearest candidate. Ties go to the one that declares most names that `user` mentions."""
    return max(
        candidates,
        key=lambda other: (
            len(set(user.path.parents) & set(other.path.parents)),
            len((user.mentioned - user.declared) & other.declared),
        ),
    )


def _case(id_: str, origin: str, models: list[_Model]) -> CorpusCase:
    names = flat_names(model.path for model in models)
    files = dict(sorted(zip(names, (model.content for model in models), strict=True)))
    others = len(models) - 1
    needs = f", with the {plural(others, 'other file')} that it needs," if others else ""
    title = one_line(origin.rpartition("/")[2])
    kind = "published example" if _PUBLISHED.match(origin) else "model"
    description = f"The {kind} {title}{needs} is expected to have no error."
    return CorpusCase(id_, description, origin, STRUCTURAL_CHECK, files, CLEAN)
