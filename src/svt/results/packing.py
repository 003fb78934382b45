"""Stored steps. A saved file is kept once, compressed, though it is observed too."""

import base64
import dataclasses
import functools
import gzip
import io
import zlib
from pathlib import PurePath

from svt.methods.steps import Step
from svt.records.runs import Setup
from svt_adapters import wire
from svt_adapters.protocol import Observation, Output

STEPS_KEPT = 128
"""Hundreds of runs share a few large steps, which are packed or unpacked once."""
_LARGEST_MB = 512


@functools.lru_cache(STEPS_KEPT)
def packed(saved: bytes) -> bytes:
    return gzip.compress(saved, compresslevel=6, mtime=0)


@functools.lru_cache(STEPS_KEPT)
def unpacked(data: bytes) -> bytes:
    """Raises ValueError."""
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_LARGEST_MB * 2**20 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"a saved file is damaged: {error}") from None
    if len(content) > _LARGEST_MB * 2**20:
        raise ValueError(f"a saved file is over the limit of {_LARGEST_MB} MB")
    return content


def observation_as_stored(step: Step) -> wire.Json:
    """Without its content, if that is the saved file."""
    data, saved = wire.observation_to_json(step.observation), step.output.saved
    if saved and data.get("content") == saved.decode(errors="replace"):
        del data["content"]
    return data


def stored_observation(data: wire.Json, saved: bytes) -> Observation:
    if data.get("kind") == "exported" and "content" not in data:
        data = {**data, "content": saved.decode(errors="replace")}
    return wire.observation_from_json(data)


def step_to_json(step: Step) -> wire.Json:
    data = {
        "role": step.role,
        "setup": dataclasses.asdict(step.setup),
        "request": wire.request_to_json(step.request),
        "input_digest": step.input_digest,
        "command": step.output.command,
        "exit_code": step.output.exit_code,
        "stdout": step.output.stdout.decode(errors="surrogateescape"),
        "stderr": step.output.stderr.decode(errors="surrogateescape"),
        "observation": observation_as_stored(step),
        "interrupted": step.interrupted,
    }
    if step.output.saved:
        data["saved"] = base64.b64encode(packed(step.output.saved)).decode()
    if step.witness:
        data["witness"] = {
            n: text.decode(errors="surrogateescape") for n, text in step.witness.items()
        }
    return data


def step_from_json(data: wire.Json) -> Step:
    saved = unpacked(base64.b64decode(data.get("saved", "")))
    stdout, stderr = (data[key].encode(errors="surrogateescape") for key in ("stdout", "stderr"))
    witness = data.get("witness", {}).items()
    if any(PurePath(name).name != name for name, _ in witness):
        raise ValueError("a witness file has a folder in its name")
    return Step(
        data["role"],
        Setup(**data["setup"]),
        wire.request_from_json(data["request"]),
        data["input_digest"],
        Output(data["command"], int(data["exit_code"]), stdout, stderr, saved),
        stored_observation(data["observation"], saved),
        data["interrupted"],
        witness={name: text.encode(errors="surrogateescape") for name, text in witness},
    )
