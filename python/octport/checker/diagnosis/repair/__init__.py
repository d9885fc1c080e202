"""Automatic repair: `candidates` generates and orders the edits, and `search` validates them."""
