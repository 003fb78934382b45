"""The witness models, as the real tools export them."""

import contextlib
import functools
from typing import NamedTuple

import pytest

from svt.methods.exports import export_request
from svt.running.reference import reference
from svt_adapters.protocol import Detail, Exported

_LIMIT = 600.0


class WitnessExports(NamedTuple):
    """`models` are by name, without those that the tool rejects or cannot save."""

    models: dict[str, Exported]
    details: frozenset[Detail]


@pytest.fixture(scope="session")
def witness_exports(real_build):
    """`witness_exports(implementation)` starts that tool once."""

    @functools.cache
    def exports(tool):
        build, models = real_build(tool), {}
        with (
            build.sandbox() as sandbox,
            contextlib.closing(build.adapter.start(build.tool, sandbox)) as worker,
        ):
            for name, files in reference().witnesses.items():
                request = export_request(files, worker.abilities)
                with sandbox.staged(files) as folder:
                    answer = build.adapter.observe(request, worker.ask(request, folder, _LIMIT))
                if isinstance(answer, Exported) and not answer.errors:
                    models[name] = answer
            return WitnessExports(models, worker.abilities.details)

    return exports
