"""Resolves the name of a tool to a build that can be hashed and started."""

import os
from dataclasses import replace
from pathlib import Path

from svt.errors import Refusal
from svt.messages import note
from svt.toolchain import config, requirements
from svt.toolchain.build import Build, SandboxGrants
from svt.toolchain.commands import command_and_pin, require_pinned_requirements
from svt.toolchain.config import Declaration
from svt.toolchain.errors import Unobtainable, asking_plugin
from svt.toolchain.host import ToolHost
from svt.toolchain.plugins import adapter_for, is_built_in, plugin_for
from svt.toolchain.redaction import RedactingAdapter, Secrets
from svt.toolchain.servers import server_at_url
from svt_adapters.environment import SITE
from svt_adapters.external import ExternalAdapter
from svt_adapters.packages import this_platform
from svt_adapters.plugin import BuildRequest, Found, Plugin
from svt_adapters.protocol import Adapter, Tool
from svt_adapters.rest.started import StartedAdapter


def locate(request: BuildRequest, *, offline: bool = False) -> Build:
    """Find the build, installing what is missing. It starts no tool and repairs nothing."""
    name = request.implementation
    declaration = config.declaration(name)
    declared = declaration or Declaration()
    if declared.names_a_program and is_built_in(name):
        hint = "declare your program under another name"
        raise Refusal(f"{config.config_file()}: {name} is built in, and takes no command", hint)
    if declared.url:
        if request.binary or request.library:
            raise Refusal(f"{name} is a server at a URL, so it takes no --binary or --library")
        build = server_at_url(name, declared)
        return replace(
            build, tool=replace(build.tool, options=_changed_options(request, build.adapter))
        )
    if declared.requirements and not declared.command:
        hint = 'add: command = ["{python}", "{pin}/glue.py"]'
        raise Refusal(f"{config.section_of(name)} has requirements, but no command", hint)
    host = ToolHost(name, offline)
    plugin = Plugin(host) if declared.command else plugin_for(name, host)
    with asking_plugin():
        request, sources = _with_own_build(request, declared, plugin)
        if type(plugin) is Plugin:
            adapter, found = _configured(request, declaration, host)
        else:
            found = plugin.find(request)
            adapter = plugin.adapter(found.route) or adapter_for(name, found.route)

    options = _changed_options(request, adapter)
    variables = _variables(name, declared)
    for file in declared.files.values():
        if not file.is_file():
            raise Unobtainable(f"{name} is configured to receive {file}, which is not a file")
    roots = [Path.home(), found.binary, found.library or found.binary]
    if secrets := Secrets(variables, declared.files, roots):
        adapter = RedactingAdapter(adapter, secrets)
    remedies = [package.remedy for package in host.provided if package.binary == found.binary]
    return Build(
        adapter,
        Tool(found.binary, found.library, found.label, found.support, options),
        tuple(host.provided),
        SandboxGrants({**declared.environment, **variables}, declared.files, declared.network),
        "; ".join([*sources, *remedies]) or f"the binary is {found.binary}",
        plugin.network_warnings.get(found.route, ""),
    )


def remember(request: BuildRequest) -> None:
    """Let `locate` find the user's own build again, by its commit or else by its label."""
    if (version := request.commit or request.label) and (request.binary or request.library):
        config.remember(request.implementation, version, request.binary, request.library)


def _with_own_build(
    request: BuildRequest, declared: Declaration, plugin: Plugin
) -> tuple[BuildRequest, list[str]]:
    """Take the binary and the library each from the first source that names one."""
    name = request.implementation
    offers = [
        (("the command line",) * 2, (request.binary, request.library)),
        (
            (plugin.binary_variable, plugin.library_variable),
            (None, None) if request.binary and request.library else _from_variables(plugin),
        ),
        *(
            (("svt version pin",) * 2, config.remembered(name, version))
            for version in (request.commit, request.label)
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
    return replace(request, binary=paths[0], library=paths[1]), sources


def _from_variables(plugin: Plugin) -> tuple[Path | None, Path | None]:
    binary, library = map(os.environ.get, (plugin.binary_variable, plugin.library_variable))
    return Path(plugin.binary_in(binary)) if binary else None, Path(library) if library else None


def _configured(
    request: BuildRequest, declared: Declaration | None, host: ToolHost
) -> tuple[Adapter, Found]:
    """A program that speaks the JSON-lines protocol, or starts a server of the API."""
    name = request.implementation
    if declared is None:
        hint = f"give its command under {config.section_of(name)}; docs/adapters.md has an example"
        raise Unobtainable(f"{name} is not configured on this machine", hint)
    command, pin = command_and_pin(name, declared.command, request.binary, request.library)
    adapter = StartedAdapter(command) if declared.is_server else ExternalAdapter(command)
    support = {}
    if file := declared.requirements:
        require_pinned_requirements(name, file, command, pin)
        package = requirements.package_of(f"the environment of {name}", file, this_platform())
        support[SITE] = host.provide(package).files
    return adapter, Found(adapter.route, pin, request.library, request.label or "", support)


def _variables(name: str, declared: Declaration) -> dict[str, str]:
    for variable in declared.variables:
        if variable not in os.environ:
            note(f"{variable} is not set, so {name} runs without it")
    return {key: os.environ[key] for key in declared.variables if key in os.environ}


def _changed_options(request: BuildRequest, adapter: Adapter) -> dict[str, str]:
    for key, value in request.options.items():
        if value not in adapter.options.get(key, ()):
            offer = ", ".join(f"{k}={'|'.join(values)}" for k, values in adapter.options.items())
            raise Refusal(
                f"{request.implementation} has no option {key}={value}",
                f"it takes {offer or 'no options'}",
            )
    options = sorted(request.options.items())
    return {key: value for key, value in options if value != adapter.options[key][0]}
