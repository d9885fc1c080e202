"""Running Octave and Python code under time and memory limits.

The subpackages `octave` and `python` each run and trace one language. They share `values` (Octave
values in Python), `calls` (calls and their outcomes), `trace` (the trace format), `limits`,
`concurrency` (tasks on all cores) and `data_files` (scratch copies of users' files).
"""
