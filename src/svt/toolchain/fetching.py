"""Downloads a package with pip, the conda client or HTTP, according to its kind."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from svt.errors import Refusal
from svt.progress import Progress
from svt.toolchain import mirrors
from svt.toolchain.errors import NotPublished, Unobtainable
from svt_adapters.packages import Package

_LIMIT_MB = 500
_LINUXES = (*(f"manylinux_2_{minor}" for minor in range(39, 16, -1)), "manylinux2014")
_WHEEL_TAGS = {
    "linux-x86_64": [f"{linux}_x86_64" for linux in _LINUXES],
    "linux-aarch64": [f"{linux}_aarch64" for linux in _LINUXES],
    "macos-x86_64": ["macosx_15_0_x86_64"],
    "macos-aarch64": ["macosx_15_0_arm64"],
    "windows-x86_64": ["win_amd64"],
    "windows-aarch64": ["win_arm64"],
}
_HINT = "check the network, proxy and mirrors, or carry it here with `svt toolchain pack`"


def fetch(package: Package, folder: Path, progress: Progress) -> Path:
    """Download the package into an empty folder. The caller checks it against its pin."""
    if package.kind == "wheel":
        return _wheel(package, folder)
    if package.kind == "conda":
        return _conda(package, folder)
    return _asset(package, folder, progress)


def _wheel(package: Package, folder: Path) -> Path:
    if package.platform not in _WHEEL_TAGS:
        raise NotPublished(f"{package.title} has no build for {package.platform}")
    result = subprocess.run(
        [
            *mirrors.PIP,
            *("download", "--no-deps", "--only-binary=:all:", "--no-input", "--progress-bar=off"),
            *(f"--platform={tag}" for tag in _WHEEL_TAGS[package.platform]),
            *("-vv", "--no-color", f"--dest={folder}"),
            f"{package.name}=={package.version}",
        ],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        env={
            **os.environ,
            **mirrors.settings_for_pip(),
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_REQUIRE_VIRTUALENV": "0",
            "PIP_QUIET": "0",
        },
    )
    wheels = list(folder.glob("*.whl"))
    if result.returncode == 0 and len(wheels) == 1:
        return wheels[0]
    # pip also ends with "no matching distribution" when an index failed, and tells why only in
    # its most verbose output. An index that lacks the package, or a missing folder, is fine.
    for cause in re.findall(r"Could not fetch URL (?!file:)\S+ (.*) - skipping", result.stdout):
        if not cause.startswith("404 "):
            raise _failed(package, cause)
    if "No matching distribution" in result.stderr:
        raise NotPublished(
            f"pip finds no {package.name} {package.version} for {package.platform}",
            f"check the version; else {_HINT}",
        )
    errors = re.findall(r"^ERROR: (.*)", result.stderr, re.MULTILINE)
    last = result.stderr.strip().rpartition("\n")[2]
    cause = next((error for error in errors if error != "Exception:"), last or "pip saved nothing")
    raise _failed(package, cause)


def _conda(package: Package, folder: Path) -> Path:
    import asyncio

    from rattler import Config, Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_to_path

    channel = mirrors.conda_channel(package.origin)

    async def find_and_download(index: Path) -> Path | None:
        with mirrors.authorities_for_conda(index):
            client = Client.from_config(Config.load_from_default_locations("pixi"), timeout=900)
        (records,) = await Gateway(index, client=client).query(
            [channel], ["noarch"], [f"{package.name} =={package.version}"], recursive=False
        )
        if not records:
            return None
        pinned = [record for record in records if (record.sha256 or b"").hex() == package.sha256]
        record = max(pinned or records, key=lambda record: record.build_number)
        target = folder / Path(record.file_name).name
        await download_to_path(client, record.url, target)
        return target

    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as index:
        try:
            archive = asyncio.run(find_and_download(Path(index)))
        except Exception as error:  # Its errors share no narrower base.
            raise _failed(package, " ".join(str(error).split())) from error
    if archive is None:
        raise NotPublished(f"{package.origin} has no {package.name} {package.version}")
    return archive


def _asset(package: Package, folder: Path, progress: Progress) -> Path:
    from svt.download import download

    release, _, name = package.origin.rpartition("/")
    listed = None
    try:
        # A bare program's digest comes from its client's list, so there is nothing to look up.
        if package.binary_digest is None:
            download(f"{release}/SHA256SUMS", folder / "SHA256SUMS", None, limit_mb=1)
            listed = _listed((folder / "SHA256SUMS").read_text("utf-8-sig", "replace"), name)
            if package.sha256 not in (None, listed):
                raise Refusal(f"SHA256SUMS gives {listed} for {name}, not {package.sha256}")
        download(package.origin, folder / name, listed, limit_mb=_LIMIT_MB, progress=progress)
    except Refusal as error:
        kind = NotPublished if isinstance(error, NotPublished) else Unobtainable
        raise kind(f"{package.title}: {error.message}", error.hint or _HINT) from error
    return folder / name


def _listed(sums: str, name: str) -> str:
    line = rf"^([0-9a-fA-F]{{64}})\s+\*?(?:\./)?{re.escape(name)}\s*$"
    if match := re.search(line, sums, re.MULTILINE):
        return match[1].lower()
    raise NotPublished(f"the release's SHA256SUMS does not list {name}")


def _failed(package: Package, cause: str) -> Unobtainable:
    cause = re.sub(r"(?<=://)[^/@\s]*@|(?<=/t/)[^/\s]+", "", cause)
    return Unobtainable(f"cannot download {package.title}: {cause}", _HINT)
