"""Worker processes and the stop event."""
