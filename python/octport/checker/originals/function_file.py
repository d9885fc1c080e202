"""Find and read Octave function files."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from octport.checker.failure import Signature
from octport.checker.name_similarity import normalize_name
from octport.checker.originals.reference import parse_signature
from octport.execution.octave.runner import OctaveRunner
from octport.syntax import find_required_files, list_source_files, read_source


@dataclass(frozen=True)
class SourceOptions:
    """How the .m files are read and run."""

    timeout: float  # seconds for each call
    encoding: str | None = None
    assumptions: tuple[str, ...] = ()  # the declarations given with --assume

    def create_octave_runner(self, directory: Path) -> OctaveRunner:
        return OctaveRunner(directory, timeout=self.timeout, encoding=self.encoding)


@dataclass(frozen=True)
class FunctionFile:
    signature: Signature
    sources: dict[str, str]  # by file name, helpers first
    octave_runner: OctaveRunner
    assumptions: tuple[str, ...] = ()  # the declarations given with --assume

    @property
    def text(self) -> str:
        return self.sources[self.signature.file_name]


def find_octave_file(name: str, directory: Path) -> Path | None:
    return find_octave_files([name], directory).get(name)


def find_octave_files(names: Iterable[str], directory: Path) -> dict[str, Path]:
    """Return the .m file in `directory` for each of `names` that has one.

    The normalized names must be equal, with or without a toolbox prefix that most files share.
    """
    paths = {path.stem: path for path in list_source_files(directory).values()}
    prefix_counts = Counter(stem.partition("_")[0] for stem in paths if "_" in stem)
    paths_by_key = {
        normalize_name(stem.partition("_")[2]): path
        for stem, path in paths.items()
        if prefix_counts[stem.partition("_")[0]] > len(paths) / 2 >= 1
    }
    paths_by_key |= {normalize_name(stem): path for stem, path in paths.items()}
    matches = {name: paths.get(name) or paths_by_key.get(normalize_name(name)) for name in names}
    return {name: path for name, path in matches.items() if path}


def load_function_file(
    path: Path, options: SourceOptions, calling_code: str = ""
) -> FunctionFile | None:
    """Load `path` and its helpers, or return None if it is a script.

    If the file name and the function header disagree, `calling_code` decides the function's name.
    """
    text = read_source(path, options.encoding)
    if (signature := parse_signature(path.name, text)) is None:
        return None
    sources = {
        file.name: read_source(file, options.encoding)
        for file in find_required_files(path, options.encoding)
    }
    octave_runner = options.create_octave_runner(path.parent)
    # Octave resolves a function by its file name, but users may call the name in its header.
    is_called_by_file_name = (
        re.search(rf"\b{re.escape(path.stem)}\b", calling_code)
        or signature.name not in calling_code
    )
    if path.stem.isidentifier() and path.suffix == ".m" and is_called_by_file_name:
        return FunctionFile(
            replace(signature, name=path.stem), sources, octave_runner, options.assumptions
        )
    file_name = f"{signature.name}.m"
    sources[file_name] = sources.pop(path.name)
    return FunctionFile(
        replace(signature, file_name=file_name),
        sources,
        replace(octave_runner, sources={file_name: text}),
        options.assumptions,
    )


def load_function_files(directory: Path, options: SourceOptions) -> list[FunctionFile]:
    paths = (path for name, path in list_source_files(directory).items() if name.isidentifier())
    return [file for path in paths if (file := load_function_file(path, options))]
