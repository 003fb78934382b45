"""Compiles the working directory with mercurio, in its own environment. It judges nothing."""

import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import mercurio
from mercurio import _core

Json = dict[str, Any]


def greet() -> Json:
    # These can name other libraries, and package repositories to fetch them from.
    for name in [name for name in os.environ if name.startswith("MERCURIO_")]:
        del os.environ[name]
    os.environ["MERCURIO_STDLIB_LOCATOR"] = "embedded:"
    return {"version": mercurio.__version__}


def answer(question: Json) -> Json:
    files, reply = question["files"], _compile()
    if "error" in reply:
        if len(files) > 1:
            reply["files"] = [name for name in files if _moves_with(name, reply)]
    elif question["elements"]:
        reply["sources"] = {name: Path(name).read_bytes().decode() for name in files}
    else:
        del reply["model"]["elements"]
    return reply


def _compile() -> Json:
    try:
        # From an absolute path it would search every parent folder for a project file.
        workspace = _core.PyWorkspace.open(".")
    except (ValueError, RuntimeError) as error:
        return {"error": str(error)}
    return {"library": workspace.stdlib_locator, "model": json.loads(workspace.model())}


def _moves_with(name: str, reply: Json) -> bool:
    """An error names a line but no file. Its file is the one where a blank line moves it."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(".", copy, dirs_exist_ok=True)
        Path(copy, name).write_bytes(b"\n" + Path(name).read_bytes())
        with contextlib.chdir(copy):
            return bool(_compile().get("error") != reply["error"])
