"""Faults other than a wrong real result: errors, complex values and printed numbers."""

CHECKED_ORIGINAL = """
    function y = f(x, limit)
      y = 2 * x;
      if y > limit
        error('f: too large');
      end
      y = y + 1;
    end
"""


def summarize(report):
    result = report.data()
    return result["cause"], result["python"]["line"], result["octave"]["line"]


def test_a_check_that_only_the_port_has_is_located_and_not_disabled(diagnose):
    port = "def f(x):\n    if x < 3:\n        raise ValueError('x')\n    return 2 * x\n"

    report = diagnose("function y = f(x)\n  y = 2 * x;\nend\n", port, "f(1.5)")

    assert summarize(report)[:2] == ("input-validation", 3)
    assert "help:" not in str(report)


def test_a_return_is_not_moved_above_a_raise(diagnose):
    port = "def f(x):\n    y = 2 * x\n    raise NotImplementedError\n    return y\n"

    report = diagnose("function y = f(x)\n  y = 2 * x;\nend\n", port, "f(1.5)")

    assert summarize(report)[1] == 4
    assert "help:" not in str(report)


def test_a_missing_check_is_inserted(diagnose):
    port = "def f(x, limit):\n    y = 2 * x\n    y = y + 1\n    return y\n"

    report = diagnose(CHECKED_ORIGINAL, port, "f(1.5, 7.25)")

    assert summarize(report) == ("input-validation", 4, 4)
    assert report.data()["fix"]["changes"][0]["new"] == [
        "    if y > limit:",
        '        raise ValueError("f: too large")',
    ]


def test_a_check_with_another_condition_is_located(diagnose):
    port = """
        def f(x, limit):
            y = 2 * x
            if y > limit and limit > 1e9:
                raise ValueError("too large")
            return y + 1
    """
    assert summarize(diagnose(CHECKED_ORIGINAL, port, "f(1.5, 7.25)"))[1:] == (4, 4)


def test_a_real_value_for_a_complex_one_is_located(diagnose):
    original = "function y = f(x)\n  r = log(x - 5);\n  y = 3 * r;\nend\n"
    port = "def f(x):\n    r = np.log(np.hypot(x - 5, 0))\n    return 3 * r\n"

    assert summarize(diagnose(original, port, "f(1.5)"))[1:] == (3, 2)


def test_a_wrong_printed_number_is_located(diagnose):
    original = """
        function m = f(x)
          m = mean(x);
          printf('mean %.2f\\n', m);
          printf('spread %.3f\\n', std(x));
        end
    """
    port = """
        def f(x):
            m = x.mean()
            print(f"mean {m:.2f}")
            print(f"spread {x.std():.3f}")
            return m
    """
    assert summarize(diagnose(original, port, "f([3.5; 1.25; 8])")) == ("ddof", 5, 4)
