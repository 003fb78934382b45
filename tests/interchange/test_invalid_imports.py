"""OpenSysML's imports, on the real kernel: converted and invalid is not refused."""

import json
from dataclasses import replace

from adapters.pilot_toolkit_support import Bench
from svt.methods.cycle.stripping import strip
from svt_adapters.protocol import Declined, Exported
from svt_adapters.tools.opensysml import transcript


def test_a_wrong_type_is_invalid_and_so_is_a_stored_run_that_saved_nothing(real_build):
    build = real_build("opensysml", "0.11.0")
    with build.sandbox() as sandbox:
        kernel = Bench(build.adapter, build.tool, sandbox)
        valid = strip(kernel.export("package P { part def A; part a : A; }").content).content
        assert kernel.export({"model.json": valid}).errors == ()
        assert isinstance(kernel.export({"model.json": "[]"}), Declined)
        wrong = kernel.export(
            {"model.json": valid.replace("PartDefinition", "AttributeDefinition")}
        )
    assert wrong.errors
    assert "AttributeDefinition" in {each["@type"] for each in json.loads(wrong.content)}

    replies = [e for e in transcript.read(kernel.output.stdout) if "%save" not in e.command]
    stored = replace(kernel.output, stdout=b"".join(map(transcript.write, replies)))
    assert build.adapter.observe(kernel.request, stored) == Exported("", wrong.errors)
