"""SSH signatures, made and checked by `ssh-keygen -Y`."""

import base64
import shutil
import subprocess
import tempfile
from pathlib import Path

from svt.errors import Refusal
from svt.text import one_line, read_text

_NAMESPACE = "svt"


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
    blob = base64.b64decode("".join(signature.split("\n")[1:-2]))
    # After a magic word and a version comes the key, which starts with the name of its type.
    key = _length_prefixed(blob[10:])
    return signature, f"{_length_prefixed(key).decode()} {base64.b64encode(key).decode()}"


def _length_prefixed(data: bytes) -> bytes:
    return data[4 : 4 + int.from_bytes(data[:4])]


def is_genuine(message: str, signature: str, public_key: str) -> bool:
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
