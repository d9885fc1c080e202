"""Compile the indexed assignment `x(i) = v`, which may also extend `x`."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from octport.compiler.analysis.names import get_root_name
from octport.compiler.codegen.assignment import (
    NULL_MATRIX,
    emit_list_store,
    hoist_to_temporary,
    prepare_mutation,
    read_target,
)
from octport.compiler.codegen.conversions import (
    can_store_losslessly,
    to_bool,
    to_matrix,
    to_numeric,
    to_scalar,
    to_text,
    to_vector,
)
from octport.compiler.codegen.dispatch import compile_expression, compile_store
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.growth import (
    emit_array_padding,
    may_depend_on_size,
    may_grow,
    may_grow_along_axis,
)
from octport.compiler.codegen.indexing import COLUMN_MAJOR_COMMENT, require_single_subscript
from octport.compiler.codegen.literals import emit_concatenation, emit_string
from octport.compiler.codegen.maps import compile_map_store
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    add_offset,
    emit_expression,
    fill_template,
    to_ast,
)
from octport.compiler.codegen.python_statements import PythonStatement, emit_assignment
from octport.compiler.codegen.subscripts import Subscript, build_index_node, compile_subscripts
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type
from octport.compiler.types import TEXT, Shape, Type, is_integer_valued, join_item_types, join_types
from octport.syntax.nodes import Expression, Index, Number


@compile_store.register
def _store_elements(
    target: Index, value: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    base = read_target(target.base, builder)
    if base.type.dtype == "map":
        return compile_map_store(base, target, value, builder)
    dtype = value.type.dtype if base.type.is_null_matrix else base.type.dtype
    if dtype == "text" and not _is_explicit_null_matrix(target, base, builder):
        text = _emit_text_replacement(base, target.args, value, builder)
        return compile_store(target.base, text, builder)
    if dtype in ("cell", "struct"):
        return _store_list_element(target, base, value, builder)
    if not base.type.is_numeric or not target.args or len(target.args) > 3:
        raise UnsupportedError(
            f"this assignment to part of {describe_type(base.type)} is not translated"
        )
    return _store_numeric_elements(target, base, to_numeric(value), builder)


def _store_numeric_elements(
    target: Index, base: TypedExpression, value: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    subscripts = compile_subscripts(base, target.args, builder)
    if replacement := _try_emit_whole_value(base, subscripts, value, builder):
        return compile_store(target.base, replacement, builder)
    if base.type.dtype == "bool":  # a logical array stays logical
        value = to_bool(value)
    shape = _infer_shape_after_store(base.type, subscripts, value.type)
    growth_flags = [
        may_grow_along_axis(target.base, base.type, shape, subscripts, axis, builder)
        for axis in range(len(subscripts))
    ]
    result_type = _infer_type_after_store(base.type, shape, value.type, grows=any(growth_flags))
    statements, array, ndim = prepare_mutation(target.base, result_type, builder)
    subscripts, growth_flags = _adjust_subscripts_to_ndim(
        result_type, ndim, subscripts, growth_flags
    )
    if any(growth_flags):
        is_sized_by_value = any(map(_is_sized_by_value, subscripts, growth_flags))
        if may_depend_on_size(value, array) or is_sized_by_value:
            value = hoist_to_temporary(value, "new", statements, builder)
        subscripts = [
            _hoist_size_dependent_subscript(subscript, array, statements, builder)
            for subscript in subscripts
        ]
        padded = emit_array_padding(array, subscripts, growth_flags, value)
        statements.append(emit_assignment(array, padded))
        builder.pending_comments.append("Octave grows an array to fit")
    return [*statements, _emit_element_store(array, ndim, subscripts, value, builder)]


def _is_explicit_null_matrix(
    target: Index, base: TypedExpression, builder: FunctionBuilder
) -> bool:
    """Return whether `base` was assigned `[]`, as opposed to never being assigned.

    After `x = []`, `x(1) = 'a'` stores a number. It stores text only if `x` was undefined.
    """
    return (
        base.type.is_null_matrix
        and base is not NULL_MATRIX
        and get_root_name(target) not in builder.constraints.null_initialized_variables
    )


def _try_emit_whole_value(
    base: TypedExpression,
    subscripts: list[Subscript],
    value: TypedExpression,
    builder: FunctionBuilder,
) -> TypedExpression | None:
    """Return the new value of the whole variable, if that is clearer than an in-place update."""
    array_type = base.type
    subscript_kinds = [subscript.kind for subscript in subscripts]
    is_first_or_all = all(subscript.is_first or subscript.kind == "all" for subscript in subscripts)
    if array_type.is_scalar and is_first_or_all:
        return to_scalar(value)
    if array_type.is_scalar and subscript_kinds == ["mask"]:
        mask_node = subscripts[0].source
        if compile_expression(mask_node, builder).type.is_scalar:
            scalar = to_scalar(value)
            joined_type = join_types(array_type, scalar.type)
            test = compile_expression(mask_node, builder)
            return emit_expression(joined_type, "new if test else x", new=scalar, test=test, x=base)
    vertical = subscript_kinds == ["one", "all"] or (
        len(subscripts) == 1 and array_type.shape == "column"
    )
    if value.type.ndim == 1 and len(subscripts) == 2:
        value = value.with_type(value.type.replace(shape="row" if vertical else "column"))
    if array_type.is_null_matrix and is_first_or_all and subscript_kinds != ["all"]:
        colon_count = subscript_kinds.count("all")
        if colon_count < 2 and value.type.ndim == colon_count:
            return value
    return _try_emit_append(base, subscripts, value, vertical)


def _try_emit_append(
    base: TypedExpression, subscripts: list[Subscript], value: TypedExpression, vertical: bool
) -> TypedExpression | None:
    """Return a store at `end + 1` as a concatenation, or None if the two are not equivalent."""
    array_type = base.type
    if sorted(subscript.offset_past_end for subscript in subscripts) not in ([1], [0, 1]):
        return None
    if len(subscripts) == 1:
        if array_type.ndim >= 2:
            return None
        return emit_concatenation([base, to_scalar(value)], vertical=vertical)
    if not any(subscript.kind == "all" for subscript in subscripts):
        return None
    vector_shape = "column" if vertical else "row"
    is_vector = array_type.shape in ("empty", "scalar", "few", vector_shape)
    if value.type.is_scalar:
        conforms = is_vector
    else:
        conforms = value.type.ndim == 1 and (array_type.is_null_matrix or not is_vector)
    return emit_concatenation([base, value], vertical=vertical) if conforms else None


def _infer_shape_after_store(
    array_type: Type, subscripts: Sequence[Subscript], value_type: Type
) -> Shape:
    has_at_most_one_element = array_type.shape in ("empty", "scalar", "few")
    if len(subscripts) == 1:
        return "row" if has_at_most_one_element else array_type.shape
    if len(subscripts) == 3 and not subscripts[2].is_first:
        return "cube"
    if array_type.ndim > 1:
        return array_type.shape
    # A colon selects the only row or column, unless the array is [] and takes the value's size.
    colon_selects_one = not (array_type.is_null_matrix and value_type.ndim)
    selects_first = [
        subscript.is_first or (subscript.kind == "all" and colon_selects_one)
        for subscript in subscripts
    ]
    if selects_first[1] and (has_at_most_one_element or array_type.shape in ("column", "vector")):
        return "column"
    return (
        "row"
        if selects_first[0] and (has_at_most_one_element or array_type.shape in ("row", "vector"))
        else "matrix"
    )


def _infer_type_after_store(
    array_type: Type, shape: Shape, value_type: Type, *, grows: bool
) -> Type:
    if array_type.is_null_matrix:
        dtype = {"real": "float", "bool": "int"}.get(value_type.dtype, value_type.dtype)
    elif can_store_losslessly(array_type, value_type):
        dtype = array_type.dtype
    else:
        dtype = value_type.dtype if value_type.dtype in ("int", "complex") else "float"
    return Type(
        shape,
        dtype,
        lower_bound=min(array_type.lower_bound, value_type.lower_bound, 0),
        is_integral=is_integer_valued(array_type) and is_integer_valued(value_type),
        may_be_empty=(array_type.may_be_empty and not array_type.is_scalar)
        or (grows and shape != "matrix")
        or array_type.may_be_null_matrix,
        is_square=array_type.is_square and not grows,
    )


def _adjust_subscripts_to_ndim(
    array_type: Type, ndim: int, subscripts: list[Subscript], growth_flags: list[bool]
) -> tuple[list[Subscript], list[bool]]:
    """Add or drop subscripts to match the Python array's `ndim`. A linear index is unchanged."""
    if len(subscripts) == ndim or (len(subscripts) == 1 and array_type.ndim > 1):
        return subscripts, growth_flags
    if len(subscripts) > ndim:
        vector_axis = 1 if array_type.shape == "row" else 0
        axes = [vector_axis] if ndim == 1 else [0, 1]
        return [subscripts[axis] for axis in axes], [growth_flags[axis] for axis in axes]
    first_element = Subscript("one", to_ast(0), Type("scalar", "int", 1), Number(1), to_ast(1))
    new_axis = 0 if array_type.shape == "row" and len(subscripts) == 1 else len(subscripts)
    subscripts = [*subscripts[:new_axis], first_element, *subscripts[new_axis:]]
    growth_flags = [*growth_flags[:new_axis], any(growth_flags), *growth_flags[new_axis:]]
    return _adjust_subscripts_to_ndim(array_type, ndim, subscripts, growth_flags)


