"""The forms in which a port may get a library entry wrong."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from octport.checker.diagnosis.python_syntax import normalize_call
from octport.checker.loading.source_files import parse_python
from octport.library import Entry, load_all_entries
from octport.library.pattern_variables import PatternVariable
from octport.syntax import nodes, parse_source

type Pattern = ast.expr | ast.Assign

_OPERATOR_SYNONYMS = {".^": "^", ".*": "*", "./": "/"}


class Operation(NamedTuple):
    """A call or a binary operation in Octave."""

    name: str
    arguments: tuple[nodes.Expression, ...]


def parse_operation(node: nodes.Node) -> Operation | None:
    match node:
        case nodes.Index(nodes.Name(name), arguments):
            return Operation(name, arguments)
        case nodes.Binary(symbol, left, right):
            return Operation(_OPERATOR_SYNONYMS.get(symbol, symbol), (left, right))
    return None


@dataclass(frozen=True, eq=False)
class Pitfall:
    """An entry that shows one operation, and whose Python differs in one statement."""

    entry: Entry
    operation: Operation
    right_code: str
    wrong_code: str
    variables: frozenset[str]  # the pattern variables, and the names that the entry assigns

    @cached_property
    def pattern_variables(self) -> list[PatternVariable]:
        return self.entry.pattern_variables

    @cached_property
    def right_form(self) -> Pattern:
        return _parse_pattern(self.right_code)

    @cached_property
    def wrong_form(self) -> Pattern | None:
        return _parse_pattern(self.wrong_code) if self.wrong_code else None

    @cached_property
    def lookalike_forms(self) -> list[Pattern]:
        """Calls that only resemble the operation, or that implement another of its options."""
        forms = list(self._iter_plain_forms())
        if any(isinstance(argument, nodes.String) for argument in self.operation.arguments):
            for sibling in load_pitfalls(self.operation.name):
                names = dict(zip(sibling.argument_names, self.argument_names, strict=False))
                sibling_forms = [*sibling._iter_plain_forms(), sibling.wrong_form]
                forms += [_rename_variables(form, names) for form in sibling_forms if form]
        return list({ast.dump(form): form for form in forms}.values())

    @cached_property
    def argument_names(self) -> list[str]:
        """The variable that is each argument of the operation, or "" for any other argument."""
        names = [getattr(argument, "name", "") for argument in self.operation.arguments]
        return [name if name in self.variables else "" for name in names]

    def _iter_plain_forms(self) -> Iterator[Pattern]:
        """Yield Octave's call as it is, and each call of the right form without its options."""
        names = list(filter(None, self.argument_names))
        if not names or not self.operation.name.isidentifier():
            return
        if isinstance(self.right_form, ast.Assign):
            yield ast.Assign(self.right_form.targets, _simplify_call(self.right_form.value, names))
            return
        yield _build_call(ast.Name(self.operation.name), names)
        for node in ast.walk(self.right_form):
            if isinstance(node, ast.Call) and len(_list_variables(node, names)) == len(names):
                yield _simplify_call(node, names)
                if normalize_call(node):
                    yield _build_call(node.func, names)


@cache
def load_pitfalls(operation_name: str) -> list[Pitfall]:
    """Return the pitfalls of the Octave function or operator `operation_name`."""
    is_function = operation_name.isidentifier()
    entries = [
        entry
        for entry in load_all_entries()
        if (f"{operation_name}(" if is_function else operation_name) in entry.octave
        and entry.check_mode in ("value", "signs", "close")
        and entry.cause != "transcription"  # such an entry shows a typo, not a convention
        and (is_function or entry.wrong_python)
    ]
    pitfalls = filter(None, map(_build_pitfall, entries))
    return [pitfall for pitfall in pitfalls if pitfall.operation.name == operation_name]


def _build_pitfall(entry: Entry) -> Pitfall | None:
    """Return the pitfall of `entry`. Lines before the last only create its example's values."""
    *setup, right_code = entry.python.split("\n")
    *wrong_setup, wrong_code = entry.wrong_python.split("\n")
    operation = _find_last_operation(entry.octave)
    if operation is None or setup != wrong_setup:
        return None
    assigned_names = {
        node.id
        for node in ast.walk(ast.parse(entry.python))
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    variables = assigned_names.union(variable.name for variable in entry.pattern_variables)
    if not all(map(_is_expression_or_assignment, filter(None, (right_code, wrong_code)))):
        return None
    right_code, wrong_code = (re.sub(r"^\w+ = ", "", code) for code in (right_code, wrong_code))
    return Pitfall(entry, operation, right_code, wrong_code, frozenset(variables))


def _is_expression_or_assignment(code: str) -> bool:
    module = parse_python(code)
    return isinstance(module, ast.Module) and isinstance(module.body[0], ast.Expr | ast.Assign)


def _find_last_operation(octave_code: str) -> Operation | None:
    """Return the operation of the last statement that does more than show a variable."""
    for statement in reversed(parse_source(octave_code).body.code_statements):
        match statement:
            case nodes.ExpressionStatement(nodes.Name()):
                continue
            case nodes.ExpressionStatement(nodes.Assign(value=value) | value):
                return parse_operation(value)
        break
    return None


def _parse_pattern(code: str) -> Pattern:
    statement = ast.parse(code).body[0]
    assert isinstance(statement, ast.Expr | ast.Assign), code
    return statement.value if isinstance(statement, ast.Expr) else statement


def _simplify_call(node: ast.expr, names: list[str]) -> ast.expr:
    """Return the call `node` with a bare variable for each argument that has one."""
    if not isinstance(node, ast.Call):
        return node
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    variables = [name for argument in arguments for name in _list_variables(argument, names)]
    return _build_call(_simplify_call(node.func, names), list(dict.fromkeys(variables)))


def _build_call(callee: ast.expr, names: list[str]) -> ast.Call:
    return ast.Call(callee, [ast.Name(name) for name in names], [])


def _list_variables(node: ast.AST, names: list[str]) -> list[str]:
    used = [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
    return [name for name in dict.fromkeys(used) if name in names]


def _rename_variables(form: Pattern, names: dict[str, str]) -> Pattern:
    renamed = _parse_pattern(ast.unparse(ast.fix_missing_locations(form)))
    for node in ast.walk(renamed):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id) or node.id
    return renamed
