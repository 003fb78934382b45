"""Detect likely mistakes in a claim: in its files, and in the names and expression it uses."""

import re
from collections.abc import Iterator, Mapping

from svt.methods import events, method_named
from svt.methods.file_mistakes import KEYWORDS, Mistake, mistakes_in
from svt.methods.input_mistakes import input_mistakes
from svt.methods.inputs import input_of, readable
from svt.methods.name_fields import name_segments
from svt.methods.values.fields import elements_expected
from svt.records.claims import Claim
from svt.records.judgement import VIOLATED
from svt_adapters.model.names import NAME
from svt_adapters.model.tokens import Token, TokenKind, decode, scan

_WORD = re.compile(r"\w+")
# Library features that an element commonly has without the model's text naming them.
_IMPLICIT = frozenset(
    ("self", "that", "this", "result", "source", "target", "start", "done", "subj", "obj")
)
_PACKAGE = re.compile(rf"\bpackage\s+({NAME})")
_WILDCARD_IMPORT = re.compile(r"(?<!ScalarValues)::\s*\*")


def mistakes_of(
    claim: Claim, files: Mapping[str, bytes], twin: Mapping[str, bytes]
) -> list[Mistake]:
    case = claim.case
    method = method_named(case.method)
    if method.takes_inputs and input_of(files):
        mistakes = input_mistakes(files, twin, is_valid=case.expected != VIOLATED)
    else:
        mistakes = mistakes_in(files, twin, any_file=method.takes_any_file)
    if case.expression and _is_several(case.expression):
        problem = f"{case.expression!r} is not one expression"
        cure = "give one, and write a sequence as (1, 2)"
        mistakes.append(Mistake("not-one-expression", "", problem, cure, "expression"))
    if not method.takes_any_file and (case.subject or case.expression or claim.checks):
        texts = (decode(readable(name, content)) for name, content in files.items())
        mistakes += _unknown_names(claim, "\n".join(texts))
    return mistakes


def _unknown_names(claim: Claim, model: str) -> Iterator[Mistake]:
    known = {match[0] for match in _WORD.finditer(model)} | _IMPLICIT
    for field, name in dict.fromkeys(_names_asked(claim, model)):
        if not known.issuperset(_WORD.findall(name)):
            problem = f"the name {name!r}, in its {field}, occurs nowhere in the model"
            yield Mistake("unknown-name", "", problem, "check its spelling", field)


def _names_asked(claim: Claim, model: str) -> Iterator[tuple[str, str]]:
    """The simple names that the model itself must declare, each with the field that uses it."""
    case = claim.case
    qualified = [("subject", case.subject or "")]
    for event in events.signals(case.events):
        qualified.append(("events", event.partition("(")[0]))
    qualified += method_named(case.method).expected_names(claim)
    # An expected element may be the library's.
    packages = {match[1].strip("'") for match in _PACKAGE.finditer(model)}
    for field, name in elements_expected(claim):
        if packages.intersection(name_segments(name)[:1]):
            qualified.append((field, name))
    for field, name in qualified:
        yield from ((field, segment) for segment in name_segments(name))
    # A wildcard import may bring in any name from the library.
    if case.expression and not _WILDCARD_IMPORT.search(model):
        yield from (("expression", name) for name in _free_names(case.expression))


def _free_names(expression: str) -> Iterator[str]:
    """The names that stand alone: not members, functions, arguments' names, or a body's own."""
    code = [token for token in scan(expression) if token.is_code]
    texts = ["", *(token.text for token in code), ""]
    if "{" in texts:
        return
    for index, token in enumerate(code):
        before, _, after = texts[index : index + 3]
        is_member, is_other = before in (".", "::", "->"), after in ("(", "::", "=")
        if token.name and token.text not in KEYWORDS and not is_member and not is_other:
            yield token.name


def _is_several(expression: str) -> bool:
    """Whether a `;` or two adjacent literals stand outside every body."""
    depth, after_literal = 0, False
    for token in scan(expression):
        depth += (token.text == "{") - (token.text == "}")
        if not depth and (token.text == ";" or (after_literal and _is_literal(token))):
            return True
        after_literal = _is_literal(token)
    return False


def _is_literal(token: Token) -> bool:
    is_number_or_string = token.kind is TokenKind.OTHER and token.text[0] in '0123456789"'
    return is_number_or_string or token.text in ("true", "false", "null")
