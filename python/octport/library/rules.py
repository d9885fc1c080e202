"""The entries of builtins/ as rewrite rules, which the compiler matches calls against.

The Octave code is one call on pattern variables and literals: `sum(A, 2)` or `[low, at] = min(v)`.
The Python code is an expression, or statements that assign the outputs and any temporaries.
The first matching rule of a function applies. Three TOML keys apply only to rules:

gives    The type of each output, as "SHAPE DTYPE, SHAPE DTYPE". Either word may be a pattern
         variable, for that argument's shape or dtype, or several, as in X+Y, for their broadcast
         shape or promoted dtype. The shape `v'` is the transpose of v's. A single word gives both
         the shape and the dtype, and "nothing" means no output.
view     The result may share memory with an argument.
comment  A comment for the translated line, where the naive NumPy would be wrong.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from octport.library.entries import Entry, load_entries
from octport.library.pattern_variables import PatternVariable, TypePattern, load_pattern_variables

type Constant = float | str | tuple[()]  # a number, text, or () for []

_CALL = re.compile(r"(?:\[?(?P<outputs>[\w, ]+)\]? = )?(?P<function>\w+)(?:\((?P<arguments>.*)\))?")
_ARGUMENT = re.compile(r"'[^']*'|[^, ]+")
_TRANSPOSED_SHAPES = {"row": "column", "column": "row"}


class RuleArgument(NamedTuple):
    """The static information about an argument that rules are matched against."""

    type: TypePattern
    constant: Constant | None = None  # its value, if it is a literal
    traits: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Rule:
    entry: Entry
    function_name: str
    parameters: tuple[PatternVariable | Constant, ...]
    output_names: tuple[str, ...]  # the names that the Python code assigns; empty for an expression

    def matches(self, arguments: Sequence[RuleArgument], nargout: int) -> bool:
        return (
            max(nargout, 1) == max(len(self.output_names), 1)
            and len(arguments) == len(self.parameters)
            and all(map(_matches_parameter, self.parameters, arguments))
        )

    @property
    def argument_indices(self) -> dict[str, int]:
        """The argument index of each pattern variable, by name."""
        return {
            parameter.name: index
            for index, parameter in enumerate(self.parameters)
            if isinstance(parameter, PatternVariable)
        }

    @property
    def needs_broadcasting(self) -> bool:
        """Whether the arguments must be broadcast first, like the operands of `+`."""
        return "+" in self.entry.output_types.split()[0]

    def infer_output_types(self, argument_types: Sequence[TypePattern]) -> tuple[TypePattern, ...]:
        """Return the type of each output for arguments of `argument_types`."""
        if self.entry.output_types == "nothing":
            return ()
        types_by_name = {
            name: argument_types[index] for name, index in self.argument_indices.items()
        }
        outputs = [output.split() for output in self.entry.output_types.split(",")]
        return tuple(
            TypePattern(
                _resolve_shape(words[0], types_by_name), _resolve_dtype(words[-1], types_by_name)
            )
            for words in outputs
        )


@cache
def load_rules() -> dict[str, list[Rule]]:
    """Return the rules by function name, in the order in which they are tried."""
    rules_by_function: dict[str, list[Rule]] = {}
    for rule in map(_parse_rule, load_entries("builtins")):
        rules_by_function.setdefault(rule.function_name, []).append(rule)
    return rules_by_function


def find_rule(
    function_name: str, arguments: Sequence[RuleArgument], nargout: int = 1
) -> Rule | None:
    matching_rules = (
        rule for rule in load_rules().get(function_name, []) if rule.matches(arguments, nargout)
    )
    return next(matching_rules, None)


def _parse_rule(entry: Entry) -> Rule:
    call = _CALL.fullmatch(entry.octave)
    if call is None:
        raise ValueError(f"rule {entry.octave!r} in {entry.topic}.toml is not a single call")
    outputs = tuple(re.findall(r"\w+", call["outputs"] or ""))
    return Rule(entry, call["function"], tuple(_parse_parameters(call["arguments"] or "")), outputs)


def _parse_parameters(text: str) -> Iterator[PatternVariable | Constant]:
    for word in _ARGUMENT.findall(text):
        if word in load_pattern_variables():
            yield load_pattern_variables()[word]
        elif word.startswith("'"):
            yield word[1:-1]
        elif word == "[]":
            yield ()
        else:
            yield float(word)


def _matches_parameter(parameter: PatternVariable | Constant, argument: RuleArgument) -> bool:
    if not isinstance(parameter, PatternVariable):
        return argument.constant == parameter
    return (
        argument.type.shape in parameter.shapes
        and argument.type.dtype in parameter.dtypes
        and (not parameter.trait or parameter.trait in argument.traits)
    )


def _resolve_shape(word: str, types_by_name: dict[str, TypePattern]) -> str:
    """Return the shape that `word`, from a rule's `gives`, denotes."""
    if word.endswith("'"):
        shape = _resolve_shape(word[:-1], types_by_name)
        return _TRANSPOSED_SHAPES.get(shape, shape)
    names = word.split("+")
    shapes = {types_by_name[name].shape if name in types_by_name else name for name in names}
    shapes.discard("scalar")
    if len(shapes) > 1:
        return "matrix"
    return shapes.pop() if shapes else "scalar"


def _resolve_dtype(word: str, types_by_name: dict[str, TypePattern]) -> str:
    """Return the dtype that `word`, from a rule's `gives`, denotes."""
    names = word.split("+")
    dtypes = {types_by_name[name].dtype if name in types_by_name else name for name in names}
    if len(dtypes) == 1:
        return dtypes.pop()
    return "float" if "float" in dtypes else "int"
