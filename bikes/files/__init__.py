"""Lookup, parsing, validation and atomic writing of users' files."""
