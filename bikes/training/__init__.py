"""The training loop. It performs no file I/O."""
