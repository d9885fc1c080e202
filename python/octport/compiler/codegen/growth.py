"""Octave extends an array that is assigned past its end. Detect that, and emit the padding."""

import ast
from collections.abc import Sequence

from octport.compiler.analysis.names import get_root_name, walk_scope
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import TypedExpression, fill_template, to_ast
from octport.compiler.codegen.python_statements import PythonStatement, emit_statement
from octport.compiler.codegen.subscripts import Subscript
from octport.compiler.preconditions import Precondition
from octport.compiler.profile import ProbeSite
from octport.compiler.types import Shape, Type
from octport.syntax.nodes import Assign, Expression, Index, Name


def may_grow(
    target: Expression, previous_type: Type, subscript: Subscript, builder: FunctionBuilder
) -> bool:
    """Return whether assigning at `subscript` may extend `target`, which then needs padding."""
    if subscript.max_index is None:
        return False
    if (
        subscript.offset_past_end
        or previous_type.may_be_null_matrix
        or previous_type.shape in ("scalar", "few")
    ):
        return True
    probe_result = builder.probe(subscript.source, "index")
    if probe_result.has_trait_in_any("overran") or (
        previous_type.may_be_empty and not probe_result.traits
    ):
        return True
    if builder.function_info.is_script:
        return False
    name = get_root_name(target)
    capacity = builder.function_info.bounds_analysis.classify_subscript(name, subscript.source)
    if capacity != "unknown":
        return capacity == "set"
    if not probe_result.traits and _has_profiled_growth(name, builder):
        return True
    builder.add_precondition(Precondition.ASSIGNMENT_IN_BOUNDS, builder.make_name_node(name).id)
    return False


def _has_profiled_growth(name: str, builder: FunctionBuilder) -> bool:
    """Return whether any indexed assignment extended the array `name` during profiling.

    If one did, so may an assignment that no input reached.
    """
    probe_results = builder.program.profile.results
    file_name = builder.function_info.source.name
    probe_sites = (
        ProbeSite("index", file_name, index.span.start, index.span.end)
        for node in walk_scope(builder.function_info.node.body)
        if isinstance(node, Assign)
        for target in node.targets
        if isinstance(target, Index) and target.base == Name(name)
        for index in target.args
    )
    return any(
        probe_results[site].has_trait_in_any("overran")
        for site in probe_sites
        if site in probe_results
    )


def may_grow_along_axis(
    target: Expression,
    array_type: Type,
    result_shape: Shape,
    subscripts: Sequence[Subscript],
    axis: int,
    builder: FunctionBuilder,
) -> bool:
    subscript = subscripts[axis]
    if subscript.kind == "all":
        return array_type.may_be_null_matrix and len(subscripts) > 1
    if len(subscripts) == 1 and array_type.ndim > 1:
        return False
    is_new_axis = result_shape != array_type.shape and axis != {"column": 0, "row": 1}.get(
        array_type.shape
    )
    if (
        subscript.is_first
        and not array_type.may_be_empty_array
        and (is_new_axis or array_type.is_scalar)
    ):
        return False
    adds_dimension = len(subscripts) > 1 and is_new_axis and subscript.max_index is not None
    return adds_dimension or may_grow(target, array_type, subscript, builder)


def may_depend_on_size(expression: TypedExpression | ast.expr, array: TypedExpression) -> bool:
    """Return whether the value of `expression` may change when `array` is extended."""
    node = to_ast(expression)
    array_dump = ast.dump(array.node)
    element_accesses = [
        child
        for child in ast.walk(node)
        if isinstance(child, ast.Subscript)
        and ast.dump(child.value) == array_dump
        and _is_fixed_index(child.slice)
    ]
    return ast.dump(node).count(array_dump) > len(element_accesses)


def _is_fixed_index(index: ast.expr) -> bool:
    """Return whether `index` has no slice or negation, either of which can refer to the end."""
    return not any(isinstance(child, ast.Slice | ast.USub) for child in ast.walk(index))


def emit_array_padding(
    array: TypedExpression,
    subscripts: Sequence[Subscript],
    growth_flags: list[bool],
    value: TypedExpression,
) -> ast.expr:
    """Emit `array` padded with zeros along each axis whose entry in `growth_flags` is true."""
    pad_widths = []
    for axis, subscript in enumerate(subscripts):
        padding = _emit_axis_padding(array, subscript, axis, value) if growth_flags[axis] else 0
        pad_widths.append(fill_template("(0, n)", n=padding))
    template = "np.pad(x, [*widths])" if len(pad_widths) > 1 else "np.pad(x, *widths)"
    return fill_template(template, x=array, widths=pad_widths)


def _emit_axis_padding(
    array: TypedExpression, subscript: Subscript, axis: int, value: TypedExpression
) -> ast.expr:
    """Emit the number of elements to append along `axis`, so that `value` fits at `subscript`."""
    if subscript.offset_past_end:
        return to_ast(subscript.offset_past_end)
    if subscript.kind != "all":
        required_size = subscript.max_index or to_ast(0)
    elif value.type.is_scalar:
        required_size = to_ast(1)
    else:
        template = "len(v)" if value.type.ndim == 1 else "v.shape[k]"
        required_size = fill_template(template, v=value, k=axis)
    size = fill_template("len(x)" if axis == 0 else "x.shape[k]", x=array, k=axis)
    return fill_template("max(n - size, 0)", n=required_size, size=size)


def emit_list_padding(items: TypedExpression, subscript: Subscript) -> PythonStatement:
    filler = "np.array([])" if items.type.dtype == "cell" else "{}"
    return emit_statement(
        f"c.extend({filler} for _ in range(n - len(c)))", c=items, n=subscript.max_index or 0
    )
