"""Finding syster, and a standard library for it, since it comes with none."""

from dataclasses import replace
from typing import ClassVar

from svt_adapters.plugin import BuildRequest, Found, Plugin


class Syster(Plugin):
    routes: ClassVar = {"cli": "svt_adapters.tools.syster.adapter:SysterAdapter"}
    runtime = "pilot-implementation"

    def find(self, request: BuildRequest) -> Found:
        if request.binary:
            self.require_file(request.binary)
            self.host.executable(request.binary)
        found = super().find(request)
        if found.library:
            return found
        pilot = self.host.provide(self.host.runtime_package(self.runtime))
        return replace(found, library=pilot.library)
