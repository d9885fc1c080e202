"""Render specializations as Python modules, with imports, signatures and docstrings."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence

from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.naming import IMPORTS_BY_NAME, escape_keyword, to_python_name
from octport.compiler.codegen.program import ProgramBuilder, Specialization
from octport.compiler.codegen.python_statements import (
    PythonStatement,
    emit_comment,
    render_statements,
)
from octport.compiler.project import FunctionInfo, SourceFile
from octport.compiler.type_names import describe_type_recursively, format_annotation, join_words
from octport.syntax import extract_help_text, find_help_comments
from octport.syntax.nodes import Comment, Function


def render_modules(
    specializations: Sequence[Specialization], program: ProgramBuilder
) -> dict[str, str]:
    """Return the source text of each module by file name, starting with the entry module."""
    by_source: defaultdict[SourceFile, list[Specialization]] = defaultdict(list)
    for specialization in specializations:
        by_source[specialization.function_info.source].append(specialization)
    has_plots = any(specialization.effects.has_plots for specialization in specializations)
    return {
        f"{get_module_name(source)}.py": _render_module(
            source, source_specializations, program, has_plots
        )
        for source, source_specializations in by_source.items()
    }


def get_module_name(source: SourceFile) -> str:
    return source.name if source.tree.is_script else escape_keyword(source.name)


def _render_module(
    source: SourceFile,
    specializations: Sequence[Specialization],
    program: ProgramBuilder,
    has_plots: bool,
) -> str:
    statements = _emit_top_level_statements(source, specializations, program)
    docstring = []
    if source.tree.is_script:
        docstring = _emit_docstring(source.main_function, specializations[:1])
        statements += specializations[0].statements
        if has_plots:
            statements += [PythonStatement(""), PythonStatement("plt.show()")]
    code = "\n".join(render_statements(statements))
    imports = _render_imports(code, source, specializations)
    return "\n".join([*render_statements(docstring), *imports, "", code, ""])


def _emit_top_level_statements(
    source: SourceFile, specializations: Sequence[Specialization], program: ProgramBuilder
) -> list[PythonStatement]:
    """Emit the function definitions of `source` and, in a function file, its other comments."""
    tree = source.tree
    help_spans = {
        comment.span
        for function in tree.functions
        for comment in find_help_comments(tree, function)
    }
    statements: list[PythonStatement] = []
    for node in tree.body.statements:
        if isinstance(node, Function):
            for variant in _group_variants(node, specializations):
                statements.append(_emit_function_definition(variant, program))
        elif isinstance(node, Comment) and not tree.is_script:
            is_test_block = node.text.startswith("!")
            if node.span not in help_spans and not is_test_block:
                statements += emit_comment(node.text)
    return statements


def _group_variants(
    function: Function, specializations: Sequence[Specialization]
) -> list[list[Specialization]]:
    """Group the specializations of `function` and its nested functions by their Python name."""
    variants: defaultdict[str, list[Specialization]] = defaultdict(list)
    for specialization in specializations:
        top_level_function = specialization.function_info.parent or specialization.function_info
        if top_level_function.node.span == function.span:
            variants[specialization.name].append(specialization)
    return list(variants.values())


def _render_imports(
    code: str, source: SourceFile, specializations: Sequence[Specialization]
) -> list[str]:
    nodes = list(ast.walk(ast.parse(code)))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    library_imports = {line for name, line in IMPORTS_BY_NAME.items() if name in names}
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "scipy":
            library_imports.add(f"import scipy.{node.attr}")
    sibling_imports = {
        f"from {get_module_name(callee.function_info.source)} import {callee.name}"
        for specialization in specializations
        for callee in specialization.callees.values()
        if callee.function_info.source is not source and callee.name in names
    }
    # Without the marker, ruff's order for sibling imports depends on its working directory.
    separator = ["", "# isort: split"] if library_imports and sibling_imports else []
    return [*sorted(library_imports), *separator, *sorted(sibling_imports)]


def _emit_function_definition(
    specializations: Sequence[Specialization], program: ProgramBuilder
) -> PythonStatement:
    """Emit one `def` for `specializations`, which have identical bodies."""
    first = specializations[0]
    parameters = ", ".join(_render_parameters(specializations, program))
    header = f"def {first.name}({parameters}) -> {_render_return_annotation(specializations)}:"
    docstring = _emit_docstring(first.function_info, specializations)
    return PythonStatement(header, [*docstring, *_strip_leading_blank_lines(first.statements)])


def _render_parameters(variants: Sequence[Specialization], program: ProgramBuilder) -> list[str]:
    function_info = variants[0].function_info
    builder = FunctionBuilder(program, variants[0])
    parameters = []
    is_optional = False  # once a parameter is optional, Python requires the rest to be
    for index, parameter in enumerate(function_info.node.params):
        is_omitted = any(variant.parameter_types[index].dtype == "absent" for variant in variants)
        if is_omitted or index >= function_info.required_argument_count:
            is_optional = True
        if parameter.name == "varargin":
            parameters.append("*varargin: object")
            continue
        is_ignored = parameter.name == "~"
        name = f"_{index + 1}" if is_ignored else builder.make_name_node(parameter.name).id
        annotation = format_annotation([variant.input_types[index] for variant in variants])
        if parameter.name in function_info.defaults:
            _, default_node = function_info.defaults[parameter.name]
            parameters.append(f"{name}: {annotation} = {compile_expression(default_node, builder)}")
        elif is_optional:
            parameters.append(f"{name}: {annotation} | None = None")
        else:
            parameters.append(f"{name}: {annotation}")
    return parameters


def _render_return_annotation(variants: Sequence[Specialization]) -> str:
    output_types = [
        variant.output_types for variant in variants if variant.output_types is not None
    ]
    annotations = [format_annotation(types) for types in zip(*output_types, strict=True)]
    if len(annotations) > 1:
        return f"tuple[{', '.join(annotations)}]"
    return "".join(annotations) or "None"


def _emit_docstring(
    function_info: FunctionInfo, specializations: Sequence[Specialization]
) -> list[PythonStatement]:
    function = None if function_info.is_script else function_info.node
    summary = extract_help_text(function_info.source.tree, function).strip()
    paragraphs = [summary or f"Translated from {function_info.source.path.name}."]
    if assumptions := _describe_assumptions(function_info, specializations):
        indented_lines = [f"    {assumption}" for assumption in assumptions]
        paragraphs.append("\n".join(["Assumes:", *indented_lines]))
    text = _escape_docstring("\n\n".join(paragraphs))
    closing = '\n"""' if "\n" in text or text.endswith('"') else '"""'
    return [PythonStatement(line.rstrip()) for line in f'"""{text}{closing}'.split("\n")]


