"""The types that use cases return."""

from typing import Any, TypeAlias

Data: TypeAlias = dict[str, Any]
"""One thing, as `--format json` prints it. Released keys never change."""

Iri: TypeAlias = str
