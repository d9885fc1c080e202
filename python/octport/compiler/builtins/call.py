"""A call of a built-in function, and the registry of handlers for built-ins."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import PrecompiledExpression, TypedExpression
from octport.compiler.errors import UnsupportedError
from octport.syntax.nodes import Expression, Index, Name


@dataclass(frozen=True)
class BuiltinCall:
    name: str
    arg_nodes: tuple[Expression, ...]
    nargout: int
    node: Expression
    builder: FunctionBuilder

    @cached_property
    def args(self) -> list[TypedExpression]:
        return [compile_expression(node, self.builder) for node in self.arg_nodes]

    @property
    def used_output_count(self) -> int:
        """The number of outputs that are not discarded with `~`."""
        return (
            self.nargout - self.builder.ignored_output_count if self.nargout > 1 else self.nargout
        )

    def replace_args(self, *args: TypedExpression) -> BuiltinCall:
        """Return this call with `args` as its arguments."""
        return replace(self, arg_nodes=tuple(map(PrecompiledExpression, args)))

    def get_string_constant(self, index: int) -> str | None:
        """Return the argument at `index` if it is a constant string, or else None."""
        constant = self.args[index].type.constant if index < len(self.arg_nodes) else None
        return constant if isinstance(constant, str) else None

    def require_arg_count(self, *allowed_counts: int) -> list[TypedExpression]:
        if len(self.arg_nodes) not in allowed_counts:
            raise UnsupportedError(
                f"{self.name} with {len(self.arg_nodes)} arguments is not translated"
            )
        return self.args

    def translate_call(self, name: str, *args: TypedExpression) -> TypedExpression:
        """Translate a call of the function `name` with `args`."""
        return compile_expression(
            Index(Name(name), tuple(map(PrecompiledExpression, args))), self.builder
        )


type BuiltinHandler = Callable[[BuiltinCall], TypedExpression]
HANDLERS: dict[str, BuiltinHandler] = {}


def register_builtin(*names: str) -> Callable[[BuiltinHandler], BuiltinHandler]:
    def register_handler(handler: BuiltinHandler) -> BuiltinHandler:
        HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register_handler
