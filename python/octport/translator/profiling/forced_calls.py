"""Calls in which conditions are overridden, to execute a branch that no input took."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from octport.compiler.profile import get_condition_name
from octport.compiler.project import SourceFile
from octport.execution.calls import Call
from octport.execution.octave.instrumentation import Wrapper
from octport.syntax import walk_tree
from octport.syntax.nodes import Branch, If, Span, Switch, While

_WRAPPER_TEMPLATE = """function varargout = {call.function}(varargin)
  global octport_branch_plan octport_remaining_tests
  octport_remaining_tests = 5000;
  octport_branch_plan = struct({plan});
  [varargout{{1:nargout}}] = {call.original}(varargin{{:}});
end
"""


@dataclass(frozen=True, kw_only=True)
class ForcedCall(Call):
    """A call whose `function` is a wrapper that sets `branch_plan` and then calls `original`."""

    original: str
    branch_plan: dict[str, int]  # by condition, how often to force true (false if negative)
    target: tuple[SourceFile, Span]  # the statement to reach


def generate_wrapper_sources(calls: Sequence[Call]) -> dict[str, str]:
    """Return the source of each forced call's wrapper function, by file name."""
    return {
        f"{call.function}.m": _WRAPPER_TEMPLATE.format(
            call=call,
            plan=", ".join(f"'{name}', {count}" for name, count in call.branch_plan.items()),
        )
        for call in calls
        if isinstance(call, ForcedCall)
    }


def iter_condition_wrappers(source: SourceFile, calls: Sequence[Call]) -> Iterator[Wrapper]:
    """Yield a wrapper for each condition to force and each loop to limit."""
    planned_names = {
        name for call in calls if isinstance(call, ForcedCall) for name in call.branch_plan
    }
    if not planned_names:
        return
    for node in walk_tree(source.tree):
        if not isinstance(node, If | Switch | While):
            continue
        forced_values = "true, false"
        if isinstance(node, Switch):  # a case matches if its label is replaced by the subject
            forced_values = f"{source.tree.get_source_segment(node.subject)}, {{}}"
        branches = [Branch(node.test, node.body)] if isinstance(node, While) else node.branches
        for branch in branches:
            name = get_condition_name(branch.body, source)
            if name in planned_names or isinstance(node, While):
                prefix = f" octport_force_condition('{name}', "
                yield Wrapper(branch.test.span, prefix, f", {forced_values})")
