"""A server at a URL in the user's configuration. Nothing of it can be pinned."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from svt.errors import Refusal
from svt.messages import warn
from svt.toolchain.build import Build, SandboxGrants
from svt.toolchain.config import Declaration, section_of
from svt.toolchain.errors import Unobtainable
from svt.toolchain.redaction import RedactingAdapter, Secrets
from svt_adapters.protocol import Adapter, Tool, ToolUnavailable
from svt_adapters.rest.adapter import UrlAdapter


def server_at_url(name: str, declared: Declaration) -> Build:
    """It is asked for its version, which is all that identifies it."""
    where = section_of(name)
    _check_url(declared.url, where)
    variables = {key: _token(key, where) for key in filter(None, [declared.token_variable])}
    secrets = Secrets(variables, {})
    server = UrlAdapter(declared.url, next(iter(variables.values()), None), warn)
    try:
        version = secrets.hide_in_text(server.reported_version())
    except ToolUnavailable as error:
        hint = error.hint or f"check the url under {where}"
        raise Unobtainable(f"{name}: {secrets.hide_in_text(error.message)}", hint) from None
    adapter: Adapter = RedactingAdapter(server, secrets) if secrets else server
    return Build(
        adapter,
        Tool(Path(), version=version),
        grants=SandboxGrants(variables, network=True),
        remedy=f"it now reports {version or 'no version'}; register that with: svt version pin",
        is_pinned=False,
    )


def _check_url(url: str, where: str) -> None:
    """The URL is not shown, since it may hold a password."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        (parts.hostname or "").encode("idna")
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"[\s\x00-\x1f\x7f]", url):
        raise Refusal(
            f"the url under {where} is not an http or https URL",
            'for example: url = "https://example.org/api"',
        )
    if "@" in parts.netloc or "?" in url or "#" in url:
        hint = "a token comes from the environment: name its variable with token_variable"
        raise Refusal(f"the url under {where} may hold no user, password, query or fragment", hint)


def _token(variable: str, where: str) -> str:
    token = re.sub(r"(?i)^bearer +", "", os.environ.get(variable, "").strip())
    if not token:
        raise Unobtainable(f"{variable} is not set", f"it is the token_variable under {where}")
    if not re.fullmatch(r"[!-~]+", token):
        raise Refusal(f"{variable} holds a space or a character that no token has")
    return token
