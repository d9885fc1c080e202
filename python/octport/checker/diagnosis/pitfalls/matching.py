"""Structural matching of a library pattern against the port's code."""

import ast
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from octport.checker.diagnosis.python_syntax import NormalizedCall, normalize_call


@dataclass
class PatternMatch:
    bindings: dict[str, ast.expr] = field(default_factory=dict)
    # The port's keyword arguments that the pattern lacks, with the name of their function.
    extra_keywords: list[tuple[str, ast.keyword]] = field(default_factory=list)
    has_extra_option: bool = False  # the port passes a string that the pattern lacks
    has_other_module: bool = False  # as for `np.sqrt` and the pattern `np.emath.sqrt`


def match_pattern(pattern: ast.AST, node: ast.AST, variables: Set[str]) -> PatternMatch | None:
    """Match `node`. A function matches by its last name, as a method and with further options."""
    matcher = _Matcher(variables)
    return matcher.result if matcher.match_node(pattern, node) else None


class _Matcher:
    def __init__(self, variables: Set[str]) -> None:
        self._variables = variables
        self.result = PatternMatch()

    def match_node(self, pattern: ast.AST, node: ast.AST) -> bool:
        if isinstance(pattern, ast.Name) and pattern.id in self._variables:
            if not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred):
                return False
            bound = self.result.bindings.setdefault(pattern.id, node)
            return bound is node or ast.unparse(bound) == ast.unparse(node)
        if type(pattern) is not type(node):
            return False
        if (pattern_call := normalize_call(pattern)) and (call := normalize_call(node)):
            return pattern_call.name == call.name and self._match_call(pattern_call, call)
        return all(
            self._match_field(value, getattr(node, name))
            for name, value in ast.iter_fields(pattern)
            if name not in ("ctx", "kind")
        )

    def _match_call(self, pattern: NormalizedCall, call: NormalizedCall) -> bool:
        callee = ast.unparse(pattern.node.func)
        if call.is_method and callee.startswith("scipy."):  # the owner is an alias of the module
            call = call._replace(operands=call.node.args)
        elif not (call.is_method or pattern.is_method or call.is_unqualified):
            self.result.has_other_module |= callee != ast.unparse(call.node.func)
        return self._match_arguments(pattern, call)

    def _match_field(self, pattern: object, value: object) -> bool:
        if isinstance(pattern, list) and isinstance(value, list):
            return len(pattern) == len(value) and all(map(self._match_field, pattern, value))
        if isinstance(pattern, ast.AST) and isinstance(value, ast.AST):
            return self.match_node(pattern, value)
        return pattern == value

    def _match_arguments(self, pattern: NormalizedCall, call: NormalizedCall) -> bool:
        """Pair the arguments by keyword where both have it, and the others in order."""
        keywords = {keyword.arg: keyword for keyword in call.node.keywords}
        unpaired = list(pattern.operands)
        pairs = []
        for keyword in pattern.node.keywords:
            if keyword.arg in keywords:
                pairs.append((keyword.value, keywords.pop(keyword.arg).value))
            else:
                unpaired.append(keyword.value)
        remaining: list[ast.expr | ast.keyword] = [*call.operands, *keywords.values()]
        if len(remaining) < len(unpaired):
            return False
        pairs += zip(unpaired, map(_get_argument_value, remaining), strict=False)
        return self._accept_extras(call.name, remaining[len(unpaired) :]) and all(
            self.match_node(*pair) for pair in pairs
        )

    def _accept_extras(self, function_name: str, extras: Sequence[ast.expr | ast.keyword]) -> bool:
        for extra in extras:
            match _get_argument_value(extra), extra:
                case ast.Constant(str()), _:
                    self.result.has_extra_option = True
                case _, ast.keyword() as keyword:
                    self.result.extra_keywords.append((function_name, keyword))
                case _:
                    return False
        return True


def _get_argument_value(argument: ast.expr | ast.keyword) -> ast.expr:
    return argument.value if isinstance(argument, ast.keyword) else argument
