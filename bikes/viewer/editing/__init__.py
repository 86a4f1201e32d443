"""The documents of the editors and the operations on them. Nothing here draws."""
