"""Loading, validating and exporting a model."""

from collections.abc import Sequence
from pathlib import Path

import longeron
import longeron.api

from svt_adapters.protocol import Format
from svt_adapters.wire import Json


def load(files: Sequence[str]) -> tuple[longeron.Model | None, list[Json]]:
    """The model and the syntax errors. There is no model with an error, or with any KerML."""
    if files[0].endswith(".json"):
        return longeron.api.model_from_api_json(Path(files[0]).read_text("utf-8")), []
    if all(name.endswith(".sysml") for name in files):
        try:
            # A model from the cache has no positions.
            return longeron.load_many(files, cache=False), []
        except longeron.ParseError:
            pass  # Loading stops at the first such file.
    return parse(files)


def parse(files: Sequence[str]) -> tuple[None, list[Json]]:
    """As `load`, but it builds no model."""
    return None, [error for name in files for error in _syntax_errors(name)]


def _syntax_errors(name: str) -> list[Json]:
    try:
        longeron.parse_file(name)
    except longeron.ParseError as error:
        return [{"file": name, "line": i.line, "message": i.message} for i in error.issues]
    return []


def validate(model: longeron.Model) -> Json:
    """Without `stdlib=True`, the tool would go on if its library did not load."""
    found = longeron.validate(model, strict=True, strict_imports=True, stdlib=True)
    diagnostics = [
        {
            "severity": diagnostic.severity,
            "code": diagnostic.code,
            "message": f"{diagnostic.element}: {diagnostic.message}",
            "file": diagnostic.location and diagnostic.location.source_name,
            "line": diagnostic.location and diagnostic.location.line,
        }
        for diagnostic in found
    ]
    packages = (element for element in model.iter_tree() if isinstance(element, longeron.Package))
    libraries = [package.label for package in packages if package.is_library or package.is_standard]
    return {"diagnostics": diagnostics, "library_packages": libraries}


def export(model: longeron.Model, form: Format | None) -> str:
    return str(longeron.to_sysml(model) if form is Format.TEXT else longeron.api.to_api_json(model))
