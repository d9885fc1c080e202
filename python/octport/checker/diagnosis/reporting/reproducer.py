"""The counterexample as runnable Octave and Python code."""

import ast
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from octport.checker.diagnosis.localization.python_lines import PortSource, parse_python_lines
from octport.checker.failure import BoundPort, FailingPort, Signature
from octport.execution.calls import Sample
from octport.execution.python.worker import WorkerTerminatedError
from octport.execution.values import Array, Cell, Handle, Value, list_arrays

_MAX_PRINTED_ELEMENTS = 400
# The Octave function that converts a literal to each dtype, where that is not the dtype's name.
_OCTAVE_CASTS = {
    "float64": "",
    "complex128": "",
    "bool": "",
    "float32": "single",
    "complex64": "single",
}


class Reproducer(NamedTuple):
    octave_code: str
    python_code: str


def build_reproducer(failing_port: FailingPort) -> Reproducer:
    call = failing_port.counterexample.sample.call
    arguments = _name_arguments(failing_port.signature, call.args)
    if sum(array.size for arg in call.args for array in list_arrays(arg)) > _MAX_PRINTED_ELEMENTS:
        sizes = [
            f"{name} is {'x'.join(map(str, value.shape))}"
            for name, value in arguments.items()
            if isinstance(value, np.ndarray)
        ]
        return Reproducer(f"% Too large to print: {', '.join(sizes)}", "")
    octave_code = _format_octave_call(failing_port.signature, arguments, call.nargout)
    return Reproducer(octave_code, _format_python_call(failing_port))


def _name_arguments(signature: Signature, args: Sequence[Value]) -> dict[str, Value]:
    """Return `args` by parameter name, with `arg1`, `arg2`, ... for those that have none."""
    arguments = {}
    for index, value in enumerate(args):
        name = signature.parameters[index] if index < len(signature.parameters) else ""
        if name in ("", "~", "varargin"):
            name = f"arg{index + 1}"
        arguments[name] = value
    return arguments


def _format_octave_call(signature: Signature, arguments: dict[str, Value], nargout: int) -> str:
    lines = [
        line
        for name, value in arguments.items()
        for line in _format_octave_assignments(name, value)
    ]
    call = f"{signature.name}({', '.join(arguments)})"
    outputs = signature.outputs[:nargout]
    if len(outputs) > 1:
        call = f"[{', '.join(outputs)}] = {call}"
    elif outputs:
        call = f"{outputs[0]} = {call}"
    return "\n".join([*lines, call])


def _format_python_call(failing_port: FailingPort) -> str:
    bound_port = failing_port.bound_port
    sample = failing_port.counterexample.sample
    try:
        arguments = failing_port.runner.call(_format_arguments, bound_port, sample)
    except WorkerTerminatedError:
        return ""
    lines = [f"{name} = {literal}" for name, literal in arguments.items()]
    call_arguments = _format_call_arguments(failing_port, list(arguments))
    lines.append(f"{bound_port.function_name}({', '.join(call_arguments)})")
    return "\n".join(lines)


def _format_arguments(bound_port: BoundPort, sample: Sample) -> dict[str, str]:
    """Format each argument. Call this through the runner, since `port_of` runs the port's code."""
    arguments = bound_port.build_arguments(sample)
    return {name: _format_python_literal(value) for name, value in arguments.items()}


def _format_call_arguments(failing_port: FailingPort, names: list[str]) -> list[str]:
    """Pass `names` positionally up to the first omitted parameter, and by keyword after it."""
    sources = (PortSource(path, file.text) for path, file in failing_port.files.items())
    for node in (line.node for source in sources for line in parse_python_lines(source)):
        if (
            isinstance(node, ast.FunctionDef)
            and node.name == failing_port.bound_port.function_name
            and not node.args.vararg
        ):
            positional = [parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args)]
            leading = list(takewhile(names.__contains__, positional))
            others = [
                *positional[len(leading) :],
                *(parameter.arg for parameter in node.args.kwonlyargs),
            ]
            return [*leading, *(f"{name}={name}" for name in others if name in names)]
    return names


def _format_octave_assignments(name: str, value: Value) -> list[str]:
    captured = value.captured_variables.items() if isinstance(value, Handle) else ()
    captured_assignments = [
        line for variable in captured for line in _format_octave_assignments(*variable)
    ]
    return [*captured_assignments, f"{name} = {_format_octave_literal(value)};"]


def _format_octave_literal(value: Value) -> str:
    match value:
        case np.ndarray():
            return _format_octave_array(value)
        case str() if value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        case str():
            return f"char({list(value.encode())})"
        case dict():
            fields = (
                f"'{name}', {{{_format_octave_literal(item)}}}" for name, item in value.items()
            )
            return f"struct({', '.join(fields)})"
        case Cell((rows, *_), items, octave_class):
            table = "; ".join(
                ", ".join(map(_format_octave_literal, items[row::rows])) for row in range(rows)
            )
            return f"{{{table}}}" if octave_class == "cell" else f"[{table}]"
        case Handle(text):
            return text
    return f"[] % a {value.octave_class}, which can't be printed"


def _format_octave_array(array: Array) -> str:
    if array.ndim > 2 or not array.size:
        flat = " ".join(map(_format_octave_number, array.ravel(order="F").tolist()))
        text = f"reshape([{flat}], {', '.join(map(str, array.shape))})"
    else:
        text = "; ".join(" ".join(map(_format_octave_number, row)) for row in array.tolist())
        text = text if array.size == 1 else f"[{text}]"
    cast = _OCTAVE_CASTS.get(array.dtype.name, array.dtype.name)
    return f"{cast}({text})" if cast else text


def _format_octave_number(number: complex) -> str:
    return repr(number).lower().removesuffix(".0")


def _format_python_literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        constructor = "np.matrix" if isinstance(value, np.matrix) else "np.array"
        code = f"{constructor}({_format_python_literal(value.tolist())}"
        has_default_dtype = value.dtype.name in ("float64", "int64", "bool", "complex128")
        code += ")" if has_default_dtype else f", dtype=np.{value.dtype.name})"
        return code if value.size else f"np.zeros({value.shape})"
    if isinstance(value, list):
        return f"[{', '.join(map(_format_python_literal, value))}]"
    if isinstance(value, dict):
        items = [f"{key!r}: {_format_python_literal(item)}" for key, item in value.items()]
        return "{" + ", ".join(items) + "}"
    if callable(value):
        return "...  # the handle, as a Python function"
    return re.sub(r"^(-?)(inf|nan)$", r"\1np.\2", repr(value))
