"""The use case that checks the installed tools."""

from collections.abc import Iterator, Sequence

from svt.api.shapes import Data
from svt.ledger.ledger import Ledger
from svt.running.doctor import examine
from svt.running.targets import ToolSelection, targets_for


def examine_tools(
    ledger: Ledger, implementations: Sequence[str], which: Sequence[str], all_tools: bool = False
) -> Iterator[Data]:
    """What `svt doctor` finds of each."""
    tools = ToolSelection(
        implementations=implementations,
        versions=which,
        all_tools=all_tools,
        offline=True,
        trial=True,
    )
    return (vars(examine(target)) for target in targets_for(ledger.store, tools))
