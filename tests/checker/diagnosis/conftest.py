import textwrap

import pytest

import octport


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Return a function that writes f.m and a port to a temporary directory and checks them."""
    monkeypatch.chdir(tmp_path)

    def check(original, port, call, *, name="f.py", **options):
        (tmp_path / "f.m").write_text(original, encoding="utf-8")
        (tmp_path / name).write_text(port, encoding="utf-8")
        report = octport.check("f.m", name, call=call, **options)
        assert (tmp_path / name).read_text(encoding="utf-8") == port
        return report

    return check


@pytest.fixture
def diagnose(check_in_process, write_file):
    """Return a function that checks the text of a port, after an import of NumPy, against f.m."""

    def run(original, port, call):
        port_path = write_file("f.py", "import numpy as np\n" + textwrap.dedent(port).lstrip("\n"))
        return check_in_process(write_file("f.m", original), port_path, call)

    return run
