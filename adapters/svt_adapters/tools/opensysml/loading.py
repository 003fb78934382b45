"""Loading a model into the kernel, which also checks it, and saving it again."""

import re
from dataclasses import dataclass, replace

from svt_adapters.protocol import (
    Checked,
    Declined,
    Diagnostic,
    Exported,
    Format,
    Observation,
    Phase,
    Request,
    Unsupported,
)
from svt_adapters.tools.opensysml.notation import one_line
from svt_adapters.tools.opensysml.phases import phase_of
from svt_adapters.tools.opensysml.places import places
from svt_adapters.tools.opensysml.rules import rules_of
from svt_adapters.tools.opensysml.transcript import (
    LARGE_EXPORT,
    Concluded,
    Conversation,
    Kernel,
    Reply,
    inconclusive,
    unreadable,
)

_FINDING = re.compile(r"(\d{1,9}):\d+: (error|warning|info|hint|note)(?:\[([\w./-]+)\])?: (.*)")
_REOPENED = re.compile(r"note: .* (?:is|are) opened by more than one loaded file")
_CARETS = re.compile(r"\s*\^~*")
# These are about an archive's content. Others that begin alike come from the operating system.
_BAD_ARCHIVE = re.compile(
    r'cannot read .*\.kpar: (?:.*\.(?:project|meta)\.json|not a ZIP archive|member ")'
    r"|no \.sysml or \.kerml files in "
)


@dataclass(frozen=True)
class Loaded:
    """`roots` holds the tool's line on each top-level element, such as `package P`."""

    diagnostics: tuple[Diagnostic, ...]
    roots: tuple[str, ...]


