"""Offscreen recording and encoding."""
