"""Which adapter reads the output of which route."""

from importlib import import_module

from svt.errors import Refusal
from svt.toolchain.catalogue import OPENSYSML, PILOT, TOOLKIT, TOOLKIT_SDK
from svt_adapters.protocol import Adapter

ENTRY_POINTS = "svt.adapters"

_BUILT_IN = {
    (OPENSYSML, "kernel"): ("opensysml.kernel", "KernelAdapter"),
    (OPENSYSML, "grpc"): ("opensysml.grpc_route", "GrpcAdapter"),
    (PILOT, "jar"): ("pilot.adapter", "PilotAdapter"),
    (TOOLKIT_SDK, "sdk"): ("toolkit.sdk", "SdkAdapter"),
    (TOOLKIT, "cli"): ("toolkit.cli", "CliAdapter"),
}
_EXTERNAL = ("external", "ExternalAdapter")


def is_built_in(implementation: str) -> bool:
    return any(name == implementation for name, _ in _BUILT_IN)


def adapter_for(implementation: str, route: str) -> Adapter:
    """The adapter of a route. It starts nothing, so it can read stored output again."""
    adapter: Adapter | None
    if place := _EXTERNAL if route == "jsonl" else _BUILT_IN.get((implementation, route)):
        module, name = place
        adapter = getattr(import_module(f"svt_adapters.{module}"), name)()
    else:
        adapter = plugged_in(implementation)
    if adapter is None or adapter.route != route:
        raise Refusal(
            f"no adapter is known for the route {route!r} to {implementation}",
            "install the Python package that provides it",
        )
    return adapter


def plugged_in(implementation: str) -> Adapter | None:
    """The adapter that an installed Python package offers. None can replace a built-in one."""
    from importlib.metadata import entry_points

    points = {each.value: each for each in entry_points(group=ENTRY_POINTS, name=implementation)}
    if not points or is_built_in(implementation):
        return None
    if len(points) > 1:
        offers = " and ".join(sorted(points))
        raise Refusal(f"both {offers} are adapters for {implementation}", "uninstall one")
    ((value, point),) = points.items()
    try:
        adapter: Adapter = point.load()()
        for member in ("route", "version", "options", "start", "observe"):
            getattr(adapter, member)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise Refusal(f"cannot load the adapter {value} for {implementation}: {cause}") from error
    return adapter
