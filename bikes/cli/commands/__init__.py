"""The implementation of each command. `app` imports a module only when it is called."""