def _is_sized_by_value(subscript: Subscript, grows: bool) -> bool:
    return grows and subscript.kind == "all"


def _hoist_size_dependent_subscript(
    subscript: Subscript,
    array: TypedExpression,
    statements: list[PythonStatement],
    builder: FunctionBuilder,
) -> Subscript:
    """Return a subscript that selects the same elements after `array` has been extended."""
    if subscript.offset_past_end or not may_depend_on_size(subscript.node, array):
        return subscript
    if subscript.kind not in ("one", "array"):
        raise UnsupportedError("a subscript that grows the array also depends on its size")
    name = hoist_to_temporary(
        TypedExpression(subscript.node, subscript.type),
        f"at{len(statements) or ''}",
        statements,
        builder,
    ).node
    max_index = (
        add_offset(name, 1)
        if subscript.kind == "one"
        else fill_template("np.max(i, initial=-1) + 1", i=name)
    )
    return replace(subscript, node=name, max_index=max_index)


def _emit_element_store(
    array: TypedExpression,
    ndim: int,
    subscripts: list[Subscript],
    value: TypedExpression,
    builder: FunctionBuilder,
) -> PythonStatement:
    nonscalar_count = sum(subscript.kind != "one" for subscript in subscripts)
    if not nonscalar_count:
        value = to_scalar(value)
    elif nonscalar_count == 1 and value.type.ndim > 1:
        value = to_vector(value)
    elif nonscalar_count > 1 and value.type.shape == "column":
        value = to_matrix(value)
    if value.type.ndim and _may_overlap(array, subscripts, ndim, value):
        value = emit_expression(value.type, "x.copy()", x=value)
    if len(subscripts) == ndim:
        index = subscripts[0].flat_node if ndim == 1 else build_index_node(subscripts)
        return emit_assignment(fill_template("x[i]", x=array, i=index), value)
    subscript = subscripts[0]
    is_full_mask = subscript.kind == "mask" and subscript.type.ndim == ndim
    if is_full_mask and value.type.is_scalar:
        return emit_assignment(fill_template("x[i]", x=array, i=subscript.node), value)
    builder.pending_comments.append(COLUMN_MAJOR_COMMENT)
    if is_full_mask:
        return emit_assignment(fill_template("x.T[i.T]", x=array, i=subscript.node), value)
    return emit_assignment(fill_template("x.T.flat[i]", x=array, i=subscript.flat_node), value)


