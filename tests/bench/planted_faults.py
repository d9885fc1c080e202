"""Expanding planted_faults.toml into labelled cases."""

import json
import tomllib
from difflib import SequenceMatcher
from pathlib import Path

FAULTS_PATH = Path(__file__).with_name("planted_faults.toml")


def write_planted_cases(directory):
    """Write the ports in planted_faults.toml to `directory`, laid out like fixtures/cases."""
    for function, table in tomllib.loads(FAULTS_PATH.read_text(encoding="utf-8")).items():
        port = f"import numpy as np\n\n\n{table['python']}"
        case = {"function": function, "call": table["call"], "port": f"{function}.py"}
        write_case(directory / "correct-ports" / function, case, table["octave"], port)
        for number, (causes, correct_text, faulty_text) in enumerate(table["faults"], start=1):
            assert port.count(correct_text) == 1, f"{function}: {correct_text!r} must occur once"
            faulty_port = port.replace(correct_text, faulty_text)
            labels = {
                "file": case["port"],
                "causes": causes.split(),
                "lines": find_changed_lines(port, faulty_port),
            }
            case_directory = directory / "faulty-ports" / f"{function}-{number:02}"
            write_case(case_directory, case | labels, table["octave"], faulty_port)
    return directory


def find_changed_lines(port, faulty_port):
    """Return the 1-based lines of `faulty_port` that are new or adjacent to a deletion."""
    matcher = SequenceMatcher(None, port.split("\n"), faulty_port.split("\n"))
    line_numbers = []
    for tag, _, _, start, end in matcher.get_opcodes():
        if tag == "delete":
            line_numbers += [start, start + 1]
        elif tag != "equal":
            line_numbers += range(start + 1, end + 1)
    return line_numbers


def write_case(case_directory, case, original, port):
    case_directory.mkdir(parents=True)
    files = {"case.json": json.dumps(case), f"{case['function']}.m": original, case["port"]: port}
    for name, text in files.items():
        (case_directory / name).write_text(text, encoding="utf-8")
