"""The work of a diagnosis grows linearly with the length of the function."""

from octport.checker.diagnosis.localization.matching import DefinitionMatcher


def test_scored_pairs_grow_linearly(diagnose, monkeypatch):
    score_by_value = DefinitionMatcher._score_by_value
    pair_counts = []

    def count_pair(*arguments):
        pair_counts[-1] += 1
        return score_by_value(*arguments)

    monkeypatch.setattr(DefinitionMatcher, "_score_by_value", count_pair)
    for line_count in (160, 320):
        statements = [f"x = x / 2 + {index}" for index in range(line_count)]
        original = "function x = f(x)\n" + ";\n".join(statements) + ";\nend\n"
        statements[-3] = statements[-3].replace("+", "-")
        port = "\n    ".join(["def f(x):", *statements, "return x"])
        pair_counts.append(0)

        result = diagnose(original, port, "f(1.3)").data()

        assert (result["python"]["line"], bool(result["fix"])) == (line_count, True)
    assert pair_counts[1] < 2.2 * pair_counts[0]
