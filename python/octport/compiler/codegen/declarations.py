"""Compile `global`. Any call may assign a global, so it has one type throughout its file."""

from octport.compiler.codegen.dispatch import compile_statement
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_statements import PythonStatement
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import UNKNOWN, join_types
from octport.syntax.nodes import Declare


@compile_statement.register
def _compile_declaration(node: Declare, builder: FunctionBuilder) -> list[PythonStatement]:
    names = [variable.name for variable in node.variables]
    for name in names:
        builder.bind_variable(name, UNKNOWN)
    if node.keyword != "global":
        raise UnsupportedError(
            f"a {node.keyword} variable keeps its value between calls: pass it instead"
        )
    for name in names:
        if reason := _find_unsupported_reason(name, builder):
            raise UnsupportedError(f"the global {name} {reason}: pass it instead")
    for name in names:
        builder.bind_variable(
            name, builder.program.global_types.get((builder.function_info.source, name), UNKNOWN)
        )
        builder.add_assumption(f"no code outside this file uses the global {name}")
    builder.declared_globals |= set(names)
    return [
        PythonStatement(f"global {', '.join(builder.make_name_node(name).id for name in names)}")
    ]


def update_global_type(name: str, builder: FunctionBuilder) -> None:
    """Join the type just assigned to the global `name` with all its other types in the file."""
    variable_state = builder.state.variables[name]
    assigned_type = variable_state.type
    if not assigned_type.is_scalar or assigned_type.dtype not in ("int", "real", "float"):
        raise UnsupportedError(f"the global {name} is translated only as one real number")
    key = (builder.function_info.source, name)
    previous_type = builder.program.global_types.get(key, assigned_type)
    joined_type = join_types(previous_type, assigned_type).generalize()
    builder.program.global_types[key] = joined_type
    builder.state.variables[name] = variable_state.replace(type=joined_type)


def _find_unsupported_reason(name: str, builder: FunctionBuilder) -> str | None:
    source = builder.function_info.source
    project = builder.program.project
    if any(
        name in other.global_analysis.names for other in project.sources.values() if other != source
    ):
        return "is shared with another file"
    if name in source.functions or name in project.sources:
        return "has the name of a function"
    return source.global_analysis.find_unsupported_reason(name)
