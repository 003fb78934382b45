"""The command that checks the installed tools."""

import click

from svt.api import doctor as api
from svt.api.shapes import Data
from svt.cli.options import all_tools_option, open_ledger
from svt.cli.output import exit_with, format_option, print_json, print_result
from svt.text import one_line


@click.command()
@click.option(
    "--implementation",
    "implementations",
    multiple=True,
    metavar="NAME[@VERSION]",
    help="The tool to check. Repeatable. Default: the stable version of each.",
)
@click.option("--version", "versions", multiple=True, help="A version, or all. Repeatable.")
@all_tools_option
@format_option
def doctor(
    implementations: tuple[str, ...], versions: tuple[str, ...], all_tools: bool, as_json: bool
) -> None:
    """Check each tool's installation, capabilities and controls. Exits 1 on a problem.

    It installs nothing.
    """
    tools = []
    ledger = open_ledger(or_starter=True)
    for tool in api.examine_tools(ledger, implementations, versions, all_tools):
        tools.append(tool)
        if not as_json:
            _print(tool)
    if as_json:
        print_json(tools)
    exit_with(int(any(tool["problems"] for tool in tools)))


def _print(tool: Data) -> None:
    state = "has problems" if tool["problems"] else "ok"
    print_result(f"{tool['implementation']} {tool['version']}: {state}")
    print_result(*(f"  {name:9} {one_line(text)}" for name, text in tool["facts"].items()))
    if controls := tool["controls"]:
        print_result(f"  controls  {sum(controls.values())} of {len(controls)} pass")
    for problem in tool["problems"]:
        print_result(f"  problem   {one_line(problem['problem'])}")
        print_result(*(f"            {line}" for line in problem.get("model", "").splitlines()))
        print_result(*(f"  remedy    {line}" for line in problem["remedy"].split("\n")))
