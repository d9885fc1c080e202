"""Assignment to a variable, a field or a cell item. For `x(i) = v`, see indexed_assignment.py."""

import ast

from octport.compiler.codegen.conversions import to_dtype, widen_to_type
from octport.compiler.codegen.declarations import update_global_type
from octport.compiler.codegen.dispatch import compile_expression, compile_store
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.growth import emit_list_padding, may_depend_on_size, may_grow
from octport.compiler.codegen.indexing import (
    build_cell_item_node,
    compile_field_name,
    require_single_subscript,
)
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.codegen.python_statements import (
    PythonStatement,
    emit_assignment,
    emit_statement,
)
from octport.compiler.codegen.subscripts import Subscript, compile_subscripts
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type
from octport.compiler.types import EMPTY, Type, join_item_types, join_types
from octport.syntax.nodes import CellIndex, DynamicField, Expression, Field, Ignored, Index, Name

NULL_MATRIX = emit_expression(EMPTY, "np.array([])")


def read_target(target: Expression, builder: FunctionBuilder) -> TypedExpression:
    """Return the value of `target` before an assignment, or `[]` if the assignment creates it."""
    if isinstance(target, Name):
        variable_state = builder.state.variables.get(target.name)
        if variable_state is None:
            return NULL_MATRIX
        if variable_state.may_be_unset:
            builder.new_constraints.null_initialized_variables.add(target.name)
            builder.state.variables[target.name] = variable_state.replace(
                type=join_types(EMPTY, variable_state.type)
            )
    elif isinstance(target, Field | DynamicField | Index | CellIndex):
        container_type = read_target(target.base, builder).type
        if container_type.is_null_matrix or (
            isinstance(target, Field) and target.name not in dict(container_type.field_types)
        ):
            return NULL_MATRIX
    return compile_expression(target, builder)


def prepare_mutation(
    target: Expression, value_type: Type, builder: FunctionBuilder
) -> tuple[list[PythonStatement], TypedExpression, int]:
    """Prepare `target` for an in-place update, after which it has the type `value_type`.

    Return the statements to run first, the expression to mutate, and its `ndim` in Python.
    """
    current = read_target(target, builder)
    needs_cast = value_type.is_numeric and (
        current.type.dtype != value_type.dtype or current.type.is_null_matrix
    )
    if not isinstance(target, Name):
        # Copy a nested value, because other references to its container must not see the update.
        widened = widen_to_type(current, value_type)
        if needs_cast:
            private_copy = to_dtype(widened, value_type.dtype)
        else:
            private_copy = emit_expression(value_type, "x.copy()", x=widened)
        statements = compile_store(target, TypedExpression(private_copy.node, value_type), builder)
        mutable = compile_expression(target, builder).with_type(value_type)
        return statements, mutable, value_type.ndim

    if not builder.has_variable(target.name):
        builder.new_constraints.null_initialized_variables.add(target.name)
        builder.bind_variable(target.name, EMPTY)
    state = builder.state.variables[target.name]
    if state.ndim < value_type.ndim or current.type.is_null_matrix or state.may_be_unset:
        builder.new_constraints.widen_type(state.sites, value_type)
    if needs_cast:
        builder.new_constraints.promote_dtype(state.sites, value_type.dtype)
    ndim = max(state.ndim, value_type.ndim) if value_type.is_numeric else value_type.ndim
    builder.state.variables[target.name] = state.replace(ndim=ndim, may_be_unset=False)
    builder.record_mutation(target.name, value_type)
    return [], TypedExpression(builder.make_name_node(target.name), value_type), ndim


def hoist_to_temporary(
    expression: TypedExpression,
    preferred_name: str,
    statements: list[PythonStatement],
    builder: FunctionBuilder,
) -> TypedExpression:
    """Append an assignment of `expression` to `statements`, and return the temporary variable.

    A name or a constant is returned unchanged.
    """
    if isinstance(expression.node, ast.Name | ast.Constant):
        return expression
    # Earlier temporaries of the same Octave statement are still live, so each needs its own name.
    live_count = sum(statement.text.startswith(preferred_name) for statement in statements)
    if live_count:
        preferred_name = f"{preferred_name}_{live_count + 1}"
    temporary = builder.make_temporary(preferred_name)
    statements.append(emit_assignment(temporary, expression))
    return TypedExpression(temporary, expression.type)


