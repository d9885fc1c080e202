"""Compile reads of elements, items and fields: `x(i)`, `A(i, :)`, `c{k}` and `s.name`."""

import ast
from collections.abc import Sequence

from octport.compiler.codegen.conversions import expand_to_ndim, to_text, to_vector
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.codegen.subscripts import Subscript, build_index_node, compile_subscripts
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type
from octport.compiler.types import REAL, TEXT, Shape, Type, join_all_item_types
from octport.syntax.nodes import CellIndex, DynamicField, Expression, Field, Index, Name, Number

COLUMN_MAJOR_COMMENT = "Octave counts down the columns"


def compile_indexing(
    base: TypedExpression, args: Sequence[Expression], builder: FunctionBuilder
) -> TypedExpression:
    """Compile `base(args)`."""
    subscripts = compile_subscripts(base, args, builder)
    base_type = base.type
    if not subscripts:
        return base
    if base_type.dtype == "text" or base_type.is_list:
        return _emit_sequence_indexing(
            base, require_single_subscript(base_type, subscripts), builder
        )
    if base_type.dtype == "lines" and len(subscripts) == 2 and subscripts[0].kind == "one":
        row = emit_expression(TEXT, "x[i]", x=base, i=subscripts[0].node)
        return (
            row
            if subscripts[1].kind == "all"
            else _emit_sequence_indexing(row, subscripts[1], builder)
        )
    if base_type.is_scalar and all(subscript.kind in ("one", "all") for subscript in subscripts):
        return base
    if not base_type.is_numeric:
        raise UnsupportedError(f"this indexing of {describe_type(base_type)} is not translated")
    if len(subscripts) > 3 or (base_type.ndim == 3 and len(subscripts) == 2):
        raise UnsupportedError(
            f"{len(subscripts)} subscripts on {describe_type(base_type)} are not translated"
        )
    if len(subscripts) == 1:
        return _emit_linear_indexing(base, subscripts[0], builder)
    if (vector_subscript := find_vector_subscript(base_type, subscripts)) is not None:
        return _emit_selection(
            base,
            vector_subscript.node if base_type.ndim == 1 else vector_subscript.flat_node,
            [vector_subscript],
            base_type.shape,
        )
    if len(subscripts) == 3 and base_type.ndim < 3 and subscripts[2].kind in ("one", "all"):
        subscripts = subscripts[:2]
    return _emit_selection(
        expand_to_ndim(base, len(subscripts)),
        build_index_node(subscripts),
        subscripts,
        infer_selection_shape(subscripts),
    )


def infer_selection_shape(subscripts: Sequence[Subscript]) -> Shape:
    """Return the shape that two or three `subscripts` select."""
    is_nonscalar = [subscript.kind != "one" for subscript in subscripts]
    if len(subscripts) == 3 and is_nonscalar[2]:
        if not all(is_nonscalar):
            raise UnsupportedError("a slice along the third dimension is not translated")
        return "cube"
    match is_nonscalar[:2]:
        case [True, False]:
            return "column"
        case [False, True]:
            return "row"
    return "matrix" if is_nonscalar[0] else "scalar"


def find_vector_subscript(value_type: Type, subscripts: Sequence[Subscript]) -> Subscript | None:
    """Return the subscript that runs along a vector, if the other of the two can only be 1."""
    if len(subscripts) != 2 or value_type.ndim != 1:
        return None
    for orientation, along, across in (
        ("column", subscripts[0], subscripts[1]),
        ("row", subscripts[1], subscripts[0]),
    ):
        has_orientation = value_type.shape == orientation or (
            value_type.shape in ("few", "vector") and across.is_first
        )
        if has_orientation and across.kind in ("one", "all") and along.type.ndim < 2:
            return along
    return None


def require_single_subscript(value_type: Type, subscripts: Sequence[Subscript]) -> Subscript:
    """Return the one subscript that indexes a string or list, which is 1-D in Python."""
    vector_type = value_type.replace(shape="row") if value_type.is_scalar else value_type
    subscript = (
        subscripts[0] if len(subscripts) == 1 else find_vector_subscript(vector_type, subscripts)
    )
    if subscript is None or value_type.shape == "matrix" or subscript.type.ndim > 1:
        raise UnsupportedError(
            f"these subscripts on {describe_type(value_type)} are not translated"
        )
    return subscript


def resolve_item_type(static_type: Type | None, node: Expression, builder: FunctionBuilder) -> Type:
    """Return the type of an item or field: `static_type` if known, otherwise the profiled type."""
    if static_type is not None and static_type.dtype not in ("mixed", "unknown"):
        return static_type
    profiled_type = join_all_item_types(builder.probe(node).types)
    if profiled_type is None or profiled_type.dtype in ("mixed", "unknown"):
        raise UnsupportedError("the type of this item depends on the input, or no input reached it")
    return profiled_type


def build_cell_item_node(cell: TypedExpression, subscripts: Sequence[Subscript]) -> ast.expr:
    if any(subscript.kind != "one" for subscript in subscripts):
        raise UnsupportedError(
            "braces that select several items are not translated in this context"
        )
    if cell.type.shape == "matrix" and len(subscripts) == 2:
        return fill_template("c[i][j]", c=cell, i=subscripts[0].node, j=subscripts[1].node)
    return fill_template("c[i]", c=cell, i=require_single_subscript(cell.type, subscripts).node)


def compile_field_name(node: Field | DynamicField, builder: FunctionBuilder) -> TypedExpression:
    if isinstance(node, Field):
        return emit_expression(TEXT.replace(constant=node.name), "name", name=node.name)
    return to_text(compile_expression(node.name, builder))