def _may_overlap(
    array: TypedExpression, subscripts: list[Subscript], ndim: int, value: TypedExpression
) -> bool:
    """Return whether storing `value` may overwrite elements of `array` before they are read.

    NumPy handles an overlap correctly if both sides slice the same axes with the same steps.
    """
    array_names = {child.id for child in ast.walk(array.node) if isinstance(child, ast.Name)}
    if array_names.isdisjoint(value.aliased_variables):
        return False
    if not isinstance(value.node, ast.Subscript) or len(subscripts) != ndim:
        return True
    if ast.dump(value.node.value) != ast.dump(array.node):
        return True
    if any(subscript.is_fancy for subscript in subscripts):
        return True
    index = value.node.slice
    source_indices = index.elts if isinstance(index, ast.Tuple) else [index]
    target_indices = [subscript.node for subscript in subscripts]
    return _get_slice_steps(target_indices) != _get_slice_steps(source_indices)


def _get_slice_steps(indices: Sequence[ast.expr]) -> list[ast.expr | int | None]:
    """Return the step of each slice in `indices`, and None for every other index."""
    return [(index.step or 1) if isinstance(index, ast.Slice) else None for index in indices]


def _emit_text_replacement(
    base: TypedExpression,
    args: Sequence[Expression],
    value: TypedExpression,
    builder: FunctionBuilder,
) -> TypedExpression:
    """Emit a new string with characters replaced, because Python strings are immutable."""
    value = to_text(value)
    base = emit_string("").with_type(TEXT) if base.type.is_null_matrix else base
    subscript = require_single_subscript(base.type, compile_subscripts(base, args, builder))
    if subscript.offset_past_end == 1:
        return emit_expression(TEXT, "s + new", s=base, new=value)
    if subscript.kind == "one" and subscript.max_index is not None:
        return emit_expression(
            TEXT, "s[:i] + new + s[n:]", s=base, i=subscript.node, n=subscript.max_index, new=value
        )
    replacements = fill_template(
        "dict(zip(np.atleast_1d(np.arange(len(s))[i]), itertools.cycle(new)))",
        s=base,
        i=subscript.node,
        new=value,
    )
    template = "''.join(changes.get(k, letter) for k, letter in enumerate(s))"
    loop_variables = {"k": builder.make_temporary("k"), "letter": builder.make_temporary("letter")}
    return emit_expression(TEXT, template, s=base, changes=replacements, **loop_variables)


