"""Collect the conventions that a port declares. Undeclared ones are left to the search."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from octport.checker.loading.call_sites import analyze_call_sites
from octport.checker.loading.declaration_types import (
    ArgumentDeclaration,
    ContainerType,
    VectorLayout,
)
from octport.checker.loading.definitions import PortDefinition
from octport.checker.loading.docstrings import (
    extract_port_comments,
    find_index_bases,
    find_layouts,
    select_sentences,
    split_at_results,
    states_zero_base,
)
from octport.checker.loading.symbols import collect_callee_names, get_dotted_name, list_parameters
from octport.checker.loading.top_level import build_module_outline

_NUMPY_MATRIX_USAGE = re.compile(
    r"\b(?:np|numpy)\.(?:mat|matrix|asmatrix|matlib)\b|(?<![\w.])(?:mat|matrix)\("
)
_LIST_METHODS = ("append", "extend", "index", "count", "pop", "insert", "remove")
_COUNT_PHRASE = re.compile(r"\b(?:how many|number of|count of)\b", re.IGNORECASE)
_INDEX_MENTION = re.compile(r"\bind(?:ex|exes|ices)\b", re.IGNORECASE)
_BARE_ARGMIN = re.compile(r"\barg(?:min|max)\((?!.*\) ?\+ ?1\b)")


@dataclass(frozen=True)
class ArgumentForms:
    """The forms in which one argument may be passed."""

    layouts: frozenset[VectorLayout] = frozenset()  # empty if undeclared
    containers: tuple[ContainerType, ...] = ("array",)  # most likely first
    is_integer: bool | None = None  # whether integral values use an integer dtype, if declared
    may_be_zero_based: bool = False  # the file has evidence of 0-based labels or indexes
    is_array: bool = False  # it is indexed, so even a single number must come as an array
    is_float_scalar: bool = False  # the caller passed a scalar as a float
    may_be_parameter_list: bool = False  # nothing declares it an array, so it may be `[0.5, 2]`


class Declarations:
    def __init__(self, definition: PortDefinition) -> None:
        self._definition = definition
        self._parameters = definition.parameters or ()
        self._parameter_names = [parameter.name for parameter in self._parameters]
        self.usage = analyze_call_sites(definition)
        self._comments = comments = extract_port_comments(definition)
        self._header = f"{comments.docstring}\n{comments.header_comments}"
        self._function_text = f"{self._header}\n{comments.body_comments}"
        self._module_text = f"{comments.module_docstring}\n{comments.module_comments}"
        self.result_documentation = split_at_results(self._header)[1]

    def infer_allowed_forms(self, parameter_name: str) -> ArgumentForms:
        calls = self.usage.declarations.get(parameter_name, [])
        annotation = self._parse_annotation(parameter_name)
        layouts = find_layouts(self._header, parameter_name, self._parameter_names)
        layouts |= {annotation.layout} if annotation.layout else set()
        # A call with an unknown layout may pass any, so then the calls alone restrict nothing.
        if layouts or all(call.layout for call in calls):
            layouts |= {call.layout for call in calls if call.layout}
        integer_flags = {call.is_integer for call in calls}
        return ArgumentForms(
            layouts=frozenset(layouts),
            containers=self._infer_containers(parameter_name, calls, annotation, layouts),
            is_integer=integer_flags.pop() if len(integer_flags) == 1 else None,
            may_be_zero_based=self._may_be_zero_based(parameter_name),
            is_array=any(
                parameter.name == parameter_name and parameter.inferred_type == "array"
                for parameter in self._parameters
            ),
            may_be_parameter_list=all(
                each.container in (None, "list") for each in (annotation, *calls)
            ),
        )

    def states_argument_base(self, name: str) -> bool:
        """Return whether a docstring says that the indexes in the argument `name` count from 0."""
        return self._states_zero_base(split_at_results(self._comments.docstring)[0], [name])

    def states_result_base(self, names: Collection[str]) -> bool:
        """Return whether a docstring says that the result with one of `names` counts from 0."""
        results = split_at_results(self._comments.docstring)[1]
        return states_zero_base([results]) or self._states_zero_base(
            self._comments.docstring, names
        )

    def _states_zero_base(self, docstring: str, names: Collection[str]) -> bool:
        known_names = {*self._parameter_names, *names}
        sentences = [
            sentence
            for name in names
            for sentence in select_sentences(docstring, known_names, name)
        ]
        sentences += select_sentences(docstring, known_names, None)
        if 1 in find_index_bases(self._function_text) and not states_zero_base(sentences):
            return False
        return states_zero_base(sentences) or states_zero_base([self._comments.module_docstring])

    def is_result_zero_based(self, names: Collection[str], *, is_scalar: bool) -> bool | None:
        """Return whether the result with one of `names` is declared 0-based; None if undeclared."""
        text = self._function_text
        sentences = [sentence for name in names for sentence in select_sentences(text, names, name)]
        index_bases = (
            find_index_bases(" ".join(sentences))
            or find_index_bases(split_at_results(self._comments.docstring)[1])
            or self._find_general_index_bases()
        )
        if index_bases:
            return 0 in index_bases
        is_count = is_scalar and _COUNT_PHRASE.search(text) and not _INDEX_MENTION.search(text)
        return False if is_count else None

    def infer_result_names(self) -> list[str]:
        """Return the names of the results, ordered by call site, docstring or `return`."""
        last = self._definition.return_expressions[-1:]
        parts = getattr(last[0], "elts", last) if last else []
        names = [get_dotted_name(part).partition(".")[0] for part in parts]
        return_section = split_at_results(self._comments.docstring)[1]
        matches = {name: re.search(rf"\b{name}\b", return_section) for name in names if name}
        documented_names = sorted((match.start(), name) for name, match in matches.items() if match)
        if len(self.usage.result_targets) == len(names) and set(self.usage.result_targets) == set(
            names
        ):
            return self.usage.result_targets
        return (
            [name for _, name in documented_names] if len(documented_names) == len(names) else names
        )

    def _parse_annotation(self, name: str) -> ArgumentDeclaration:
        node = self._definition.node
        annotations = [
            ast.unparse(argument.annotation)
            for argument in (list_parameters(node) if node else ())
            if argument.arg == name and argument.annotation
        ]
        text = _expand_type_aliases("".join(annotations), self._definition.file_text)
        layout: VectorLayout | None = "flat" if re.search(r"tuple\[int\]|1[dD]", text) else None
        if re.match(r"'?(typing\.)?([lL]ist|Sequence)\b", text):
            return ArgumentDeclaration(layout, "list")
        if re.search(r"\bmatrix\b", text):
            return ArgumentDeclaration(layout, "matrix")
        return ArgumentDeclaration(layout, "array" if "ndarray" in text.lower() else None)

    def _infer_containers(
        self,
        name: str,
        calls: list[ArgumentDeclaration],
        annotation: ArgumentDeclaration,
        layouts: Collection[VectorLayout],
    ) -> tuple[ContainerType, ...]:
        passed = [call.container for call in calls if call.container]
        declared = [annotation.container] if annotation.container else []
        if not declared and _NUMPY_MATRIX_USAGE.search(self._header + self._module_text):
            declared = ["matrix"]
        # `np.asarray` copies a list but not an array, and a port that calls it accepts both.
        node = self._definition.node
        if (
            node
            and re.search(rf"\basarray\({name}\b", ast.unparse(node))
            and "matrix" not in passed
        ):
            passed = ["array"] * len(passed)
        if passed and len(passed) == len(calls):
            containers = passed + [container for container in declared if container != "list"]
        else:
            containers = [*passed, *declared, "array"]
            if "array" not in declared:
                containers += self._iter_implied_containers(name, layouts)
        return tuple(dict.fromkeys(containers))

    def _iter_implied_containers(
        self, name: str, layouts: Collection[VectorLayout]
    ) -> Iterator[ContainerType]:
        """Yield the containers other than arrays for which the port's code has evidence.

        `np.matrix` makes `*` a matrix product, and a list makes `x[:]` a copy. Either can mask a
        fault, so neither is tried without evidence.
        """
        node = self._definition.node
        code = "\n".join(file.text for file in self._definition.files.values())
        callee_names = collect_callee_names(node) if node else set()
        uses_list_method = any(f"{name}.{method}" in callee_names for method in _LIST_METHODS)
        sentences = select_sentences(self._header, self._parameter_names, name)
        mentions_list = any(re.search(r"\blists?\b", sentence) for sentence in sentences)
        if uses_list_method or mentions_list or not self._uses_numpy():
            yield "list"
        if "flat" not in layouts and _NUMPY_MATRIX_USAGE.search(_strip_comments(code)):
            yield "matrix"

    def _uses_numpy(self) -> bool:
        files = self._definition.files.values()
        return any(re.search(r"numpy|scipy|pylab", file.text) for file in files)

    def find_argument_bases(self, name: str) -> set[int]:
        """Return the index bases that the port's text or its own calls give the argument `name`."""
        calls = self.usage.declarations.get(name, [])
        # Markdown cells are often the course's text, so they never require base 1.
        program = self._definition.program
        return (
            find_index_bases(self._select_argument_text(name))
            or {call.index_base for call in calls if call.index_base is not None}
            or self._find_general_index_bases()
            or find_index_bases(program.main_file.markdown if program else "") & {0}
        )

    def _may_be_zero_based(self, name: str) -> bool:
        if index_bases := self.find_argument_bases(name):
            return 0 in index_bases
        text = self._select_argument_text(name)
        return bool(_INDEX_MENTION.search(text)) or self._uses_zero_based_indexes()

    def _select_argument_text(self, name: str) -> str:
        return " ".join(select_sentences(self._function_text, self._parameter_names, name))

    def _find_general_index_bases(self) -> set[int]:
        texts = (self._comments.docstring, self._function_text, self._module_text)
        return next(filter(None, map(find_index_bases, texts)), set())

    def _uses_zero_based_indexes(self) -> bool:
        """Return whether other code of the port uses argmin or argmax without adding 1."""
        node = self._definition.node
        lines = self._definition.file_text.split("\n")
        del lines[node.lineno - 1 if node else 0 : node.end_lineno if node else 0]
        other_texts = [file.text for file in list(self._definition.files.values())[1:]]
        return any(map(_BARE_ARGMIN.search, [*lines, *other_texts]))


def _strip_comments(code: str) -> str:
    return re.sub(r"#.*", "", code)


def _expand_type_aliases(annotation: str, source: str) -> str:
    """Substitute the `type` statements of `source`, each once, since an alias may be recursive."""
    nodes = (statement.node for statement in build_module_outline(source).statements)
    aliases = {node.name.id: node.value for node in nodes if isinstance(node, ast.TypeAlias)}
    while name := next((word for word in re.findall(r"\w+", annotation) if word in aliases), None):
        annotation = ast.unparse(aliases.pop(name)).join(re.split(rf"\b{name}\b", annotation))
    return annotation
