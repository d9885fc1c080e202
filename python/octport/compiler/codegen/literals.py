"""Number and string literals, and concatenation with brackets and braces."""

import ast
import math
from collections.abc import Sequence

from octport.compiler.codegen.assignment import hoist_to_temporary
from octport.compiler.codegen.conversions import to_matrix, to_text
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    emit_integer,
    fill_template,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.types import (
    CHAR_MATRIX,
    EMPTY,
    MIXED,
    TEXT,
    Shape,
    Type,
    is_integer_valued,
    join_all_item_types,
    join_all_types,
    promote_dtypes,
)
from octport.syntax.nodes import (
    CellArray,
    CellIndex,
    Colon,
    Expression,
    Field,
    Matrix,
    Number,
    String,
)

_MAX_EXACT_INTEGER = 2**53


def emit_string(text: str) -> TypedExpression:
    return TypedExpression(
        ast.Constant(text), Type("scalar" if len(text) == 1 else "row", "text", text)
    )


def emit_concatenation(parts: Sequence[TypedExpression], *, vertical: bool) -> TypedExpression:
    """Concatenate `parts` horizontally, or vertically if `vertical` is true."""
    parts = [part for part in parts if not part.type.is_null_matrix]
    if len(parts) <= 1:
        return parts[0] if parts else emit_expression(EMPTY, "np.array([])")
    dtypes = {part.type.dtype for part in parts}
    if dtypes & {"cell", "struct"}:
        return _concatenate_lists(parts, "column" if vertical else "row")
    if "text" in dtypes:
        return _concatenate_text(parts, vertical)
    if not all(part.type.is_numeric and part.type.ndim < 3 for part in parts):
        raise UnsupportedError("concatenating non-numeric or 3-D values is not translated")
    return _concatenate_numbers(parts, vertical)


def _concatenate_numbers(parts: Sequence[TypedExpression], vertical: bool) -> TypedExpression:
    part_types = [part.type for part in parts]
    shapes = {part_type.shape for part_type in part_types}
    vector_shape: Shape = "column" if vertical else "row"
    # A vector of the other orientation conforms with a scalar only if it has one element.
    is_vector = "matrix" not in shapes and (
        shapes & {"scalar", vector_shape} or shapes <= {"few", "empty"}
    )
    may_all_be_empty = all(part_type.may_be_empty_array for part_type in part_types)
    may_have_null_matrix = any(part_type.may_be_null_matrix for part_type in part_types)
    result_type = Type(
        vector_shape if is_vector else "matrix",
        promote_dtypes(part_types),
        lower_bound=min(*(part_type.lower_bound for part_type in part_types), 1),
        is_integral=all(map(is_integer_valued, part_types)),
        may_be_empty=may_all_be_empty or may_have_null_matrix,
    )
    if not is_vector:
        template = "np.vstack([*parts])" if vertical else "np.column_stack([*parts])"
        operands = [_to_stack_operand(part, vertical) for part in parts]
        return emit_expression(result_type, template, parts=operands)
    if shapes == {"scalar"}:
        template = "np.array([*parts])"
    elif "scalar" not in shapes:
        template = "np.concatenate([*parts])"
    elif len(parts) == 2 and parts[1].type.is_scalar:
        template = "np.append(*parts)"
    else:
        template = "np.hstack([*parts])"
    return emit_expression(result_type, template, parts=parts)


@compile_expression.register
def _compile_number(node: Number, builder: FunctionBuilder) -> TypedExpression:
    number = node.value
    if isinstance(number, complex):
        return TypedExpression(ast.Constant(number), Type("scalar", "complex"))
    if not math.isfinite(number):
        return emit_expression(Type("scalar", "float"), "np.inf")
    source_text = node.text.lower().replace("d", "e")  # Octave accepts 1d3 for 1e3
    is_hexadecimal = source_text.startswith("0x")
    has_float_syntax = not is_hexadecimal and ("." in source_text or "e" in source_text)
    is_integral = number % 1 == 0
    if not has_float_syntax and is_integral and number <= _MAX_EXACT_INTEGER:
        return emit_integer(int(number))
    float_type = Type(
        "scalar",
        "float",
        number,
        lower_bound=number,
        is_integral=is_integral,
        is_python_scalar=True,
        may_be_empty=number == 0,
    )
    literal = source_text.replace("_", "") if has_float_syntax else repr(float(number))
    return TypedExpression(ast.Name(literal), float_type)


