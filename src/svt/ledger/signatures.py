"""SSH signatures, as `ssh-keygen -Y` makes and checks them."""

import base64
import functools
import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from svt.errors import Refusal
from svt.text import one_line, read_text

_NAMESPACE = "svt"
_ED25519 = b"ssh-ed25519"
_BEGIN, _END = "-----BEGIN SSH SIGNATURE-----\n", "-----END SSH SIGNATURE-----\n"
_LINE_LENGTH = 70


def _keygen(*arguments: str | Path, message: str) -> subprocess.CompletedProcess[bytes]:
    program = shutil.which("ssh-keygen")
    if not program:
        raise Refusal("signatures need ssh-keygen, which is not on the PATH", "install OpenSSH")
    command = [program, "-Y", *map(str, arguments), "-n", _NAMESPACE]
    return subprocess.run(command, input=message.encode(), capture_output=True)


def sign(message: str, key_file: Path) -> tuple[str, str]:
    """The signature, and the public key that made it."""
    result = _keygen("sign", "-f", key_file.expanduser().absolute(), message=message)
    if result.returncode:
        reason = one_line(result.stderr.decode(errors="replace"))
        raise Refusal(f"cannot sign with {key_file}: {reason}")
    signature = result.stdout.decode().replace("\r\n", "\n")
    # After a magic word and a version comes the key.
    return signature, _key_as_text(_length_prefixed(_unarmored(signature)[10:]))


def _key_as_text(key: bytes) -> str:
    return f"{_length_prefixed(key).decode()} {base64.b64encode(key).decode()}"


def _length_prefixed(data: bytes) -> bytes:
    return data[4 : 4 + int.from_bytes(data[:4])]


def _with_lengths(*parts: bytes) -> bytes:
    return b"".join(len(part).to_bytes(4) + part for part in parts)


def _unarmored(signature: str) -> bytes:
    return base64.b64decode("".join(signature.split("\n")[1:-2]))


def _armored(blob: bytes) -> str:
    text = base64.b64encode(blob).decode()
    lines = (f"{text[at : at + _LINE_LENGTH]}\n" for at in range(0, len(text), _LINE_LENGTH))
    return _BEGIN + "".join(lines) + _END


@functools.lru_cache(maxsize=10_000)
def is_genuine(message: str, signature: str, public_key: str) -> bool:
    """The usual signature is accepted without starting a process. Only ssh-keygen refuses one."""
    signed = (message, signature, public_key)
    return _is_genuine_ed25519(*signed) or _keygen_accepts(*signed)


def _is_genuine_ed25519(message: str, signature: str, public_key: str) -> bool:
    """Whether it verifies, and is character for character what ssh-keygen would have written."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    options = _with_lengths(_NAMESPACE.encode(), b"", b"sha512")
    signed = b"SSHSIG" + options + _with_lengths(hashlib.sha512(message.encode()).digest())
    try:
        raw_key = base64.b64decode(public_key.partition(" ")[2])[-32:]
        raw_signature = _unarmored(signature)[-64:]
        Ed25519PublicKey.from_public_bytes(raw_key).verify(raw_signature, signed)
    except (ValueError, InvalidSignature):
        return False
    key = _with_lengths(_ED25519, raw_key)
    blob = b"SSHSIG\0\0\0\1" + _with_lengths(key) + options
    blob += _with_lengths(_with_lengths(_ED25519, raw_signature))
    return (public_key, signature) == (_key_as_text(key), _armored(blob))


def _keygen_accepts(message: str, signature: str, public_key: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        allowed, signed = Path(folder, "allowed"), Path(folder, "signature")
        allowed.write_bytes(f"signer {public_key}\n".encode())
        signed.write_bytes(signature.encode())
        result = _keygen("verify", "-f", allowed, "-I", "signer", "-s", signed, message=message)
    return result.returncode == 0


def public_key_in(file: Path) -> str:
    """The type and key in a `.pub` file, without its comment."""
    words = read_text(file.expanduser(), 1, "the public key").split()
    try:
        if _length_prefixed(base64.b64decode(words[1], validate=True)) == words[0].encode():
            return f"{words[0]} {words[1]}"
    except (ValueError, IndexError):
        pass
    raise Refusal(f"{file} is not an SSH public key", "give the .pub file, never the private key")
