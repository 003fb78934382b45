"""The fundamental cycles of a graph of tools."""

from hypothesis import given
from hypothesis import strategies as st

from svt.interchange.graph import edges_of, fundamental_cycles
from svt_adapters.protocol import Abilities, Format

TEXT, JSON, BOTH = frozenset({Format.TEXT}), frozenset({Format.JSON}), frozenset(Format)


def tool(exports, imports):
    return Abilities(frozenset(), frozenset(), exports=exports, imports=imports)


def rank(cycles, edges):
    basis = []
    for cycle in cycles:
        vector = sum(1 << edges.index(each) for each in cycle)
        for each in basis:
            vector = min(vector, vector ^ each)
        basis += [vector] * bool(vector)
    return len(basis)


@given(
    st.lists(st.tuples(st.sampled_from([JSON, BOTH]), st.sampled_from([TEXT, BOTH])), max_size=6)
)
def test_the_cycles_are_closed_independent_and_take_every_edge(others):
    tools = {"hub": tool(BOTH, BOTH)} | {f"t{n}": tool(*each) for n, each in enumerate(others)}
    for order in (tools, dict(reversed(tools.items()))):
        edges, cycles = edges_of(order), fundamental_cycles(order)
        for cycle in cycles:
            assert [e.reader for e in cycle] == [e.writer for e in (*cycle[1:], cycle[0])]
        assert {edge for cycle in cycles for edge in cycle} == set(edges)
        assert len(cycles) == rank(cycles, edges) == len(edges) - len(tools) + 1


def test_an_edge_with_no_way_back_is_on_no_cycle():
    tools = {"writer": tool(JSON, TEXT), "reader": tool(JSON, BOTH)}
    assert fundamental_cycles(tools) == [(("reader", "json", "reader"),)]


def test_a_cycle_starts_at_a_tool_whose_facts_can_be_seen():
    cycles = fundamental_cycles({"blind": tool(TEXT, TEXT), "seeing": tool(BOTH, BOTH)})
    assert {cycle[0].writer for cycle in cycles} == {"seeing"}
    assert any(edge.reader == "blind" for cycle in cycles for edge in cycle)
