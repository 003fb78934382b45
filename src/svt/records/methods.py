"""The test methods: what each takes, and what a pass by it does and does not establish."""

from typing import NamedTuple

from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    REFERENCE_RESOLUTION,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
)

INTERCHANGE_CYCLE, MODEL_QUERY = "interchange-cycle", "model-query"


class Method(NamedTuple):
    """`takes` and `needs` name the fields of a case that depend on its method."""

    takes: tuple[str, ...]
    needs: tuple[str, ...]
    establishes: str
    leaves_open: str


METHODS = {
    STRUCTURAL_CHECK: Method(
        ("expected", "phase", "places", "twin", "warning_suffices"),
        (),
        "whether the tool accepts or rejects this text",
        "what the tool takes an accepted model to mean: where its names lead, or what it computes",
    ),
    CONSTRAINT_EVAL: Method(
        ("expected", "subject", "expression", "tolerance"),
        ("expression",),
        "the value that the tool gives this expression in this context",
        "whether it would report a violated constraint unasked, or agree on other bindings",
    ),
    STATE_EXECUTION: Method(
        ("expected", "subject", "events"),
        ("subject",),
        "which states the machine enters, in which order, on these events",
        "timing, data that no guard reads, and every other sequence of events",
    ),
    REFERENCE_RESOLUTION: Method(
        ("resolves",),
        (),
        "which elements the named relationships really reach",
        "implied relationships, and every reference that the case does not name",
    ),
    INTERCHANGE_CYCLE: Method(
        ("expected", "via", "facts"),
        (),
        "whether the facts of this model survive being written and read back along this route",
        "what the fact extractor does not see, or how other models and routes fare",
    ),
    MODEL_QUERY: Method(
        ("subject", "answer_schema"),
        ("answer_schema",),
        "how many fields of a typed answer to this question are right",
        "how the answer was reached, or that it was not guessed",
    ),
}
