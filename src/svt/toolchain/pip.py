"""Runs pip with the user's mirrors, and says why it failed."""

import os
import re
import subprocess
from pathlib import Path

from svt.toolchain import mirrors
from svt.toolchain.errors import NETWORK_HINT, NotPublished, Unobtainable, cannot_download
from svt_adapters.packages import ANY, Package

Result = subprocess.CompletedProcess[str]

_LINUXES = (*(f"manylinux_2_{minor}" for minor in range(39, 16, -1)), "manylinux2014")
_WHEEL_TAGS = {
    ANY: ["any"],
    "linux-x86_64": [f"{linux}_x86_64" for linux in _LINUXES],
    "linux-aarch64": [f"{linux}_aarch64" for linux in _LINUXES],
    "macos-x86_64": ["macosx_15_0_x86_64"],
    "macos-aarch64": ["macosx_15_0_arm64"],
    "windows-x86_64": ["win_amd64"],
    "windows-aarch64": ["win_arm64"],
}


def platform_options(package: Package) -> list[str]:
    if package.platform not in _WHEEL_TAGS:
        raise NotPublished(f"{package.title} has no build for {package.platform}")
    return [f"--platform={tag}" for tag in _WHEEL_TAGS[package.platform]]


def run(*arguments: str, cwd: Path | None = None) -> Result:
    return subprocess.run(
        [*mirrors.PIP, *arguments, "--no-input", "--progress-bar=off", "-vv", "--no-color"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        cwd=cwd,
        env={
            **os.environ,
            **mirrors.settings_for_pip(),
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_REQUIRE_VIRTUALENV": "0",
            "PIP_QUIET": "0",
        },
    )


def failure(package: Package, result: Result) -> Unobtainable:
    """Why a download gave nothing."""
    # pip also ends with "no matching distribution" when an index failed, and tells why only in
    # its most verbose output. An index that lacks the package, or a missing folder, is fine.
    for reason in re.findall(r"Could not fetch URL (?!file:)\S+ (.*) - skipping", result.stdout):
        if not reason.startswith("404 "):
            return cannot_download(package, reason)
    if missing := re.search(
        r"No matching distribution found for ([^\s=]+)(?:==(\S+))?", result.stderr
    ):
        return NotPublished(
            f"pip finds no {' '.join(filter(None, missing.groups()))} for {package.platform}",
            f"check the version; else {NETWORK_HINT}",
        )
    if "hash" in (reason := cause(result)).lower():
        hint = f"{package.origin} must pin every package with == and the --hash of its wheel"
        return Unobtainable(cannot_download(package, reason).message, hint)
    return cannot_download(package, reason)


def cause(result: Result) -> str:
    """pip's first error. Where that is about hashes, the next line names the package."""
    errors = re.findall(
        r"^ERROR: (?!Exception:|Could not install packages due)(.*)(?:\n {4}([\w.-]+==[^\s:]+))?",
        result.stderr,
        re.M,
    )
    if not errors:
        return result.stderr.strip().rpartition("\n")[2] or "pip saved nothing"
    message, name = errors[0]
    return f"{name}: {message.partition('. ')[0]}" if name else str(message)