@compile_expression.register
def _compile_string(node: String, builder: FunctionBuilder) -> TypedExpression:
    return emit_string(node.value)


@compile_expression.register
def _compile_matrix(node: Matrix, builder: FunctionBuilder) -> TypedExpression:
    rows = [
        [_compile_matrix_element(element, builder) for element in row] for row in node.rows if row
    ]
    match node.rows, rows:
        case ((_, appended_node),), [[accumulator, appended]] if appended.type.shape == "column":
            rows = [
                [accumulator, _refine_appended_shape(appended, appended_node, accumulator, builder)]
            ]
        case ((_,), (appended_node,)), [[accumulator], [appended]] if appended.type.shape == "row":
            rows = [
                [accumulator],
                [_refine_appended_shape(appended, appended_node, accumulator, builder)],
            ]
    widths = {len(row) for row in rows}
    has_only_scalars = all(
        element.type.is_numeric and element.type.is_scalar for row in rows for element in row
    )
    joined_rows = [emit_concatenation(row, vertical=False) for row in rows]
    matrix = emit_concatenation(joined_rows, vertical=True)
    if matrix.type.dtype == "lines" and len(rows) > 1:
        return _pad_ragged_text_rows(matrix, joined_rows, builder)
    if not (has_only_scalars and matrix.type.shape == "matrix" and len(widths) == 1):
        return matrix
    matrix_type = matrix.type.replace(is_square=widths == {len(rows)})
    return emit_expression(
        matrix_type, "np.array([*rows])", rows=[fill_template("[*row]", row=row) for row in rows]
    )


@compile_expression.register
def _compile_cell_array(node: CellArray, builder: FunctionBuilder) -> TypedExpression:
    rows = [[_compile_cell_item(element, builder) for element in row] for row in node.rows if row]
    items = [item for row in rows for item in row]
    item_types = tuple(item.type.generalize() for item in items)
    item_type = join_all_item_types(item_types)
    if len(rows) not in (0, 1, len(items)):
        row_nodes = [fill_template("[*row]", row=row) for row in rows]
        matrix_type = Type("matrix", "cell", item_type=item_type)
        return emit_expression(matrix_type, "[*rows]", rows=row_nodes)
    cell_type = Type("column" if len(rows) > 1 else "row", "cell", item_type=item_type)
    has_only_numbers_and_text = all(
        item.type.is_numeric or item.type.dtype == "text" for item in items
    )
    if item_type == MIXED and has_only_numbers_and_text:
        cell_type = cell_type.replace(positional_item_types=item_types)
    return emit_expression(cell_type, "[*x]", x=items)


def _compile_cell_item(node: Expression, builder: FunctionBuilder) -> TypedExpression:
    return builder.prepare_container_item(compile_expression(node, builder), node.span.start)


def _compile_matrix_element(node: Expression, builder: FunctionBuilder) -> TypedExpression:
    """Compile an element of `[...]`, concatenating the values of a list `c{:}` or `s.name`."""
    match node:
        case CellIndex(base, (Colon(),)):
            items = compile_expression(base, builder)
            item_type = items.type.item_type
        case Field(base, name) if (structs := compile_expression(base, builder)).type.is_list:
            loop_variable = builder.make_temporary("each")
            item_type = dict(structs.type.field_types).get(name)
            items = emit_expression(
                structs.type, "[x[name] for x in s]", x=loop_variable, name=name, s=structs
            )
        case _:
            return compile_expression(node, builder)
    if item_type is not None and item_type.dtype == "text":
        return emit_expression(TEXT, "''.join(x)", x=items)
    if item_type is not None and item_type.is_numeric and item_type.shape in ("column", "matrix"):
        return emit_expression(item_type.with_shape("matrix"), "np.column_stack(x)", x=items)
    if item_type is None or not item_type.is_numeric or item_type.shape not in ("scalar", "row"):
        raise UnsupportedError(
            "only numbers or text can be concatenated from a cell or struct array"
        )
    return emit_expression(
        item_type.with_shape("row"),
        "np.array(x)" if item_type.is_scalar else "np.hstack(x)",
        x=items,
    )


