"""Where the builds of the four known implementations are: the user's own, or installed."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from svt.errors import Refusal
from svt.toolchain import assets, catalogue, gobuild, selection
from svt.toolchain.build import Wanted
from svt.toolchain.cache import Installation, Tell, provide
from svt.toolchain.catalogue import JAVA, OPENSYSML, PILOT, TOOLKIT, TOOLKIT_SDK
from svt.toolchain.commands import executable, on_path
from svt.toolchain.config import absolute
from svt.toolchain.packages import Unobtainable, release_number, this_platform
from svt.toolchain.selection import Choice

BINARY_VARIABLES = {
    OPENSYSML: "OPENSYSML_BINARY",
    PILOT: "PILOT_GLUE_CLASSPATH",
    TOOLKIT: "SYSMLV2_BIN",
}
LIBRARY_VARIABLES = {PILOT: "SYSML_LIBRARY_DIR", TOOLKIT: "SYSMLV2_LIB_DIR"}

_OPENSYSML_ROUTES = {"sysml-jupyter-kernel": "kernel", "sysml-grpc": "grpc"}


@dataclass(frozen=True)
class Found:
    route: str
    binary: Path
    library: Path | None
    label: str
    support: dict[str, Path] = field(default_factory=dict)
    installations: tuple[Installation, ...] = ()


def from_variables(name: str) -> tuple[Path | None, Path | None]:
    """The binary and the library that the environment names."""
    variable = BINARY_VARIABLES.get(name, "")
    binary, library = (os.environ.get(each) for each in (variable, LIBRARY_VARIABLES.get(name, "")))
    if binary and name == PILOT:
        binary = next((part for part in binary.split(os.pathsep) if part.endswith(".jar")), None)
        if binary is None:
            raise Unobtainable(f"{variable} names no .jar", "give the Pilot's all-in-one jar")
    elif binary and Path(binary).name == binary:
        binary = str(on_path(binary) or binary)
    return absolute(binary) if binary else None, absolute(library) if library else None


def find(wanted: Wanted, offline: bool, tell: Tell) -> Found:
    """`wanted.binary` and `wanted.library` exist, if they are given."""
    finder = {OPENSYSML: _opensysml, PILOT: _pilot, TOOLKIT_SDK: _sdk, TOOLKIT: _toolkit}
    if wanted.binary and not wanted.binary.is_file():
        raise Unobtainable(f"the binary of {wanted.implementation} is not a file: {wanted.binary}")
    return finder[wanted.implementation](wanted, offline, tell)


def _opensysml(wanted: Wanted, offline: bool, tell: Tell) -> Found:
    if wanted.library:
        raise Refusal(f"{OPENSYSML} has its library built in, and takes no other")
    named = os.environ.get("OPENSYSML_VERSION") or os.environ.get("OPENSYSML_GRPC_VERSION")
    if wanted.binary:
        binary = executable(wanted.binary, f"the binary of {OPENSYSML}")
        return Found(_opensysml_route(binary), binary, None, _own_label(wanted) or named or "")
    choice = _choice(wanted, named)
    if named and release_number(named) not in (None, choice.label):
        tell(f"the environment names {OPENSYSML} {named}, but {choice.label} was asked for")
    package = choice.package()
    is_server = package.kind == "asset"
    if is_server and release_number(named) != choice.label and not Installation.of(package).exists:
        raise Unobtainable(
            f"{choice} has no kernel wheel, and its gRPC server is not installed",
            f"svt toolchain install {choice}, or set OPENSYSML_BINARY to your own sysml-grpc",
        )
    installed = provide(package, offline=offline, tell=tell)
    route = "grpc" if is_server else "kernel"
    return Found(route, installed.binary, None, choice.label, {}, (installed,))


def _opensysml_route(binary: Path) -> str:
    program = gobuild.program_name(binary)
    if program is None:
        # A wrapper script has only its name to go by.
        return "kernel" if "kernel" in binary.name.lower() else "grpc"
    if program not in _OPENSYSML_ROUTES:
        raise Unobtainable(f"{binary} is {program}, not {' or '.join(_OPENSYSML_ROUTES)}")
    return _OPENSYSML_ROUTES[program]


def _pilot(wanted: Wanted, offline: bool, tell: Tell) -> Found:
    # A platform that has no Java is refused before the jar is downloaded.
    runtime = selection.newest(JAVA).package()
    installations: tuple[Installation, ...] = ()
    if wanted.binary:
        binary, label = wanted.binary, _own_label(wanted)
        library = wanted.library or binary.with_name("sysml.library")
        if not library.is_dir():
            raise _no_library(PILOT)
    else:
        choice = _choice(wanted)
        installed = provide(choice.package(), offline=offline, tell=tell)
        binary, label, installations = installed.binary, choice.label, (installed,)
        library = wanted.library or binary.with_name("sysml.library")
    java = provide(runtime, offline=offline, tell=tell)
    return Found("jar", binary, library, label, {"java": java.binary}, (*installations, java))


def _sdk(wanted: Wanted, offline: bool, tell: Tell) -> Found:
    own = wanted.binary
    if own and own.parts[-3:-1] == ("sysml", "_native"):
        library = wanted.library or own.parents[1] / "stdlib"
        if not library.is_dir():
            raise _no_library(TOOLKIT_SDK)
        return Found("sdk", own, library, _own_label(wanted), {"site": own.parents[2]})
    # A native library that stands alone is driven through the newest pinned Python package.
    choice = selection.newest(TOOLKIT_SDK) if own else _choice(wanted)
    installed = provide(choice.package(), offline=offline, tell=tell)
    return Found(
        "sdk",
        own or installed.binary,
        wanted.library or installed.library,
        _own_label(wanted) if own else choice.label,
        {"site": installed.files},
        (installed,),
    )


def _toolkit(wanted: Wanted, offline: bool, tell: Tell) -> Found:
    number, label = release_number(wanted.label), _own_label(wanted)
    targets = assets.toolkit_targets(this_platform())
    installations = [
        Installation.of(assets.toolkit_package(choice.label, target))
        for choice, target in ([] if wanted.binary else selection.installed())
        if choice.name == TOOLKIT and target in targets
        if choice.label == number or not (wanted.label or wanted.commit)
    ][-1:]
    if installations:
        binary, label = installations[0].binary, installations[0].package.version
    elif own := wanted.binary or on_path("sysmlv2"):
        binary = executable(own, f"the binary of {TOOLKIT}")
    else:
        raise Unobtainable(
            f"{f'{TOOLKIT} {label}'.strip()} is not installed",
            f"svt toolchain install {TOOLKIT}@{number or 'VERSION'}, or set SYSMLV2_BIN",
        )
    if wanted.library is None:
        raise _no_library(TOOLKIT)
    return Found("cli", binary, wanted.library, label, {}, tuple(installations))


def _choice(wanted: Wanted, fallback: str | None = None) -> Choice:
    """The published release that is meant."""
    name = wanted.implementation
    for text in filter(None, (wanted.commit, wanted.label, fallback)):
        release = catalogue.find_release(name, text)
        if label := release.label if release else release_number(text):
            return Choice(name, catalogue.label_of(name, label))
    if unknown := wanted.label or wanted.commit or fallback:
        variable = BINARY_VARIABLES.get(name)
        raise Unobtainable(
            f"{name} {unknown!r} is not a published release, so svt cannot install it",
            f"set {variable} to your build of it" if variable else "name your build with --binary",
        )
    return selection.newest(name)


def _own_label(wanted: Wanted) -> str:
    return release_number(wanted.label) or wanted.label or ""


def _no_library(name: str) -> Unobtainable:
    how = f"set {LIBRARY_VARIABLES[name]} to" if name in LIBRARY_VARIABLES else "give --library"
    return Unobtainable(f"{name} needs a standard library", f"{how} a sysml.library folder")
