"""Octave syntax trees to Python source. It runs nothing, and receives profiling results as data."""