@compile_expression.register
def _compile_cell_index(node: CellIndex, builder: FunctionBuilder) -> TypedExpression:
    cell = compile_expression(node.base, builder)
    if cell.type.dtype != "cell":
        raise UnsupportedError(f"{describe_type(cell.type)} cannot be indexed with braces")
    item_node = build_cell_item_node(cell, compile_subscripts(cell, node.args, builder))
    item_type = cell.type.item_type
    match node.args:
        case (Number(position),) if position in range(1, len(cell.type.positional_item_types) + 1):
            item_type = cell.type.positional_item_types[int(position.real) - 1]
    return _wrap_container_item(item_node, resolve_item_type(item_type, node, builder), cell)


@compile_expression.register(Field)
@compile_expression.register(DynamicField)
def _compile_field_access(node: Field | DynamicField, builder: FunctionBuilder) -> TypedExpression:
    if isinstance(node, Field) and _is_method_call(node, builder):
        return compile_expression(Index(node, (), span=node.span), builder)
    struct = compile_expression(node.base, builder)
    name = compile_field_name(node, builder)
    if struct.type.dtype != "struct" or struct.type.is_list:
        raise UnsupportedError(f"reading a field of {describe_type(struct.type)} is not translated")
    fields = dict(struct.type.field_types)
    constant_name = name.type.constant
    field_type = (
        fields.get(str(constant_name)) if constant_name else join_all_item_types(fields.values())
    )
    if field_type is None and isinstance(node, Field) and not builder.probe(node).types:
        builder.add_assumption(f"a field {node.name} is a number")
        field_type = REAL
    return _wrap_container_item(
        fill_template("s[name]", s=struct, name=name),
        resolve_item_type(field_type, node, builder),
        struct,
    )


def _is_method_call(node: Field, builder: FunctionBuilder) -> bool:
    """Return whether `node` is a call without parentheses, like `containers.Map` or `m.keys`."""
    if not isinstance(node.base, Name):
        return False
    if not builder.has_variable(node.base.name):
        return node == Field(Name("containers"), "Map")
    return builder.state.variables[node.base.name].type.dtype == "map"


def _wrap_container_item(
    node: ast.expr, item_type: Type, container: TypedExpression
) -> TypedExpression:
    item = TypedExpression(node, item_type)
    return item.with_aliases_of(container) if item_type.is_mutable else item


def _emit_linear_indexing(
    base: TypedExpression, subscript: Subscript, builder: FunctionBuilder
) -> TypedExpression:
    """Index `base` with a single subscript, which counts elements in column-major order."""
    base_type = base.type
    if subscript.kind == "all":
        if base_type.ndim > 1:
            builder.pending_comments.append(COLUMN_MAJOR_COMMENT)
        flat = to_vector(base)
        return flat.with_type(
            flat.type.with_shape("column", may_be_empty=base_type.may_be_empty_array)
        )
    shape = subscript.type.shape
    if base_type.ndim > 1:
        builder.pending_comments.append(COLUMN_MAJOR_COMMENT)
        if subscript.kind == "mask" and subscript.type.ndim == base_type.ndim:
            return emit_expression(
                base_type.with_shape("column", may_be_empty=True),
                "x.T[mask.T]",
                x=base,
                mask=subscript.node,
            )
        return _emit_selection(
            emit_expression(base_type, "x.T.flat", x=base), subscript.node, [subscript], shape
        )
    if subscript.kind == "mask" and subscript.type.ndim > 1:
        return _emit_selection(to_vector(base), subscript.flat_node, [subscript], base_type.shape)
    # Indexing a vector with a vector preserves the orientation of the indexed one.
    keeps_orientation = (
        base_type.shape in ("row", "column", "vector")
        and subscript.type.ndim == 1
        and shape != "few"
    )
    return _emit_selection(
        to_vector(base),
        subscript.node,
        [subscript],
        base_type.shape if keeps_orientation else shape,
    )


def _emit_selection(
    base: TypedExpression, index: ast.expr, subscripts: Sequence[Subscript], shape: Shape
) -> TypedExpression:
    if all(subscript.kind == "one" for subscript in subscripts):
        return emit_expression(base.type.with_shape("scalar"), "x[i]", x=base, i=index)
    # Only the first dimension determines whether Octave treats a matrix as a vector.
    leading = (
        subscripts[0]
        if shape == "matrix"
        else next(candidate for candidate in subscripts if candidate.kind != "one")
    )
    may_be_empty = leading.type.may_be_empty_array or (
        leading.kind == "all" and base.type.may_be_empty
    )
    selection = emit_expression(
        base.type.with_shape(shape, may_be_empty=may_be_empty), "x[i]", x=base, i=index
    )
    return (
        selection
        if any(subscript.is_fancy for subscript in subscripts)
        else selection.with_aliases_of(base)
    )


def _emit_sequence_indexing(
    base: TypedExpression, subscript: Subscript, builder: FunctionBuilder
) -> TypedExpression:
    base_type = base.type
    is_text = base_type.dtype == "text"
    if subscript.kind == "one":
        template = "[x[i]]" if base_type.dtype == "cell" else "x[i]"
        element_type = base_type.with_shape("row" if base_type.dtype == "cell" else "scalar")
        return _wrap_container_item(
            fill_template(template, x=base, i=subscript.node), element_type, base
        )
    result_type = (
        TEXT
        if is_text
        else base_type.with_shape("column" if subscript.kind == "all" else base_type.shape)
    )
    if not subscript.is_fancy:
        return emit_expression(result_type, "x[i]", x=base, i=subscript.node)
    indices = (
        subscript.node
        if subscript.kind == "array"
        else fill_template("np.flatnonzero(x)", x=subscript.node)
    )
    template = "''.join(x[k] for k in ks)" if is_text else "[x[k] for k in ks]"
    return emit_expression(result_type, template, x=base, k=builder.make_temporary("k"), ks=indices)
