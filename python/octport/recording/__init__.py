"""The file format that stores Octave's results for use without Octave.

`archive` reads and writes the zip file. It holds a `manifest` and, for each function, sections of
values that `value_codec` encodes. docs/recordings.md describes the format.
"""
