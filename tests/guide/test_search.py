"""`octport guide WORD`."""

import json
import subprocess
import sys

import pytest

from octport.cli.main import main
from octport.guide.aliases import load_aliases
from octport.guide.search import search_guide
from octport.library import load_all_entries, load_lessons
from octport.resources import ORIGINALS_DIRECTORY


@pytest.fixture
def run_guide(capsys):
    def run(*words):
        assert main(["guide", *words]) == 0
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in words else output

    return run


@pytest.mark.parametrize(
    ("query", "expected_octave"),
    [
        ("std", "std(v)"),
        ("STD()", "std(v)"),
        ("standard deviation", "std(v)"),
        ("sum", "sum(A)"),
        ("reshape", "reshape(block, m, n)"),
        ("np.tile", "repmat(G, m, n)"),
        (".*", "A .* B"),
        ("A(:)", "A(:)"),
        ("v( end )", "v(end)"),
        ("how do I delete a row", "A(1, :) = [];"),
        ("matrix multiplication", "S * C"),
        ("element-wise", "A .* B"),
        ("invert a matrix", "inv(S)"),
        ("last element", "v(end)"),
        ("absolute value", "abs(X)"),
        ("X(:,1)", "A(:, 2)"),
        ("theta(2:end)", "v(2:end)"),
        ("sum(X,2);", "sum(A, 2)"),
        ("size(data, 1)", "size(G, 1)"),
        ("zeros(3,1)", "zeros(n, 1)"),
        ("X\\y", "S \\ c"),
        ("numpy.tile(X, (2, 3))", "repmat(G, m, n)"),
    ],
)
def test_best_match_ranks_first(query, expected_octave):
    assert search_guide(query).entries[0].octave == expected_octave


@pytest.mark.parametrize(
    ("query", "expected_word"),
    [
        ("stdev", "std"),
        ("stdev(x)", "std"),
        ("sorting", "sort"),
        ("resahpe", "reshape"),
        ("np.linspase", "linspace"),
        ("aliasin", "aliasing"),
    ],
)
def test_unknown_word_suggests_the_most_similar_word(query, expected_word, run_guide):
    result = search_guide(query)
    assert result.suggestions[0] == expected_word
    assert result.entries[0] == search_guide(expected_word).entries[0]
    assert f"The nearest: {expected_word}" in run_guide(query)


def test_dissimilar_word_still_has_suggestions():
    result = search_guide("xyzzy")
    assert result.suggestions
    assert result.entries[0] == search_guide(result.suggestions[0]).entries[0]


def test_entry_with_wrong_python_prints_its_outputs(run_guide):
    assert run_guide("std").startswith(
        "The standard deviation. Octave divides by n - 1, and NumPy by n.\n"
        "  where   v = [3 -1 4 -1 5]\n"
        "  Octave  std(v)             => 2.8284\n"
        "  Python  np.std(v, ddof=1)  => 2.8284\n"
        "  Wrong   np.std(v)          => 2.5298\n"
    )


@pytest.mark.parametrize("cause", load_lessons())
def test_cause_name_prints_its_lesson(cause, run_guide):
    lesson, output = load_lessons()[cause], " ".join(run_guide(cause).split())
    assert output.startswith(f"{cause}: {lesson.title} {lesson.text} {lesson.advice}")
    assert all(entry.note in output for entry in lesson.example_entries)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("computecost", "computeCost"),
        ("gradient descent", "gradientDescent"),
        ("kmeans", "runkMeans"),
    ],
)
def test_port_pair_is_found_by_name(query, name, run_guide):
    output = run_guide(query)
    assert all(text in output for text in ("Trap:", f"{name}.m", f"{name}.py"))
    assert run_guide(query, "--json")["twin"] == name


def test_every_search_alias_matches_an_entry_or_an_original():
    first_lines = {entry.octave.partition("\n")[0] for entry in load_all_entries()}
    assert set(load_aliases()["rows"]) - first_lines == set()
    assert set(load_aliases()["twins"]) <= {file.stem for file in ORIGINALS_DIRECTORY.glob("*.m")}


def test_entries_without_a_value_print_a_caveat(run_guide):
    assert "with no value to compare" in run_guide("xlabel")


def test_full_prints_every_note(run_guide):
    output = " ".join(run_guide("sort", "--full").split())
    assert all(entry.note in output for entry in search_guide("sort").entries)


def test_empty_query_lists_every_entry(run_guide):
    entries, output = run_guide("--json")["rows"], run_guide()
    assert [(entry["octave"], entry["python"]) for entry in entries] == [
        (entry.octave, entry.python) for entry in load_all_entries()
    ]
    assert all(entry["note"] for entry in entries)
    assert all(line in output for entry in entries for line in entry["python"].splitlines())


def test_serialized_entry_runs_after_its_setup(run_guide):
    entry, workspace = run_guide("std", "--json")["rows"][0], {}
    exec(entry["setup"]["python"], workspace)
    assert f"{eval(entry['python'], workspace):.5g}" == entry["outputs"]["octave"]


@pytest.mark.parametrize("word", ["(", "[", "\\", "*+?", "'", " ", "Übung", "数", "x" * 999])
def test_arbitrary_query_produces_output(word, run_guide):
    assert run_guide(word).strip()


def test_search_imports_no_slow_module():
    code = (
        "import sys; from octport.cli.main import main; main(['guide', 'std']);"
        "sys.exit(' '.join({'numpy', 'jinja2', 'oct2py'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
