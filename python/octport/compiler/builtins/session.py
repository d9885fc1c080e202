"""Built-ins that manage the Octave session. Most have no Python equivalent and are omitted."""

import fnmatch

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    emit_expression,
)
from octport.compiler.codegen.python_statements import emit_assignment
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import BOOL, FLOAT, TEXT, Type
from octport.syntax.nodes import Index, Name, String


@register_builtin("clc", "format", "more", "pause", "pkg", "fflush", "rng", "beep", "diary")
def _translate_ignored_command(call: BuiltinCall) -> TypedExpression:
    if call.nargout:
        raise UnsupportedError(f"the result of {call.name} is not translated")
    return OMITTED_CALL


@register_builtin("addpath")
def _translate_addpath(call: BuiltinCall) -> TypedExpression:
    """Extend the search path at compile time. All generated modules share one directory."""
    project = call.builder.program.project
    for node in call.arg_nodes:
        match node:
            case String(name) | Index(Name("genpath"), (String(name),)):
                project.add_directory(project.directory / name)
    return OMITTED_CALL


@register_builtin("clear", "clearvars")
def _translate_clear(call: BuiltinCall) -> TypedExpression:
    patterns = [call.get_string_constant(index) or "" for index in range(len(call.arg_nodes))]
    clears_all = not patterns or patterns[0] in ("all", "-all", "-a", "variables")
    if not clears_all and any(not pattern or pattern.startswith("-") for pattern in patterns):
        raise UnsupportedError(
            f"{call.name} is translated only for all variables, or for constant names or patterns"
        )
    variables = call.builder.state.variables
    for name in list(variables):
        if clears_all or any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns):
            if (
                call.builder.loop_stack
                and name in call.builder.constraints.null_initialized_variables
            ):
                raise UnsupportedError(
                    f"{name} is cleared and regrown in a loop: write {name} = []"
                )
            del variables[name]
    return OMITTED_CALL


@register_builtin("tic")
def _translate_tic(call: BuiltinCall) -> TypedExpression:
    now = emit_expression(FLOAT, "perf_counter()")
    if call.nargout:
        return now
    call.builder.prelude.append(emit_assignment(call.builder.make_temporary("started"), now))
    return OMITTED_CALL


@register_builtin("toc")
def _translate_toc(call: BuiltinCall) -> TypedExpression:
    call.builder.effects.displays_values = True  # the elapsed time differs between runs
    start = call.args[0] if call.args else call.builder.make_temporary("started")
    return emit_expression(FLOAT, "perf_counter() - start", start=start)


@register_builtin("input")
def _translate_input(call: BuiltinCall) -> TypedExpression:
    prompt, *rest = call.require_arg_count(1, 2)
    if rest:
        return emit_expression(TEXT, "input(s)", s=prompt)
    call.builder.add_assumption("what is typed in is a number")
    return emit_expression(Type("scalar", "float"), "float(input(s))", s=prompt)


@register_builtin("i", "j", "I", "J")
def _translate_imaginary_unit(call: BuiltinCall) -> TypedExpression:
    call.require_arg_count(0)
    return emit_expression(Type("scalar", "complex"), "1j")


@register_builtin("have_window_system", "available_graphics_toolkits")
def _translate_graphics_query(call: BuiltinCall) -> TypedExpression:
    """Report that graphics are available, because matplotlib always has a backend."""
    if call.name == "have_window_system":
        return emit_expression(BOOL, "True")
    return emit_expression(Type("row", "cell", item_type=TEXT), "[plt.get_backend()]")
