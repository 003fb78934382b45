"""Finding sysmlpy."""

from typing import ClassVar

from svt_adapters.python_package.plugin import PythonPackage


class Sysmlpy(PythonPackage):
    routes: ClassVar = {"python": "svt_adapters.tools.sysmlpy.adapter:SysmlpyAdapter"}
    runtime = "sysmlpy-requirements"
