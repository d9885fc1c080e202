"""Octave's minimizers and root finders as SciPy's, which take other steps to the same solution."""

import ast

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.assignment import hoist_to_temporary
from octport.compiler.codegen.conversions import to_int_scalar, to_scalar, to_vector
from octport.compiler.codegen.handles import record_callback_signature
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
    pack_outputs,
)
from octport.compiler.codegen.python_statements import (
    PythonStatement,
    emit_assignment,
    emit_compound_statement,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import BOOL, FLOAT, INT, Type

# Rasmussen's minimizer is distributed as a .m file with many courses. In a script, its hundreds of
# iterations on real data amplify rounding errors, so there it is replaced like a built-in solver.
REPLACED_SOLVERS = ("fmincg",)
_SCIPY_METHODS = {"fminunc": "BFGS", "fmincg": "CG", "fminsearch": "Nelder-Mead"}


@register_builtin(*_SCIPY_METHODS)
def _translate_minimizer(call: BuiltinCall) -> TypedExpression:
    function, start, *rest = call.require_arg_count(2, 3)
    builder = call.builder
    if function.type.dtype != "handle" or start.type.ndim != 1 or call.nargout > 3:
        raise UnsupportedError(
            f"{call.name} is translated for a handle, a vector and up to three outputs"
        )
    options = rest[0] if rest else None
    gradient_option = _find_option(options, "gradobj")
    is_gradient_enabled = gradient_option is not None and gradient_option.type.constant == "on"
    has_gradient = call.name == "fmincg" or (call.name == "fminunc" and is_gradient_enabled)
    point_type = Type(start.type.shape, "float")
    record_callback_signature(function, [point_type], 2 if has_gradient else 1, call.node, builder)

    keywords = {"jac": fill_template("True")} if has_gradient else {}
    keywords["method"] = ast.Constant(_SCIPY_METHODS[call.name])
    if limit := _find_option(options, "maxiter"):
        limit = to_int_scalar(limit.with_type(limit.type.generalize()))
        keywords["options"] = fill_template("{'maxiter': n}", n=limit)
    history = builder.make_temporary("history")
    if call.name == "fmincg" and call.nargout > 1:
        builder.prelude.append(emit_assignment(history, fill_template("[]")))
        callback = "lambda intermediate_result: costs.append(intermediate_result.fun)"
        keywords["callback"] = fill_template(callback, costs=history)

    builder.effects.solvers.add(call.name)
    builder.effects.displays_values |= call.name == "fmincg"  # fmincg prints its progress
    builder.probe(call.node, "record")
    minimize_call = ast.Call(
        fill_template("scipy.optimize.minimize"),
        [function.node, to_vector(start).node],
        [ast.keyword(name, value) for name, value in keywords.items()],
    )
    return _emit_minimizer_outputs(call, TypedExpression(minimize_call, point_type), history)


def _emit_minimizer_outputs(
    call: BuiltinCall, result: TypedExpression, history: ast.Name
) -> TypedExpression:
    """Unpack SciPy's `result`, which is given the type of the solution, into Octave's outputs."""
    point_type = result.type
    if call.nargout > 1:
        result = hoist_to_temporary(result, "result", call.builder.prelude, call.builder)
    outputs = [emit_expression(point_type, "r.x", r=result)]
    if call.name == "fmincg":
        outputs += [
            emit_expression(Type("column", "float"), "np.array(x)", x=history),
            emit_expression(INT, "r.nit", r=result),
        ]
    else:
        outputs += [
            emit_expression(FLOAT, "r.fun", r=result),
            emit_expression(INT, "int(r.success)", r=result),
        ]
    return pack_outputs(outputs[: max(call.nargout, 1)])


def _find_option(options: TypedExpression | None, lowercase_name: str) -> TypedExpression | None:
    """Return the last field of the struct `options` that has this name, ignoring case."""
    if options is None:
        return None
    for name, field_type in reversed(options.type.field_types):
        if name.lower() == lowercase_name:
            return TypedExpression(_emit_option_value(options, name), field_type)
    return None


def _emit_option_value(options: TypedExpression, name: str) -> ast.expr:
    if isinstance(options.node, ast.Dict):
        for key, value in zip(options.node.keys, options.node.values, strict=True):
            if isinstance(key, ast.Constant) and key.value == name:
                return value
    return fill_template("s[name]", s=options, name=name)


@register_builtin("fzero")
def _translate_fzero(call: BuiltinCall) -> TypedExpression:
    function, start = call.require_arg_count(2)
    if function.type.dtype != "handle" or call.nargout > 1:
        raise UnsupportedError("fzero is translated for a handle and one output")
    record_callback_signature(function, [FLOAT], 1, call.node, call.builder)
    if start.type.is_scalar:
        return emit_expression(
            FLOAT, "scipy.optimize.newton(f, x, tol=1e-14)", f=function, x=to_scalar(start)
        )
    return emit_expression(FLOAT, "scipy.optimize.brentq(f, *x, xtol=1e-15)", f=function, x=start)


@register_builtin("eig")
def _translate_eig(call: BuiltinCall) -> TypedExpression:
    """Octave uses another algorithm for a symmetric matrix.

    If every profiled matrix was symmetric, emit both algorithms and select one at run time.
    """
    builder = call.builder
    symmetric_start = len(builder.prelude)
    expression = translate_by_rule(call)
    general_start = len(builder.prelude)
    is_symmetric = builder.probe(call.arg_nodes[0]).has_trait_in_all("symmetric")
    if not is_symmetric or call.args[0].type.ndim < 2:
        return expression
    # Replaced arguments have no profile, so they match the rule for a general matrix.
    general = translate_by_rule(call.replace_args(*call.args))
    test = emit_expression(BOOL, "np.allclose(A, A.T)", A=call.args[0])
    if call.nargout < 2:
        return emit_expression(
            expression.type, "a if test else b", a=expression, test=test, b=general
        )
    builder.prelude[symmetric_start:] = [
        emit_compound_statement("if", test, builder.prelude[symmetric_start:general_start]),
        PythonStatement("else:", builder.prelude[general_start:]),
    ]
    return expression
