"""The source files of a translation, and the resolution of function names."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from octport.compiler.analysis.bounds import BoundsAnalysis
from octport.compiler.analysis.global_variables import GlobalAnalysis
from octport.compiler.analysis.names import collect_names, find_last_assignment_offsets
from octport.compiler.desugar.eval_forwarding import EvalForwarding, detect_eval_forwarding
from octport.compiler.desugar.nested_functions import desugar_nested_functions
from octport.compiler.desugar.optional_arguments import (
    count_required_arguments,
    find_literal_defaults,
)
from octport.compiler.desugar.varargout import desugar_varargout
from octport.errors import OctportError
from octport.syntax import (
    describe_decoding_error,
    has_decoding_errors,
    list_source_files,
    parse_file,
    walk_tree,
)
from octport.syntax.nodes import Block, Expression, File, Function, If, String
from octport.text_encoding import REPLACEMENT_CHARACTER


@dataclass(frozen=True, eq=False)
class SourceFile:
    path: Path
    tree: File

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def functions(self) -> dict[str, FunctionInfo]:
        return {
            function.name: FunctionInfo(self, desugar_varargout(function))
            for function in self.tree.functions
        }

    @cached_property
    def global_analysis(self) -> GlobalAnalysis:
        return GlobalAnalysis(self.tree)

    @cached_property
    def main_function(self) -> FunctionInfo:
        """The function that the file name resolves to: the first one, or the script itself."""
        if self.tree.is_script:
            return FunctionInfo(self, Function(self.name, (), (), self.tree.body), is_script=True)
        return next(iter(self.functions.values()))


@dataclass(frozen=True, eq=False)
class FunctionInfo:
    """A function or a script."""

    source: SourceFile
    node: Function
    is_script: bool = False
    parent: FunctionInfo | None = None  # the enclosing function, if this one is nested
    captured_variables: tuple[str, ...] = ()  # variables of `parent`, passed as extra arguments
    unsupported_reason: str | None = None

    @cached_property
    def nested_functions(self) -> dict[str, FunctionInfo]:
        """The nested functions that this function can call."""
        if self.parent:
            return self.parent.nested_functions
        if self.is_script:
            return {}
        return {
            lifted.function.name: FunctionInfo(
                self.source,
                lifted.function,
                parent=self,
                captured_variables=lifted.captured_variables,
                unsupported_reason=lifted.unsupported_reason,
            )
            for lifted in desugar_nested_functions(self.node)
        }

    @property
    def name(self) -> str:
        return self.source.name if self is self.source.main_function else self.node.name

    @cached_property
    def used_names(self) -> set[str]:
        """All variable and function names in the signature and the body."""
        declared = (*self.node.params, *self.node.outputs)
        return collect_names(self.node.body) | {variable.name for variable in declared}

    @cached_property
    def last_assignment_offsets(self) -> dict[str, int]:
        return find_last_assignment_offsets(self.node.body)

    @cached_property
    def bounds_analysis(self) -> BoundsAnalysis:
        return BoundsAnalysis(self.node)

    @cached_property
    def required_argument_count(self) -> int:
        if not self.eval_forwarding:
            return count_required_arguments(self.node)
        other_statements = (
            statement
            for statement in self.node.body.code_statements
            if statement not in self.eval_forwarding.code_statements
        )
        params = self.node.params
        fixed_params = params[: len(params) - len(self.eval_forwarding.optional_arguments)]
        return count_required_arguments(
            replace(self.node, params=fixed_params, body=Block(tuple(other_statements)))
        )

    @cached_property
    def defaults(self) -> dict[str, tuple[If, Expression]]:
        return find_literal_defaults(self.node)

    @cached_property
    def variables_captured_by_nested(self) -> set[str]:
        """The variables that a call of a nested function may read implicitly."""
        return {
            name
            for function in self.nested_functions.values()
            for name in function.captured_variables
        }

    @cached_property
    def eval_forwarding(self) -> EvalForwarding | None:
        return detect_eval_forwarding(self.node)


class Project:
    """An entry file and the files on its search path, each parsed when first called."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.directory = path.parent
        self.encoding = encoding
        self.decoding_errors: list[str] = []  # one per file with undecodable comments
        self.entry = self._load_source(path)
        self.sources = {self.entry.name: self.entry}
        self._search_path_files: dict[str, Path] = {}
        self.add_directory(self.directory)

    def add_directory(self, directory: Path) -> None:
        # List the directory: on a case-insensitive file system, a lookup of foo.m finds Foo.m.
        self._search_path_files = list_source_files(directory) | self._search_path_files

    def resolve_function(self, name: str, caller: FunctionInfo) -> FunctionInfo | None:
        if local_function := caller.nested_functions.get(name) or caller.source.functions.get(name):
            return local_function
        if name not in self.sources and name in self._search_path_files:
            self.sources[name] = self._load_source(self._search_path_files[name])
        return self.sources[name].main_function if name in self.sources else None

    def _load_source(self, path: Path) -> SourceFile:
        """Parse `path`. Raise OctportError if a string literal in it cannot be decoded."""
        tree = parse_file(path, self.encoding)
        if has_decoding_errors(path, self.encoding):
            for node in walk_tree(tree):
                if isinstance(node, String) and REPLACEMENT_CHARACTER in node.value:
                    raise OctportError(
                        describe_decoding_error(
                            path.name, tree.text, self.encoding, node.span.start
                        )
                    )
            self.decoding_errors.append(
                describe_decoding_error(path.name, tree.text, self.encoding)
            )
        return SourceFile(path, tree)
