"""No command loses or alters a user's file, or leaves a stale result."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import octport
from octport.cli.main import main
from octport.execution import data_files

ORIGINAL = "function y = f(x)\n  y = 2 * x;\nend\n"
PORT = "def f(x):\n    return 2 * x\n"
CHECK = ["check", "f.m", "f.py", "--call", "f(2.5)"]
TRANSLATE = ["translate", "f.m", "--call", "f(2.5)", "-o"]


@pytest.fixture(autouse=True)
def project_directory(tmp_path, monkeypatch):
    directory = tmp_path / "project" / "src"
    directory.mkdir(parents=True)
    monkeypatch.chdir(directory)
    write_files({"f.m": ORIGINAL, "f.py": PORT})


def write_files(texts, encoding="utf-8"):
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding=encoding)


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def run_python(*arguments, stdout=subprocess.PIPE):
    return subprocess.run(
        [sys.executable, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize("command", [CHECK, [*TRANSLATE, "out"], ["fit", "--parity"]])
def test_octave_workspace_is_kept(command):
    write_files({"octave-workspace": "a crash dump"})
    assert run_python("-m", "octport", *command).returncode == 0
    assert Path("octave-workspace").read_text() == "a crash dump"


def test_assert_parity_passes_with_warnings_as_errors():
    test = "import octport, f\ndef test_f():\n    octport.assert_parity('f.m', f.f, 2.5)\n"
    write_files({"test_f.py": test})
    result = run_python("-m", "pytest", "-W", "error")
    assert result.returncode == 0, result.stdout


def test_code_that_locates_itself_reads_and_writes_a_copy(tmp_path):
    write_files(
        {
            "f.m": "function y = f(x)\n  write_log(x);\n  y = read_gain() * x;\nend\n",
            "write_log.m": """function write_log(x)
                directory = fileparts(mfilename('fullpath'));
                for name = {'run.log', 'new.log', '../logs/all.log'}
                  file = fopen(fullfile(directory, name{1}), 'a');
                  fprintf(file, '%g\\n', x);
                  fclose(file);
                end
                end""",
            "private/read_gain.m": """function gain = read_gain()
                gain = load(fullfile(fileparts(mfilename('fullpath')), '..', 'tables', 'gain.txt'));
                end""",
            "f.py": "from pathlib import Path\nHERE = Path(__file__).parent\n"
            "def f(x):\n"
            "    for name in ('run.log', 'new.log', '../logs/all.log'):\n"
            "        with (HERE / name).open('a') as file:\n"
            "            print(x, file=file)\n"
            "    return float((HERE / 'tables/gain.txt').read_text()) * x\n",
            "tables/gain.txt": "3\n",
            "run.log": "mine\n",
            "../logs/all.log": "mine\n",
        }
    )
    before = read_tree(tmp_path)
    assert main(CHECK) == 0
    assert read_tree(tmp_path) == before


@pytest.mark.parametrize(
    ("file", "call"),
    [
        ("+tools/step1.m", "tools.step1(x)"),
        ("step1.m", "feval(sprintf('step%d', 1), x)"),
        ("private/step1.m", "feval(sprintf('step%d', 1), x)"),
    ],
)
def test_indirectly_called_function_runs_from_the_copy(tmp_path, file, call):
    helper = """function y = step1(x)
        fclose(fopen([mfilename('fullpath') '.log'], 'a'));
        y = 2 * x;
        end"""
    write_files({"f.m": f"function y = f(x)\n  y = {call};\nend\n", file: helper})
    before = read_tree(tmp_path)
    assert main(CHECK) == 0
    assert read_tree(tmp_path) == before


def test_subdirectory_that_no_literal_names_is_copied():
    write_files(
        {
            "f.m": "function y = f(x)\n  addpath(genpath(fileparts(mfilename('fullpath'))));\n"
            "  y = get_gain() * x;\nend\n",
            "lib/get_gain.m": "function gain = get_gain()\n  gain = 3;\nend\n",
            "run1/gain.txt": "3",
            "f.py": "from pathlib import Path\ndef f(x):\n"
            "    (path,) = Path(__file__).parent.glob('*/gain.txt')\n"
            "    return float(path.read_text()) * x\n",
        }
    )
    assert main(CHECK) == 0


def test_directory_too_large_to_copy_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(data_files, "MAX_COPIED_FILES", 1)
    write_files({"f.m": "function y = f(x)\n  mfilename('fullpath');\n  y = 2 * x;\nend\n"})
    assert main(CHECK) == 2
    assert "smaller directory" in capsys.readouterr().err


def test_force_keeps_a_backup_of_each_version(capsys):
    for number, backup in enumerate(["f.py.bak", "f.py.bak2"]):
        write_files({"f.py": f"# version {number}\n"})
        assert main([*TRANSLATE, ".", "--force"]) == 0
        assert f"as {backup}\n" in capsys.readouterr().out
    assert main([*TRANSLATE, ".", "--force", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["backups"] == {}
    backups = [path.read_text() for path in sorted(Path().glob("*.bak*"))]
    assert backups == ["# version 0\n", "# version 1\n"]


@pytest.mark.parametrize(
    ("port", "options", "message"),
    [("", [], "f.py"), (PORT, ["--timeout", "0"], "--timeout must be")],
)
def test_page_shows_the_error_and_not_the_previous_verdict(port, options, message):
    assert main([*CHECK, "--html", "report.html"]) == 0
    write_files({"f.py": port})
    assert main([*CHECK, "--html", "report.html", *options]) == 2
    page = Path("report.html").read_text(encoding="utf-8")
    assert "octport check: error" in page
    assert message in page
    assert "agree" not in page.partition("</style>")[2]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_full_output_device_is_one_line_and_exit_2():
    with Path("/dev/full").open("w") as device:
        result = run_python("-m", "octport", "fit", "--json", stdout=device)
    assert result.returncode == 2
    assert result.stderr == "octport: cannot write the output: No space left on device\n"


def test_nesting_beyond_the_limit_of_python_is_one_line_and_exit_2(capsys):
    blocks = "if x > 1\n" * 120 + "y = x;\n" + "end\n" * 120
    write_files({"f.m": f"function y = f(x)\ny = 0;\n{blocks}end\n"})
    assert main([*TRANSLATE, "out"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "100 nested blocks" in line


@pytest.mark.parametrize(("encoding", "comment"), [("latin-1", "Größe"), ("gbk", "代价函数")])
def test_encoding_is_named_and_gives_the_comment(capsys, encoding, comment):
    write_files({"f.m": ORIGINAL.replace(";", f";  % {comment}")}, encoding)
    for command in (CHECK, [*TRANSLATE, "default"]):
        assert main(command) == 0
        assert "--encoding" in capsys.readouterr().out
    for command in (CHECK, [*TRANSLATE, "out"]):
        assert main([*command, "--encoding", encoding]) == 0
        assert "--encoding" not in capsys.readouterr().out
    assert comment in Path("out/f.py").read_text(encoding="utf-8")


def test_undecodable_string_is_refused_until_the_encoding_is_given(capsys):
    sources = {
        "f.m": "function y = f(x)\n  y = get_unit();\nend\n",
        "get_unit.m": "function unit = get_unit()\n  unit = '°C';\nend\n",
    }
    write_files(sources, "cp1252")
    write_files({"f.py": "def f(x):\n    return '°C'\n"})
    assert main([*TRANSLATE, "out"]) == 2
    assert "get_unit.m:2 " in capsys.readouterr().err
    assert main([*TRANSLATE, "out", "--encoding", "cp1252"]) == 0
    assert "°C" in Path("out/get_unit.py").read_text(encoding="utf-8")
    assert main([*CHECK, "--encoding", "cp1252", "--record", "f.octrec"]) == 0
    assert octport.check("f.octrec", "f.py")


def test_utf16_source_needs_no_option():
    write_files({"f.m": ORIGINAL}, "utf-16")
    assert (main(CHECK), main([*TRANSLATE, "out"])) == (0, 0)


@pytest.mark.parametrize("command", [CHECK, [*TRANSLATE, "out"], ["fit"]])
def test_unknown_encoding_is_named(capsys, command):
    assert main([*command, "--encoding", "klingon"]) == 2
    assert "'klingon'" in capsys.readouterr().err


def test_upper_case_suffix_is_translated():
    write_files(
        {"g.M": "function y = g(x)\n  y = h(x);\nend\n", "h.M": ORIGINAL.replace("f(", "h(")}
    )
    translation = octport.translate("g.M", "out", call="g(2.5)")
    assert translation.verified
    assert [path.name for path in translation.files] == ["g.py", "h.py"]
    assert octport.check("g.M", "out/g.py", call="g(2.5)")
