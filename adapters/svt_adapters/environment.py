"""A Python that sees a tool's pinned packages, and none of svt's."""

import os
import sysconfig
import venv
from pathlib import Path

from svt_adapters.sandbox import Sandbox

SITE = "site"
"""The key in `Tool.support` of the folder that holds a tool's pinned requirements."""


def isolated_python(sandbox: Sandbox, *sites: Path) -> Path:
    """The interpreter of a new virtual environment in the sandbox, with `sites` on its path."""
    folder = sandbox.folder / "python"
    venv.create(folder, clear=True, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    calls = "".join(f"import site; site.addsitedir({str(site)!a})\n" for site in sites)
    Path(paths["purelib"], "tool.pth").write_text(calls, "ascii")
    return Path(paths["scripts"], "python.exe" if os.name == "nt" else "python")
