"""The values that the subexpressions of one statement had in the traced run."""

import ast

from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.python_syntax import get_literal_number
from octport.execution.python.operands import get_node_range
from octport.execution.python.tracer import PythonTrace
from octport.execution.trace import Snapshot


class StatementTrace:
    def __init__(self, trace: PythonTrace, line: PythonLine) -> None:
        self._snapshots = trace.operands.get(line.location, {})

    def get_snapshot(self, node: ast.expr) -> Snapshot | None:
        return self._snapshots.get(get_node_range(node))

    def get_shape(self, node: ast.expr) -> tuple[int, ...]:
        snapshot = self.get_snapshot(node)
        return snapshot.shape if snapshot else ()

    def get_python_type(self, node: ast.expr) -> str:
        snapshot = self.get_snapshot(node)
        return snapshot.python_type if snapshot else ""

    def has_dtype_kind(self, node: ast.expr, kinds: str) -> bool:
        """Return whether `node` was traced and its NumPy dtype kind is in `kinds`, such as "iu"."""
        snapshot = self.get_snapshot(node)
        return snapshot is not None and snapshot.elements.dtype.kind in kinds

    def has_ndim(self, node: ast.expr, *ndims: int) -> bool:
        """Return whether `node` was traced and its number of dimensions is in `ndims`."""
        snapshot = self.get_snapshot(node)
        return snapshot is not None and len(snapshot.shape) in ndims

    def may_have_ndim(self, node: ast.expr, *ndims: int) -> bool:
        return self.get_snapshot(node) is None or self.has_ndim(node, *ndims)

    def may_be_array(self, node: ast.expr) -> bool:
        return not self.has_ndim(node, 0) and get_literal_number(node) is None
