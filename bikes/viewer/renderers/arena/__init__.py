"""The arena's renderer."""
