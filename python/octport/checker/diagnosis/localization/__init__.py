"""Fault localization: find where the port's trace first diverges from the original's.

`python_lines` and `octave_lines` parse the statements, and `definitions` lists the variables that
they write. `matching` pairs the definitions of the two languages, using `similarity` for tokens,
`value_matching` for values and `gaps` for the rest. `mismatches` compares each pair, and
`trace_alignment` holds these results. `ranking` ranks the suspect lines, with `conditions` and
`printing` for statements that define no value, and `first_divergence` refines the first mismatch
once a fix is known.
"""