def _store_list_element(
    target: Index, base: TypedExpression, value: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    """Compile `c(k) = {x}` or `s(k) = struct(...)`."""
    is_cell = "cell" in (base.type.dtype, value.type.dtype)
    if is_cell and value.type.dtype == "cell":
        value = emit_expression(
            value.type.item_type or value.type, "c[0]", c=value
        ).with_aliases_of(value)
    elif not is_cell and (value.type.dtype != "struct" or value.type.is_list):
        raise UnsupportedError(f"{describe_type(value.type)} is assigned into a struct array")
    shape: Shape = "column" if base.type.shape == "column" else "row"
    if is_cell:
        list_type = Type(
            shape, "cell", item_type=join_item_types(base.type.item_type, value.type.generalize())
        )
    else:
        list_type = Type(
            shape,
            "struct",
            field_types=join_types(base.type, value.type).field_types,
            may_be_empty=True,
        )
    statements, items, _ = prepare_mutation(target.base, list_type, builder)
    subscript = require_single_subscript(list_type, compile_subscripts(items, target.args, builder))
    if subscript.kind != "one":
        raise UnsupportedError("assigning several items at once is not translated")
    grows = may_grow(target.base, base.type, subscript, builder)
    return statements + emit_list_store(
        items, subscript, builder.prepare_container_item(value, target.span.start), builder, grows
    )
