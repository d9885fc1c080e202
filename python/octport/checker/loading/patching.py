"""Apply an edit inside a function to a sliced program, which is much faster than slicing again."""

import functools
import re
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path

from octport.checker.loading.slicing import ProgramSlicer
from octport.checker.loading.source_files import read_python_file
from octport.checker.loading.top_level import build_module_outline
from octport.execution.python.loader import SearchPath


class PatchedTexts(dict[Path, str]):
    """The texts of a port's files after an edit to `base_texts`, which many edits share."""

    def __init__(self, texts: Mapping[Path, str], base_texts: Mapping[Path, str]) -> None:
        super().__init__(texts)
        self.base_texts = base_texts


def patch_sliced_sources(
    search_path: SearchPath, main_path: Path, names: list[str], texts: PatchedTexts
) -> dict[Path, str] | None:
    """Return the sliced sources with the edits of `texts`, or None if the slice may change."""
    base_texts = texts.base_texts
    sources = dict(_slice_program(search_path, main_path, tuple(names), tuple(base_texts.items())))
    for path, text in texts.items():
        if text != base_texts[path]:
            source = sources.get(path, "")
            omitted_names = _collect_omitted_names(base_texts, path, source, search_path.package)
            patched = _patch_source(source, base_texts[path], text, omitted_names)
            if patched is None:
                return None
            sources[path] = patched
    return sources


@functools.lru_cache(maxsize=8)
def _slice_program(
    search_path: SearchPath,
    main_path: Path,
    names: tuple[str, ...],
    paths_and_texts: tuple[tuple[Path, str], ...],
) -> Mapping[Path, str]:
    texts = dict(paths_and_texts)

    def read_text(path: Path) -> str:
        return texts[path] if path in texts else read_python_file(path).text

    return ProgramSlicer(search_path, read_text).build_sources(main_path, names)


def _collect_omitted_names(
    texts: Mapping[Path, str], path: Path, source: str, package: str
) -> frozenset[str]:
    """Return the globals that the module `path` may bind and its slice `source` does not."""
    outline = build_module_outline(texts[path], package)
    names = outline.bound_names
    if outline.star_imports:
        names = names.union(
            *(build_module_outline(text, package).bound_names for text in texts.values())
        )
    return names - build_module_outline(source, package).bound_names


def _patch_source(
    source: str, old_text: str, new_text: str, omitted_names: frozenset[str]
) -> str | None:
    """Apply the change from `old_text` to `new_text` to `source`, the slice of `old_text`.

    Return None if it changes a top-level line or an omitted one, or adds one of `omitted_names`.
    """
    lines, old, new = source.split("\n"), old_text.split("\n"), new_text.split("\n")
    start = _count_equal_lines(old, new)
    suffix_length = _count_equal_lines(old[start:][::-1], new[start:][::-1])
    end = len(old) - suffix_length
    removed, added = old[start:end], new[start : len(new) - suffix_length]
    context = slice(max(start - 1, 0), end)  # the previous line locates a pure insertion
    added_words = _collect_words(added) - _collect_words(removed)
    if (
        lines[context] != old[context]
        or not any(old[context])
        or any(line[:1].strip() for line in (*removed, *added))
        or added_words & omitted_names
    ):
        return None
    return "\n".join([*lines[:start], *added, *lines[end:]])


def _count_equal_lines(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def _collect_words(lines: list[str]) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(lines)))
