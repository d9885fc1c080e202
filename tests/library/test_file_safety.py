"""Code that the guide shows changes no file, except the entry's `output_file`."""

import contextlib
import io
import json
import os
import re

import matplotlib.pyplot as plt
import pytest
import scipy.io

from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.runner import call_port
from octport.guide.serialization import serialize_entry
from octport.library import Entry, load_all_entries

FILE_NAME = re.compile(r"\b\w+\.(?:csv|txt|mat|svg|png|npy|json)\b")


def create_user_files():
    """Return valid content for each file that an entry names, so that reading it succeeds."""
    matrix_file = io.BytesIO()
    scipy.io.savemat(matrix_file, {"c": [[7.0], [9.0]]})
    names = {
        name
        for entry in load_all_entries()
        for name in FILE_NAME.findall(entry.octave + entry.python)
    }
    return {name: matrix_file.getvalue() if name.endswith(".mat") else b"7\n9\n" for name in names}


def find_changed_files(programs, run_programs, directory):
    """Return the files that `programs` create, rewrite or delete in a populated `directory`."""
    directory.mkdir()
    user_files = create_user_files()
    for name, content in user_files.items():
        (directory / name).write_bytes(content)
        os.utime(directory / name, (0, 0))
    run_programs(programs, directory)
    modification_times = {path.name: path.stat().st_mtime for path in directory.iterdir()}
    return {
        name for name in {*user_files, *modification_times} if modification_times.get(name) != 0
    }


def run_octave_programs(programs, directory):
    """Run `programs` as one script, since each `cd` makes Octave rescan its path."""
    statements = [f"eval({json.dumps(program, ensure_ascii=False)});" for program in programs]
    script = "\nclear -variables\n".join([f"cd('{directory}');", *statements])
    (outcome,) = OctaveRunner(timeout=120).run_scripts([script])
    assert outcome.error is None


def run_python_programs(programs, directory):
    plt.switch_backend("template")
    with contextlib.chdir(directory):
        for program in programs:
            call_port(lambda source: exec(source, {}), [program])  # `wrong_python` may raise
            plt.close("all")


RUNNERS = {"octave": run_octave_programs, "python": run_python_programs}


def get_shown_programs(entry, language):
    """Return the code of `entry` in `language`, each snippet preceded by its JSON `setup`."""
    data = serialize_entry(entry)
    snippets = [data["octave"]] if language == "octave" else [data["python"], data["wrong"]]
    return [f"{data['setup'][language]}\n{snippet}" for snippet in snippets if snippet]


@pytest.mark.parametrize("language", RUNNERS)
def test_entry_without_an_output_file_changes_no_file(language, tmp_path):
    entries = [entry for entry in load_all_entries() if not entry.output_file]
    programs = [program for entry in entries for program in get_shown_programs(entry, language)]
    assert find_changed_files(programs, RUNNERS[language], tmp_path / "user") == set()


@pytest.mark.parametrize("language", RUNNERS)
@pytest.mark.parametrize(
    "entry",
    [entry for entry in load_all_entries() if entry.output_file],
    ids=lambda entry: entry.octave,
)
def test_entry_with_an_output_file_changes_only_that_file(entry, language, tmp_path):
    is_stubbed = language == "octave" and entry.check_mode == "plot"
    programs = get_shown_programs(entry, language)
    changed_files = find_changed_files(programs, RUNNERS[language], tmp_path / "user")
    assert changed_files == (set() if is_stubbed else {entry.output_file})
    assert entry.note.startswith(("Write", "Save"))


def test_no_entry_writes_a_file_that_another_reads():
    readers = [entry for entry in load_all_entries() if entry.octave_test_setup]
    input_files = {name for entry in readers for name in FILE_NAME.findall(entry.octave)}
    assert input_files
    assert input_files.isdisjoint(entry.output_file for entry in load_all_entries())


@pytest.mark.parametrize("language", RUNNERS)
def test_an_overwritten_a_deleted_and_a_new_file_are_detected(language, tmp_path):
    entry = Entry(
        "files",
        "csvwrite('data.csv', [7; 9]); delete('log.txt'); mkdir('new');",
        'np.savetxt("data.csv", [7, 9], fmt="%d"); os.remove("log.txt"); os.mkdir("new")',
    )
    programs = get_shown_programs(entry, language)
    changed_files = find_changed_files(programs, RUNNERS[language], tmp_path / "user")
    assert changed_files == {"data.csv", "log.txt", "new"}
