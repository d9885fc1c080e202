import pytest

from octport.syntax import extract_help_text, format_signature, parse_source


@pytest.mark.parametrize("signature", ["f()", "y = f(x)", "[a, varargout] = f(x, ~)"])
def test_signature_round_trips(signature):
    assert format_signature(parse_source(f"function {signature}").functions[0]) == signature


@pytest.mark.parametrize(
    "text",
    [
        "% Adds.\n%   More.\nfunction f\n% Inside.\nend",
        "## Copyright 2020\n\n## Adds.\n##   More.\n\nfunction f\nend",
        "function f % aside\n  %Adds.\n  %  More.\n\n  % First step.\n  x = 1;",
        "function f\n%{\nAdds.\n  More.\n%}\nend",
        "#!/usr/bin/env octave\n\n% Adds.\n%   More.\nx = 1;",
    ],
)
def test_help_is_found_in_each_conventional_location(text):
    assert extract_help_text(parse_source(text)) == "Adds.\n  More."


def test_later_comments_and_test_blocks_are_not_help():
    assert extract_help_text(parse_source("function f\n  x = 1;\n  % Then.\nend")) == ""
    assert extract_help_text(parse_source("function f\n%!assert (f, 1)")) == ""


@pytest.mark.parametrize("end", ["", "end\n"])
def test_each_subfunction_has_its_own_help(end):
    file = parse_source(
        f"function f\n% F\nx;\n{end}\n% G\nfunction g\nx;\n{end}function h\n% H\n{end}"
    )
    assert [extract_help_text(file, function) for function in file.functions] == ["F", "G", "H"]
