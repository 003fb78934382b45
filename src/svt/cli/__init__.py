"""The command line. A command's module is imported only when that command is called."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

import click
from click.shell_completion import CompletionItem

from svt.cli.output import printing_messages
from svt.errors import SvtError
from svt.messages import report_error

# Help is printed from this table, so `svt --help` imports no command.
# Section -> command -> (module, summary).
COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "Your own models": {
        "check": ("models", "Say which tools accept a model, and show their errors."),
        "reduce": ("models", "Shrink a disagreement, a crash or a violated rule."),
        "explore": ("models", "Look for new disagreements between tools."),
    },
    "Daily use": {
        "try": ("run", "Run cases on real tools, without recording the results."),
        "rules": ("rules", "Run the specification's OCL rules on what tools export."),
        "init": ("ledger", "Create a ledger, with the known tools and the starter suite."),
        "testcase": ("testcase", "Write, import, confirm and revise test cases."),
        "review": ("review", "Confirm or dispute claims, one screen each."),
        "run": ("run", "Run confirmed claims on pinned tools, and record the results."),
        "report": ("report", "Count the outcomes, or print them as a matrix."),
        "view": ("export", "Write the conformance report, as Markdown or HTML."),
        "diff": ("report", "List what changed between two versions or tools."),
        "verify": ("ledger", "Check the whole ledger."),
    },
    "Specifications and cases": {
        "document": ("document", "Register, attach and download specification PDFs."),
        "citation": ("citation", "Cite, check and search the specification."),
        "intent": ("intent", "Manage the questions that cases answer."),
        "suite": ("suite", "Manage named, frozen sets of claims."),
        "corpus": ("corpus", "Import public test corpora as drafts."),
        "coverage": ("report", "Show which rules have cases, and how tools do on them."),
        "policy": ("policy", "Set what a confirmation needs before it counts."),
    },
    "Tools": {
        "toolchain": ("toolchain", "Install, list and pack the pinned tools."),
        "doctor": ("doctor", "Check each tool's installation, capabilities and controls."),
        "implementation": ("tools", "Register and list the tools under test."),
        "version": ("tools", "Register and list their pinned builds."),
        "party": ("tools", "Register and list the machines that run them."),
    },
    "Results": {
        "testrun": ("testrun", "Show, annotate and bundle recorded runs."),
        "trial": ("trial", "Combine the results of svt try, and write baselines."),
        "export": ("export", "Write EARL, JUnit XML or a data set."),
        "query": ("query", "Query the ledger in SPARQL."),
        "api-report": ("servers", "Count a server's outcomes by conformance point of the API."),
        "rescore": ("run", "Judge stored output again with the current comparators."),
    },
    "Maintenance": {
        "record": ("ledger", "List and show records of any kind."),
        "migrate": ("ledger", "Convert a sysmlv2-testing ledger."),
    },
    "Research": {
        "interchange": ("interchange", "Measure what a model loses between tools."),
        "answers": ("answers", "Draft tasks, ask an AI assistant, and score its answers."),
        "sealed": ("sealed", "Keep cases hidden until they are revealed."),
        "study": ("study", "Pre-register and analyse a comparison."),
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, (module, _) in group.items()}


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"svt.cli.{_MODULES[cmd_name]}")
        name = "try_" if cmd_name == "try" else cmd_name.replace("-", "_")
        command: click.Command = getattr(module, name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:14}", text) for name, (_, text) in group.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        summaries = (each for group in COMMANDS.values() for each in group.items())
        found = [CompletionItem(n, help=s) for n, (_, s) in summaries if n.startswith(incomplete)]
        return found + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.with_resource(printing_messages())
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (SvtError, OSError) as error:
            failure = SvtError.of(error)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(130)
        report_error(failure)
        return ctx.exit(failure.exit_code)


@click.group("svt", cls=_Root, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--root", metavar="DIR", help="The ledger. Default: SVT_ROOT, else the nearest one.")
@click.version_option(package_name="svt")
def svt(root: str | None) -> None:
    """Test SysML v2 tools against the specification, and record the evidence."""


def main() -> None:
    # Records hold no cycles, and a large ledger has millions for the collector to look through.
    gc.set_threshold(100_000, 50, 50)
    # A tool answers in a few milliseconds. Its thread must not wait as long again for the gate's.
    sys.setswitchinterval(0.0002)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Pipes on Windows would otherwise get a legacy code page.
            encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        svt(prog_name="svt")
    finally:
        # The process is ending, and a last collection would only go through them all again.
        gc.freeze()
