"""Read and assign the entries of a `containers.Map` whose values are numbers or text."""

import math
from collections.abc import Sequence

from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.indexing import resolve_item_type
from octport.compiler.codegen.python_expressions import TypedExpression, fill_template
from octport.compiler.codegen.python_statements import PythonStatement, emit_assignment
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import REAL, TEXT, Type, join_item_types
from octport.syntax.nodes import Expression, Index, Name


def make_map_type(key_type: Type) -> Type:
    return Type("scalar", "map", field_types=(("key", key_type),))


def join_map_value_type(map_type: Type, value_type: Type) -> Type:
    """Return `map_type` after storing a value of `value_type`.

    Any reference to the map may store other numbers, so no facts about the value are kept.
    """
    return map_type.replace(
        item_type=join_item_types(map_type.item_type, _normalize_entry_type(value_type))
    )


def to_map_key(expression: TypedExpression) -> TypedExpression:
    return expression.with_type(_normalize_entry_type(expression.type))


def compile_map_lookup(
    mapping: TypedExpression, node: Index, builder: FunctionBuilder
) -> TypedExpression:
    key = _compile_single_key(node.args, builder)
    return TypedExpression(
        fill_template("m[k]", m=mapping, k=key),
        resolve_item_type(mapping.type.item_type, node, builder),
    )


def compile_map_store(
    mapping: TypedExpression, target: Index, new_value: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    if not isinstance(target.base, Name):
        raise UnsupportedError("a containers.Map must be in a plain variable to be assigned to")
    key = _compile_single_key(target.args, builder)
    builder.record_mutation(target.base.name, join_map_value_type(mapping.type, new_value.type))
    return [emit_assignment(fill_template("m[k]", m=mapping, k=key), new_value)]


def _compile_single_key(args: Sequence[Expression], builder: FunctionBuilder) -> TypedExpression:
    if len(args) != 1:
        raise UnsupportedError(f"a containers.Map takes 1 key, not {len(args)}")
    return to_map_key(compile_expression(args[0], builder))


def _normalize_entry_type(value_type: Type) -> Type:
    if value_type.dtype == "text":
        return TEXT
    if not value_type.is_scalar or value_type.dtype not in ("int", "real", "float"):
        raise UnsupportedError("a containers.Map is translated only for single numbers and text")
    return REAL.replace(lower_bound=-math.inf)
