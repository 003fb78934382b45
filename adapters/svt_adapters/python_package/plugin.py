"""Finding a tool that is a Python package."""

from dataclasses import replace

from svt_adapters.environment import SITE
from svt_adapters.plugin import BadSetting, BuildRequest, Found, Plugin


class PythonPackage(Plugin):
    """Its binary is the package's folder, and its `runtime`, if any, pins what that imports."""

    def find(self, request: BuildRequest) -> Found:
        module, own = self.host.pins["package"]["binary"], request.binary
        if own and not (own.name == module and (own / "__init__.py").is_file()):
            hint = f"name the folder `{module}` that holds its __init__.py"
            raise BadSetting(f"{own} is not the Python package of {self.host.name}", hint)
        if request.library:
            raise BadSetting(f"{self.host.name} uses its own library, and takes no other")
        found = super().find(request)
        if not self.runtime:
            return found
        requirements = self.host.provide(self.host.runtime_package(self.runtime))
        return replace(found, support={SITE: requirements.files})
