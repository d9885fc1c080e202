"""gcd with Bezout coefficients, by the extended Euclidean algorithm."""

import ast
import math

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.conversions import to_int_scalar
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
    pack_outputs,
)
from octport.compiler.codegen.python_statements import PythonStatement, emit_assignment
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import INT


@register_builtin("gcd")
def _translate_gcd(call: BuiltinCall) -> TypedExpression:
    """Emit the algorithm inline: the coefficients are not unique, and must match Octave's."""
    if call.nargout < 2:
        return translate_by_rule(call)
    if not all(arg.type.is_scalar for arg in call.require_arg_count(2)):
        raise UnsupportedError("the coefficients of gcd are translated only for two numbers")
    builder = call.builder
    a, b = map(to_int_scalar, call.args)
    rows: dict[str, ast.expr] = {name: builder.make_temporary(name) for name in ("upper", "lower")}
    row_names = list(rows.values())
    initial_rows = "np.array([[a, 1, 0], [b, 0, 1]]) * np.where([[a < 0], [b < 0]], -1, 1)"
    step = fill_template("(lower, upper - upper[0] // lower[0] * lower)", **rows)
    builder.pending_comments.append("Euclid's algorithm, with the coefficients")
    builder.prelude += [
        emit_assignment(row_names, fill_template(initial_rows, a=a, b=b)),
        PythonStatement(
            f"while {ast.unparse(row_names[1])}[0]:", [emit_assignment(row_names, step)]
        ),
    ]
    result_type = INT.replace(lower_bound=-math.inf, is_python_scalar=False, may_be_empty=True)
    return pack_outputs(
        [emit_expression(result_type, "upper[k]", upper=row_names[0], k=k) for k in range(3)]
    )
