"""Every test here has its own cache and configuration, and a loopback server as its network."""

import datetime
import hashlib
import io
import ipaddress
import os
import ssl
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from real_tools import TOOL_VARIABLES
from svt.cli import svt as root_command
from svt.toolchain import packs
from svt.toolchain.plugins import plugin_for
from svt_adapters.packages import this_platform


class Server(ThreadingHTTPServer):
    """Serves `pages`: bytes, or a function of the request handler."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        self.pages, self.asked = {}, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def wheel(self, name, version, tag, files):
        stem = f"{name.replace('-', '_')}-{version}"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        info = {
            f"{stem}.dist-info/METADATA": metadata,
            f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\n",
            f"{stem}.dist-info/RECORD": "",
        }
        file = f"{stem}-py3-none-{tag}.whl"
        self.pages[f"/{file}"] = zipped({**files, **info})
        index = f"/simple/{name}/"
        self.pages[index] = self.pages.get(index, b"") + f'<a href="/{file}">{file}</a>'.encode()

    def toolkit(self, version, program=b"#!/bin/sh\n", platform=None, archive=None):
        """Publish a release of the toolkit CLI; returns the archive's digest."""
        package = plugin_for("sysml-toolkit").package(version, platform or this_platform())
        release, _, name = package.origin.removeprefix(self.url).rpartition("/")
        make = zipped if name.endswith(".zip") else tarred
        self.pages[f"{release}/{name}"] = content = archive or make({package.binary: program})
        digest = hashlib.sha256(content).hexdigest()
        sums = self.pages.get(f"{release}/SHA256SUMS", b"")
        self.pages[f"{release}/SHA256SUMS"] = sums + f"{digest}  {name}\r\n".encode()
        return digest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path)
        if callable(page):
            page(self)
        else:
            self.answer(404 if page is None else 200, page or b"")

    do_HEAD = do_GET

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for key, value in {
            "Content_Length": len(body),
            "Content_Type": "text/html",
            **headers,
        }.items():
            if value is not None:
                self.send_header(key.replace("_", "-"), str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression="gz"):
    """A text in the place of bytes is the target of a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def make_tar():
    return tarred


@pytest.fixture
def serve():
    started = []

    def start(tls=None):
        started.append(Server(tls))
        return started[-1]

    yield start
    for each in started:
        each.shutdown()
        each.server_close()


@pytest.fixture(autouse=True)
def server(serve, tmp_path, monkeypatch):
    server = serve()
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_", "CONDA", "MAMBA")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in TOOL_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    for name, value in {
        "SVT_CACHE": tmp_path / "cache",
        "SVT_CONFIG": tmp_path / "config.toml",
        "SVT_RELEASE_MIRROR": server.url,
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": f"{server.url}/simple",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_RETRIES": "0",
        "UV_NO_CONFIG": "1",
        "CONDA_CHANNEL_ALIAS": server.url,
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("svt.download._PAUSES", (0, 0))
    return server


@pytest.fixture
def secure(serve, tmp_path, monkeypatch):
    """A server whose certificate no one trusts, but for its own `bundle`."""
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    bundle, context = _self_signed(tmp_path / "ca.pem"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(bundle)
    secure = serve(context)
    secure.bundle = bundle
    return secure


def _self_signed(file):
    x509 = pytest.importorskip("cryptography.x509")
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(loopback, False).sign(key, hashes.SHA256())
    pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, pkcs8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    return file


@pytest.fixture
def svt():
    def run(*arguments):
        return CliRunner().invoke(root_command, [*map(str, arguments)], catch_exceptions=False)

    return run


@pytest.fixture
def program(tmp_path):
    """Makes an executable file."""
    if sys.platform == "win32":
        pytest.skip("the stand-in programs are POSIX scripts")

    def make(name, content=b"#!/bin/sh\n"):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        file.chmod(0o755)
        return file

    return make


@pytest.fixture(scope="session")
def real_pack(real_build, tmp_path_factory):
    """A pack of the newest real tools, made from the user's cache."""
    folder = tmp_path_factory.mktemp("pack")
    for name in ("opensysml", "pilot-implementation", "sysml-toolkit-sdk"):
        for installed in real_build(name).installations:
            packs.add(installed.package, folder)
    return folder


@pytest.fixture(scope="session")
def real_kernel(real_build):
    return real_build("opensysml", "0.11.0").tool.binary


@pytest.fixture(scope="session")
def real_cache(real_build):
    """The user's cache, for tests that only read from it."""
    return real_build("pilot-implementation").installations[0].folder.parents[1]
