"""Finding syster."""

from typing import ClassVar

from svt_adapters.plugin import Plugin


class Syster(Plugin):
    routes: ClassVar = {"cli": "svt_adapters.tools.syster.adapter:SysterAdapter"}
