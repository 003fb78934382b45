import hashlib
import os

import pytest

from svt.errors import Refusal
from svt.toolchain.digests import digest_of

FILES = {"a.sysml": b"one", "sub/b.kerml": b"two"}
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture
def folder(tmp_path_factory):
    def make(files):
        root = tmp_path_factory.mktemp("tree")
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        return root

    return make


def test_digests_are_what_the_documentation_says(folder):
    one, two = (hashlib.sha256(content).hexdigest() for content in FILES.values())
    listing = f"svt folder 1\0{one} a.sysml\0{two} sub/b.kerml\0".encode()
    assert digest_of(folder(FILES)) == hashlib.sha256(listing).hexdigest()
    assert digest_of(folder(FILES) / "a.sysml") == one


@pytest.mark.parametrize(
    "other",
    [
        {**FILES, "a.sysml": b"onE"},
        {"c.sysml": b"one", "sub/b.kerml": b"two"},
        {"a.sysml": b"two", "sub/b.kerml": b"one"},
        {"a.sysml": b"one", "b.kerml": b"two"},
        {**FILES, "empty.sysml": b""},
        {**FILES, ".hidden/x.sysml": b"x"},
        {**FILES, "__pycache__/x.pyc": b"x"},
    ],
)
def test_any_change_of_name_or_bytes_changes_a_folders_digest(folder, other):
    assert digest_of(folder(other)) != digest_of(folder(FILES))


def test_what_differs_between_platforms_does_not_count(folder):
    mac = folder({"cafe\u0301.sysml": b"x", ".DS_Store": b"icons"})
    (mac / "empty").mkdir()
    (mac / "cafe\u0301.sysml").chmod(0o700)
    assert digest_of(mac) == digest_of(folder({"caf\u00e9.sysml": b"x"}))


@posix
def test_what_a_link_leads_to_is_covered(folder):
    root, outside = folder({"a.sysml": b"one"}), folder({"b.kerml": b"two"})
    (root / "sub").symlink_to(outside)
    assert digest_of(root) == digest_of(folder(FILES))


@posix
@pytest.mark.parametrize(
    ("plant", "message"),
    [
        (lambda path: path.symlink_to(path.parent), "links back"),
        (lambda path: path.symlink_to("nowhere"), "cannot read"),
        (lambda path: os.mkfifo(path), "neither a file nor a folder"),
    ],
)
def test_what_cannot_be_hashed_is_refused_not_skipped(folder, plant, message):
    root = folder(FILES)
    plant(root / "odd")
    with pytest.raises(Refusal, match=message):
        digest_of(root)
