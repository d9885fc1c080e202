"""Score `translate`: how many functions are verified, and correct on a held-out call.

    python -m tests.bench.translate_scores [DIRECTORY]

DIRECTORY is laid out like fixtures/cases/translate, which is the default.
"""

import json
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import octport
from octport.execution.python.loader import load_port
from octport.execution.python.runner import call_port, record_deprecations

CASES = Path(__file__).parents[2] / "fixtures" / "cases" / "translate"


def values_match(expected, actual, rtol=1e-9):
    if isinstance(expected, str) or isinstance(actual, str):
        return expected == actual
    if isinstance(expected, dict):
        return expected.keys() == actual.keys() and all(
            values_match(value, actual[key], rtol) for key, value in expected.items()
        )
    if isinstance(actual, list) and isinstance(expected, list):
        return len(expected) == len(actual) and all(
            values_match(*pair, rtol) for pair in zip(expected, actual, strict=True)
        )
    expected, actual = np.asarray(expected, float), np.asarray(actual, float)
    has_same_shape = expected.shape == actual.shape or expected.size == actual.size <= 1
    return has_same_shape and np.allclose(
        actual, expected, rtol=rtol, atol=rtol / 1000, equal_nan=True
    )


def run_unseen_call(case, module):
    """Return the result of the case's unseen call, with the import's deprecation warnings too."""
    with record_deprecations() as import_deprecations:
        function = getattr(load_port(module), case["function"])
    call = eval(f"lambda: {case['unseen']['python']}", {"np": np, case["function"]: function})
    result = call_port(call, ())
    return replace(result, deprecations=(*import_deprecations, *result.deprecations))


def matches_expected_outputs(case, result, rtol=1e-9):
    outputs = result.value if isinstance(result.value, tuple) else (result.value,)
    expected = case["unseen"]["expected"]
    pairs = zip(expected, outputs, strict=False)
    is_complete = not result.error and len(outputs) >= len(expected)
    return is_complete and all(values_match(*pair, rtol) for pair in pairs)


def score(case_directory, output_directory):
    """Translate one case, and return its outcome and a report.

    The outcome is right, close, wrong (though verified), deprecated, unverified, refused or not
    refused.
    """
    case = json.loads((case_directory / "case.json").read_text(encoding="utf-8"))
    try:
        translation = octport.translate(
            case_directory / f"{case['function']}.m", output_directory, call=case["call"]
        )
    except octport.OctportError as error:
        return "unverified", str(error)
    if case.get("refuse"):
        return ("refused" if translation.untranslated else "not refused"), str(translation)
    if not translation.verified:
        return "unverified", str(translation)
    result = run_unseen_call(case, translation.files[0])
    if not matches_expected_outputs(case, result):
        is_close = translation.rounding_notes and matches_expected_outputs(case, result, rtol=1e-5)
        return ("close" if is_close else "wrong"), str(translation)
    if result.deprecations:
        return "deprecated", "\n".join(result.deprecations)
    return "right", str(translation)


def main(cases_directory=CASES):
    counts = Counter()
    misses = []
    with tempfile.TemporaryDirectory() as scratch_directory:
        for case_path in sorted(Path(cases_directory).rglob("case.json")):
            outcome, _ = score(case_path.parent, Path(scratch_directory, case_path.parent.name))
            counts[outcome] += 1
            if outcome not in ("right", "refused"):
                misses.append(f"{case_path.parent.name} ({outcome})")
    refusal_case_count = counts["refused"] + counts["not refused"]
    translation_case_count = counts.total() - refusal_case_count
    source = "model-written cases" if cases_directory == CASES else cases_directory
    print(f"| translate, on {source} | Score |\n| --- | --- |")
    print(
        f"| Verified, and right on the second call "
        f"| {counts['right']} of {translation_case_count} |"
    )
    if counts["close"]:
        print(f"| Verified as far as Octave's rounding allows, right to 1e-5 | {counts['close']} |")
    if counts["deprecated"]:
        print(f"| Verified and right, but with a deprecation warning | {counts['deprecated']} |")
    print(f"| Verified, but wrong on the second call | {counts['wrong']} |")
    print(f"| Refused, of those to refuse | {counts['refused']} of {refusal_case_count} |")
    if misses:
        print(f"\nMissed: {', '.join(misses)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
