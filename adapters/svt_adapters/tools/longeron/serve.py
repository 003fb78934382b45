"""A program that runs `longeron serve` on a folder, in longeron's own environment.

The server's commits are those of git, so the folder is committed first, always with the same id.
"""

import os
import subprocess
import sys

_COMMITTER = {"NAME": "svt", "EMAIL": "svt@example.org", "DATE": "2026-01-01T00:00:00Z"}


def main(git_folder: str, models: str, port: str) -> None:
    from longeron.cli import main as longeron

    os.environ["PATH"] += os.pathsep + git_folder
    os.environ["GIT_CONFIG_NOSYSTEM"] = "1"
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_{key}": value for key, value in _COMMITTER.items()}
    for arguments in (["init"], ["add", "."], ["commit", "--message=The model to serve"]):
        subprocess.run(["git", "-C", models, *arguments], check=True, stdout=subprocess.DEVNULL)
    sys.exit(longeron(["serve", models, "--port", port]))


if __name__ == "__main__":
    main(*sys.argv[1:])
