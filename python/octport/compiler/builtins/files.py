"""Built-ins that load data files. The generated module reads a copy in its own directory."""

import ast
import warnings
from pathlib import Path

import numpy as np
lazy import scipy.io

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.codegen.python_statements import emit_assignment
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import BOOL, UNKNOWN, Type, classify_shape
from octport.syntax import read_source

_MAT_CLASS_DTYPES = {"double": "float", "logical": "bool"}


@register_builtin("load", "csvread", "dlmread", "importdata")
def _translate_load(call: BuiltinCall) -> TypedExpression:
    builder = call.builder
    path = resolve_data_path(call)
    if not path.is_file() and call.nargout and not builder.probe(call.node).types:
        builder.add_assumption(f"{path.name} holds a matrix, with commas between its columns")
        return emit_expression(
            Type("matrix", "float"), "np.loadtxt(p, delimiter=',')", p=emit_data_path(path)
        )
    register_data_file(call, path)
    if path.suffix == ".mat":
        return _emit_mat_file_load(call, path)
    table = _emit_text_file_load(call, path)
    if call.nargout or call.name != "load":
        return table
    _assign_loaded_variables(call, {path.stem: table})
    return OMITTED_CALL


@register_builtin("isfile")
def _translate_isfile(call: BuiltinCall) -> TypedExpression:
    path = resolve_data_path(call)
    if path.is_file():
        call.builder.effects.data_files.add(path)
    return emit_expression(BOOL, "p.is_file()", p=emit_data_path(path))


def register_data_file(call: BuiltinCall, path: Path) -> None:
    builder = call.builder
    if not path.is_file():
        raise UnsupportedError(
            f"{path.name}, which {builder.function_info.source.path.name} reads, was not found"
        )
    if any(other.name == path.name and other != path for other in builder.effects.data_files):
        raise UnsupportedError(f"two data files are named {path.name}")
    builder.effects.data_files.add(path)


def resolve_data_path(call: BuiltinCall) -> Path:
    name = call.get_string_constant(0)
    if not name:
        raise UnsupportedError(f"{call.name} is translated only for a constant file name")
    path = call.builder.program.project.directory / name
    return path if path.suffix or path.is_file() else path.with_suffix(".mat")


def emit_data_path(path: Path) -> ast.expr:
    return fill_template("Path(__file__).parent / name", name=path.name)


def _emit_text_file_load(call: BuiltinCall, path: Path) -> TypedExpression:
    """Emit a load of a numeric text file, which is read now to infer its delimiter and shape."""
    text = read_source(path)
    options = _build_loadtxt_options(call, text)
    if "# name:" in text:
        raise UnsupportedError(f"{path.name} is in Octave's own format: save it with -v7 or -ascii")
    data_lines = [
        line for line in text.splitlines() if line and line.lstrip()[:1] not in ("%", "#")
    ]
    delimiter = _find_delimiter(data_lines, candidates="," if call.name == "load" else ",;")
    try:
        with warnings.catch_warnings(action="error"):  # loadtxt only warns of an empty file
            lines = text.replace(delimiter, " ").splitlines()
            numbers = np.loadtxt(lines, ndmin=2, **options)  # type: ignore[call-overload]
    except (ValueError, UserWarning) as error:
        raise UnsupportedError(f"{path.name} is not a plain table of numbers") from error
    source = _format_loadtxt_source(path, data_lines, delimiter)
    keywords = "".join(f", {name}={value!r}" for name, value in options.items())
    template = f"np.loadtxt({source}{keywords})"
    result_type = Type(classify_shape(numbers.shape), "float")
    if result_type.is_scalar:
        template += ".item()"
    return emit_expression(result_type, template, p=emit_data_path(path))


def _build_loadtxt_options(call: BuiltinCall, text: str) -> dict[str, object]:
    """Return the keywords of np.loadtxt. A row offset is supported, and a column offset of 0."""
    offsets = [arg.type.constant for arg in call.args[1:] if arg.type.is_numeric]
    if len(offsets) not in (0, 2) or None in offsets or any(offsets[1:]):
        raise UnsupportedError(
            f"{call.name} is translated only with no offsets, or a constant row and column 0"
        )
    options: dict[str, object] = {}
    if "%" in text:
        options["comments"] = ("%", "#")
    if offsets and offsets[0]:
        options["skiprows"] = int(offsets[0])
    return options


def _find_delimiter(lines: list[str], candidates: str) -> str:
    for candidate in candidates:
        if any(candidate in line for line in lines):
            return candidate
    return " "


def _format_loadtxt_source(path: Path, lines: list[str], delimiter: str) -> str:
    """Return the template of the first arguments of np.loadtxt, in which `p` is the path."""
    if path.read_bytes().isascii():
        if delimiter == " ":
            return "p"
        if all(field.strip() for line in lines for field in line.split(delimiter)):
            return f"p, delimiter={delimiter!r}"
    # loadtxt rejects empty fields, but accepts any number of spaces.
    return f"p.read_text('utf-8-sig', 'replace').replace({delimiter!r}, ' ').splitlines()"


def _emit_mat_file_load(call: BuiltinCall, path: Path) -> TypedExpression:
    try:
        contents = scipy.io.whosmat(path)
    except (ValueError, NotImplementedError, TypeError, scipy.io.matlab.MatReadError) as error:
        raise UnsupportedError(f"SciPy can't read {path.name}: save it with -v7") from error
    requested_names = {call.get_string_constant(index) for index in range(1, len(call.arg_nodes))}
    saved = call.builder.make_temporary("saved")
    variables = {}
    for name, shape, octave_class in contents:
        if requested_names and name not in requested_names:
            continue
        if octave_class not in _MAT_CLASS_DTYPES:
            raise UnsupportedError(
                f"{name} in {path.name} has class {octave_class}, which is not supported"
            )
        variable_shape = classify_shape(shape) if len(shape) <= 3 else UNKNOWN.shape
        value_type = Type(variable_shape, _MAT_CLASS_DTYPES[octave_class])
        variables[name] = emit_expression(value_type, "s[name]", s=saved, name=name)
    load_call = fill_template(
        "scipy.io.loadmat(p, squeeze_me=True, mat_dtype=True)", p=emit_data_path(path)
    )
    call.builder.prelude.append(emit_assignment(saved, load_call))
    if not call.nargout:
        _assign_loaded_variables(call, variables)
        return OMITTED_CALL
    value_type = Type(
        "scalar",
        "struct",
        field_types=tuple((name, value.type) for name, value in variables.items()),
    )
    return TypedExpression(
        ast.Dict([*map(ast.Constant, variables)], [value.node for value in variables.values()]),
        value_type,
    )


def _assign_loaded_variables(call: BuiltinCall, variables: dict[str, TypedExpression]) -> None:
    builder = call.builder
    for name in variables:
        if not name.isidentifier():
            raise UnsupportedError(
                f"load would assign {name!r}, which is not a valid variable name"
            )
    values = [
        builder.define_variable(name, value, call.node.span.start)
        for name, value in variables.items()
    ]
    targets = [builder.make_name_node(name) for name in variables]
    if len(targets) == 1:
        builder.prelude.append(emit_assignment(targets[0], values[0]))
    elif targets:
        builder.prelude.append(emit_assignment(targets, values))
