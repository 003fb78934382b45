"""Loading each tool's plug-in, whether it is built in or comes from an installed package."""

import pkgutil
from typing import cast

from svt.errors import Refusal
from svt.toolchain import config
from svt.toolchain.host import ToolHost
from svt_adapters import tools
from svt_adapters.plugin import Plugin
from svt_adapters.protocol import Adapter

ENTRY_POINTS = "svt.adapters"
_GENERIC_ROUTES = {
    "jsonl": "svt_adapters.external:ExternalAdapter",
    "serve": "svt_adapters.rest.started:StartedAdapter",
    "url": "svt_adapters.rest.adapter:UrlAdapter",
}


class _AdapterOnly(Plugin):
    """For an entry point that names an adapter: the user says where the binary is."""

    def __init__(self, host: ToolHost, adapter: Adapter) -> None:
        super().__init__(host)
        self._adapter = adapter
        for member in ("route", "version", "options", "start", "observe"):
            getattr(adapter, member)

    def adapter(self, route: str) -> Adapter | None:
        return self._adapter if route == self._adapter.route else None

    @property
    def usual_route(self) -> str:
        return self._adapter.route


def is_built_in(implementation: str) -> bool:
    """The name of an optional tool gives way to the user's own command or adapter for it."""
    if implementation not in tools.OPTIONAL:
        return implementation in tools.BUILT_IN
    declared = config.declaration(implementation)
    return not ((declared and declared.names_a_program) or _installed_adapter(implementation))


def entry_point_of(implementation: str) -> str | None:
    if is_built_in(implementation):
        return tools.BUILT_IN[implementation]
    return _installed_adapter(implementation)


def _installed_adapter(implementation: str) -> str | None:
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINTS, name=implementation)
    offers = sorted({point.value for point in points})
    if len(offers) > 1:
        message = f"both {' and '.join(offers)} are adapters for {implementation}"
        raise Refusal(message, "uninstall one")
    return next(iter(offers), None)


def plugin_for(implementation: str, host: ToolHost | None = None) -> Plugin:
    """A name that has no plug-in, such as a runtime's, gets the defaults."""
    host = host or ToolHost(implementation, offline=True)
    if (target := entry_point_of(implementation)) is None:
        return Plugin(host)
    try:
        loaded = pkgutil.resolve_name(target.partition("[")[0].replace(" ", ""))
        is_plugin = isinstance(loaded, type) and issubclass(loaded, Plugin)
        plugin: Plugin = loaded(host) if is_plugin else _AdapterOnly(host, loaded())
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise Refusal(f"cannot load the adapter {target} for {implementation}: {cause}") from error
    host.binary_variable = plugin.binary_variable
    return plugin


def adapter_for(implementation: str, route: str) -> Adapter:
    """The adapter of a route. It starts nothing, so it can read stored output again."""
    if route in _GENERIC_ROUTES:
        return cast(Adapter, pkgutil.resolve_name(_GENERIC_ROUTES[route])())
    adapter = plugin_for(implementation).adapter(route)
    if adapter is None:
        raise Refusal(
            f"no adapter is known for the route {route!r} to {implementation}",
            "install the Python package that provides it",
        )
    return adapter
