"""Running the instrumented original on every input, and reading its log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from octport.compiler.profile import TRAITS, ProbeResult, ProbeSite, Profile
from octport.compiler.project import SourceFile
from octport.execution.calls import Call, Outcome, Sample
from octport.execution.octave.instrumentation import (
    SourceChange,
    instrument_file,
    read_support_files,
)
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array
from octport.syntax.nodes import Span
from octport.translator.profiling.forced_calls import (
    ForcedCall,
    generate_wrapper_sources,
    iter_condition_wrappers,
)
from octport.translator.profiling.probes import (
    find_basic_blocks,
    iter_coverage_probes,
    iter_probe_protections,
    iter_value_probes,
)
from octport.translator.value_types import infer_type

type StatementCoverage = set[tuple[SourceFile, Span]]  # the statements that a run reached


@dataclass(frozen=True)
class ProfileRun:
    outcomes: list[Outcome]
    coverage_by_call: list[StatementCoverage]
    unreached_spans: dict[SourceFile, list[Span]]  # the statements that no unforced call reached
    instrumented_runner: OctaveRunner

    def merge_coverage(self, coverage: StatementCoverage) -> ProfileRun:
        unreached = {
            source: [span for span in spans if (source, span) not in coverage]
            for source, spans in self.unreached_spans.items()
        }
        return replace(self, unreached_spans=unreached)


def run_profiler(
    octave_runner: OctaveRunner,
    sources: Sequence[SourceFile],
    calls: Sequence[Call],
    profile: Profile,
) -> ProfileRun:
    """Run `calls` with probes, and store the results for the requested sites in `profile`.

    If `calls` is empty, run `sources[0]` as a script.
    """
    probe_ids = {
        site: probe_id for probe_id, site in enumerate(sorted(profile.requested_sites), start=1)
    }
    blocks = [(source, block) for source in sources for block in find_basic_blocks(source.tree)]

    def instrument_source(source: SourceFile) -> str:
        own_probe_ids = {
            site: probe_id for site, probe_id in probe_ids.items() if site.file == source.name
        }
        coverage_points = [
            (probe_id, block[0])
            for probe_id, (owner, block) in enumerate(blocks, start=1)
            if owner is source
        ]
        changes: list[SourceChange] = [
            *iter_condition_wrappers(source, calls),
            *iter_value_probes(source.tree, own_probe_ids),
            *iter_coverage_probes(source.tree, coverage_points),
            *iter_probe_protections(source.tree),
        ]
        return instrument_file(source.tree, changes)

    texts = {f"{source.name}.m": instrument_source(source) for source in sources}
    script = None if calls else texts.pop(f"{sources[0].name}.m")
    support_files = read_support_files(Path(__file__).with_name("m"))
    instrumented_runner = replace(
        octave_runner, sources={**texts, **generate_wrapper_sources(calls), **support_files}
    )
    outcomes = (
        instrumented_runner.run_calls(calls)
        if script is None
        else instrumented_runner.run_scripts([script])
    )
    logs = list(map(_get_log, outcomes))
    profile.results |= _collect_probe_results(probe_ids, logs)
    locations_by_block = [
        [(source, statement.span) for statement in block] for source, block in blocks
    ]
    coverage_by_call = [
        {
            location
            for index in np.flatnonzero(log.get("reached", []))
            for location in locations_by_block[index]
        }
        for log in logs
    ]
    unforced_coverage = (
        coverage
        for coverage, call in zip_longest(coverage_by_call, calls)
        if not isinstance(call, ForcedCall)
    )
    spans_by_source: dict[SourceFile, list[Span]] = {source: [] for source in sources}
    for source, span in chain(*locations_by_block):
        spans_by_source[source].append(span)
    return ProfileRun(
        outcomes, coverage_by_call, spans_by_source, instrumented_runner
    ).merge_coverage(set().union(*unforced_coverage))


def attach_logs(samples: Sequence[Sample], profile_run: ProfileRun) -> list[Sample]:
    """Return `samples`, each with the log of its call in `profile_run`."""
    return [
        replace(sample, outcome=replace(sample.outcome, log=outcome.log))
        for sample, outcome in zip(samples, profile_run.outcomes, strict=False)
    ]


def get_replay_buffer(outcome: Outcome) -> Array:
    """Return the solver and random outputs that octport_record_outputs.m logged."""
    log = _get_log(outcome)
    return (
        log["replay_buffer"].ravel()[: int(log["replay_length"].item())]
        if "replay_buffer" in log
        else np.zeros(0)
    )


def _get_log(outcome: Outcome) -> dict[str, Any]:
    return outcome.log if isinstance(outcome.log, dict) else {}


def _collect_probe_results(
    probe_ids: dict[ProbeSite, int], logs: Sequence[dict[str, Any]]
) -> dict[ProbeSite, ProbeResult]:
    results = {probe_id: ProbeResult() for probe_id in probe_ids.values()}
    for log in logs:
        examples = log["examples"].items if "examples" in log else ()
        for (probe_id, *flags), example in zip(log.get("signatures", ()), examples, strict=True):
            results[int(probe_id)].types.append(infer_type(example))
            results[int(probe_id)].traits.append(
                frozenset(trait for trait, flag in zip(TRAITS, flags, strict=False) if flag)
            )
        for row, overran in np.argwhere(log.get("index_bounds", np.zeros((0, 2)))):
            results[int(row) + 1].traits.append(frozenset(["overran"] if overran else []))
    return {site: results[probe_id] for site, probe_id in probe_ids.items()}
