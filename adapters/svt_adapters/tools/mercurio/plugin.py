"""Finding mercurio."""

from typing import ClassVar

from svt_adapters.python_package.plugin import PythonPackage


class Mercurio(PythonPackage):
    routes: ClassVar = {"python": "svt_adapters.tools.mercurio.adapter:MercurioAdapter"}
