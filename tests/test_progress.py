import io
import sys
import threading

import pytest

from octport import progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, is_terminal):
    bar_written = threading.Event()

    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

        def write(self, text):
            if "Reading:  25%" in text:
                bar_written.set()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", Stream())
    monkeypatch.setattr(progress, "_DISPLAY_DELAY_SECONDS", 0)
    with progress.show_progress("Reading", total=200, get_completed=lambda: 50):
        assert bar_written.wait(30 if is_terminal else 0.3) == is_terminal
    assert bool(sys.stderr.getvalue()) == is_terminal
