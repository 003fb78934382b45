"""The Xpect tests of the Pilot Implementation, as cases.

A test that expects an error gives a must-reject case, and one that says `noErrors` a must-accept
case. Its linkedName directives give a second case, which checks resolution.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from svt.corpora import checkout, links
from svt.corpora.corpus import Corpus, CorpusCase, Unusable
from svt.corpora.declarations import Statement, root_names, statements
from svt.corpora.directives import Directive, XpectTest
from svt.corpora.naming import case_ids, flat_names
from svt.errors import Refusal
from svt.records.judgement import CLEAN, VIOLATED, Place
from svt.text import one_line, plural
from svt_adapters.model.tokens import decode, encode
from svt_adapters.protocol import REFERENCE_RESOLUTION, STRUCTURAL_CHECK

NAME = "Xpect tests of the SysML v2 Pilot Implementation"
CREDIT = "the authors of Systems-Modeling/SysML-v2-Pilot-Implementation"

_PROJECT = re.compile(r"(?:org\.omg\.)?(.+)\.xpect\.tests")
_PUBLISHED = re.compile(
    r"org\.omg\.(kerml|sysml)\.xpect\.tests/|[^/]+/src/org/omg/(kerml|sysml)/xpect/tests/"
)
_JAVA_PACKAGE = re.compile(r"^src/(?:.*?/xpect/tests/)?")
_LIBRARY = re.compile(r"/library(\.\w+)?/")
_MESSAGE = re.compile(r'"(.+?)"(?: at "|\s*$)', re.MULTILINE)
_PORTABLE = ("errors", "noErrors", "linkedName")
_WHY_UNPORTABLE = {
    "scope": "no tool is asked for every name that is visible",
    "warnings": "what deserves a warning is each tool's own choice",
    "exportedObjects": "it tests the Pilot's own index",
}


def read(folder: Path) -> Corpus:
    """The tests under a checkout, or under any folder above or inside its test projects."""
    folder = checkout.checked_folder(folder)
    tests = {path: _project_of(path) for path in checkout.files_under(folder, (".xt",))}
    if not tests:
        raise Refusal(
            f"there is no Xpect test (.xt) under {folder}",
            "name a checkout of Systems-Modeling/SysML-v2-Pilot-Implementation",
        )
    projects = list(dict.fromkeys(tests.values()))
    # Ids are computed over all of a project's tests, so that they do not depend on `folder`.
    words = {
        checkout.origin_of(path, project.parent): _words(path, project)
        for project in projects
        for path in checkout.files_under(project, (".xt",))
        if _project_of(path) == project and not _is_build_output(path, project)
    }
    ids, link_ids = case_ids("xpect", words), case_ids("xpect-links", words)
    cases: dict[str, CorpusCase] = {}
    skipped: list[tuple[str, str]] = []
    published = {
        project
        for path, project in tests.items()
        if _PUBLISHED.match(checkout.origin_of(path, project.parent))
    }
    checkouts = published | {project.parent for project in published}
    foreign = {}
    for path, project in tests.items():
        origin = checkout.origin_of(path, project.parent)
        try:
            if origin not in words or _is_build_output(path, project):
                raise Unusable("it is not among the sources of its project")
            test = _load(path, project, origin)
        except Unusable as reason:
            skipped.append((origin, str(reason)))
            continue
        if not _PUBLISHED.match(origin):
            foreign[origin] = checkout.own_licence(path, folder, checkouts)
        results = (*_verdict(test, ids[origin]), *_links(test, link_ids[origin]), *_skips(test))
        for result in results:
            if isinstance(result, str):
                skipped.append((origin, result))
            elif cases.setdefault(result.id, result) is not result:
                skipped.append((origin, f"a second checkout has {result.id} too"))
    licence = checkout.licence_of((project, project.parent) for project in published)
    return Corpus(NAME, CREDIT, licence, tuple(cases.values()), tuple(skipped), foreign)


def _project_of(path: Path) -> Path:
    """The folder from which the setup's absolute paths start."""
    named = (folder for folder in path.parents if _PROJECT.fullmatch(folder.name))
    # A project of another name is known by its Java package.
    renamed = (f.parents[1] for f in path.parents if f.parts[-2:] == ("src", "org"))
    beside = path.parents[1] if path.parent.name == "src" else path.parent
    return next(named, None) or next(renamed, beside)


def _is_build_output(path: Path, project: Path) -> bool:
    return path.relative_to(project).parts[0] in ("bin", "target")


def _words(path: Path, project: Path) -> str:
    inside = path.relative_to(project).with_name(Path(path.stem).stem).as_posix()
    return _PROJECT.sub(r"\1", project.name) + " " + _JAVA_PACKAGE.sub("", inside)


@dataclass(frozen=True)
class _Test:
    origin: str
    source: XpectTest
    name: str
    files: dict[str, bytes]
    model: list[Statement]
    others: list[Statement]
    loads_library: bool
    caveat: str


