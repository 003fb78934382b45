"""Examining one tool: its pins, its abilities, and each of its controls."""

import contextlib
from dataclasses import dataclass, field

from svt.errors import Refusal
from svt.methods import controls_for
from svt.results.runs import Target
from svt.running.session import ToolSession, build_request_for, checked_digests
from svt.toolchain.locate import locate


@dataclass
class ToolCheck:
    implementation: str
    version: str
    facts: dict[str, str] = field(default_factory=dict)
    controls: dict[str, bool] = field(default_factory=dict)
    problems: list[dict[str, str]] = field(default_factory=list)
    """Each with its `problem` and its `remedy`, and for a control its `model`."""


def examine(target: Target) -> ToolCheck:
    version = target.version
    found = ToolCheck(version.implementation, version.short)
    reinstall = f"svt toolchain install {version.implementation}@{version.short}"
    try:
        build = locate(build_request_for(target), offline=True)
        digests = checked_digests(target, build)
        state = f"sha256 {digests.tool}, {'pinned' if version.commit else 'unregistered'}"
        found.facts["binary"] = (
            state if build.is_pinned else "unpinned, since it is a server at a URL"
        )
        if digests.library:
            pinned = "pinned" if version.libraries else "library unpinned"
            found.facts["library"] = f"sha256 {digests.library}, {pinned}"
        with contextlib.closing(ToolSession(target, build)) as session:
            _examine_started(session, found, build.remedy or reinstall)
    except Refusal as refusal:
        found.problems.append({"problem": refusal.message, "remedy": refusal.hint or reinstall})
    return found


def _examine_started(session: ToolSession, found: ToolCheck, remedy: str) -> None:
    abilities, setup = session.start().abilities, session.setup
    edges = [f"writes {e}" for e in sorted(abilities.exports)]
    edges += [f"reads {e}" for e in sorted(abilities.imports)]
    found.facts |= {
        "runtime": f"{setup.runtime} (route {setup.route}, adapter {setup.adapter_version})",
        "methods": ", ".join(sorted(abilities.methods)),
        "phases": (", ".join(sorted(abilities.phases)) or "none")
        + ("" if abilities.positions else "; no positions"),
        "warnings": "reported" if abilities.warnings else "not declared",
        "values": ", ".join(sorted(abilities.values)) or "only plain ones",
        "exchange": ", ".join(edges) or "none",
        "network": "reachable" if setup.had_network else "none",
    }
    remedy = (
        f"check its standard library, and that it can do all that its adapter declares\n{remedy}"
    )
    try:
        controls = controls_for(abilities)
    except ValueError as error:
        raise Refusal(str(error), "correct the abilities that its adapter declares") from None
    for control in controls:
        fault = session.fault_in(control)
        found.controls[control.name] = fault is None
        if fault:
            problem = f"the control '{control.name}' failed: {fault}"
            found.problems.append(
                {"problem": problem, "remedy": remedy, "model": control.listing()}
            )
