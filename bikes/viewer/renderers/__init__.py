"""Renderers draw snapshots, and simulate nothing."""
