"""Shared wording for `Inconclusive` results that are not the tool's fault."""

from svt_adapters.protocol import Inconclusive


def unknown(name: str, field: str) -> Inconclusive:
    """`field` is the case's field that holds the name, such as `subject`."""
    return Inconclusive(f"the tool knows no element named {name}; check the case's {field}")


def unparsed(detail: str) -> Inconclusive:
    return Inconclusive(f"the expression does not parse ({detail}); check the case's expression")


def unvalued(name: str) -> Inconclusive:
    """The specification leaves such a feature's value open, so it is not `null` either."""
    return Inconclusive(f"the model declares no value for {name}; check the case's model")


def not_run(name: str) -> Inconclusive:
    return Inconclusive(f"the value of {name} depends on an action that svt does not run")
