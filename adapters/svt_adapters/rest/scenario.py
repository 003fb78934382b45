"""Carries out one `api-call` request: the givens, and then the calls."""

import contextlib
from collections.abc import Sequence
from typing import Any

from svt_adapters.rest import operations
from svt_adapters.rest.calls import ABSENT, NAME, NONE, ApiCall, identity_of, items_of
from svt_adapters.rest.client import RestClient
from svt_adapters.rest.existing_data import ExistingData
from svt_adapters.rest.operations import OPERATIONS, CallFailed, Json, new_id
from svt_adapters.rest.own_data import OwnData
from svt_adapters.rest.transcript import UNKNOWN_ROUTE


def writes(calls: Sequence[ApiCall]) -> bool:
    return any(OPERATIONS[call.operation].writes for call in calls)


def perform(
    client: RestClient,
    needed: Sequence[str],
    calls: Sequence[ApiCall],
    *,
    allows_writes: bool,
    is_seeded: bool,
) -> None:
    """`is_seeded` means that the server's existing data is a copy that svt gave it."""
    values: Json | None = None
    if allows_writes:
        values = _givens(client, OwnData(client, needed), needed)
    if values is None and (is_seeded or not writes(calls)):
        existing = ExistingData(client, needs_commit=not {*needed} <= {"project", "projects"})
        values = _givens(client, existing, needed)
        if values and is_seeded and len(existing.projects) == 1:
            client.writable.add(existing.project["@id"])
    if values is None:
        return
    client.saw_error = False
    for call in calls:
        client.call = call.name
        with contextlib.suppress(CallFailed):
            arguments = [_argument(client, text, values) for text in call.arguments]
            values[call.name] = OPERATIONS[call.operation].function(client, *arguments)
    if client.saw_error:
        # So that a missing route can be told from a missing record, or from a fault.
        client.call = UNKNOWN_ROUTE
        with contextlib.suppress(CallFailed):
            operations.get_unknown_route(client)


def _givens(client: RestClient, data: OwnData | ExistingData, needed: Sequence[str]) -> Json | None:
    try:
        values = {name: getattr(data, name) for name in needed}
    except CallFailed:
        return None
    client.transcript.givens(isinstance(data, OwnData), values)
    return values


def _argument(client: RestClient, text: str, values: Json) -> Any:
    if text == NONE:
        return None
    if text == NAME:
        return f"{client.mark}-{new_id()}"
    if text == ABSENT:
        return client.absent_id()
    match [identity_of(item) for item in items_of(text, values)]:
        case [str(value)] if value:
            return value
    raise CallFailed
