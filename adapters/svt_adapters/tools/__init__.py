"""One folder for each tool: its plug-in, its adapters and their glue."""

BUILT_IN = {
    "longeron": "svt_adapters.tools.longeron.plugin:Longeron",
    "longeron-server": "svt_adapters.tools.longeron.plugin:LongeronServer",
    "mercurio": "svt_adapters.tools.mercurio.plugin:Mercurio",
    "opensysml": "svt_adapters.tools.opensysml.plugin:OpenSysml",
    "pilot-implementation": "svt_adapters.tools.pilot.plugin:Pilot",
    "sysml-toolkit": "svt_adapters.tools.toolkit.plugin:ToolkitCli",
    "sysml-toolkit-sdk": "svt_adapters.tools.toolkit.plugin:ToolkitSdk",
    "sysmlpy": "svt_adapters.tools.sysmlpy.plugin:Sysmlpy",
    "syster": "svt_adapters.tools.syster.plugin:Syster",
}
"""Each implementation's `Plugin`, written as an entry point is."""

MORE_ENGINES = ("longeron", "mercurio", "sysmlpy", "syster")
"""The engines that `--all-tools` adds."""
OPTIONAL = (*MORE_ENGINES, "longeron-server")
"""Built-in tools that are installed and run only on request."""
