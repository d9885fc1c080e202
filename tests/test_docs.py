"""The tutorial's commands print what it shows, and the references in the docs are valid."""

import doctest
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PACKAGE_DIRECTORY = ROOT / "python" / "octport"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
# Groups: the file name that ends the preceding sentence, if any; the language; the code.
CODE_BLOCK = re.compile(r"(?:`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PROGRAMS = {"octport": [sys.executable, "-m", "octport"], "python": [sys.executable]}
INLINE_CODE = re.compile(r"`([^`]+)`")
# A directory with its trailing slash, or a source or data file.
PATH = re.compile(r"(?:\.?\w[\w-]*/)+(?:[\w-]+\.\w+)?|\w+\.(?:py|toml)")
TOP_LEVEL_PATH = re.compile(r"(?<![\w./])(?:\.ci|docs|fixtures|octave|python|tests)/[\w./-]*")
DOTTED_NAME = re.compile(r"(?<![\w./])(?:octport|tests)(?:\.\w+)+")
# The user's own files in examples. NAME stands for any function name.
EXAMPLE_PATH = re.compile(r"NAME|^(?:ex1/|zscores\.py|tests/cost\.octrec)")


def run_command(command, working_directory):
    program, *arguments = shlex.split(command)
    if program == "cat":
        return (working_directory / arguments[0]).read_text()
    result = subprocess.run(
        PROGRAMS[program] + arguments, cwd=working_directory, capture_output=True, text=True
    )
    return (result.stdout + result.stderr).replace("out\\", "out/")


def test_tutorial_commands_print_the_documented_output(tmp_path):
    shutil.copytree(ROOT / "python" / "ports", tmp_path / "python" / "ports")
    commands = []
    for name, language, text in CODE_BLOCK.findall(
        (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    ):
        if language == "console":
            command, expected_output = text.removeprefix("$ ").split("\n", 1)
            output = run_command(command, tmp_path)
            assert doctest.OutputChecker().check_output(
                expected_output, output, doctest.ELLIPSIS
            ), output
            commands.append(command.split()[1])
        elif language == "diff":
            old, new = (line[1:] for line in text.splitlines())
            (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        else:
            (tmp_path / name).write_text(text)
    assert {"fit", "check", "guide", "translate"} <= set(commands)


@pytest.mark.parametrize(
    ("language", "file"),
    [("matlab", "octave/gradientDescent.m"), ("python", "python/ports/gradientDescent.py")],
)
def test_readme_quotes_the_original_and_the_port_verbatim(language, file):
    quoted = next(
        text for _, block_language, text in CODE_BLOCK.findall(README) if block_language == language
    )
    source = (ROOT / file).read_text()
    assert [line for line in quoted.splitlines() if line.strip() not in source] == []


def test_readme_quotes_the_parity_test_verbatim():
    (excerpt,) = [text for _, _, text in CODE_BLOCK.findall(README) if text.startswith("def test_")]
    source = (ROOT / "tests" / "twins" / "test_gradient_descent.py").read_text("utf-8")
    assert source.endswith(excerpt)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_link_targets_exist(page):
    prose = re.sub(r"`[^`]*`", "", CODE_BLOCK.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:]]
    assert [path for path in paths if f"({path})" not in README] == []


def find_missing_paths(text):
    """Return the paths in the code of the Markdown `text` that are not in the repository."""
    spans = INLINE_CODE.findall(CODE_BLOCK.sub("", text))
    blocks = [code for _, _, code in CODE_BLOCK.findall(text)]
    paths = {span for span in spans if PATH.fullmatch(span)}
    paths.update(TOP_LEVEL_PATH.findall("\n".join(spans + blocks)))
    return {path for path in paths if not EXAMPLE_PATH.search(path) and not is_in_repository(path)}


def is_in_repository(path):
    """Resolve `path` from the root or the package, or in any source directory if it is a name."""
    if (ROOT / path).exists() or (PACKAGE_DIRECTORY / path).exists():
        return True
    return "/" not in path and any(any((ROOT / name).rglob(path)) for name in ("python", "tests"))


def find_missing_dotted_names(text):
    return {name for name in DOTTED_NAME.findall(text) if not is_defined(name)}


def is_defined(dotted_name):
    if dotted_name.startswith("tests."):
        path = ROOT.joinpath(*dotted_name.split("."))
        return path.is_dir() or path.with_suffix(".py").is_file()
    try:
        pkgutil.resolve_name(dotted_name)
    except ImportError, AttributeError:
        return False
    return True


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_documented_paths_and_modules_exist(page):
    text = page.read_text("utf-8")
    assert find_missing_paths(text) | find_missing_dotted_names(text) == set()


def test_missing_paths_and_modules_are_detected():
    text = (
        "`cli/main.py`, `cli/gone.py`, `gone/`, `gone.py`, `octport.check`, `octport.cli.gone`\n"
        "```sh\npytest tests/twins tests/gone\npython -m tests.bench.gone\n```\n"
    )
    assert find_missing_paths(text) == {"cli/gone.py", "gone/", "gone.py", "tests/gone"}
    assert find_missing_dotted_names(text) == {"octport.cli.gone", "tests.bench.gone"}
