"""Calls sysmlpy in its own environment, and reports what it said. It judges nothing."""

import warnings
from pathlib import Path
from typing import Any

import sysmlpy
from sysmlpy import antlr_parser, kerml

Json = dict[str, Any]

_END_OF_FILE = -1
_WARM_UP = """\
package WarmUp {
    private import ScalarValues::Real;
    part def Box { attribute size : Real default 1.0; }
    part box : Box { attribute :>> size = 2.0; }
}
"""


def greet(semantic: str) -> Json:
    """The first parse and the first analysis are slow, so no request pays for them."""
    # The parser's disk cache would carry from one process to the next, if it could be saved.
    sysmlpy.set_dfa_cache(enabled=False)
    model = sysmlpy.loads(_WARM_UP)
    if semantic != "off":
        sysmlpy.analyze(model)
    return {"version": sysmlpy.__version__}


def answer(question: Json) -> Json:
    """Parse each file. If they hold SysML packages and nothing else, analyze them as one model."""
    names, semantic = question["files"], question["semantic"]
    parsed = [_parse(name) for name in names]
    reply = {"semantic": semantic, "parsed": parsed}
    if semantic == "off" or not all(file.get("only_packages") for file in parsed):
        return reply
    # The analyzer parses text that it writes itself, and Python would print each warning once.
    with warnings.catch_warnings(record=True, action="always") as warned:
        issues = sysmlpy.analyze(sysmlpy.load_files(names), style_checks=False)
    return reply | {
        "issues": [{"severity": i.severity, "code": i.code, "message": i.message} for i in issues],
        "warned": [str(warning.message) for warning in warned],
    }


def _parse(name: str) -> Json:
    text = Path(name).read_text("utf-8")
    try:
        if name.endswith(".kerml"):
            return {"file": name, "stopped_at": _stopped_at(kerml.parse(text))}
        # By default a constraint's body that does not parse is taken for English.
        tree = antlr_parser.parse(text, rescue_language=None)
    except (sysmlpy.SysMLSyntaxError, kerml.KerMLSyntaxError) as error:
        return {"file": name, "syntax_errors": str(error)}
    return {"file": name, "stopped_at": _stopped_at(tree), "only_packages": _only_packages(tree)}


def _stopped_at(tree: Any) -> int | str:
    """The line of the first token that the parser left unread."""
    token = tree.parser.getCurrentToken()
    return "end" if token.type == _END_OF_FILE else int(token.line)


def _only_packages(tree: Any) -> bool:
    """Whether the root holds a package, and nothing but packages and comments."""
    has_package = False
    for element in tree.packageBodyElement():
        member = element.packageMember()
        definition = member and member.definitionElement()
        annotation = definition and definition.annotatingElement()
        if definition and (definition.package() or definition.libraryPackage()):
            has_package = True
        elif not annotation or annotation.metadataFeature():
            return False
    return has_package
