"""Calls of matrix factorizations, and the uses of their results."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange
from octport.checker.diagnosis.python_syntax import NormalizedCall, get_indexes, normalize_call
from octport.checker.diagnosis.scoring import EditCost

_FACTORIZATION_FUNCTIONS = ("svd", "eig", "eigh", "eigvals", "eigvalsh", "cholesky", "qr", "lu")
# For each function, the keyword that sets the size of its factors, and the values to try.
_SIZE_OPTIONS = {
    "svd": ("full_matrices", ["False", "True"]),
    "qr": ("mode", ['"complete"', '"reduced"', '"full"', '"economic"']),  # NumPy's, then SciPy's
}
# The function name and output index of each factor that is the transpose of Octave's.
_TRANSPOSED_OUTPUTS = {("svd", 2), ("lu", 0)}

LOWER_CHOLESKY_FACTOR = FaultDescription(
    "NumPy's cholesky gives the lower factor, and Octave's chol the upper", "transpose it"
)
TRANSPOSED_V_HEADLINE = "NumPy's svd gives V already transposed"
SPECTRUM_AS_VECTOR_HEADLINE = (
    "NumPy gives these values as a vector, and Octave as a diagonal matrix"
)
EIGENVALUE_ORDER_HEADLINE = (
    "NumPy's eig gives its values in no set order, and Octave sorts those of a symmetric matrix"
)


def propose_call_edits(context: StatementContext) -> Iterator[Edit]:
    targets = _get_unpacking_targets(context)
    for call in context.iter_calls(*_FACTORIZATION_FUNCTIONS):
        if call.name == "cholesky":
            yield Edit(LOWER_CHOLESKY_FACTOR, call.node, context.editor.transpose_node(call.node))
        yield from _propose_eigensolver_edits(context, call, targets)
        if not targets:
            yield from _propose_values_only(context, call)
        yield from _propose_factor_sizes(context, call)
        yield from _propose_output_conversions(context, call, targets)


def _propose_eigensolver_edits(
    context: StatementContext, call: NormalizedCall, targets: list[ast.expr]
) -> Iterator[Edit]:
    editor = context.editor
    if call.name in ("eig", "eigvals"):
        description = FaultDescription(
            EIGENVALUE_ORDER_HEADLINE, "use the routine for symmetric matrices"
        )
        yield Edit(description, call.node, editor.replace_callee(call, f"np.linalg.{call.name}h"))
    if call.name in ("eig", "eigh") and len(targets) == 2:
        yield from _propose_target_swaps(context, call, targets)
    if call.name in ("eigh", "eigvalsh"):
        description = FaultDescription(
            f"{call.name} reads one triangle, so it is only for symmetric matrices",
            "use the general routine",
            EditCost.VERY_LOW,
        )
        callee = f"np.linalg.{call.name.removesuffix('h')}"
        yield Edit(description, call.node, editor.replace_callee(call, callee))


def _propose_target_swaps(
    context: StatementContext, call: NormalizedCall, targets: list[ast.expr]
) -> Iterator[Edit]:
    """Swap the two `targets`, optionally with sorted eigenvalues and a diagonal matrix of them."""
    editor = context.editor
    description = FaultDescription(
        "NumPy's eig gives the values first, and Octave's the vectors", "swap them"
    )
    vectors, values = map(editor.format_snippet, targets)
    swap = editor.replace_node(targets[0], values) + editor.replace_node(targets[1], vectors)
    yield Edit(description, call.node, swap)
    description = description._replace(cost=EditCost.VERY_LOW)
    use_eigh = editor.replace_callee(call, "np.linalg.eigh")
    make_diagonal = editor.insert_after(f"{values} = np.diag({values})")
    for changes in (swap, swap + use_eigh):
        yield Edit(description, call.node, changes)
        yield Edit(description, call.node, changes + make_diagonal)


def _propose_values_only(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    description = FaultDescription(
        f"NumPy's {call.name} always gives the vectors too", "ask for values alone"
    )
    if call.name == "svd":
        yield Edit(description, call.node, editor.set_keyword(call, "compute_uv", "False"))
    elif call.name in ("eig", "eigh"):
        for callee in ("np.linalg.eigvalsh", "np.linalg.eigvals"):
            yield Edit(description, call.node, editor.replace_callee(call, callee))


def _propose_factor_sizes(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    if call.name not in _SIZE_OPTIONS:
        return
    description = FaultDescription(
        f"the two {call.name}s give factors of different sizes", "ask for Octave's size"
    )
    keyword, values = _SIZE_OPTIONS[call.name]
    for value in values:
        yield Edit(description, call.node, context.editor.set_keyword(call, keyword, value))


def _propose_output_conversions(
    context: StatementContext, call: NormalizedCall, targets: list[ast.expr]
) -> Iterator[Edit]:
    """Insert a statement after `call` that converts one of `targets` to Octave's convention."""
    editor = context.editor
    for output_index, target in enumerate(targets):
        name = editor.format_snippet(target)
        if (call.name, output_index) in _TRANSPOSED_OUTPUTS:
            headline = _get_transposed_factor_headline(call.name)
            description = FaultDescription(headline, "transpose it back", EditCost.HIGH)
            yield Edit(description, target, editor.insert_after(f"{name} = {name}.T"))
        elif _is_spectrum_output(call.name, output_index):
            description = FaultDescription(
                SPECTRUM_AS_VECTOR_HEADLINE, "make the diagonal matrix", EditCost.HIGH
            )
            yield Edit(description, target, editor.insert_after(f"{name} = np.diag({name})"))


