"""fopen, and the built-ins that read from the file that it opens."""

import math

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.files import emit_data_path, register_data_file, resolve_data_path
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import BOOL, TEXT, VOID, Type

_BUFFERED_FILE_TYPE = Type("row", "file")  # a list of the unread lines
_LINE_TYPE = TEXT.replace(may_be_null_matrix=True)
_FSCANF_CONVERSIONS = {
    "%s": (TEXT, "next(f)"),
    "%d": (Type("scalar", "int", lower_bound=-math.inf), "int(next(f))"),
    "%f": (Type("scalar", "float", lower_bound=-math.inf), "float(next(f))"),
}


@register_builtin("fopen")
def _translate_fopen(call: BuiltinCall) -> TypedExpression:
    """Open the file as a word iterator for fscanf, a line list for feof, or a file object."""
    path = resolve_data_path(call)
    has_mode = len(call.arg_nodes) > 1
    if call.nargout != 1 or (has_mode and call.get_string_constant(1) not in ("r", "rt")):
        raise UnsupportedError("fopen is translated only to read a file")
    register_data_file(call, path)
    is_utf8 = "\ufffd" not in path.read_text("utf-8", "replace")
    encoding = "utf-8" if is_utf8 else "latin-1"
    path_node = emit_data_path(path)
    if "fscanf" in call.builder.function_info.used_names:
        call.builder.pending_comments.append("fscanf reads it word by word")
        words = fill_template("p.read_text(encoding=e).split()", p=path_node, e=encoding)
        word = call.builder.make_temporary("word")
        return emit_expression(Type("scalar", "words"), "(x for x in xs)", x=word, xs=words)
    file = emit_expression(Type("scalar", "file"), "p.open(encoding=e)", p=path_node, e=encoding)
    if "feof" in call.builder.used_names:
        return emit_expression(_BUFFERED_FILE_TYPE, "f.readlines()", f=file)
    return file


@register_builtin("feof")
def _translate_feof(call: BuiltinCall) -> TypedExpression:
    (file,) = call.require_arg_count(1)
    if file.type != _BUFFERED_FILE_TYPE:
        raise UnsupportedError(
            "feof is translated only for a file opened in the same function and read by line"
        )
    call.builder.add_assumption("the file that feof asks about is not empty")
    return emit_expression(BOOL, "len(f) == 0", f=file)


@register_builtin("fclose")
def _translate_fclose(call: BuiltinCall) -> TypedExpression:
    file = _require_file_argument(call)
    if file.type.dtype == "words" or file.type == _BUFFERED_FILE_TYPE:
        return OMITTED_CALL
    return emit_expression(VOID, "f.close()", f=file)


@register_builtin("fgets", "fgetl")
def _translate_fgets_fgetl(call: BuiltinCall) -> TypedExpression:
    file = _require_file_argument(call)
    if file.type.dtype == "words":
        raise UnsupportedError(f"{call.name} is not translated in a function that calls fscanf")
    call.builder.pending_comments.append("-1 at the end of the file")
    keeps_newline = call.name == "fgets"
    if file.type == _BUFFERED_FILE_TYPE:
        next_line = "f.pop(0)" if keeps_newline else "f.pop(0).rstrip('\\n')"
        return emit_expression(_LINE_TYPE, f"{next_line} if f else -1", f=file)
    if keeps_newline:
        return emit_expression(_LINE_TYPE, "next(f, -1)", f=file)
    line = call.builder.make_temporary("each")
    return emit_expression(_LINE_TYPE, "next((x.rstrip('\\n') for x in f), -1)", x=line, f=file)


@register_builtin("fscanf")
def _translate_fscanf(call: BuiltinCall) -> TypedExpression:
    file, _, count = call.require_arg_count(3)
    conversion = _FSCANF_CONVERSIONS.get(call.get_string_constant(1) or "")
    if file.type.dtype != "words" or not conversion or count.type.constant != 1 or call.nargout > 1:
        raise UnsupportedError(
            "fscanf is translated only for one %s, %d or %f of a file opened in the same function"
        )
    call.builder.add_assumption("each fscanf finds a whole word of the kind that it asks for")
    result_type, template = conversion
    return emit_expression(result_type, template, f=file)


def _require_file_argument(call: BuiltinCall) -> TypedExpression:
    (file,) = call.require_arg_count(1)
    if file.type.dtype not in ("file", "words"):
        raise UnsupportedError(
            f"{call.name} is translated only for a file that fopen opened for reading"
        )
    return file
