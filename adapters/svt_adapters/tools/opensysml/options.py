"""The options of both routes, each with its values, the tool's default first."""

from collections.abc import Mapping

OPTIONS: Mapping[str, tuple[str, ...]] = {
    "strict": ("off", "on"),
    "schedule": ("reverse", "declared"),
}
