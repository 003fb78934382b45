"""The file of produced answers. Each is on disk before the next is begun, so a kill loses none."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from svt import atomic
from svt.errors import Refusal
from svt.toolchain.redaction import Secrets

Json = dict[str, Any]


class AnswerLog:
    """`rows` are those of earlier runs too. Transcripts go in `folder`, named by their digests."""

    def __init__(self, path: Path, folder: Path, secrets: Secrets) -> None:
        self._path, self._folder, self._secrets = path, folder, secrets
        content = path.read_bytes() if path.exists() else b""
        *lines, last = content.split(b"\n")
        self.rows = [
            self._row(line, number) for number, line in enumerate(lines, 1) if line.strip()
        ]
        try:
            self.rows += [self._row(last, len(lines) + 1)] if last.strip() else []
        except Refusal:
            # Only a line of ours that a crash cut short may be dropped.
            if not b'{"case": '.startswith(last[:9]) or last.rstrip().endswith(b"}}"):
                raise
            os.truncate(path, len(content) - len(last))
        else:
            if last:
                self._write(b"\n")

    def add(self, row: Json, transcript: bytes) -> None:
        if error := row.get("error"):
            row["error"] = self._secrets.hide_in_text(error)
        if self._secrets.hide(line := json.dumps(row).encode()) != line:
            row.pop("answer", None)
            row["error"], row["produced"]["snapshot"] = "the reply holds a secret", None
        transcript = self._secrets.hide(transcript)
        row["produced"]["transcript"] = digest = hashlib.sha256(transcript).hexdigest()
        atomic.write(self._folder / f"{digest}.json", transcript)
        self._write(json.dumps(row).encode() + b"\n")
        self.rows.append(row)

    def _write(self, content: bytes) -> None:
        with self._path.open("ab", buffering=0) as file:
            file.write(content)
            os.fsync(file.fileno())

    def _row(self, line: bytes, number: int) -> Json:
        with contextlib.suppress(ValueError, RecursionError):
            match row := json.loads(line):
                case {
                    "case": str(),
                    "condition": str(),
                    "repetition": int(),
                    "produced": {"input_tokens": int(), "output_tokens": int()},
                }:
                    return dict(row)
        hint = "give --out a new file, or one that svt answers produce wrote"
        raise Refusal(f"{self._path}:{number}: this is not a produced answer", hint)


@contextlib.contextmanager
def opened_log(path: Path, folder: Path, secrets: Secrets) -> Iterator[AnswerLog]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            yield AnswerLog(path, folder, secrets)
    except Timeout:
        raise Refusal(
            f"another svt is writing {path}", "wait for it, or use another --out"
        ) from None