@compile_store.register
def _store_ignored(
    target: Ignored, expression: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    return [emit_assignment(ast.Name("_"), expression)]


@compile_store.register
def _store_variable(
    target: Name, expression: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    if expression.type.dtype == "nothing":
        raise UnsupportedError(f"the expression assigned to {target.name} returns no value")
    expression = builder.define_variable(target.name, expression, target.span.start)
    if target.name in builder.declared_globals:
        update_global_type(target.name, builder)
    variable = builder.make_name_node(target.name)
    if isinstance(expression.node, ast.Lambda):
        body = [PythonStatement(f"return {ast.unparse(expression.node.body)}")]
        return [PythonStatement(f"def {variable.id}({ast.unparse(expression.node.args)}):", body)]
    if str(expression) == variable.id:
        return [
            PythonStatement(
                f"# {variable.id} stays as it is: a 1-D array is both a row and a column"
            )
        ]
    return [emit_assignment(variable, expression)]


@compile_store.register(Field)
@compile_store.register(DynamicField)
def _store_field(
    target: Field | DynamicField, expression: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    name = compile_field_name(target, builder)
    expression = builder.prepare_container_item(expression, target.span.start)
    if isinstance(target.base, Index):
        return _store_struct_array_field(target.base, name, expression, builder)
    struct = read_target(target.base, builder)
    struct_type = _add_field_type(struct.type, name, expression.type)
    struct_type = struct_type.replace(may_be_null_matrix=False)
    if struct_type.is_list:
        raise UnsupportedError("a field is assigned on a struct array without an index")
    if struct.type.is_null_matrix:
        created = emit_expression(struct_type, "{name: x}", name=name, x=expression)
        return compile_store(target.base, created, builder)
    if not isinstance(target.base, Name):
        updated = emit_expression(struct_type, "{**s, name: x}", s=struct, name=name, x=expression)
        return compile_store(target.base, updated, builder)
    _, struct, _ = prepare_mutation(target.base, struct_type, builder)
    return [emit_assignment(fill_template("s[name]", s=struct, name=name), expression)]


@compile_store.register
def _store_cell_item(
    target: CellIndex, expression: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    cell = read_target(target.base, builder)
    expression = builder.prepare_container_item(expression, target.span.start)
    if cell.type.dtype != "cell" and not cell.type.is_null_matrix:
        raise UnsupportedError(f"{describe_type(cell.type)} cannot be indexed with braces")
    shape = "row" if cell.type.is_null_matrix else cell.type.shape
    item_type = join_item_types(cell.type.item_type, expression.type.generalize())
    cell_type = Type(shape, "cell", item_type=item_type)
    previous_type = cell_type.replace(
        may_be_null_matrix=cell.type.may_be_null_matrix, may_be_empty=True
    )
    statements, cell, _ = prepare_mutation(target.base, cell_type, builder)
    subscripts = compile_subscripts(cell, target.args, builder)
    if shape == "matrix":  # a shallow copy of the cell array may share its rows
        row = fill_template("c[i]", c=cell, i=subscripts[0].node)
        statements.append(emit_assignment(row, fill_template("row.copy()", row=row)))
        return [*statements, emit_assignment(build_cell_item_node(cell, subscripts), expression)]
    if any(subscript.kind != "one" for subscript in subscripts):
        raise UnsupportedError("assigning several items at once is not translated")
    subscript = require_single_subscript(cell_type, subscripts)
    needs_growth = may_grow(target.base, previous_type, subscript, builder)
    return statements + emit_list_store(cell, subscript, expression, builder, needs_growth)


def emit_list_store(
    items: TypedExpression,
    subscript: Subscript,
    expression: TypedExpression,
    builder: FunctionBuilder,
    needs_growth: bool,
) -> list[PythonStatement]:
    if subscript.offset_past_end == 1:
        return [emit_statement("c.append(x)", c=items, x=expression)]
    statements: list[PythonStatement] = []
    if needs_growth:
        if may_depend_on_size(expression, items):
            expression = hoist_to_temporary(expression, "item", statements, builder)
        statements.append(emit_list_padding(items, subscript))
    item = fill_template("c[i]", c=items, i=subscript.node)
    return [*statements, emit_assignment(item, expression)]


def _store_struct_array_field(
    element: Index, name: TypedExpression, expression: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    """Compile `s(k).name = x`."""
    previous_type = read_target(element.base, builder).type
    array_type = _add_field_type(previous_type, name, expression.type, is_array_element=True)
    array_type = array_type.replace(
        shape="column" if previous_type.shape == "column" else "row",
        may_be_null_matrix=False,
        may_be_empty=True,
    )
    statements, structs, _ = prepare_mutation(element.base, array_type, builder)
    subscript = require_single_subscript(
        array_type, compile_subscripts(structs, element.args, builder)
    )
    if subscript.kind != "one":
        raise UnsupportedError("assigning a field of several structs at once is not translated")
    if subscript.offset_past_end == 1:
        return [
            *statements,
            emit_statement("s.append({name: x})", s=structs, name=name, x=expression),
        ]
    updated_struct = emit_expression(
        array_type, "{**s[i], name: x}", s=structs, i=subscript.node, name=name, x=expression
    )
    if may_grow(element.base, previous_type, subscript, builder):
        statements.append(emit_list_padding(structs, subscript))
    return [
        *statements,
        emit_assignment(fill_template("s[i]", s=structs, i=subscript.node), updated_struct),
    ]


def _add_field_type(
    struct_type: Type, name: TypedExpression, field_type: Type, *, is_array_element: bool = False
) -> Type:
    if struct_type.dtype != "struct" and not struct_type.is_null_matrix:
        raise UnsupportedError(f"a field cannot be assigned on {describe_type(struct_type)}")
    fields = dict(struct_type.field_types)
    key = str(name.type.constant or "")  # "" represents all dynamic field names
    stored_type = (
        join_item_types(fields.get(key), field_type) if is_array_element or not key else field_type
    )
    fields[key] = (stored_type or field_type).generalize()
    shape = "scalar" if struct_type.is_null_matrix else struct_type.shape
    return Type(shape, "struct", field_types=tuple(fields.items()))
