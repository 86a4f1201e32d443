"""The arena simulation: sprites that collect checkpoints."""
