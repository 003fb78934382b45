"""Downloads a package with pip, the conda client or HTTP, according to its kind."""

import re
import tempfile
from pathlib import Path

from svt.errors import Refusal
from svt.progress import Progress
from svt.toolchain import mirrors, pip, requirements
from svt.toolchain.errors import NETWORK_HINT, NotPublished, Unobtainable, cannot_download
from svt_adapters.packages import Package

_LIMIT_MB = 500


def fetch(package: Package, folder: Path, progress: Progress) -> Path:
    """Download the package into an empty folder. The caller checks it against its pin."""
    if package.kind == "wheel":
        return _wheel(package, folder)
    if package.kind == "requirements":
        return requirements.download(package, folder)
    if package.kind == "conda":
        return _conda(package, folder)
    return _asset(package, folder, progress)


def _wheel(package: Package, folder: Path) -> Path:
    result = pip.run(
        *("download", "--no-deps", "--only-binary=:all:", f"--dest={folder}"),
        *pip.platform_options(package),
        f"{package.name}=={package.version}",
    )
    wheels = list(folder.glob("*.whl"))
    if result.returncode or len(wheels) != 1:
        raise pip.failure(package, result)
    return wheels[0]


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
            raise cannot_download(package, " ".join(str(error).split())) from error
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
        raise kind(f"{package.title}: {error.message}", error.hint or NETWORK_HINT) from error
    return folder / name


def _listed(sums: str, name: str) -> str:
    line = rf"^([0-9a-fA-F]{{64}})\s+\*?(?:\./)?{re.escape(name)}\s*$"
    if match := re.search(line, sums, re.MULTILINE):
        return match[1].lower()
    raise NotPublished(f"the release's SHA256SUMS does not list {name}")