def _load(path: Path, project: Path, origin: str) -> _Test:
    own = path.with_suffix("")
    if own.suffix.lower() not in checkout.MODEL_SUFFIXES:
        raise Unusable("its name does not end in .kerml.xt or .sysml.xt")
    try:
        text = decode(checkout.read_model(path, project))
    except Unusable as reason:
        raise Unusable(f"it {reason}") from reason
    source = XpectTest(text)
    setup = source.setup_files()
    wanted = [entry for entry in setup if entry is None or not _LIBRARY.match(entry)]
    if len(wanted) > checkout.MOST_FILES:
        raise Unusable(f"it loads more than {checkout.MOST_FILES:,} files")
    loaded = dict(
        (path, encode(source.model)) if entry is None else _support(entry, path, project)
        for entry in wanted
    )
    models = {
        file: statements(text, own.suffix.lower())
        if file == path
        else statements(decode(content), file.suffix.lower())
        for file, content in loaded.items()
    }
    caveat = ""
    names = flat_names(own if file == path else file for file in loaded)
    roots = Counter(name for model in models.values() for name in root_names(model))
    if max(roots.values(), default=0) > 1:
        # Of two roots with one name, Xpect sees the first in its setup, whereas a file that is
        # loaded later hides an earlier one. So these must sort in the reverse of the setup's order.
        width = len(str(len(names)))
        names = [f"{len(names) - index:0{width}}-{name}" for index, name in enumerate(names)]
        caveat = " It takes a root to hide those of its name in earlier files."
    return _Test(
        origin=origin,
        source=source,
        name=names[list(loaded).index(path)],
        files=dict(sorted(zip(names, loaded.values(), strict=True))),
        model=models.pop(path),
        others=[statement for model in models.values() for statement in model],
        loads_library=len(wanted) < len(setup),
        caveat=caveat,
    )


def _support(entry: str, test: Path, project: Path) -> tuple[Path, bytes]:
    path = project / entry.lstrip("/") if entry.startswith("/") else test.parent / entry
    try:
        if path.suffix.lower() not in checkout.MODEL_SUFFIXES:
            raise Unusable("is not a .kerml or .sysml file")
        content = checkout.read_model(path, project)
    except Unusable as reason:
        raise Unusable(f"it needs {one_line(entry)}, which {reason}") from reason
    return path.parent.resolve() / path.name, content


def _errors(test: _Test) -> list[Directive]:
    """An empty expectation says that its line has no error."""
    return [d for d in _in_force(test, "errors") if d.expectation.strip('" ')]


def _in_force(test: _Test, kind: str) -> list[Directive]:
    return [d for d in test.source.directives if d.in_force and d.kind == kind]


def _doubts_validity(test: _Test) -> bool:
    """Whether it mentions errors in a directive that is switched off or cannot be read."""
    directives = test.source.directives
    unknown = [d for d in directives if d.kind not in (*_PORTABLE, *_WHY_UNPORTABLE)]
    switched_off = [d.kind for d in directives if not d.in_force]
    return "errors" in switched_off or any("errors" in d.expectation for d in unknown)


def _verdict(test: _Test, id_: str) -> Iterator[CorpusCase | str]:
    origin, files = test.origin, test.files
    if errors := _errors(test):
        try:
            lines = {lines for directive in errors for lines in test.source.lines_meant(directive)}
        except Unusable as reason:
            yield str(reason)
            return
        texts = (directive.expectation for directive in errors)
        first, *more = (message for text in texts for message in _MESSAGE.findall(text) or [text])
        description = f'{_title(test)} expects the error "{one_line(first)[:200].rstrip(".")}"'
        description += f" and {len(more)} more." if more else "."
        description += test.caveat
        if not test.loads_library:
            description += " The test itself loads no standard library."
        places = tuple(Place(test.name, *span) for span in sorted(dict(sorted(lines)).items()))
        yield CorpusCase(id_, description, origin, STRUCTURAL_CHECK, files, VIOLATED, places)
    elif _in_force(test, "noErrors") and not _doubts_validity(test):
        description = f"{_title(test)} expects no error.{test.caveat}"
        yield CorpusCase(id_, description, origin, STRUCTURAL_CHECK, files, CLEAN)
    else:
        yield "no accept-or-reject case: it does not say whether the model has errors"


def _links(test: _Test, id_: str) -> Iterator[CorpusCase | str]:
    if not (directives := _in_force(test, "linkedName")):
        return
    if _errors(test) or _doubts_validity(test):
        count = plural(len(directives), "linkedName directive")
        yield f"{count}: a tool need not resolve the names of a model that has errors"
        return
    targets_of, skipped = links.lookups(directives, test.model, test.others)
    if targets_of:
        description = f"{_title(test)} states the targets of {plural(len(targets_of), 'lookup')}."
        description += test.caveat
        targets = tuple(targets_of.items())
        yield CorpusCase(
            id_, description, test.origin, REFERENCE_RESOLUTION, test.files, None, (), targets
        )
    for directive, reason in skipped:
        yield f"the linkedName directive on line {directive.line}: {reason}"


def _skips(test: _Test) -> Iterator[str]:
    directives = test.source.directives
    unportable = [d for d in directives if d.in_force and d.kind not in _PORTABLE]
    kinds = Counter(directive.kind or "unnamed" for directive in unportable)
    for kind, count in kinds.items():
        reason = _WHY_UNPORTABLE.get(kind, "svt does not know this kind")
        yield f"{plural(count, f'{kind} directive')}: {reason}"
    for directive in directives:
        if not directive.in_force:
            yield f"the directive on line {directive.line}: it is switched off, or only mentioned"


def _title(test: _Test) -> str:
    return f"The Xpect test {one_line(test.origin.rpartition('/')[2])}"
