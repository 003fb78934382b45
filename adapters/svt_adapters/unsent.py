"""Requests that are not sent to a tool that reads only notation."""

from collections.abc import Collection

from svt_adapters.protocol import Inconclusive, Output, Request, Unsupported


def why(
    request: Request,
    tool: str,
    methods: Collection[str],
    suffixes: tuple[str, ...] = (".sysml", ".kerml"),
) -> Unsupported | Inconclusive | None:
    """None if the request can be sent."""
    if request.method not in methods:
        return Unsupported(f"{tool} does not offer {request.method}")
    if not request.files:
        return Inconclusive("there is no file to read")
    if other := next((name for name in request.files if not name.endswith(suffixes)), None):
        return Unsupported(f"{tool} reads only {' and '.join(suffixes)} files, not {other!r}")
    return None


def output(request: Request) -> Output:
    return Output(f"(not sent) {request.method}")
