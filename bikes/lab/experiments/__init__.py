"""Experiments: settings variants compared over many seeds."""
