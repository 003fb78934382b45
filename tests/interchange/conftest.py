"""Miniature converters, and a model whose facts can be counted by eye."""

from pathlib import Path

import pytest

FERRY = Path(__file__).with_name("ferry.py")


@pytest.fixture
def quay(tmp_path):
    """A model of 14 facts: 5 kinds, 5 owners, a typing, two multiplicities and a value."""
    path = tmp_path / "quay.sysml"
    path.write_text(
        "package Quay {\n"
        "    part def Crane {\n"
        "        attribute reach [1] = 30;\n"
        "    }\n"
        "    part def Shed;\n"
        "    part cranes : Crane [4];\n"
        "}\n"
    )
    return path


@pytest.fixture
def ferries(desk):
    """`ferries(alpha="", beta="refuses")` pins such tools, and gives the options that name them."""

    def pin(**tools):
        for name, flaws in tools.items():
            desk.tool(name, f"{name},{flaws}", FERRY)
        return [word for name in tools for word in ("--implementation", name)]

    return pin
