"""Find the output elements that depend on the arbitrary sign of a singular or eigenvector.

Octave runs the function again with some of those vectors negated. Elements that change sign in the
same runs form a sign group. A port may negate a sign group, but only as a whole. One more run
rotates the complex vectors, to find the elements whose phase is arbitrary too.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from octport.execution.calls import Call, Outcome, Sample
from octport.execution.octave.instrumentation import Wrapper, instrument_runner
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, Value
from octport.syntax import find_assigned_names, nodes, walk_tree

_FACTORIZATIONS = ("svd", "svds", "eig", "eigs", "qr", "null", "orth")
FACTORIZATION_CALL = re.compile(rf"(?<![\w.])({'|'.join(_FACTORIZATIONS)})\s*\(")

# Up to this many vectors, each is negated in a run of its own, and a group's number is the bit mask
# of the vectors that it depends on. Beyond it, run `bit` negates those whose number has that bit.
_MAX_SEPARATE_VECTORS = 24
_MASKS_KEY = "has_vector_masks"
_PHASE_KEY_PREFIX = "phase"
_SIGN_FLIP_RTOL = 1e-6  # an element is negated if it is this close to minus its original value

# Vectors are numbered in order of creation. A positive `selector` is the number of the vector to
# negate, a negative one is minus a bit of the numbers to negate, and 0 rotates the complex vectors.
_SIGN_FLIP_SOURCES = {
    "octport_call_flipped.m": """function varargout = octport_call_flipped(selector, name, varargin)
  global octport_selector octport_log
  [octport_selector, octport_log] = deal(selector, 0);
  [varargout{1:nargout}] = feval(name, varargin{:});
end
""",
    "octport_flip_signs.m": """function varargout = octport_flip_signs(name, varargin)
  global octport_selector octport_log
  [varargout{1:max(nargout, 1)}] = feval(name, varargin{:});
  if nargout < 2 && !any(strcmp(name, {'null', 'orth'}))
    return
  end
  count = max(cellfun(@columns, varargout));
  numbers = octport_log + (1:count);
  octport_log += count;
  if octport_selector > 0
    signs = 1 - 2 * (numbers == octport_selector);
  elseif octport_selector < 0
    signs = 1 - 2 * bitget(numbers, -octport_selector);
  else
    signs = exp(1i * iscomplex(varargout{1}) * (0.1 + mod(0.37 * numbers, 1)));
  end
  varargout{1} = varargout{1} .* signs(1:columns(varargout{1}));
  if strcmp(name, 'qr')
    varargout{2} = varargout{2} .* [signs, ones(1, rows(varargout{2}))](1:rows(varargout{2}))';
  elseif nargout > 2 && !strcmp(name, 'eigs')
    varargout{3} = varargout{3} .* signs(1:columns(varargout{3}));
  end
end
""",
} | {
    f"octport_flipped_{name}.m": f"""function varargout = octport_flipped_{name}(varargin)
  [varargout{{1:max(nargout, 1)}}] = octport_flip_signs('{name}', varargin{{:}});
