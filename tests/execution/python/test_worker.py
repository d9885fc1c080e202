import pytest

from octport.execution.python.worker import Worker, WorkerTerminatedError


@pytest.mark.parametrize(
    ("code", "reason"),
    [("while True: print(1)", "timeout"), ("import os; os._exit(3)", "crash")],
)
def test_worker_restarts_after_a_termination(code, reason):
    with Worker() as worker:
        with pytest.raises(WorkerTerminatedError) as error_info:
            worker.call(exec, code, timeout=0.5)
        assert error_info.value.reason == reason
        assert worker.call(abs, -1) == 1