def _escape_docstring(text: str) -> str:
    """Replace unprintable characters with spaces, and escape backslashes and triple quotes."""
    text = "".join(
        character if character.isprintable() or character == "\n" else " "
        for character in text.expandtabs(4)
    )
    text = re.sub(r"[^\S\n]", " ", text)
    return text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')


def _describe_assumptions(
    function_info: FunctionInfo, specializations: Sequence[Specialization]
) -> list[str]:
    names_by_type: defaultdict[str, list[str]] = defaultdict(list)
    for position, parameter in enumerate(function_info.node.params):
        descriptions = dict.fromkeys(
            describe_type_recursively(specialization.input_types[position])
            for specialization in specializations
        )
        if parameter.name not in ("~", "varargin"):
            names_by_type[join_words(descriptions, "or")].append(
                to_python_name(parameter.name, function_info.used_names)
            )
    names_by_assumption: defaultdict[str, set[str]] = defaultdict(set)
    for specialization in specializations:
        for assumption, subjects in specialization.effects.assumptions.items():
            names_by_assumption[assumption] |= subjects
    other_assumptions = [
        assumption.format(join_words(sorted(subjects), "or")) if subjects else assumption
        for assumption, subjects in names_by_assumption.items()
    ]
    return [
        *(f"{', '.join(group)}: {description}" for description, group in names_by_type.items()),
        *other_assumptions,
    ]


def _strip_leading_blank_lines(statements: list[PythonStatement]) -> list[PythonStatement]:
    start = next(
        (index for index, statement in enumerate(statements) if statement.text), len(statements)
    )
    return statements[start:]