end
"""
    for name in _FACTORIZATIONS
}


@dataclass(frozen=True)
class SignedSample(Sample):
    # By output position: for each element, the number of its sign group, or 0 if it has none.
    # After `_PHASE_KEY_PREFIX`: 1 if an element rotates with its vector, or -1 if conjugately.
    sign_groups: Mapping[str, Value] | None = None


def get_sign_groups(sample: Sample) -> dict[int, Array]:
    return _select_sign_data(sample, "")


def get_phase_exponents(sample: Sample) -> dict[int, Array]:
    return _select_sign_data(sample, _PHASE_KEY_PREFIX)


def has_vector_masks(sample: Sample) -> bool:
    """Return whether the number of each sign group is the bit mask of its vectors."""
    return isinstance(sample, SignedSample) and _MASKS_KEY in (sample.sign_groups or {})


def attach_sign_groups(sample: Sample, sign_groups: Mapping[str, Value] | None) -> Sample:
    fields: dict[str, Any] = vars(sample) | {"sign_groups": sign_groups}
    return SignedSample(**fields) if sign_groups else sample


def detect_sign_groups(
    octave_runner: OctaveRunner, sources: Mapping[str, str], samples: Sequence[Sample]
) -> list[Sample]:
    """Return `samples` with their sign groups, if `sources` call a factorization.

    Variations with ungrouped elements are dropped, unless a user-supplied sample has some too.
    """
    if not any(map(FACTORIZATION_CALL.search, sources.values())):
        return list(samples)
    flipping_runner = instrument_runner(
        octave_runner,
        {sample.call.function for sample in samples},
        _rename_factorizations,
        _SIGN_FLIP_SOURCES,
    )
    runs = _run_with_sign_flips(flipping_runner, samples)
    signed_samples = [
        attach_sign_groups(sample, _compute_sign_groups(sample, outcomes))
        for sample, outcomes in zip(samples, runs, strict=True)
    ]
    if any(
        sample.is_user_supplied and _has_ungrouped_elements(sample) for sample in signed_samples
    ):
        return signed_samples
    return [sample for sample in signed_samples if not _has_ungrouped_elements(sample)]


def _select_sign_data(sample: Sample, prefix: str) -> dict[int, Array]:
    data = (sample.sign_groups or {}) if isinstance(sample, SignedSample) else {}
    return {
        int(match[1]): np.asarray(value)
        for key, value in data.items()
        if (match := re.fullmatch(rf"{prefix}(\d+)", key))
    }


def _rename_factorizations(file_name: str, file: nodes.File) -> Iterator[Wrapper]:
    for function in file.functions:
        callable_names = set(_FACTORIZATIONS) - find_assigned_names(function)
        for node in walk_tree(function):
            match node:
                case nodes.Index(nodes.Name(name) as callee) if name in callable_names:
                    yield Wrapper(callee.span, "octport_flipped_", "")


def _run_with_sign_flips(
    octave_runner: OctaveRunner, samples: Sequence[Sample]
) -> list[list[Outcome]]:
    """Return the outcomes of each sample: first with rotated vectors, then with negated ones."""
    first_calls = [_build_sign_flip_call(sample.call, 0) for sample in samples]
    runs = [[outcome] for outcome in octave_runner.run_calls(first_calls)]
    pending = [
        (index, selector)
        for index, (first_outcome,) in enumerate(runs)
        for selector in _list_selectors(_count_vectors(first_outcome))
    ]
    calls = [_build_sign_flip_call(samples[index].call, selector) for index, selector in pending]
    for (index, _), outcome in zip(pending, octave_runner.run_calls(calls), strict=True):
        runs[index].append(outcome)
    return runs


def _list_selectors(vector_count: int) -> range:
    if vector_count <= _MAX_SEPARATE_VECTORS:
        return range(1, vector_count + 1)
    return range(-1, -vector_count.bit_length() - 1, -1)


def _count_vectors(outcome: Outcome) -> int:
    return int(np.sum(outcome.log)) if isinstance(outcome.log, np.ndarray) else 0


def _has_ungrouped_elements(sample: Sample) -> bool:
    """Return whether an output with sign groups has an element, such as a 0, in no group.

    A port may normalize a vector's sign by one element, which fails if that element is 0.
    """
    return any(not groups.all() for groups in get_sign_groups(sample).values())


def _build_sign_flip_call(call: Call, selector: int) -> Call:
    return Call(
        "octport_call_flipped",
        (np.array([[float(selector)]]), call.function, *call.args),
        call.nargout,
    )


def _compute_sign_groups(sample: Sample, runs: Sequence[Outcome]) -> dict[str, Value]:
    sign_data: dict[str, Value] = {}
    if sample.outcome.error or any(run.error for run in runs):
        return sign_data
    rotated_run, *flipped_runs = runs
    for position, value in enumerate(sample.outcome.outputs):
        if isinstance(value, np.ndarray) and value.dtype.kind in "fc":
            groups = np.zeros(value.shape, np.int32)
            for bit, run in enumerate(flipped_runs):
                ratios = _compute_ratios(run.outputs[position], value)
                groups[np.abs(ratios + 1) < _SIGN_FLIP_RTOL] += 1 << bit
            if groups.any():
                sign_data[str(position)] = groups
                exponents = _compute_phase_exponents(rotated_run.outputs[position], value)
                if exponents.any():
                    sign_data[f"{_PHASE_KEY_PREFIX}{position}"] = exponents
    if sign_data and _count_vectors(rotated_run) <= _MAX_SEPARATE_VECTORS:
        sign_data[_MASKS_KEY] = np.array([[True]])
    return sign_data


def _compute_phase_exponents(rotated: Value, value: Array) -> Array:
    ratios = _compute_ratios(rotated, value)
    is_rotated = (abs(abs(ratios) - 1) < _SIGN_FLIP_RTOL) & (abs(ratios.imag) > _SIGN_FLIP_RTOL)
    return np.where(is_rotated, np.sign(ratios.imag), 0).astype(np.int32)


def _compute_ratios(changed: Value, value: Array) -> Array:
    """Return `changed / value`, which is NaN where it is undefined or if the shapes differ."""
    if not isinstance(changed, np.ndarray) or changed.shape != value.shape:
        return np.full(value.shape, np.nan)
    with np.errstate(all="ignore"):
        return changed / value
