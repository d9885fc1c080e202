"""Overload resolution: select the library rule for a call, and coerce the arguments to fit it."""

from collections.abc import Sequence
from typing import NamedTuple

from octport.compiler.builtins.call import BuiltinCall
from octport.compiler.codegen.conversions import (
    promote_bool_to_int,
    to_int,
    to_numeric,
    to_scalar,
    to_vector,
)
from octport.compiler.codegen.python_expressions import TypedExpression
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type, join_words
from octport.compiler.types import Shape, Type, may_be_nan
from octport.library.pattern_variables import PatternVariable, TypePattern
from octport.library.rules import Constant, Rule, RuleArgument, load_rules

_ANY_SHAPE = {"scalar", "row", "matrix"}
_SIZE_FUNCTIONS = ("size", "numel", "ndims", "isempty", "length", "rows", "columns", "nnz")

# Coercion costs. Truncation and a change of rank are added to the base cost, as last resorts.
_BASE_COST = 1
_TRUNCATION_COST = 2
_RANK_DECREASE_COST = 2
_RANK_INCREASE_COST = 3


class RuleMatch(NamedTuple):
    rule: Rule
    args: list[TypedExpression]


def resolve_overload(
    call: BuiltinCall, args: Sequence[TypedExpression], vector_shape: Shape = "row"
) -> RuleMatch:
    """Return the first matching rule with the lowest coercion cost.

    An argument of shape "vector" is matched as `vector_shape`.
    """
    candidates = [rule for rule in load_rules()[call.name] if len(rule.parameters) == len(args)]
    traits = [_infer_traits(call, candidates, index, arg.type) for index, arg in enumerate(args)]
    matches: list[tuple[int, RuleMatch]] = []
    for rule in candidates:
        coerced_args = [
            _coerce_argument(arg, parameter)
            for arg, parameter in zip(args, rule.parameters, strict=True)
        ]
        arguments = [
            RuleArgument(to_type_pattern(arg.type, vector_shape), _get_constant(arg), arg_traits)
            for arg, arg_traits in zip(coerced_args, traits, strict=True)
        ]
        if rule.matches(arguments, call.nargout) and _supports_3d_arguments(rule, coerced_args):
            cost = sum(map(_compute_coercion_cost, args, coerced_args))
            if not cost:
                return RuleMatch(rule, coerced_args)
            matches.append((cost, RuleMatch(rule, coerced_args)))
    if not matches:
        arg_description = (
            f" of {join_words(describe_type(arg.type) for arg in args)}" if args else ""
        )
        outputs = f", with {call.nargout} outputs," if call.nargout > 1 else ""
        raise UnsupportedError(f"{call.name}{arg_description}{outputs} is not translated")
    return min(matches, key=lambda scored_match: scored_match[0])[1]


def to_type_pattern(
    value_type: Type, vector_shape: Shape = "row", real_dtype: str = "float"
) -> TypePattern:
    """Convert `value_type` to the library's coarser shapes and dtypes."""
    shapes = {"few": "row", "vector": vector_shape, "cube": "matrix"}
    dtypes = {"real": real_dtype, "complex": "float"}
    return TypePattern(
        shapes.get(value_type.shape, value_type.shape),
        dtypes.get(value_type.dtype, value_type.dtype),
    )


def _get_constant(arg: TypedExpression) -> Constant | None:
    return () if arg.type.is_null_matrix else arg.type.constant


def _infer_traits(
    call: BuiltinCall, candidates: Sequence[Rule], index: int, arg_type: Type
) -> frozenset[str]:
    """Return the traits of the argument at `index`, probing only if `candidates` need it."""
    parameters = (rule.parameters[index] for rule in candidates)
    required_traits = {
        parameter.trait for parameter in parameters if isinstance(parameter, PatternVariable)
    }
    traits = {"short": arg_type.may_be_empty_array, "nan": may_be_nan(arg_type)}
    if "symmetric" in required_traits and arg_type.is_array and arg_type.dtype in ("real", "float"):
        traits["symmetric"] = call.builder.probe(call.arg_nodes[index]).has_trait_in_all(
            "symmetric"
        )
    return frozenset(trait for trait, is_present in traits.items() if is_present)


def _coerce_argument(
    arg: TypedExpression, parameter: PatternVariable | Constant
) -> TypedExpression:
    if not isinstance(parameter, PatternVariable):
        return arg
    if arg.type.dtype == "text" and "text" not in parameter.dtypes and "int" in parameter.dtypes:
        arg = to_numeric(arg)
    arg_type = arg.type
    if not arg_type.is_numeric or "int" not in parameter.dtypes:
        return arg
    if arg_type.dtype == "bool" and "bool" not in parameter.dtypes:
        arg = promote_bool_to_int(arg)
    elif parameter.dtypes == ["int"]:
        arg = to_int(arg)
    if parameter.shapes == ["scalar"] and (arg_type.shape == "few" or arg_type.may_be_empty):
        return to_scalar(arg)
    if arg_type.is_scalar and "scalar" not in parameter.shapes:
        return to_vector(arg)
    if arg_type.shape == "empty" and "empty" not in parameter.shapes:
        return TypedExpression(arg.node, arg.type.replace(shape="few"), arg.aliased_variables)
    return arg


def _compute_coercion_cost(original: TypedExpression, coerced: TypedExpression) -> int:
    if original is coerced:
        return 0
    cost = _BASE_COST
    if original.type.dtype in ("real", "float") and coerced.type.dtype == "int":
        cost += _TRUNCATION_COST
    if coerced.type.ndim < original.type.ndim:
        cost += _RANK_DECREASE_COST
    elif coerced.type.ndim > original.type.ndim:
        cost += _RANK_INCREASE_COST
    return cost


def _supports_3d_arguments(rule: Rule, args: Sequence[TypedExpression]) -> bool:
    return rule.function_name in _SIZE_FUNCTIONS or all(
        isinstance(parameter, PatternVariable) and set(parameter.shapes) >= _ANY_SHAPE
        for arg, parameter in zip(args, rule.parameters, strict=True)
        if arg.type.shape == "cube"
    )
