import numpy as np

from octport.execution.python.runner import call_port


def test_call_reports_its_output_error_and_side_effects():
    def port(unchanged, changed):
        print("hello")
        changed[0] = np.random.rand()
        return np.zeros(2) @ np.zeros(3)

    result = call_port(port, [np.array([np.nan]), np.zeros(1)])
    assert result.printed_text == "hello\n"
    assert result.mutated_argument_indices == (1,)
    assert result.is_random
    assert result.error.file == __file__
    assert result.error.message.startswith("ValueError")
