"""The immutable nodes of the Octave syntax tree, designed for `match` statements.

Equality is structural: it ignores source location and spelling. To distinguish two occurrences of
the same expression, compare their spans.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


class Span(NamedTuple):
    """A node's source is `text[start:end]`. Its first line and column count from 1."""

    start: int = 0
    end: int = 0
    line: int = 0
    column: int = 0


@dataclass(frozen=True)
class Node:
    span: Span = field(default=Span(), kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Expression(Node):
    """Enclosing parentheses set `is_parenthesized`, and lie outside the span."""

    is_parenthesized: bool = field(default=False, kw_only=True, compare=False, repr=False)


class Statement(Node):
    """The span excludes the terminating `;`, `,` or line break."""


@dataclass(frozen=True)
class Number(Expression):
    value: float | complex
    text: str = field(default="", compare=False)


@dataclass(frozen=True)
class String(Expression):
    """`value` has its escapes resolved, so '\\n' is two characters and "\\n" is one."""

    value: str
    quote: str = "'"


@dataclass(frozen=True)
class Name(Expression):
    name: str


class Colon(Expression):
    """A lone `:`, as in `x(:)`."""


class End(Expression):
    """`end` in an index."""


class Ignored(Expression):
    """`~` among the targets of an assignment."""


@dataclass(frozen=True)
class Unary(Expression):
    """`op` is `-`, `+` or `!` (also for `~`), or one of the transposes `'` and `.'`."""

    op: str
    operand: Expression


@dataclass(frozen=True)
class Binary(Expression):
    """`op` is normalized: `~=` becomes `!=`, `**` becomes `^` and `.**` becomes `.^`."""

    op: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Range(Expression):
    start: Expression
    step: Expression | None
    stop: Expression


@dataclass(frozen=True)
class Index(Expression):
    """`base(args)`. Whether it is an index or a call is known only at run time."""

    base: Expression
    args: tuple[Expression, ...]


@dataclass(frozen=True)
class CellIndex(Expression):
    """`base{args}`"""

    base: Expression
    args: tuple[Expression, ...]


@dataclass(frozen=True)
class Field(Expression):
    """`base.name`"""

    base: Expression
    name: str


@dataclass(frozen=True)
class DynamicField(Expression):
    """`base.(name)`"""

    base: Expression
    name: Expression


@dataclass(frozen=True)
class Matrix(Expression):
    rows: tuple[tuple[Expression, ...], ...]


@dataclass(frozen=True)
class CellArray(Expression):
    rows: tuple[tuple[Expression, ...], ...]


@dataclass(frozen=True)
class FunctionHandle(Expression):
    """`@name`"""

    name: str


@dataclass(frozen=True)
class Variable(Node):
    """A name being declared: a parameter (perhaps `~`), an output, a global or a persistent."""

    name: str
    default: Expression | None = None


@dataclass(frozen=True)
class Lambda(Expression):
    """`@(params) body`"""

    params: tuple[Variable, ...]
    body: Expression


@dataclass(frozen=True)
class Assign(Expression):
    """`x = value`, `[a, ~] = value`, or a compound assignment such as `x += value`."""

    targets: tuple[Expression, ...]
    value: Expression
    op: str = "="


@dataclass(frozen=True)
class Increment(Expression):
    """`op` is `++` or `--`."""

    op: str
    target: Expression
    is_prefix: bool = False


@dataclass(frozen=True)
class Block(Node):
    """The span runs from the end of the header, including its parentheses, to the next keyword."""

    statements: tuple[Statement, ...]

    @property
    def code_statements(self) -> tuple[Statement, ...]:
        """The statements that are not comments or blank lines."""
        return tuple(
            statement for statement in self.statements if not isinstance(statement, Comment | Blank)
        )


@dataclass(frozen=True)
class Comment(Statement):
    """One comment line, without its `%` or `#` marks. A block comment has one node per line.

    `is_trailing` means that code precedes it on its line: the previous statement or, if the comment
    is first in its block, the block's header. Comments inside a statement follow the statement.
    """

    text: str
    is_trailing: bool = False


class Blank(Statement):
    """An empty line."""


@dataclass(frozen=True)
class ExpressionStatement(Statement):
    """An assignment or other expression. `is_printed` is false if a semicolon ends it."""

    expression: Expression
    is_printed: bool = False


@dataclass(frozen=True)
class Command(Statement):
    """`hold on`, which means `hold("on")`."""

    name: str
    words: tuple[str, ...]
    is_printed: bool = False


@dataclass(frozen=True)
class Branch(Node):
    """An `if`, `elseif` or `case` clause, with its body."""

    test: Expression
    body: Block


@dataclass(frozen=True)
class If(Statement):
    branches: tuple[Branch, ...]
    else_body: Block | None = None


@dataclass(frozen=True)
class Switch(Statement):
    """`preamble` holds the comments before the first case."""

    subject: Expression
    preamble: Block
    branches: tuple[Branch, ...]
    else_body: Block | None = None


@dataclass(frozen=True)
class For(Statement):
    """Also `parfor`. In `for [value, key] = struct` the target is a Matrix."""

    target: Expression
    iterable: Expression
    body: Block


@dataclass(frozen=True)
class While(Statement):
    test: Expression
    body: Block


@dataclass(frozen=True)
class DoUntil(Statement):
    body: Block
    test: Expression


@dataclass(frozen=True)
class Try(Statement):
    """`error_name` is the identifier after `catch`."""

    body: Block
    error_name: str | None
    handler: Block


@dataclass(frozen=True)
class UnwindProtect(Statement):
    body: Block
    cleanup: Block


@dataclass(frozen=True)
class Jump(Statement):
    """`keyword` is `break`, `continue` or `return`."""

    keyword: str


@dataclass(frozen=True)
class Declare(Statement):
    """`keyword` is `global` or `persistent`."""

    keyword: str
    variables: tuple[Variable, ...]


@dataclass(frozen=True)
class Arguments(Statement):
    """MATLAB's `arguments` block. Octave parses it but ignores it, including its defaults."""

    variables: tuple[Variable, ...]


@dataclass(frozen=True)
class Function(Statement):
    """`varargin` and `varargout` are listed like any other name."""

    name: str
    params: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    body: Block


@dataclass(frozen=True)
class File(Node):
    """A function file or a script. Spans are character offsets into `text`."""

    body: Block
    text: str = field(default="", compare=False, repr=False)

    @property
    def functions(self) -> tuple[Function, ...]:
        return tuple(
            statement for statement in self.body.statements if isinstance(statement, Function)
        )

    @property
    def is_script(self) -> bool:
        """Whether the code begins with anything but `function`, which is Octave's own rule."""
        code = self.body.code_statements
        return not (code and isinstance(code[0], Function))

    def get_source_segment(self, node: Node) -> str:
        return self.text[node.span.start : node.span.end]


def list_children(node: Node) -> list[Node]:
    """Return the direct children of `node`, in field order."""
    fields: tuple[str, ...] = node.__match_args__
    return _collect_nodes(tuple(getattr(node, name) for name in fields))


def walk_tree(node: Node) -> Iterator[Node]:
    """Yield `node` and its descendants in pre-order."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(list_children(node))


def _collect_nodes(values: tuple[object, ...]) -> list[Node]:
    nodes = []
    for value in values:
        if isinstance(value, Node):
            nodes.append(value)
        elif isinstance(value, tuple):
            nodes += _collect_nodes(value)
    return nodes
