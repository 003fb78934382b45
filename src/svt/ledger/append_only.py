"""Check against git history that a ledger has only been appended to.

Nothing inside a ledger can show that its newest segments were removed. An earlier commit can.
"""

import hashlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

from svt.errors import Refusal
from svt.ledger import segments
from svt.ledger.adoption import statements_in
from svt.ledger.contents import BLOBS, FIXTURES, Contents, matching
from svt.ledger.faults import Fault
from svt.ledger.verify_files import OldStatements
from svt.records.base import sha256
from svt.text import one_line


def _git(root: Path, *arguments: str) -> bytes:
    try:
        result = subprocess.run(["git", "-C", str(root), *arguments], capture_output=True)
    except FileNotFoundError:
        raise Refusal("--since needs git, which is not on the PATH") from None
    if result.returncode:
        reason = one_line(result.stderr.decode(errors="replace"))
        raise Refusal(f"git cannot read that revision: {reason}", "a shallow clone may lack it")
    return result.stdout


def losses_since(root: Path, source: segments.Source, revision: str) -> Iterator[Fault]:
    listing = _git(root, "ls-tree", "-r", "-z", "--end-of-options", revision, "ledger")
    if not listing:
        raise Refusal(f"there was no ledger here at {revision}, so there is nothing to compare")
    inherited = OldStatements(source, [name for name in source.names() if "-inherited-" in name])
    for entry in listing.decode(errors="surrogateescape").split("\0")[:-1]:
        details, _, name = entry.partition("\t")
        object_id, path = details.split()[2], root / name
        if path.name.startswith(".") or (path.is_file() and _is_object(path, object_id)):
            continue
        if name.startswith((segments.FOLDER, BLOBS)):
            is_intact = False
        elif name.startswith(FIXTURES):
            # When two clones add one case, a merge can leave one side's file in a blob.
            digest = sha256(_git(root, "cat-file", "blob", object_id))
            is_intact = matching(Contents(root).blob_path(digest), digest) is not None
        elif name.endswith(".ttl"):
            before = statements_in(name, _git(root, "cat-file", "blob", object_id))
            is_intact = not inherited.lacking(set(before))
        else:
            continue
        if not is_intact:
            state = "changed" if path.exists() else "removed"
            yield Fault("AppendOnlyRule", name, f"it was {state} since {revision}")


def _is_object(path: Path, object_id: str) -> bool:
    content = path.read_bytes()
    algorithm = "sha1" if len(object_id) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest() == object_id
