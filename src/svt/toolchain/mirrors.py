"""The user's mirrors and CA bundles, where pip and the conda client would not see them."""

import contextlib
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from svt.errors import Refusal
from svt.text import read_text

# -P keeps a `pip.py` in the working folder, which may be a stranger's ledger, from being run.
PIP = (sys.executable, "-P", "-m", "pip")


def settings_for_pip() -> dict[str, str]:
    """uv's indexes and SSL_CERT_FILE as pip's variables, where pip has no setting of its own."""
    main, extra = _uv_indexes()
    wanted = {"index-url": " ".join(main[:1]), "extra-index-url": " ".join(extra)}
    # pip reads SSL_CERT_FILE by itself only on Linux.
    if sys.platform != "linux" and not os.environ.get("REQUESTS_CA_BUNDLE"):
        wanted["cert"] = os.environ.get("SSL_CERT_FILE", "")
    if not any(wanted.values()):
        return {}
    own = subprocess.run([*PIP, "config", "list"], capture_output=True).stdout
    return {
        f"PIP_{key.upper().replace('-', '_')}": value
        for key, value in wanted.items()
        if value and f".{key}=".encode() not in own
    }


def _uv_indexes() -> tuple[list[str], list[str]]:
    main = [os.environ.get(name, "") for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL")]
    extra = [
        url for name in ("UV_INDEX", "UV_EXTRA_INDEX_URL") for url in os.getenv(name, "").split()
    ]
    for file in _uv_files():
        try:
            settings = tomllib.loads(read_text(file, 1, "uv's configuration"))
            for index in settings.get("index", []):
                if not index.get("explicit"):
                    (main if index.get("default") else extra).append(index["url"])
            for table in (settings.get("pip", {}), settings):
                main.append(table.get("index-url", ""))
                extra.extend(table.get("extra-index-url", []))
        except (tomllib.TOMLDecodeError, AttributeError, KeyError, TypeError) as error:
            raise Refusal(f"cannot read the indexes in {file}: {error}") from error
    return [_unnamed(url) for url in main if url], [_unnamed(url) for url in extra]


def _unnamed(index: str) -> str:
    """uv allows `name=address`."""
    name, equals, url = index.partition("=")
    return url if equals and "/" not in name else index


def _uv_files() -> list[Path]:
    if named := os.environ.get("UV_CONFIG_FILE"):
        return [Path(named)]
    if os.environ.get("UV_NO_CONFIG", "").lower() in ("1", "true"):
        return []
    if sys.platform == "win32":
        roots = [os.environ.get("APPDATA", ""), os.environ.get("PROGRAMDATA", "")]
    else:
        roots = [os.environ.get("XDG_CONFIG_HOME") or str(Path.home() / ".config"), "/etc"]
    return [file for root in roots if root and (file := Path(root, "uv", "uv.toml")).is_file()]


@contextlib.contextmanager
def authorities_for_conda(scratch: Path) -> Iterator[None]:
    """While a conda client is made: it reads SSL_CERT_FILE, but not conda's REQUESTS_CA_BUNDLE."""
    own, other = (os.environ.get(name, "") for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"))
    if own == other or not Path(other).is_file():
        yield
        return
    bundles = [Path(file).read_bytes() for file in (own, other) if file]
    (scratch / "bundle.pem").write_bytes(b"\n".join(bundles))
    os.environ["SSL_CERT_FILE"] = str(scratch / "bundle.pem")
    try:
        yield
    finally:
        del os.environ["SSL_CERT_FILE"]
        os.environ.update({"SSL_CERT_FILE": own} if own else {})


def conda_channel(name: str) -> str:
    """The address of the channel's configured mirror, or else just its name."""
    if alias := os.environ.get("CONDA_CHANNEL_ALIAS") or os.environ.get("MAMBA_CHANNEL_ALIAS"):
        return f"{alias.rstrip('/')}/{name}"
    for file in _conda_files():
        try:
            settings = yaml.safe_load(read_text(file, 1, "conda's configuration")) or {}
            if mirror := _conda_mirror(settings, name):
                return os.path.expandvars(mirror)
        except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
            raise Refusal(f"cannot read the channels in {file}") from error
    return name


def _conda_mirror(settings: Any, name: str) -> str | None:
    if mirrors := (settings.get("mirrored_channels") or {}).get(name):
        return str(mirrors[0])
    if base := (settings.get("custom_channels") or {}).get(name):
        return f"{base.rstrip('/')}/{name}"
    for channel in settings.get("channels") or ():
        if "://" in channel and channel.rstrip("/").endswith(f"/{name}"):
            return str(channel)
    alias = settings.get("channel_alias")
    return f"{alias.rstrip('/')}/{name}" if alias else None


def _conda_files() -> list[Path]:
    home, prefix = Path.home(), os.environ.get("CONDA_PREFIX")
    files = [
        *(Path(named) for name in ("CONDARC", "MAMBARC") if (named := os.environ.get(name))),
        *([Path(prefix, ".condarc")] if prefix else []),
        home / ".condarc",
        home / ".mambarc",
        *(
            folder / name
            for folder in (home / ".conda", home / ".config" / "conda", Path("/etc/conda"))
            for name in (".condarc", "condarc")
        ),
    ]
    return [file for file in files if file.is_file()]
