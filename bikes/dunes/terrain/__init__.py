"""Track settings, and the ground that they generate."""
