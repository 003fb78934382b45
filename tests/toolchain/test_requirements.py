"""Python packages that are pinned by hash: a vendor's, and those of the optional engines."""

import hashlib
import re
import shutil
from pathlib import Path

import pytest

from desk import MINIATURE
from svt.resources import shipped
from svt.toolchain import cache, catalogue, packs, requirements
from svt.toolchain.selection import usual_tools
from svt_adapters.packages import this_platform
from svt_adapters.tools import MORE_ENGINES

GLUE = """\
import importlib.util, acme
assert acme.ANSWER == 42 and not importlib.util.find_spec("svt"), "wrong environment"
"""
CONFIG = """\
[implementations.acme]
command = ["{python}", "{pin}/glue.py", "faithful"]
pin = "acme"
requirements = "acme/requirements.txt"
"""


@pytest.fixture
def vendor(desk, server, tmp_path):
    """A miniature tool whose glue needs the package `acme`, which the index has."""
    server.wheel("acme", "1.0", "any", {"acme.py": "ANSWER = 42"})
    digest = hashlib.sha256(server.pages["/acme-1.0-py3-none-any.whl"]).hexdigest()
    (folder := tmp_path / "acme").mkdir()
    (folder / "glue.py").write_text(GLUE + MINIATURE.read_text())
    pins = f"--require-hashes\nacme==1.0 \\\n    --hash=sha256:{digest}\n    # via glue\n"
    (folder / "requirements.txt").write_text(pins)
    desk.config.write_text(CONFIG)
    desk.add("door")
    return folder


def tried(desk, *options, exits=0):
    return desk("try", "--all", "--implementation=acme", *options, exits=exits)


def test_a_vendors_package_is_installed_once_and_runs_without_svts_packages(
    desk, vendor, server, tmp_path
):
    assert "run it once" in tried(desk, "--offline", exits=2).stderr
    assert "passed" in tried(desk).stdout
    server.pages.clear()
    assert "passed" in tried(desk, "--offline").stdout

    (module,) = tmp_path.glob("cache/tools/*/files/acme.py")
    module.write_text("ANSWER = 42  # changed")
    assert "has changed since it was installed: acme.py" in tried(desk, exits=2).stderr


def test_an_unpublished_wheel_is_installed_from_the_pinned_folder(desk, vendor, server):
    (vendor / "acme-1.0-py3-none-any.whl").write_bytes(
        server.pages.pop("/acme-1.0-py3-none-any.whl")
    )
    file = vendor / "requirements.txt"
    file.write_text(
        file.read_text().replace("acme==1.0", "./acme-1.0-py3-none-any.whl"), "utf-8-sig"
    )
    assert "passed" in tried(desk).stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"acme==1.0 --hash=sha256:{'0' * 64}", "DO NOT MATCH THE HASHES"),
        ("-r other.txt", "includes another file"),
        (f"./acme-1.0.tar.gz --hash=sha256:{'0' * 64}", "requirements.txt:1 does not pin a wheel"),
        ("# By a tool\n--no-binary acme", "requirements.txt:2 does not pin a wheel"),
        ("acme==1.0", "must pin every package"),
        (f"acme==2.0 --hash=sha256:{'0' * 64}", "pip finds no acme 2.0"),
    ],
)
def test_a_package_that_is_not_as_pinned_is_not_installed(desk, vendor, tmp_path, line, words):
    (vendor / "requirements.txt").write_text(line)
    assert words in tried(desk, exits=2).stderr
    assert list(tmp_path.glob("cache/tools/[!.]*")) == []


@pytest.mark.parametrize(
    ("platform", "tag"), [(this_platform(), "any"), ("windows-aarch64", "win_arm64")]
)
def test_requirements_packed_into_a_relative_folder_install_with_no_index(
    server, tmp_path, monkeypatch, platform, tag
):
    server.wheel("acme", "1.0", tag, {"acme.py": "ANSWER = 42"})
    digest = hashlib.sha256(server.pages[f"/acme-1.0-py3-none-{tag}.whl"]).hexdigest()
    (file := tmp_path / "pins" / "requirements.txt").parent.mkdir()
    file.write_text(f"acme==1.0 --hash=sha256:{digest}\n")
    package = requirements.package_of("acme@1.0", file, platform)
    monkeypatch.chdir(tmp_path)
    packs.add(package, Path("pack"))
    assert list(file.parent.iterdir()) == [file]

    server.pages.clear()
    assert cache.install(*packs.take(package, Path("pack"))) == "installed"
    assert (cache.Installation.of(package).files / "acme.py").is_file()


def test_the_pin_must_cover_the_requirements(desk, vendor, tmp_path):
    shutil.copy(vendor / "requirements.txt", tmp_path)
    desk.config.write_text(CONFIG.replace("acme/requirements", "requirements"))
    assert "does not cover its requirements" in tried(desk, exits=2).stderr


def test_every_shipped_requirement_has_a_version_and_a_hash():
    names = [
        n
        for n, e in catalogue.entries().items()
        if e.get("package", {}).get("kind") == "requirements"
    ]
    assert "sysmlpy-requirements" in names
    for name in names:
        for label in catalogue.labels(name):
            text = (shipped("toolchain") / f"{name}-{label}.txt").read_text()
            for line in text.replace("\\\n", "").splitlines():
                assert re.fullmatch(r"[\w.-]+==\S+ .*--hash=sha256:[0-9a-f]{64}", line), line


def test_only_the_flag_adds_the_further_engines(desk):
    def checked(*options):
        rows = desk.json("doctor", *options, exits=1)
        return {row["implementation"] for row in rows} - {"mini"}

    assert (
        checked()
        == set(usual_tools())
        == {"opensysml", "pilot-implementation", "sysml-toolkit-sdk"}
    )
    assert checked("--all-tools") == {*usual_tools(), *MORE_ENGINES}


def test_a_users_own_tool_keeps_a_name_that_is_now_built_in(desk):
    desk.add("door", confirmed=True)
    desk.declare("mercurio")
    assert desk.run(tool="mercurio", verb="try")[0]["version"].startswith("build-")
    pin = ("version", "pin", "--implementation=mercurio", "--label=0.85.0")
    # It would be recorded with the repository of its namesake.
    assert "unknown implementation" in desk(*pin, exits=2).stderr
    desk("implementation", "add", "--name=mercurio", "--repo=-", "--language=Python")
    desk(*pin)
    assert [row["outcome"] for row in desk.run(tool="mercurio")] == ["passed"]


def test_a_further_engine_is_recorded_once_it_is_pinned(desk, real_build):
    desk.env["SVT_CACHE"] = str(real_build("mercurio").installations[0].folder.parents[1])
    desk.add("door", confirmed=True)
    said = desk("run", "--all", "--implementation=mercurio", exits=2).stderr
    assert "svt version pin --implementation mercurio --label 0.85.0" in said
    desk("version", "pin", "--implementation=mercurio", "--label=0.85.0")
    assert [row["outcome"] for row in desk.run(tool="mercurio")] == ["passed"]
