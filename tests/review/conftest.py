import shutil
import subprocess

import pytest

from desk import REVIEWER
from tiny_pdf import write_pdf


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    """A folder of real SSH keys, each with its `.pub`."""
    if not shutil.which("ssh-keygen"):
        pytest.skip("signatures need ssh-keygen")
    folder = tmp_path_factory.mktemp("keys")
    for name in ("tess", "tess-2", "otto", "mallory", "locked"):
        phrase = "open sesame" if name == "locked" else ""
        command = ["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", phrase, "-f", name]
        subprocess.run(command, cwd=folder, check=True)
    return folder


@pytest.fixture(autouse=True)
def _no_agent(monkeypatch):
    """The keys of whoever runs the tests stay out of them."""
    for name in ("SSH_AUTH_SOCK", "SSH_ASKPASS", "SSH_ASKPASS_REQUIRE"):
        monkeypatch.delenv(name, raising=False)


PAGES = [
    """# 1 Scope
This document defines kilns.
# 7 Description
(Informative)
# 7.1 Doors
Kilns get hot. If a door is locked, then it is not open. Potters know this.""",
    """# 8 Metamodel
# 8.1 Kiln
A kiln holds trays. A kiln must have one door. It may have a window.
checkKilnSpecialization
A Kiln must specialize Oven.""",
]


@pytest.fixture(scope="session")
def oven_pdf(tmp_path_factory):
    cover = "Oven Language\nVersion 1.0\nOMG Document Number: formal/2099-01-01"
    return write_pdf(tmp_path_factory.mktemp("oven") / "oven.pdf", PAGES, front=[cover])


@pytest.fixture(scope="session")
def later_pdf(tmp_path_factory):
    """Another edition: the same clauses a page later, and one sentence changed."""
    cover = "Oven Language\nVersion 1.1\nOMG Document Number: formal/2100-01-01"
    pages = ["Preface", *(page.replace("is locked", "is shut") for page in PAGES)]
    return write_pdf(tmp_path_factory.mktemp("later") / "later.pdf", pages, front=[cover])


@pytest.fixture
def shelved(desk, oven_pdf):
    """A desk with the document `oven`, whose PDF is in place."""
    about = ("--doc-number", "formal/2099-01-01", "--title", "Oven Language")
    desk("document", "add", "--id", "oven", *about, "--local-path", oven_pdf)
    return desk


@pytest.fixture
def serve(desk):
    """Starts `svt review --web`, and gives its process and its address."""
    processes = []

    def start(*options):
        processes.append(desk.spawn("review", "--by", REVIEWER, "--web", "--no-browser", *options))
        address = processes[-1].stdout.readline().strip()
        assert address.startswith("http://127.0.0.1:"), processes[-1].stderr.read()
        return processes[-1], address

    yield start
    for process in processes:
        process.kill()
        process.communicate()
