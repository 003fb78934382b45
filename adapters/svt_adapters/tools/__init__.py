"""One folder for each tool: its plug-in, its adapters and their glue."""

BUILT_IN = {
    "opensysml": "svt_adapters.tools.opensysml.plugin:OpenSysml",
    "pilot-implementation": "svt_adapters.tools.pilot.plugin:Pilot",
    "sysml-toolkit": "svt_adapters.tools.toolkit.plugin:ToolkitCli",
    "sysml-toolkit-sdk": "svt_adapters.tools.toolkit.plugin:ToolkitSdk",
}
"""Each implementation's `Plugin`, written as an entry point is."""
