"""From the name of a tool to a build that can be measured and started."""

import os
from dataclasses import replace
from pathlib import Path

from svt.errors import Refusal
from svt.toolchain import builtin, config, routes
from svt.toolchain.build import Allowance, Build, Digests, Wanted
from svt.toolchain.builtin import Found
from svt.toolchain.cache import Tell, silently
from svt.toolchain.commands import command_and_pin
from svt.toolchain.config import Declaration
from svt.toolchain.packages import Unobtainable
from svt.toolchain.secrecy import Discreet, Secrets
from svt_adapters.external import ExternalAdapter
from svt_adapters.protocol import Adapter, Tool

__all__ = ["Build", "Digests", "Unobtainable", "Wanted", "locate", "remember"]


def locate(wanted: Wanted, *, offline: bool = False, tell: Tell = silently) -> Build:
    """Find the build, installing what is missing. It starts no tool and repairs nothing."""
    name = wanted.implementation
    declaration = config.declaration(name)
    declared = declaration or Declaration()
    wanted, sources = _with_own_build(wanted, declared)
    if not routes.is_built_in(name):
        adapter, found = _anyones(wanted, declaration)
    elif declared.command:
        hint = "declare your program under another name"
        raise Refusal(f"{config.config_file()}: {name} is built in, and takes no command", hint)
    else:
        found = builtin.find(wanted, offline, tell)
        adapter = routes.adapter_for(name, found.route)

    options = _departures(wanted, adapter)
    variables = _variables(name, declared, tell)
    for file in declared.files.values():
        if not file.is_file():
            raise Unobtainable(f"{name} is to be given {file}, which is not a file")
    roots = [Path.home(), found.binary, found.library or found.binary]
    if secrets := Secrets(variables, declared.files, roots):
        adapter = Discreet(adapter, secrets)
    remedies = [each.remedy for each in found.installations if each.binary == found.binary]
    return Build(
        adapter,
        Tool(found.binary, found.library, found.label, found.support, options),
        found.installations,
        Allowance({**declared.environment, **variables}, declared.files, declared.network),
        "; ".join([*sources, *remedies]) or f"the binary is {found.binary}",
    )


def remember(wanted: Wanted) -> None:
    """Have `locate` find this own build again, by its commit or else by its label."""
    if (version := wanted.commit or wanted.label) and (wanted.binary or wanted.library):
        config.remember(wanted.implementation, version, wanted.binary, wanted.library)


def _with_own_build(wanted: Wanted, declared: Declaration) -> tuple[Wanted, list[str]]:
    """Each of binary and library comes from the first place that names it."""
    name = wanted.implementation
    offers = [
        (("the command line",) * 2, (wanted.binary, wanted.library)),
        (
            (builtin.BINARY_VARIABLES.get(name, ""), builtin.LIBRARY_VARIABLES.get(name, "")),
            (None, None) if wanted.binary and wanted.library else builtin.from_variables(name),
        ),
        *(
            (("svt version pin",) * 2, config.remembered(name, version))
            for version in (wanted.commit, wanted.label)
            if version
        ),
        ((str(config.config_file()),) * 2, (declared.pin, declared.library)),
    ]
    paths: list[Path | None] = [None, None]
    sources = []
    for index, (part, exists) in enumerate((("binary", Path.exists), ("library", Path.is_dir))):
        for names, offer in offers:
            if given := offer[index]:
                paths[index] = path = config.absolute(given)
                if not exists(path):
                    lack = "does not exist" if part == "binary" else "is not a folder"
                    message = f"the {part} of {name}, named by {names[index]}, {lack}: {path}"
                    raise Unobtainable(message)
                sources.append(f"the {part} is {path}, named by {names[index]}")
                break
    return replace(wanted, binary=paths[0], library=paths[1]), sources


def _anyones(wanted: Wanted, declared: Declaration | None) -> tuple[Adapter, Found]:
    name, pin = wanted.implementation, wanted.binary
    adapter = None if declared and declared.command else routes.plugged_in(name)
    where = f"[implementations.{name}] in {config.config_file()}"
    if adapter is None:
        if declared is None:
            hint = f"give its command under {where}; docs/adapters.md has an example"
            raise Unobtainable(f"{name} is not configured on this machine", hint)
        command, pin = command_and_pin(name, declared.command, pin, wanted.library)
        adapter = ExternalAdapter(command)
    if pin is None:
        hint = f"give --binary PATH, or set pin under {where}"
        raise Unobtainable(f"{name} has an adapter, but no binary to pin", hint)
    return adapter, Found(adapter.route, pin, wanted.library, wanted.label or "")


def _variables(name: str, declared: Declaration, tell: Tell) -> dict[str, str]:
    for variable in declared.variables:
        if variable not in os.environ:
            tell(f"{variable} is not set, so {name} runs without it")
    return {each: os.environ[each] for each in declared.variables if each in os.environ}


def _departures(wanted: Wanted, adapter: Adapter) -> dict[str, str]:
    for key, value in wanted.options.items():
        if value not in adapter.options.get(key, ()):
            offer = ", ".join(f"{name}={'|'.join(each)}" for name, each in adapter.options.items())
            raise Refusal(
                f"{wanted.implementation} has no option {key}={value}",
                f"it takes {offer or 'no options'}",
            )
    return {
        key: value
        for key, value in sorted(wanted.options.items())
        if value != adapter.options[key][0]
    }
