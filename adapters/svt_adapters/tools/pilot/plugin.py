"""Finding the Pilot: its all-in-one jar, its library, and Java."""

import os
from typing import ClassVar

from svt_adapters.packages import plain_label
from svt_adapters.plugin import BuildRequest, Found, Plugin
from svt_adapters.protocol import ToolUnavailable


class Pilot(Plugin):
    routes: ClassVar = {"jar": "svt_adapters.tools.pilot.adapter:PilotAdapter"}
    binary_variable, library_variable = "PILOT_GLUE_CLASSPATH", "SYSML_LIBRARY_DIR"
    runtime = "java"

    def find(self, request: BuildRequest) -> Found:
        self.require_file(request.binary)
        # A platform that has no Java is refused before the jar is downloaded.
        java = self.host.runtime_package(self.runtime)
        if request.binary:
            jar, label = request.binary, plain_label(request.label)
            self.require_library(request.library or jar.with_name("sysml.library"))
        else:
            label = self.host.release(request)
            jar = self.host.provide(self.host.pinned_package(label)).binary
        library = request.library or jar.with_name("sysml.library")
        return Found("jar", jar, library, label, {"java": self.host.provide(java).binary})

    def binary_in(self, variable: str) -> str:
        if jars := [part for part in variable.split(os.pathsep) if part.endswith(".jar")]:
            return jars[0]
        hint = "give the Pilot's all-in-one jar"
        raise ToolUnavailable(f"{self.binary_variable} names no .jar", hint)
