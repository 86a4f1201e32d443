"""The canvas, shaders, glyph atlas and surfaces."""
