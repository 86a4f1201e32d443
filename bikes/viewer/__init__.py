"""The window. Only `app` and the modules that import it need pyglet and a display."""
