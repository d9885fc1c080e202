from octport.execution.octave.runner import OctaveRunner
from octport.syntax import extract_example_blocks

SOURCE = """function y = twice(x)
  y = 2 * x;
end
%!assert (twice (1), 2)
%!function y = three()
%!  y = 3;
%!endfunction
%!shared a, b  # two inputs
%! a = three();
%!test <*123>
%! b = twice(a);

%! assert (b, 6);
%!assert (twice (b),
%!        12)
%!# a remark
%!error <undefined> twice ()
%!xtest assert (false)
%!shared
%!test assert (! exist ("a", "var"))
%!demo
%! twice(4)
"""


def test_only_blocks_that_should_succeed_are_extracted():
    assert [(example.kind, example.line) for example in extract_example_blocks(SOURCE)] == [
        ("assert", 4),
        ("test", 10),
        ("assert", 14),
        ("test", 20),
        ("demo", 21),
    ]


def test_each_example_runs_as_a_standalone_script():
    runner = OctaveRunner(None, {"twice.m": SOURCE})
    outcomes = runner.run_scripts([example.code for example in extract_example_blocks(SOURCE)])
    assert [outcome.error for outcome in outcomes] == [None] * 5
    assert outcomes[-1].printed_text.strip() == "ans = 8"
