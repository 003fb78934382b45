"""Python packages that are pinned by hash in a requirements file, and installed as one.

Their wheels travel as one zip file, so the cache and packs treat them as any other package. pip
checks each wheel against the file when it is downloaded, and again when it is installed.
"""

import re
import shutil
import sys
from pathlib import Path

from svt.errors import Refusal
from svt.text import read_text
from svt.toolchain import pip
from svt.toolchain.archives import unpack
from svt.toolchain.digests import digest_of
from svt_adapters.packages import Package, this_platform

# Wheels only, since building from source would run code outside the sandbox.
_STRICT = ("--require-hashes", "--only-binary=:all:")
_INCLUSION = re.compile(r"-[rc]|--requirem|--con")
_FROM_SOURCE = re.compile(r"-e|--edit|--no-bin")
_WHEEL = re.compile(r"[\w.-]+\s*(\[.*\])?\s*==|.*\.whl\b")


def package_of(title: str, file: Path, platform: str) -> Package:
    """Compiled wheels suit one version of Python, so each version has its own installation."""
    name = re.sub(r"[^\w.-]", "-", title)
    version = f"{digest_of(file)[:12]}-{sys.implementation.cache_tag}"
    return Package(title, "requirements", name, version, platform, binary="", origin=str(file))


def require_wheels_only(file: Path) -> None:
    """Whatever its options, pip reads an included file, and builds a named source archive."""
    for number, text in enumerate(read_text(file, 10, "the requirements").splitlines(), 1):
        line, where = text.partition("#")[0].strip(), f"{file}:{number}"
        if _INCLUSION.match(line):
            raise Refusal(f"{where} includes another file", "list every package in the one file")
        if _FROM_SOURCE.match(line) or (line and line[0] != "-" and not _WHEEL.match(line)):
            hint = "svt builds nothing from source: write NAME==VERSION, or the path of a wheel"
            raise Refusal(f"{where} does not pin a wheel", hint)


def download(package: Package, folder: Path) -> Path:
    wheels = folder.absolute() / "wheels"
    wheels.mkdir()
    if (result := _pip(package, "download", f"--dest={wheels}")).returncode:
        raise pip.failure(package, result)
    return Path(shutil.make_archive(str(folder / package.key), "zip", wheels))


def install(package: Package, archive: Path, folder: Path) -> None:
    wheels = archive.with_name("unpacked")
    unpack(archive, wheels)
    folder.mkdir()
    sources = ("--no-index", f"--find-links={wheels}")
    if (result := _pip(package, "install", *sources, "--no-user", f"--target={folder}")).returncode:
        raise Refusal(f"pip cannot install it: {pip.cause(result)}")


def _pip(package: Package, *arguments: str) -> pip.Result:
    """pip runs in the file's folder, where its own wheels are, so other paths must be absolute."""
    file = Path(package.origin)
    elsewhere = [] if package.platform == this_platform() else pip.platform_options(package)
    return pip.run(*arguments, *_STRICT, *elsewhere, f"--requirement={file}", cwd=file.parent)
