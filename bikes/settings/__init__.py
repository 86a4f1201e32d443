"""The settings schema, and its resolution from layers of defaults, files and options."""
