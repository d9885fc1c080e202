"""Delete elements, rows or columns by assigning `[]`."""

import ast
from collections.abc import Sequence

from octport.compiler.codegen.conversions import to_vector
from octport.compiler.codegen.dispatch import compile_expression, compile_store
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.indexing import find_vector_subscript, require_single_subscript
from octport.compiler.codegen.python_expressions import emit_expression, fill_template
from octport.compiler.codegen.python_statements import PythonStatement
from octport.compiler.codegen.subscripts import Subscript, compile_subscripts
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type
from octport.compiler.types import Type
from octport.syntax.nodes import Index


def compile_deletion(target: Index, builder: FunctionBuilder) -> list[PythonStatement]:
    """Compile `x(i) = []`."""
    base = compile_expression(target.base, builder)
    array_type = base.type
    subscripts = compile_subscripts(base, target.args, builder)
    if not (array_type.is_numeric or array_type.is_list or array_type.dtype in ("text", "struct")):
        raise UnsupportedError(f"deleting part of {describe_type(array_type)} is not translated")
    subscript = _select_deleted_subscript(array_type, subscripts)
    if isinstance(subscript.node, ast.Slice):
        index = fill_template("np.s_[i]", i=subscript.node)
    else:
        index = subscript.flat_node
    shape = "row" if array_type.is_scalar else array_type.shape
    result_type = array_type.with_shape(shape, may_be_empty=True)
    if not array_type.is_numeric:
        require_single_subscript(array_type, subscripts)
        kept_indices = fill_template("np.delete(np.arange(len(x)), i)", x=base, i=index)
        is_text = array_type.dtype == "text"
        template = "''.join(x[k] for k in kept)" if is_text else "[x[k] for k in kept]"
        remainder = emit_expression(
            result_type, template, x=base, k=builder.make_temporary("k"), kept=kept_indices
        )
    elif array_type.ndim > 1 and len(subscripts) > 1:
        axis = subscripts.index(subscript)
        remainder = emit_expression(result_type, "np.delete(x, i, axis=k)", x=base, i=index, k=axis)
    else:
        flat_type = result_type.replace(shape="row") if array_type.ndim > 1 else result_type
        remainder = emit_expression(flat_type, "np.delete(x, i)", x=to_vector(base), i=index)
    return compile_store(target.base, remainder, builder)


def _select_deleted_subscript(array_type: Type, subscripts: Sequence[Subscript]) -> Subscript:
    """Return the subscript along whose axis elements are deleted."""
    candidates = [subscript for subscript in subscripts if subscript.kind != "all"]
    if not candidates:
        return subscripts[0]
    if len(candidates) == 1:
        return candidates[0]
    return find_vector_subscript(array_type, subscripts) or candidates[0]