def _refine_appended_shape(
    appended: TypedExpression,
    node: Expression,
    accumulator: TypedExpression,
    builder: FunctionBuilder,
) -> TypedExpression:
    """Give `appended` the shape "few" if it had at most one element during profiling.

    In `found = [found, find(mask)]`, such a value conforms whatever its orientation.
    """
    if not (
        accumulator.type.may_be_null_matrix
        and appended.type.is_numeric
        and appended.type.may_be_empty
    ):
        return appended
    profiled_types = builder.probe(node).types
    if {profiled_type.is_scalar for profiled_type in profiled_types} != {True, False} or not all(
        profiled_type.is_scalar or profiled_type.may_be_empty_array
        for profiled_type in profiled_types
    ):
        return appended
    builder.add_assumption(f"what is appended to {accumulator} is one element or none")
    return appended.with_type(appended.type.replace(shape="few"))


def _to_stack_operand(part: TypedExpression, vertical: bool) -> ast.expr:
    part_type = part.type
    # Octave's [] conforms with any size, so unpack the matrix into its rows or columns.
    if part_type.may_be_null_matrix and part_type.shape == "matrix":
        return ast.Starred(part.node if vertical else fill_template("x.T", x=part))
    stackable_shapes = ("matrix", "row" if vertical else "column", "few")
    return part.node if part_type.shape in stackable_shapes else to_matrix(part).node


def _concatenate_text(parts: Sequence[TypedExpression], vertical: bool) -> TypedExpression:
    if vertical and any(
        part.type.dtype != "text" or part.type.may_be_null_matrix for part in parts
    ):
        raise UnsupportedError(
            "a matrix of characters that grows is not translated: use a cell array"
        )
    if vertical:
        is_narrow = any(part.type.is_scalar for part in parts)  # its transpose is plain text
        return emit_expression(CHAR_MATRIX.replace(may_be_empty=is_narrow), "[*rows]", rows=parts)
    texts = [to_text(part) for part in parts]
    if all(isinstance(text.node, ast.Constant) for text in texts):
        return emit_string("".join(str(text.type.constant or "") for text in texts))
    result = texts[0]
    for text in texts[1:]:
        result = emit_expression(TEXT, "a + b", a=result, b=text)
    return result


def _pad_ragged_text_rows(
    matrix: TypedExpression, rows: Sequence[TypedExpression], builder: FunctionBuilder
) -> TypedExpression:
    """Pad the rows of a character matrix with spaces, as `[a; b]` does.

    Octave also drops empty rows. The generated code does not, so that becomes a precondition.
    """
    constants = [row.type.constant for row in rows]
    widths = {len(row) if isinstance(row, str) else 0 for row in constants}
    if all(row.type.is_scalar for row in rows) or (len(widths) == 1 and 0 not in widths):
        return matrix
    if 0 in widths:
        builder.add_precondition(Precondition.NON_EMPTY_CHAR_ROWS)
    return emit_char_matrix(matrix, builder).with_type(matrix.type)


def emit_char_matrix(rows: TypedExpression, builder: FunctionBuilder) -> TypedExpression:
    """Pad the list of strings `rows` to equal length, which makes it a character matrix."""
    rows = hoist_to_temporary(rows, "rows", builder.prelude, builder)
    template = "[x.ljust(max(map(len, rows))) for x in rows]"
    return emit_expression(CHAR_MATRIX, template, x=builder.make_temporary("each"), rows=rows)


def _concatenate_lists(parts: Sequence[TypedExpression], shape: Shape) -> TypedExpression:
    if any(part.type.is_list and part.type.shape == "matrix" for part in parts):
        raise UnsupportedError("concatenating 2-D cell arrays is not translated")
    if any(part.type.dtype == "cell" for part in parts):
        items = [
            ast.Starred(part.node) if part.type.dtype == "cell" else part.node for part in parts
        ]
        item_types = [
            part.type.item_type if part.type.dtype == "cell" else part.type.generalize()
            for part in parts
        ]
        result_type = Type(shape, "cell", item_type=join_all_item_types(item_types))
    else:
        items = [ast.Starred(part.node) if part.type.is_list else part.node for part in parts]
        result_type = join_all_types(part.type for part in parts).replace(shape=shape)
    return emit_expression(result_type, "[*items]", items=items).with_aliases_of(*parts)
