"""Importing ports in isolation from each other."""

import os
import sys

import numpy as np

from octport.execution.python.loader import load_bundled_port, load_port


def test_user_module_and_bundled_port_do_not_shadow_each_other(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "computeCost", raising=False)  # the parity test imports it
    (tmp_path / "computeCost.py").write_text("def computeCost(): return 'mine'")
    (tmp_path / "main.py").write_text(
        "def f():\n import computeCost\n return computeCost.computeCost()"
    )
    assert load_port(tmp_path / "main.py").f() == "mine"
    assert load_bundled_port("computeCost")(np.ones((1, 1)), np.ones(1), np.zeros(1)) == 0.5
    assert "computeCost" not in sys.modules
    assert sorted(os.listdir(tmp_path)) == ["computeCost.py", "main.py"]


def test_sources_replace_a_file_in_a_package(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "steps.py").write_text("size = 1")
    (tmp_path / "main.py").write_text("from lib.steps import size")
    assert load_port(tmp_path / "main.py").size == 1
    edited = {tmp_path / "lib" / "steps.py": "size = 2"}
    assert load_port(tmp_path / "main.py", sources=edited).size == 2
