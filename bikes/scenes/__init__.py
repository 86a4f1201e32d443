"""The interface between shared code and each scene."""
