import json
import subprocess
import sys

import pytest

from octport.cli.main import COMMANDS, main


@pytest.mark.parametrize("command", COMMANDS)
def test_unknown_option_prints_a_json_error_and_exits_with_2(command, capsys):
    assert main([command, "--json", "--no-such-option"]) == 2
    assert "error" in json.loads(capsys.readouterr().out)


def test_help_does_not_import_numpy():
    command_line = [sys.executable, "-X", "importtime", "-m", "octport", "--help"]
    process = subprocess.run(command_line, capture_output=True, text=True, check=True)
    assert all(command in process.stdout for command in COMMANDS)
    assert "numpy" not in process.stderr


def test_end_of_options_marker_may_precede_the_command():
    assert main(["--", "guide", "std"]) == 0
