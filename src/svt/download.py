"""Download one file over HTTP, with retries, a size limit and a hash check."""

import functools
import hashlib
import os
import ssl
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from svt.errors import Refusal
from svt.progress import Progress, quietly

_TIMEOUT = httpx.Timeout(60, connect=15)
_PAUSES = (0.5, 2.0)
_RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
_BUNDLE_VARIABLES = ("CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")
_GZIP_SUFFIXES, _GZIP_MAGIC = (".gz", ".tgz"), b"\x1f\x8b"
_NETWORK_HINT = "check the network, and HTTPS_PROXY and SSL_CERT_FILE if it needs them"


class _TransientError(Exception):
    """A failure that is worth retrying."""


def download(
    url: str, target: Path, sha256: str | None, *, limit_mb: int, progress: Progress = quietly
) -> None:
    """Put the content of `url` at `target`. After a `Refusal`, `target` is as it was."""
    shown = without_credentials(url)
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    decoded = partial.with_suffix(".decoded")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _client() as client:
            for pause in (*_PAUSES, None):
                try:
                    actual, encoding = _fetch(client, url, partial, limit_mb, progress, target.name)
                    break
                except _TransientError as fault:
                    if pause is None:
                        raise Refusal(f"cannot download {shown}: {fault}", _NETWORK_HINT) from fault
                    time.sleep(pause)
        wanted = None if sha256 is None else sha256.lower()
        # Servers set Content-Encoding for compression in transit, but also for a plain .tar.gz.
        if encoding != "identity" and actual != wanted:
            digest = _decode(partial, encoding, decoded, shown, limit_mb)
            if digest == wanted or (wanted is None and _fits_name(decoded, target)):
                actual = digest
                decoded.replace(partial)
        if wanted not in (None, actual):
            raise Refusal(
                f"{shown} has sha256 {actual}, not the expected {sha256}",
                "nothing was kept; a proxy or a mirror may have served another file",
            )
        partial.replace(target)
    except OSError as error:
        raise Refusal(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        for leftover in (partial, decoded):
            if leftover.exists():
                leftover.unlink()


def without_credentials(url: str) -> str:
    """The address without the parts that may hold a password or a token."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "a malformed address"
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def _fetch(
    client: httpx.Client, url: str, partial: Path, limit_mb: int, progress: Progress, name: str
) -> tuple[str, str]:
    """Write the bytes as they were sent. Returns their hash and their Content-Encoding."""
    shown, limit = without_credentials(url), limit_mb * 2**20
    too_large = _too_large(shown, limit_mb)
    digest, size = hashlib.sha256(), 0
    try:
        with client.stream("GET", url) as response, partial.open("wb") as file:
            status = f"the server answered {response.status_code} {response.reason_phrase}"
            if response.status_code in _RETRY_STATUSES:
                raise _TransientError(status)
            if response.status_code != httpx.codes.OK:
                raise Refusal(f"cannot download {shown}: {status}")
            total = int(response.headers.get("content-length", 0))
            if total > limit:
                raise too_large
            for chunk in response.iter_raw():
                size += len(chunk)
                if size > limit:
                    raise too_large
                digest.update(chunk)
                file.write(chunk)
                progress(f"downloading {name} (KB)", size >> 10, max(total, size) >> 10)
            file.flush()
            os.fsync(file.fileno())
    except (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError) as error:
        raise _TransientError(str(error) or "no answer in time") from error
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise Refusal(f"cannot download {shown}: {error}") from error
    return digest.hexdigest(), response.headers.get("content-encoding", "identity")


def _decode(sent: Path, encoding: str, decoded: Path, shown: str, limit_mb: int) -> str:
    """Undo the Content-Encoding. Returns the hash of the result."""
    digest = hashlib.sha256()
    with sent.open("rb") as source, decoded.open("wb") as file:
        # Small chunks, since one may grow a thousandfold before the limit is checked.
        chunks = iter(lambda: source.read(4096), b"")
        response = httpx.Response(200, headers={"Content-Encoding": encoding}, content=chunks)
        try:
            for chunk in response.iter_bytes():
                if file.tell() + len(chunk) > limit_mb * 2**20:
                    raise _too_large(shown, limit_mb)
                digest.update(chunk)
                file.write(chunk)
        except httpx.DecodingError as error:
            raise Refusal(f"cannot download {shown}: {error}") from error
        file.flush()
        os.fsync(file.fileno())
    return digest.hexdigest()


def _fits_name(content: Path, target: Path) -> bool:
    """With no hash to go by, a file that is named as gzip must still be gzip."""
    with content.open("rb") as file:
        return target.suffix.lower() not in _GZIP_SUFFIXES or file.read(2) == _GZIP_MAGIC


def _too_large(shown: str, limit_mb: int) -> Refusal:
    return Refusal(f"{shown} is over the limit of {limit_mb} MB")


def _client() -> httpx.Client:
    bundles = {os.environ[name]: name for name in _BUNDLE_VARIABLES if os.environ.get(name)}
    try:
        return httpx.Client(
            verify=_ssl_context(tuple(bundles.items())),
            timeout=_TIMEOUT,
            follow_redirects=True,
            headers={"Accept-Encoding": "identity"},
        )
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        hint = "check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY"
        raise Refusal(f"cannot use the configured proxy ({type(error).__name__})", hint) from error


@functools.cache
def _ssl_context(bundles: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    """Trust the default CAs and `bundles`, which are (path, environment variable) pairs."""
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    for bundle, variable in bundles:
        try:
            if Path(bundle).is_dir():
                context.load_verify_locations(capath=bundle)
            else:
                context.load_verify_locations(cafile=bundle)
        except OSError as error:
            raise Refusal(f"{variable} names no readable CA bundle: {bundle}") from error
    return context
