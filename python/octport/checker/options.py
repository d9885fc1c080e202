"""The options of a check, most of which resolve an ambiguity in how the port is called."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from octport.checker.loading.declarations import ArgumentForms
from octport.checker.originals.function_file import SourceOptions
from octport.checker.outcome_conditions import OUTCOME_CONDITIONS
from octport.comparison.tolerance import Tolerance
from octport.errors import OctportError
from octport.execution import limits
from octport.text_encoding import resolve_encoding

VECTOR_FORMS: Mapping[str, ArgumentForms] = {
    "1d": ArgumentForms(frozenset({"flat"})),
    "column": ArgumentForms(frozenset({"column"})),
    "row": ArgumentForms(frozenset({"row"})),
    "octave": ArgumentForms(frozenset({"table"})),
    "matrix": ArgumentForms(containers=("matrix",)),
    "list": ArgumentForms(frozenset({"flat"}), ("list",)),
}
# Ends a declaration about the port's dtype, which does not affect the inputs that Octave runs on.
FLOAT_ARRAY_SUFFIX = " is a float array"


@dataclass(frozen=True)
class CheckOptions:
    timeout: float = limits.DEFAULT_TIMEOUT_SECONDS
    # The Python function name by Octave function name. The key "" applies to any original.
    function_names: Mapping[str, str] = field(default_factory=dict)
    args: Mapping[str, str] = field(default_factory=dict)  # code for each of the port's parameters
    vectors: str | None = None
    index_base: int | None = None
    encoding: str | None = None  # of the .m files
    # The form of each Octave argument as the caller of `assert_parity` passed it.
    passed_forms: Sequence[ArgumentForms] = ()
    assumptions: tuple[str, ...] = ()  # declarations such as "A is symmetric"
    is_partial: bool = False  # judge only the functions, outputs and parameters that are ported
    tolerance: Tolerance = field(default_factory=Tolerance)

    def __post_init__(self) -> None:
        resolve_encoding(self.encoding)
        if not 0 < self.timeout < float("inf"):
            raise OctportError(f"--timeout must be a number of seconds above 0, not {self.timeout}")
        if self.vectors not in (None, *VECTOR_FORMS):
            raise OctportError(
                f"--vectors must be one of {', '.join(VECTOR_FORMS)}, not {self.vectors}"
            )
        if self.index_base not in (None, 0, 1):
            raise OctportError(f"--index-base must be 0 or 1, not {self.index_base}")

    @property
    def source_options(self) -> SourceOptions:
        assumptions = [
            text
            for text in self.assumptions
            if not text.endswith(FLOAT_ARRAY_SUFFIX) and text not in OUTCOME_CONDITIONS
        ]
        return SourceOptions(self.timeout, self.encoding, tuple(assumptions))

    def is_declared(self, phrase: str, source: str) -> bool:
        """Return whether --assume, or a comment in the Octave `source`, states `phrase`."""
        return phrase in self.assumptions or bool(
            re.search(rf"[%#]\s*{re.escape(phrase)}\b", source)
        )

    def apply_overrides(self, allowed_forms: ArgumentForms, source: int | str) -> ArgumentForms:
        """Return `allowed_forms`, which the port declares, overridden by these options."""
        if isinstance(source, int) and source < len(self.passed_forms):
            allowed_forms = replace(
                self.passed_forms[source], may_be_zero_based=allowed_forms.may_be_zero_based
            )
        if self.vectors:
            vector_form = VECTOR_FORMS[self.vectors]
            allowed_forms = replace(
                allowed_forms,
                layouts=vector_form.layouts,
                containers=vector_form.containers,
                may_be_parameter_list=False,
            )
        if self.index_base is not None:
            allowed_forms = replace(allowed_forms, may_be_zero_based=self.index_base == 0)
        return allowed_forms


def to_tuple(texts: str | Sequence[str]) -> tuple[str, ...]:
    """Return the values of a repeatable option, which may be given as a single string."""
    return (texts,) if isinstance(texts, str) else tuple(texts)


def parse_function_option(pairs: str | Sequence[str] | None) -> dict[str, str]:
    """Parse `cost` or `computeCost=cost` into the format of `CheckOptions.function_names`."""
    texts = to_tuple(pairs or ())
    partitions = (pair.rpartition("=") for text in texts for pair in text.split(","))
    return {octave.strip(): python.strip() for octave, _, python in partitions}


def parse_args_option(text: str | None) -> dict[str, str]:
    """Parse text such as `w=theta, m=len(y)` into code by parameter name."""
    code = re.sub(r"\blambda\b", "lambda_", text or "")
    try:
        call = ast.parse(f"f({code})", mode="eval").body
    except SyntaxError, ValueError:
        call = None
    if (
        not isinstance(call, ast.Call)
        or call.args
        or not all(keyword.arg for keyword in call.keywords)
    ):
        raise OctportError(f'--args must have the form "w=theta, m=len(y)", not "{text}"')
    return {str(keyword.arg): ast.unparse(keyword.value) for keyword in call.keywords}
