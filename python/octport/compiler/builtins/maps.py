"""containers.Map as a dict. Both have reference semantics, so a map is never copied."""

import math

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.codegen.maps import join_map_value_type, make_map_type, to_map_key
from octport.compiler.codegen.python_expressions import TypedExpression, emit_expression
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import BOOL, REAL, TEXT, VOID, Type

_KEY_TYPES = {"char": TEXT, "double": REAL.replace(lower_bound=-math.inf)}
_VALUE_TYPES = ("any", "double", "char")


@register_builtin("containers.Map")
def _translate_map_constructor(call: BuiltinCall) -> TypedExpression:
    options = [
        (call.get_string_constant(index) or "").lower() for index in range(len(call.arg_nodes))
    ]
    match options:
        case []:
            return emit_expression(make_map_type(TEXT), "{}")
        case ["keytype", key_class, "valuetype", value_class] if (
            key_class in _KEY_TYPES and value_class in _VALUE_TYPES
        ):
            return emit_expression(make_map_type(_KEY_TYPES[key_class]), "{}")
        case [_, _] if all(arg.type.ndim == 1 and arg.type.dtype != "text" for arg in call.args):
            keys, values = call.args
            result_type = join_map_value_type(
                make_map_type(to_map_key(_cast_to_element_type(keys)).type),
                _cast_to_element_type(values).type,
            )
            return emit_expression(result_type, "dict(zip(a, b, strict=True))", a=keys, b=values)
    raise UnsupportedError(
        "containers.Map is translated only with no arguments, with a supported KeyType"
        " and ValueType, or with vectors of keys and values"
    )


@register_builtin("containers.Map.Count")
def _translate_map_count(call: BuiltinCall) -> TypedExpression:
    """Count has an integer class, so a division of it rounds."""
    return emit_expression(Type("scalar", "uint32"), "len(m)", m=_require_map_argument(call, 1))


@register_builtin("isKey")
def _translate_iskey(call: BuiltinCall) -> TypedExpression:
    return emit_expression(
        BOOL, "k in m", m=_require_map_argument(call, 2), k=to_map_key(call.args[1])
    )


@register_builtin("remove")
def _translate_remove(call: BuiltinCall) -> TypedExpression:
    if call.nargout:
        raise UnsupportedError("the result of remove is not translated")
    return emit_expression(
        VOID, "m.pop(k)", m=_require_map_argument(call, 2), k=to_map_key(call.args[1])
    )


@register_builtin("keys", "values")
def _translate_keys_values(call: BuiltinCall) -> TypedExpression:
    mapping = _require_map_argument(call, 1)
    call.builder.pending_comments.append("a Map keeps its keys sorted")
    if call.name == "keys":
        return emit_expression(
            Type("row", "cell", item_type=dict(mapping.type.field_types)["key"]),
            "sorted(m)",
            m=mapping,
        )
    result_type = Type("row", "cell", item_type=mapping.type.item_type)
    key = call.builder.make_temporary("key")
    return emit_expression(result_type, "[m[k] for k in sorted(m)]", m=mapping, k=key)


def _require_map_argument(call: BuiltinCall, arg_count: int) -> TypedExpression:
    mapping = call.require_arg_count(arg_count)[0]
    if mapping.type.dtype != "map":
        raise UnsupportedError(f"{call.name} is translated only for a containers.Map")
    return mapping


def _cast_to_element_type(items: TypedExpression) -> TypedExpression:
    if items.type.is_numeric:
        return items.with_type(items.type.with_shape("scalar"))
    return items.with_type(items.type.item_type or items.type)
