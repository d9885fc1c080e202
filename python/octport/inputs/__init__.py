"""Seeded generation of the inputs on which a port is compared. `suite` is the entry point.

describe    `spec.InputSpec` holds the sizes and the `constraints` of an example's `subjects`.
            `infer_spec` builds it from the table in `rules`, from `probing`, from `source_facts`
            and from `declarations`
vary        `generate` draws `random_values`, drops one constraint at a time and inserts
            `boundary_values`. `search` selects the calls that reach a branch or kill `mutants`
report      `domain` states the constraints that were kept, and `shrinking` simplifies a sample
"""
