import json

import numpy as np
import pytest

from octport.cli.main import main
from octport.fitting.readers.dispatch import open_data_file
from octport.fitting.readers.options import ReadOptions


@pytest.fixture
def write_data_file(tmp_path):
    """Return a function that writes text, bytes or a matrix to a file and returns its path."""

    def write_data_file(content, name="my données.txt"):
        if isinstance(content, np.ndarray):
            content = "".join(",".join(map(repr, row)) + "\n" for row in content.tolist())
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_data_file


@pytest.fixture
def read_rows(write_data_file):
    """Return a function that reads a path, or file content, as the matrix [X y]."""

    def read_rows(content, **options):
        path = write_data_file(content) if isinstance(content, str | bytes) else content
        with open_data_file(path, ReadOptions(**options)) as source:
            return np.vstack([np.column_stack(batch) for batch in source.batches])

    return read_rows


@pytest.fixture
def run_fit(capsys):
    """Return a function that runs `octport fit` and returns its exit status and output.

    With --json, the output is the parsed object.
    """

    def run_fit(*arguments):
        exit_status = main(["fit", *map(str, arguments)])
        stdout, stderr = capsys.readouterr()
        if "--json" not in arguments:
            return exit_status, stdout + stderr
        assert not stderr
        return exit_status, json.loads(stdout, parse_constant=pytest.fail)

    return run_fit