def quote(path: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", path) + '"'


def check(kernel: Kernel, request: Request) -> Observation:
    try:
        return Checked(_load(kernel, request.files).diagnostics)
    except Concluded as concluded:
        if not isinstance(refusal := concluded.observation, Declined):
            raise
        # No phase: the tool refuses a valid file that it cannot convert in the same words.
        file = request.files[0] if len(request.files) == 1 else None
        return Checked((Diagnostic(True, refusal.reason, file=file),))


def load_valid(kernel: Kernel, request: Request) -> Loaded:
    """Commands still run on a model with errors, and their answers would mean nothing."""
    loaded = _load(kernel, request.files)
    for diagnostic in loaded.diagnostics:
        if diagnostic.is_error:
            line = "" if diagnostic.line is None else f":{diagnostic.line}"
            raise Concluded(Declined(f"{diagnostic.file}{line}: {diagnostic.message}"))
    return loaded


def convert(kernel: Kernel, request: Request) -> Observation:
    if request.export is None:
        return Unsupported("no format to export was named")
    errors: tuple[str, ...] = ()
    if any(name.endswith(".json") for name in request.files):
        errors = tuple(e.message for e in _load(kernel, request.files).diagnostics if e.is_error)
    else:
        load_valid(kernel, request)
    if request.details is not None and request.export is Format.JSON:
        return Declined(errors[0]) if errors else _large_export(kernel, request)
    try:
        return Exported(_save(kernel, request), errors)
    except Concluded:
        if not errors:
            raise
        return Exported("", errors)


def _save(kernel: Conversation, request: Request) -> str:
    notation = "kerml" if all(name.endswith(".kerml") for name in request.files) else "sysml"
    reply = _say_save(kernel, f"export.{'json' if request.export is Format.JSON else notation}")
    if not reply.saved or not any(line.startswith("saved ") for line in reply.lines):
        raise inconclusive(f"the tool saved nothing: {_summary(reply.printed)}")
    return reply.saved


def _large_export(kernel: Kernel, request: Request) -> Exported:
    reply, saved = _say_save(kernel, LARGE_EXPORT), kernel.large_export()
    if not saved or not any(line.startswith(f"saved {len(saved)} bytes ") for line in reply.lines):
        raise inconclusive("the file that the tool saved is missing or incomplete")
    try:
        return Exported(saved.decode(), (), places(saved, request.files))
    except UnicodeDecodeError:
        raise inconclusive("the file that the tool saved is not UTF-8") from None


def _say_save(kernel: Conversation, name: str) -> Reply:
    (reply,) = kernel.say(f'%save "{name}"')
    if not reply.ok:
        # Operating system errors, such as a full disk, name the file.
        if "export." in reply.error:
            raise unreadable(reply)
        raise Concluded(Declined(_summary(reply.error)))
    return reply


def _load(kernel: Kernel, files: tuple[str, ...]) -> Loaded:
    if not files:
        raise inconclusive("there is no file to load")
    for name in files:
        if not one_line(name) or name.lower().endswith(".ipynb"):
            raise inconclusive(f"the kernel cannot be given a model file named {name!r}")
    command, archive = " ".join(["%load", *map(quote, files)]), files[0].endswith(".kpar")
    if any(name.endswith(".kpar") for name in files):
        if len(files) > 1:
            raise inconclusive("a .kpar archive must be the only file")
        if not kernel.has(command):
            raise Concluded(Unsupported("this release reads no .kpar archive"))
    (reply,) = kernel.say(command)
    if reply.error.startswith("cannot convert ") or (archive and _BAD_ARCHIVE.match(reply.error)):
        raise Concluded(Declined(_summary(reply.error)))
    if not reply.ok:
        raise unreadable(reply)
    # The kernel replies "ok" even to a syntax error, so only the diagnostics decide.
    loaded = _read(reply, _members(reply, files[0]) if archive else files)
    return replace(loaded, diagnostics=tuple(_as_given(d, files) for d in loaded.diagnostics))


def _members(reply: Reply, archive: str) -> tuple[str, ...]:
    """The archive's files, as the tool names them. If it loads just one, it does not list it."""
    member = re.compile(rf"(?:  )?({re.escape(archive)}/.*?\.(?:sysml|kerml))(?:$|:\d)")
    found = (match[1] for line in reply.lines if (match := member.match(line)))
    return tuple(dict.fromkeys(found)) or (archive,)


def _as_given(diagnostic: Diagnostic, files: tuple[str, ...]) -> Diagnostic:
    """Lines count in an archive's member, or in the text that the tool generates from JSON."""
    if diagnostic.file not in files:
        member = f"{diagnostic.file}:{diagnostic.line}".removeprefix(f"{files[0]}/")
        message = f"{member}: {diagnostic.message}"
        return replace(diagnostic, message=message, file=files[0], line=None)
    if not str(diagnostic.file).endswith(".json"):
        return diagnostic
    # The parser of that text enforces some constraints. Its other errors are not the JSON's syntax.
    if diagnostic.phase is Phase.SYNTAX:
        return replace(diagnostic, line=None, phase=Phase.VALIDATION if diagnostic.rules else None)
    return replace(diagnostic, line=None)


def _read(reply: Reply, files: tuple[str, ...]) -> Loaded:
    lines, at = reply.lines, 0
    listed = files[:1]
    if lines and (count := re.fullmatch(r"loaded (\d{1,9}) files:", lines[0])):
        at = 1 + int(count[1])
        listed = tuple(line[2:] for line in lines[1:at])
    if sorted(listed) != sorted(files):
        raise inconclusive(f"the tool loaded other files than it was given: {', '.join(listed)}")

    longest_first = sorted(files, key=len, reverse=True)
    diagnostics, roots = [], []
    while at < len(lines):
        line = lines[at]
        at += 1
        file = next((name for name in longest_first if line.startswith(f"{name}:")), None)
        if file and (finding := _FINDING.fullmatch(line, len(file) + 1)):
            number, severity, code, message = finding.groups()
            if severity in ("error", "warning"):
                phase, is_error = phase_of(code, message), severity == "error"
                rules = rules_of(code, message)
                diagnostic = Diagnostic(is_error, message, phase, file, int(number), code, rules)
                diagnostics.append(diagnostic)
            # The echoed source line is the user's text, and may look like anything.
            if at + 1 < len(lines) and _CARETS.fullmatch(lines[at + 1]):
                at += 2
        elif line.startswith("✓ "):
            roots.append(line[2:])
        elif not _REOPENED.match(line):
            raise inconclusive(f"a line of the tool's output is not understood: {line[:200]}")
    return Loaded(tuple(diagnostics), tuple(roots))


def _summary(text: str) -> str:
    """A heading such as `3 syntax error(s):` says little without the line that follows."""
    first, _, rest = text.partition("\n")
    return " ".join([first, rest.partition("\n")[0].strip()]) if first.endswith(":") else first