def propose_use_edits(context: StatementContext, node: ast.expr) -> Iterator[Edit]:
    """Propose edits to `node` if it is a variable that holds an output of a factorization."""
    origin = _find_factor_origin(context, node)
    if origin is None:
        return
    function_name, output_index = origin
    if _is_spectrum_output(function_name, output_index):
        yield from _propose_spectrum_edits(context, node)
    elif description := _describe_transposed_factor(function_name, output_index):
        yield Edit(description, node, _transpose_factor_use(context, node))
    if function_name.startswith("eig"):
        description = FaultDescription(
            "the eigenvalues come in another order than this expects",
            "reverse them",
            EditCost.VERY_LOW,
        )
        reversal = "[::-1]" if output_index == 0 else "[:, ::-1]"
        yield Edit(description, node, context.editor.wrap_node(node, suffix=reversal))


def _describe_transposed_factor(function_name: str, output_index: int) -> FaultDescription | None:
    advice = "use the transpose"
    if (function_name, output_index) in _TRANSPOSED_OUTPUTS:
        return FaultDescription(_get_transposed_factor_headline(function_name), advice)
    if function_name == "cholesky":
        return LOWER_CHOLESKY_FACTOR._replace(cost=EditCost.HIGH)
    if function_name.startswith("eig"):
        return FaultDescription(
            "the vectors are the columns, not the rows", advice, EditCost.VERY_LOW
        )
    return None


def _propose_spectrum_edits(context: StatementContext, node: ast.expr) -> Iterator[Edit]:
    """Edit a use of the vector `node` that expects Octave's diagonal matrix."""
    editor = context.editor
    description = FaultDescription(SPECTRUM_AS_VECTOR_HEADLINE, "treat them as a vector")
    parent = context.parents.get(node)
    vector = editor.format_code(node)
    if isinstance(parent, ast.Subscript) and len(indexes := get_indexes(parent)) == 2:
        elements = f"{vector}[{editor.format_code(indexes[0])}]"
        yield Edit(description, parent, editor.replace_node(parent, elements))
        yield Edit(description, parent, editor.replace_node(parent, f"np.diag({elements})"))
    elif (call := normalize_call(parent)) and call.name in ("diag", "diagonal", "trace"):
        code = f"np.sum({vector})" if call.name == "trace" else vector
        yield Edit(description, call.node, editor.replace_node(call.node, code))
    description = description._replace(advice="make the diagonal matrix")
    operand = parent if isinstance(parent, ast.Subscript) else node
    yield Edit(description, operand, editor.wrap_node(operand, "np.diag(", ")"))


def _transpose_factor_use(context: StatementContext, node: ast.expr) -> list[TextChange]:
    """Transpose the matrix `node`, by swapping its indexes if it is subscripted."""
    editor = context.editor
    subscript = context.parents.get(node)
    if not isinstance(subscript, ast.Subscript) or subscript.value is not node:
        return editor.transpose_node(node)
    indexes = [*map(editor.format_code, get_indexes(subscript)), ":"][:2]
    swapped = f"{editor.format_code(node)}[{indexes[1]}, {indexes[0]}]"
    parent = context.parents.get(subscript)
    if isinstance(parent, ast.Attribute) and parent.attr == "T":
        return editor.replace_node(parent, swapped)
    return editor.replace_node(
        subscript, swapped if context.trace.has_ndim(subscript, 0, 1) else f"{swapped}.T"
    )


def _find_factor_origin(context: StatementContext, node: ast.expr) -> tuple[str, int] | None:
    """Return the name of the factorization that assigned `node`, and its output index."""
    for assignment in context.find_assignments(node):
        call = normalize_call(assignment.line.main_expression)
        if call and call.name in _FACTORIZATION_FUNCTIONS and assignment.line is not context.line:
            return call.name, assignment.line.written_names.index(ast.unparse(node))
    return None


def _get_unpacking_targets(context: StatementContext) -> list[ast.expr]:
    match context.statement:
        case ast.Assign([ast.Tuple(targets) | ast.List(targets)]):
            return targets
    return []


def _is_spectrum_output(function_name: str, output_index: int) -> bool:
    """Return whether the output holds singular values or eigenvalues."""
    if function_name == "svd":
        return output_index == 1
    return function_name.startswith("eig") and output_index == 0


def _get_transposed_factor_headline(function_name: str) -> str:
    if function_name == "svd":
        return TRANSPOSED_V_HEADLINE
    return "SciPy's lu gives the transpose of Octave's P"
