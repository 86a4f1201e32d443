"""The track editor and its tools."""
