"""A signature is genuine exactly if ssh-keygen says so, whoever checks it."""

import base64
import shutil
import subprocess
import textwrap

import pytest

from svt.errors import Refusal
from svt.ledger.signatures import is_genuine, public_key_in, sign

pytestmark = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="it needs ssh-keygen")

MESSAGE = "Tess Fictional read it.\n"


def new_key(path, kind="ed25519"):
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-f", path], check=True)
    return path


@pytest.fixture
def key_file(tmp_path):
    return new_key(tmp_path / "key")


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa", "rsa"])
def test_a_signature_fits_only_its_message_and_its_key(tmp_path, kind):
    signature, key = sign(MESSAGE, new_key(tmp_path / "key", kind))
    other_key = public_key_in(new_key(tmp_path / "other", kind).with_suffix(".pub"))
    assert is_genuine(MESSAGE, signature, key)
    assert not is_genuine(MESSAGE + " ", signature, key)
    assert not is_genuine(MESSAGE, signature, other_key)


def test_an_ed25519_signature_is_accepted_without_a_process_but_never_refused(
    key_file, monkeypatch
):
    signature, key = sign(MESSAGE, key_file)
    monkeypatch.setenv("PATH", "")
    assert is_genuine(MESSAGE, signature, key)
    with pytest.raises(Refusal, match="need ssh-keygen"):
        is_genuine("Another message.", signature, key)


def test_no_byte_of_a_signature_can_be_changed_unless_ssh_keygen_is_asked(key_file, monkeypatch):
    signature, key = sign(MESSAGE, key_file)
    begin, *lines, end = signature.splitlines()
    blob = base64.b64decode("".join(lines))

    def armored(data):
        return "\n".join([begin, *textwrap.wrap(base64.b64encode(data).decode(), 70), end, ""])

    assert armored(blob) == signature
    changed = [blob[:at] + bytes([blob[at] ^ 1]) + blob[at + 1 :] for at in range(len(blob))]
    monkeypatch.setenv("PATH", "")
    for forged in [*map(armored, changed), armored(b"\0" + blob), signature[1:], "", "é\né\né\n"]:
        with pytest.raises(Refusal, match="need ssh-keygen"):
            is_genuine(MESSAGE, forged, key)


def test_a_key_must_be_of_the_type_that_it_states(key_file):
    signature, key = sign(MESSAGE, key_file)
    assert not is_genuine(MESSAGE, signature, key.replace("ssh-ed25519", "ssh-rsa"))


@pytest.mark.parametrize(
    ("options", "genuine"), [(("-n", "git"), False), (("-n", "svt", "-O", "hashalg=sha256"), True)]
)
def test_a_signature_may_use_another_hash_but_not_another_namespace(key_file, options, genuine):
    command = ["ssh-keygen", "-q", "-Y", "sign", "-f", key_file, *options]
    signature = subprocess.check_output(command, input=MESSAGE, text=True)
    assert is_genuine(MESSAGE, signature, public_key_in(key_file.with_suffix(".pub"))) is genuine
