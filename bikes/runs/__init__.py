"""Persistence of runs and genome files."""
