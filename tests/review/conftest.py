import shutil
import subprocess

import pytest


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
