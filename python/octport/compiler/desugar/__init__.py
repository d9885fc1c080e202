"""Rewrite Octave constructs into simpler ones before code generation."""
