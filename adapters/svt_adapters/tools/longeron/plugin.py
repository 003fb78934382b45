"""Finding longeron."""

from typing import ClassVar

from svt_adapters.python_package.plugin import PythonPackage


class Longeron(PythonPackage):
    routes: ClassVar = {"python": "svt_adapters.tools.longeron.adapter:LongeronAdapter"}
    runtime = "longeron-requirements"


class LongeronServer(PythonPackage):
    routes: ClassVar = {"serve": "svt_adapters.tools.longeron.server:LongeronServerAdapter"}
    runtime = "longeron-server-requirements"
