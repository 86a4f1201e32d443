"""Screens, which own their input."""
