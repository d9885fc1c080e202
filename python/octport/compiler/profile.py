"""The probes that the compiler requests, and their results from profiling runs in Octave."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from octport.compiler.project import SourceFile
from octport.compiler.types import Type
from octport.syntax.nodes import Block, Node

# In the order in which octport_probe_value.m lists them.
TRAITS = ("single", "one row", "nan", "zero", "whole", "symmetric", "complex", "large")


class ProbeSite(NamedTuple):
    """A source span to instrument, and what to record there.

    "value" records the types of an expression, and "outputs" those of a call with several outputs.
    "index" records whether an assignment's subscript is out of bounds. "record" stores every
    result for replay.
    """

    kind: Literal["value", "outputs", "index", "record"]
    file: str
    start: int
    end: int


@dataclass
class ProbeResult:
    """The distinct types and traits of an expression's values. Empty if no input reached it."""

    types: list[Type] = field(default_factory=list)
    traits: list[frozenset[str]] = field(default_factory=list)

    def has_trait_in_any(self, trait: str) -> bool:
        return any(trait in traits for traits in self.traits)

    def has_trait_in_all(self, trait: str) -> bool:
        return bool(self.traits) and all(trait in traits for traits in self.traits)


@dataclass
class Profile:
    results: dict[ProbeSite, ProbeResult] = field(default_factory=dict)
    requested_sites: set[ProbeSite] = field(default_factory=set)

    def register_probe(
        self, kind: Literal["value", "outputs", "index", "record"], file: str, node: Node
    ) -> ProbeResult:
        """Request a probe of `node`. Return its result, which is empty until it is profiled."""
        if node.span.start == node.span.end:  # a synthesized node has no source span
            return ProbeResult()
        site = ProbeSite(kind, file, node.span.start, node.span.end)
        self.requested_sites.add(site)
        return self.results.get(site) or ProbeResult()

    @property
    def is_complete(self) -> bool:
        return self.requested_sites <= self.results.keys()


def get_condition_name(body: Block, source: SourceFile) -> str:
    """Return the identifier, in Octave and in Python, of the condition that guards `body`."""
    return f"at{body.span.start}_{source.name}"
