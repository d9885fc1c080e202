"""Reading the variables in files that Octave's `save` wrote."""

import re

import numpy as np
import pytest

from octport import OctportError
from octport.execution.octave.runner import OctaveRunner

ROWS = [[1, 10, 3], [2, 30, 5], [3, 20, 8]]
PAIRS = [[1, 3], [2, 5], [3, 8]]
# Octave code that defines the variables to save, and the expected rows or error pattern.
VALID_CASES = {
    "data = D;": ROWS,
    "y = D(:, 3); X = D(:, 1:2);": ROWS,
    "X = D(:, 1:2); Y = D(:, 3)'; data = magic(4); c = {1, [1 2; 3 4]};": ROWS,
    "alpha = 0.1; data = D; theta = [0; 0]; mu = [1 2]; s = 'text';": ROWS,
    "X = int32(D(:, 1:2)); y = single(D(:, 3));": ROWS,
    "x = 1:3; y = [3 5 8];": PAIRS,
    "X = [1; 2]; y = [false; true];": [[1, 0], [2, 1]],
    "X = [1 10]; y = 3;": ROWS[:1],
    "data = [1 10 3]; alpha = 0.1;": ROWS[:1],
}
INVALID_CASES = {
    "a = D; b = D;": "It holds 'a' 3x3, 'b' 3x3",
    "features = D(:, 1:2); price = D(:, 3);": "variables named X and y",
    "X = D; y = [1; 2];": r"X has shape \(3, 3\), but y has 2 values",
    "X = D; y = {1; 2; 3};": "y (has the type 'cell'|must be an array of real numbers)",
    "X = D; y = [1i; 2; 3];": "y (has the type 'complex matrix'|must be an array of real numbers)",
    "data = D; data(2, 2) = NaN;": "(line 7, column 2: 'NaN'|row 2 .* NaN)",
    "data = [];": "It holds 'data' 0x0",
}
ASSIGNED_NAME_PATTERN = r"(\w+) ="
FORMATS = ["-text", "-v7"]
OTHER_SAVE_COMMANDS = {
    "ascii": "data = D; save -ascii",
    "v4": "data = D; save -v4",
    "binary": "data = D; save -binary",
    "large": "X = reshape(1:150000, [], 3) / 7; y = (1:50000)'; z = X; save -text",
}


@pytest.fixture(scope="module")
def saved_paths(tmp_path_factory):
    directory = tmp_path_factory.mktemp("saved")
    save_commands = {
        (code, save_format): f"{code} save {save_format}"
        for code in VALID_CASES | INVALID_CASES
        for save_format in FORMATS
    } | OTHER_SAVE_COMMANDS
    paths = {key: directory / f"{number}.mat" for number, key in enumerate(save_commands)}
    scripts = [
        f"D = [1 10 3; 2 30 5; 3 20 8]; {code} "
        f"'{paths[key].as_posix()}' {' '.join(re.findall(ASSIGNED_NAME_PATTERN, code))}"
        for key, code in save_commands.items()
    ]
    assert [
        outcome.error for outcome in OctaveRunner(None).run_scripts(scripts) if outcome.error
    ] == []
    return paths


@pytest.mark.parametrize("save_format", FORMATS)
@pytest.mark.parametrize("code", VALID_CASES)
def test_valid_variables_yield_the_expected_rows(read_rows, saved_paths, code, save_format):
    assert read_rows(saved_paths[code, save_format]).tolist() == VALID_CASES[code]


@pytest.mark.parametrize("save_format", FORMATS)
@pytest.mark.parametrize("code", INVALID_CASES)
def test_invalid_variables_are_rejected(read_rows, saved_paths, code, save_format):
    with pytest.raises(OctportError, match=INVALID_CASES[code]):
        read_rows(saved_paths[code, save_format])


@pytest.mark.parametrize("save_format", ["ascii", "v4"])
def test_older_formats_are_read(read_rows, saved_paths, save_format):
    assert read_rows(saved_paths[save_format]).tolist() == ROWS


def test_binary_format_error_suggests_a_save_command(read_rows, saved_paths):
    with pytest.raises(OctportError, match=r"save -v7 data\.mat X y"):
        read_rows(saved_paths["binary"])


def test_streamed_features_stay_aligned_with_targets(read_rows, saved_paths):
    X = np.arange(1, 150_001).reshape(3, -1).T / 7
    np.testing.assert_array_equal(
        read_rows(saved_paths["large"]), np.column_stack([X, range(1, 50_001)])
    )


@pytest.mark.parametrize("code", list(VALID_CASES)[:2])
@pytest.mark.parametrize(("row", "actual_count"), [(" 2 30", "4"), ("# 2 30", "2")])
def test_row_count_must_match_the_declared_size(read_rows, saved_paths, code, row, actual_count):
    lines = saved_paths[code, "-text"].read_text().splitlines(keepends=True)
    (index,) = [i for i, line in enumerate(lines) if line.startswith(" 2 30")]
    lines[index : index + 1] = [lines[index]] * 2 if actual_count == "4" else [row + "\n"]
    with pytest.raises(OctportError, match=f"should have 3 lines .* but it has {actual_count}"):
        read_rows("".join(lines))


def test_truncated_mat_file_is_rejected(read_rows, saved_paths):
    with pytest.raises(OctportError, match="damaged"):
        read_rows(saved_paths["data = D;", "-v7"].read_bytes()[:150])
